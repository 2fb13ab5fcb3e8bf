"""Times a command, and watches the memory of all its processes."""

import contextlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.workspace import BenchError

SAMPLING_SECONDS = 0.02
PF_FORKNOEXEC = 0x40


@dataclass(frozen=True)
class Usage:
    seconds: float
    user_seconds: float
    system_seconds: float
    own_seconds: float  # The CPU time of the first process, without its children.
    memory_mb: float | None  # None if the command ended before the first sample.


def process_tree(pid: int) -> list[int]:
    tree = [pid]
    for member in tree:
        with contextlib.suppress(OSError):  # The process has ended.
            for thread in os.listdir(f"/proc/{member}/task"):
                tree += map(int, Path(f"/proc/{member}/task/{thread}/children").read_bytes().split())
    return tree


def stat_fields(pid: int) -> list[bytes]:
    """The fields of /proc/PID/stat that follow the command's name."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def shows_its_parent(pid: int) -> bool:
    """Until a spawned child has started its program, it shows its parent's memory as its own."""
    return bool(int(stat_fields(pid)[6]) & PF_FORKNOEXEC)


def memory_mb(pid: int) -> float:
    """The resident memory of a process and its descendants, or the peak of one if that is more."""
    total = peak = 0
    for member in process_tree(pid):
        with contextlib.suppress(OSError):
            if member != pid and shows_its_parent(member):
                continue
            for line in Path(f"/proc/{member}/status").read_bytes().splitlines():
                if line.startswith(b"VmRSS:"):
                    total += int(line.split()[1])
                elif line.startswith(b"VmHWM:"):
                    peak = max(peak, int(line.split()[1]))
    return max(total, peak) * 1024 / 1e6


def timed(words: Sequence[object], folder: Path, env: Mapping[str, str] | None = None) -> Usage:
    """Runs a command in `folder`, where it leaves what it printed as `log`."""
    command = [str(word) for word in words]
    peak = 0.0
    with (folder / "log").open("wb") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    ended = threading.Event()

    def sample() -> None:
        nonlocal peak
        while not ended.wait(SAMPLING_SECONDS):
            peak = max(peak, memory_mb(process.pid))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        own_seconds = sum(map(int, stat_fields(process.pid)[11:13])) / os.sysconf("SC_CLK_TCK")
    except KeyboardInterrupt:
        os.killpg(process.pid, signal.SIGTERM)
        raise
    finally:
        ended.set()
        sampler.join()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        printed = (folder / "log").read_text(errors="replace")
        raise BenchError(f"{command[0]} gave {process.returncode}:\n{printed[-3000:]}")
    return Usage(seconds, usage.ru_utime, usage.ru_stime, own_seconds, peak or None)
