"""Spoils the Nth file or socket call of a small job. See faults/fault_injector.cpp.

Each run must end in the exact result or in a clean failure.
"""

import collections
import itertools
import os
import random
import shutil
import signal
import struct
import subprocess

from support.program import FARO, defines, parts, preloading

ERROR, FULL_DISK, KILL, STUTTER = range(4)
PLAN = struct.Struct("qqq32s")

# Two maps and two reduces, of which the second merges on disk.
SETTINGS = {
    "faro.slots": 1,
    "faro.shuffle.transport": "http",
    "mapreduce.job.reduces": 2,
    "mapreduce.input.fileinputformat.split.maxsize": 2000,
    "mapreduce.reduce.shuffle.memory.limit.percent": 0,
}
NO_RETRIES = {"mapreduce.map.maxattempts": 1, "mapreduce.reduce.maxattempts": 1}


class Job:
    """A word count, or a sort through Streaming, whose result the test works out for itself."""

    def __init__(self, folder, settings, streaming=False):
        generator = random.Random(1)
        words = [b"w%d" % generator.randrange(200) for _ in range(800)]
        self.folder, self.scratch, self.output = folder, folder / "scratch", folder / "results/out"
        self.output.parent.mkdir()
        self.scratch.mkdir()
        (folder / "input").write_bytes(b"\n".join(words))
        settings = SETTINGS | {"mapreduce.cluster.local.dir": self.scratch} | settings
        if streaming:
            self.words = ["streaming", *defines(settings), "-input", folder / "input", "-output", self.output]
            self.words += ["-mapper", "cat", "-reducer", "cat"]
            self.lines = sorted(word + b"\t\n" for word in words)
            self.names = ["_SUCCESS", "part-00000", "part-00001"]
        else:
            self.words = ["run", "wordcount", folder / "input", self.output, *defines(settings)]
            self.lines = sorted(b"%s\t%d\n" % pair for pair in collections.Counter(words).items())
            self.names = ["_SUCCESS", "part-r-00000", "part-r-00001"]

    def run(self, fault, chosen):
        """Returns the process, and the name of the call that was spoiled: empty if the job made fewer."""
        plan = self.folder / "plan"
        plan.write_bytes(PLAN.pack(fault, chosen, 0, b""))
        environment = preloading("fault_injector") | {"FARO_FAULT_PLAN": str(plan)}
        # The pipes stay open until the last worker is gone, so the time limit also catches one that lives on.
        process = subprocess.run(
            [FARO, *self.words], env=environment, capture_output=True, text=True, timeout=120, check=False
        )
        return process, PLAN.unpack(plan.read_bytes())[-1].rstrip(b"\0").decode()

    def take_result(self):
        """Checks that the output is whole and exact, and removes it."""
        assert sorted(os.listdir(self.output)) == self.names
        found = [part.splitlines(keepends=True) for part in parts(self.output).values()]
        assert all(lines == sorted(lines) for lines in found)
        assert sorted(found[0] + found[1]) == self.lines
        shutil.rmtree(self.output)

    def leftovers(self):
        return [*self.scratch.rglob("*"), *self.output.parent.iterdir()]


def each_call(job, fault, step):
    """Yields each run and its spoiled call, until a run ends before the call to spoil."""
    for chosen in itertools.count(step=step):
        process, call = job.run(fault, chosen)
        print(f"call {chosen}, {call}, gave status {process.returncode}")
        assert len(os.listdir(job.scratch)) < 10, "later jobs do not clear what earlier ones left"
        if not call:
            assert (chosen > 100, process.returncode) == (True, 0), process.stderr
            assert job.leftovers() == [job.output]
            job.take_result()
            return
        yield process, call


def check_failed_calls(job, fault, step=1):
    failures, before = 0, set()
    for process, call in each_call(job, fault, step):
        if process.returncode == 0:
            job.take_result()
        else:
            failures += 1
            assert process.returncode in (1, 2), process.stderr
            assert not job.output.exists(), process.stderr
            assert fault != FULL_DISK or "No space left on device" in process.stderr, process.stderr
            assert set(job.leftovers()) <= before, (call, process.stderr, job.leftovers())
        # After a call that fails while a job tidies up, the next job clears what is left.
        before = set(job.leftovers())
    assert failures > 0


def check_kills(job, step=1):
    statuses = set()
    for process, _ in each_call(job, KILL, step):
        statuses.add(process.returncode)
        assert process.returncode in (0, -signal.SIGKILL), process.stderr
        if process.returncode == 0 or job.output.exists():
            job.take_result()
    assert len(statuses) == 2
