"""Runs the contenders of a row in turns."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.results import Entry, RowResult
from benchmarks.row import Contender, Row
from benchmarks.workspace import BenchError, Workspace, emptied, say

MOST_STOLEN = 0.05


@dataclass(frozen=True)
class Schedule:
    turns: int
    slow_turns: int  # How many turns a contender gets once it has used `slow_after` seconds on a row.
    slow_after: float
    protocols: list[str]  # "hot", "cold" or both.


def take_turns(contenders: list[Contender], entries: list[Entry], protocol: str, schedule: Schedule) -> None:
    used = [0.0] * len(contenders)
    for turn in range(schedule.turns):
        for index, (contender, entry) in enumerate(zip(contenders, entries, strict=True)):
            if index > 0 and turn >= schedule.slow_turns and used[index] >= schedule.slow_after:
                continue
            start = time.monotonic()
            sample = contender.run()
            used[index] += time.monotonic() - start
            entry.samples.setdefault(protocol, []).append(sample)
            say(f"  {protocol} {turn + 1}: {contender.name} {sample.value:.5g}")
            check_agreement(entries)


def check_agreement(entries: list[Entry]) -> None:
    found = {
        (entry.name, sample.digest)
        for entry in entries
        for samples in entry.samples.values()
        for sample in samples
        if sample.digest is not None
    }
    if len({digest for _, digest in found}) > 1:
        raise BenchError(
            "the outputs differ:" + "".join(f"\n  {name}: {sum_}" for name, sum_ in sorted(found))
        )


def cpu_ticks() -> tuple[int, int]:
    """The CPU time that a virtual machine's host has taken from it so far, and all of its CPU time."""
    ticks = [int(field) for field in Path("/proc/stat").read_text().split()[1:9]]
    return ticks[-1], sum(ticks)


def title_of(row: Row, note: str, stolen_share: float) -> str:
    """Says what makes the row's figures unlike those of a full run on a quiet machine."""
    notes = [note] if note else []
    if stolen_share > MOST_STOLEN:
        notes.append(f"disturbed: the host took {stolen_share:.0%} of the CPU time")
    return f"{row.title} ({', '.join(notes)})" if notes else row.title


def measure(row: Row, workspace: Workspace, schedule: Schedule) -> RowResult:
    say(f"{row.name}: {row.title} ({row.unit})")
    emptied(workspace.scratch)
    workspace.note = "" if workspace.scale == 1 else f"at {workspace.scale:g} of the size"
    stolen_before, all_before = cpu_ticks()
    try:
        with row.contenders(workspace) as everyone:
            contenders = everyone[:1] + [one for one in everyone[1:] if workspace.wants(one.name)]
            entries = [Entry(one.name, one.settings, row.targets.get(one.name)) for one in contenders]
            for protocol in schedule.protocols:
                workspace.cold = protocol == "cold"
                if row.has_cold or not workspace.cold:
                    take_turns(contenders, entries, protocol, schedule)
    finally:
        shutil.rmtree(workspace.scratch)
    stolen_after, all_after = cpu_ticks()
    title = title_of(row, workspace.note, (stolen_after - stolen_before) / max(all_after - all_before, 1))
    return RowResult(
        row.name, title, row.unit, row.higher_is_better, row.memory_limit_mb, entries, row.extra_limits
    )
