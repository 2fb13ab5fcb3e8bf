"""Measures faro beside its peers, checks that their outputs agree, and prints a table.

Peers that are missing are installed. Contenders take turns. A hot run starts as soon as the files of the run
before it are deleted, and a cold run five seconds later.
"""

import argparse
import contextlib
import dataclasses
import fnmatch
import importlib
import os
import pkgutil
import platform
import re
from pathlib import Path

from benchmarks import page, peers, results, rows, table
from benchmarks.awake import kept_awake
from benchmarks.chart import chart
from benchmarks.row import Row
from benchmarks.turns import Schedule, measure
from benchmarks.workspace import ROOT, BenchError, Workspace, output_of, say

QUICK_SCALE = 0.2


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parser() -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser("tools/bench", description=__doc__)
    add = arguments.add_argument
    add("rows", nargs="*", metavar="ROW", help="names or patterns, as in sort or 'serve*' (default: all)")
    add("--list", action="store_true", help="print the rows and stop")
    add("--quick", action="store_true", help="about two minutes: the main rows, hot, at a fifth of the size")
    add(
        "--stages",
        nargs="?",
        const=".",
        metavar="REGEX",
        help="time single stages beside their limits instead",
    )
    add("--turns", type=positive, help="runs of each contender (default: 5, or 3 if quick)")
    add("--slow-turns", type=positive, default=1, help="the fewest runs of a slow peer (default: 1)")
    add(
        "--slow-after",
        type=float,
        metavar="SECONDS",
        help="a peer is slow once it has used this long on a row (default: 60, or 3 if quick)",
    )
    add("--protocol", choices=["hot", "cold", "both"], help="default: both, or hot if quick")
    add("--without", action="append", default=[], metavar="PEER", help="leave a peer out; repeatable")
    add("--scale", type=float, help="multiplies the sizes of the inputs")
    add("--seed", type=int, default=1)
    add("--cores", type=positive, default=2, help="default: 2")
    add("--keep-awake", action="store_true", help="keep idle cores from sleeping; needs root")
    add("--build", type=Path, metavar="DIR", help="use this build as it is (default: update build/release)")
    add("--portable", type=Path, default=Workspace.portable, metavar="PROGRAM", help="for rows 'portable*'")
    add("--earlier", type=Path, metavar="PROGRAM", help="an earlier release, for the row 'segments'")
    add("--work", type=Path, default=ROOT / "build/bench", metavar="DIR", help="for inputs and outputs")
    add("--json", type=Path, metavar="FILE", help="keep every run here; rows that are not run again stay")
    add("--markdown", type=Path, metavar="FILE", help="write the table and the contenders' settings")
    add("--svg", type=Path, metavar="FILE", help="draw the ratios")
    add("--page", type=Path, action="append", default=[], help="fill in a page's marked blocks; repeatable")
    add("--no-run", action="store_true", help="only print and draw what --json holds, or its ROWs")
    return arguments


def all_rows() -> list[Row]:
    modules = [
        importlib.import_module(f"{rows.__name__}.{one.name}") for one in pkgutil.iter_modules(rows.__path__)
    ]
    return [row for module in modules for row in module.ROWS]


def chosen_rows(patterns: list[str], quick: bool) -> list[Row]:
    known = all_rows()
    if not patterns:
        return [row for row in known if (row.in_quick if quick else not row.on_request)]
    for pattern in patterns:
        if not fnmatch.filter([row.name for row in known], pattern):
            raise BenchError(f"no row is called {pattern}; see --list")
    return [row for row in known if any(fnmatch.fnmatch(row.name, pattern) for pattern in patterns)]


def describe_machine(cores: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{cores} cores of {processor}, {memory:.0f} GiB, Linux {platform.release().split('-')[0]}"


def prepare(options: argparse.Namespace) -> Workspace:
    workspace = Workspace(
        build=(options.build or ROOT / "build/release").resolve(),
        folder=options.work.resolve(),
        cores=sorted(os.sched_getaffinity(0))[: options.cores],
        scale=options.scale or (QUICK_SCALE if options.quick else 1),
        seed=options.seed,
        quick=options.quick,
        may_build=not options.build,
        without=tuple(options.without),
        portable=options.portable.resolve(),
        earlier=options.earlier and options.earlier.resolve(),
    )
    if workspace.may_build:
        say("building faro")
        peers.set_up("install_packages", *(["libbenchmark-dev"] if options.stages else []))
        peers.set_up("configure", "release")
        workspace.program("faro")
    os.sched_setaffinity(0, workspace.cores)
    os.environ["LC_ALL"] = "C"
    os.environ.pop("PYTHONUNBUFFERED", None)  # A Python mapper would make a system call for each line.
    os.environ["FARO_BUILD"] = str(workspace.build)  # For the modules of tests/support.
    return workspace


def run_rows(options: argparse.Namespace, measured: results.Results) -> bool:
    """Returns whether every row could be measured."""
    wanted = chosen_rows(options.rows, options.quick)
    workspace = prepare(options)
    machine = describe_machine(len(workspace.cores)) + (
        ", with the cores kept awake" if options.keep_awake else ""
    )
    if measured.rows and measured.machine != machine:
        raise BenchError(
            f"{options.json} was measured on {measured.machine}, and this is {machine}: name a new file"
        )
    measured.machine = machine
    program = output_of(workspace.faro, "--version").strip()
    protocol = options.protocol or ("hot" if options.quick else "both")
    schedule = Schedule(
        turns=options.turns or (3 if options.quick else 5),
        slow_turns=options.slow_turns,
        slow_after=(3 if options.quick else 60) if options.slow_after is None else options.slow_after,
        protocols=["hot", "cold"] if protocol == "both" else [protocol],
    )
    complete = True
    for row in wanted:
        try:
            measured.rows[row.name] = dataclasses.replace(measure(row, workspace, schedule), program=program)
        except (BenchError, OSError) as error:
            say(f"bench: {row.name} failed: {error}")
            measured.rows.pop(row.name, None)
            complete = False
        if options.json:
            measured.save(options.json)
    return complete


def run(options: argparse.Namespace) -> int:
    if options.list:
        print(table.aligned(["Row", "Work"], [[row.name, row.title] for row in all_rows()]), end="")
        return 0
    if options.stages:
        program = prepare(options).program("bench_stages")
        os.execv(program, [str(program), f"--benchmark_filter={options.stages}", "--benchmark_time_unit=ms"])
    is_stored = options.json and options.json.exists()
    if options.no_run and not is_stored:
        raise BenchError("--no-run needs --json with a file that exists")
    measured = results.load(options.json) if is_stored else results.Results("")
    with kept_awake() if options.keep_awake else contextlib.nullcontext():
        complete = options.no_run or run_rows(options, measured)
    shown = measured.only(options.rows) if options.no_run else measured
    print(table.figures(shown), end="")
    if options.markdown:
        options.markdown.write_text(f"{table.figures(shown)}\n{table.settings(shown)}")
    if options.svg:
        options.svg.write_text(chart(shown))
    for path in options.page:
        path.write_text(page.filled(path, measured))
    return 0 if complete else 1


def main() -> int:
    try:
        return run(parser().parse_args())
    except (BenchError, OSError) as error:
        say(f"bench: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
