"""A job in the background, for tests that disturb it."""

import json
import os
import subprocess
from pathlib import Path

from support.program import FARO, defines, parts
from support.servers import wait_until

WORDS = [b"%04d" % number for number in range(300)]
EXACT = b"".join(word + b"\t\n" for word in WORDS)


def process_state(pid):
    """(state, parent), or None if there is no such process."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[:2]
    except OSError:
        return None
    return state, int(parent)


def is_alive(pid):
    state = process_state(pid)
    return state is not None and state[0] != "Z"


def is_worker(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes().endswith(b"\0worker\0")
    except OSError:
        return False


def script_job(folder, mapper="", reducer="", settings=None):
    """The words of a Streaming job of three maps that sorts WORDS. Each stage runs its shell text, then cat.

    The text may use $HERE, `is TASK ATTEMPT`, `await FILE`, and `hang`, which leaves three generations of
    processes, one of them in a session of its own, and lists them and the worker in the file `pids`.
    """
    preamble = f"""HERE='{folder}'
        is() {{ [ "$mapreduce_task_partition ${{mapreduce_task_attempt_id##*_}}" = "$1 $2" ]; }}
        await() {{ until [ -e "$HERE/$1" ]; do sleep 0.02; done; }}
        hang() {{
            sleep 120 & child=$!
            setsid sh -c 'sleep 120 & echo $$ $! > stray; mv stray strays; wait' &
            until [ -e strays ]; do sleep 0.02; done
            echo $PPID $$ $child $(cat strays) > "$HERE/pids.$$"; mv "$HERE/pids.$$" "$HERE/pids"
            wait
        }}
    """
    (folder / "in").mkdir(exist_ok=True)
    for number in range(3):
        (folder / f"in/{number}").write_bytes(b"".join(word + b"\n" for word in WORDS[number::3]))
    words = ["streaming", *defines({"faro.slots": 2, **(settings or {})}), "-input", "in", "-output", "out"]
    for role, text in [("mapper", mapper), ("reducer", reducer)]:
        (folder / role).write_text(f"{preamble}\n{text}\nexec cat\n")
        words += [f"-{role}", f"/bin/sh '{folder / role}'"]
    return words


class RunningJob:
    """Runs faro in `folder`, with its scratch files in folder/scratch and its output in folder/out."""

    def __init__(self, folder, words, prefix=(), **options):
        self.folder = folder
        scratch = "-Dmapreduce.cluster.local.dir=scratch"
        command = [*prefix, FARO, words[0], scratch, *words[1:], "--counters", "counters"]
        self.process = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def finish(self, status=0):
        """Returns what the job printed."""
        printed = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == status, printed
        return printed

    def workers(self):
        """Not every child: at exit, LeakSanitizer makes one of its own, and waits for it for ever."""
        pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [
            pid for pid in pids if (process_state(pid) or (0, 0))[1] == self.process.pid and is_worker(pid)
        ]

    def hanging(self):
        """Waits for a script's `hang`, and returns its processes, the worker first."""
        wait_until((self.folder / "pids").exists)
        return [int(pid) for pid in (self.folder / "pids").read_text().split()]

    def counter(self, name):
        groups = json.loads((self.folder / "counters").read_text()).values()
        return sum(group.get(name, 0) for group in groups)

    def leftovers(self):
        return [*(self.folder / "scratch").iterdir(), *self.folder.glob(".*")]

    def assert_gave(self, expected=EXACT):
        assert (self.folder / "out/_SUCCESS").exists()
        is_exact = b"".join(parts(self.folder / "out").values()) == expected
        assert is_exact
        assert not self.leftovers()

    def assert_left_nothing(self):
        assert not (self.folder / "out").exists()
        assert not self.leftovers()
