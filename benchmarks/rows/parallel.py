"""Streaming with --parallel, on input that Hadoop's rules leave to one core or to many short processes.

Every contender runs the same Python mapper, and none has reduces, so that GNU parallel can do the same work.
"""

import os
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

from benchmarks import peers
from benchmarks.jobs import Job, quoted
from benchmarks.row import Contender, Row
from benchmarks.rows.jobs import Contenders
from benchmarks.workspace import Workspace, emptied, output_of

MAPPER = """\
import sys
for line in sys.stdin.buffer:
    total = 0
    for byte in line:
        total = (total * 31 + byte) % 1000003
    sys.stdout.write(f"{total}\\t{len(line)}\\n")
"""
MRJOB = """\
from mrjob.job import MRJob
class Job(MRJob):
    def mapper_cmd(self):
        return {mapper!r}
Job.run()
"""
PLAIN = "faro without --parallel"
DEFAULT_CORES = 2


def mrjob_python(workspace: Workspace) -> Path:
    environment = workspace.folder / "mrjob"
    if not (environment / "bin/mrjob").exists():
        output_of(sys.executable, "-m", "venv", environment)
        output_of(environment / "bin/pip", "install", "mrjob", "setuptools<81")
    return environment / "bin/python"


def mrjob(job: Job, mapper: str) -> Contender:
    if not job.workspace.wants("mrjob"):
        return job.contender("mrjob", "left out", [])
    script = job.workspace.scratch / "mr_job.py"
    script.write_text(MRJOB.format(mapper=mapper))
    words = ["-r", "local", "--no-conf", "--no-bootstrap-mrjob", "--num-cores", len(job.workspace.cores)]
    command = [mrjob_python(job.workspace), script, *words, "--output-dir", "out", "in/"]
    return job.contender("mrjob", f"`mapper_cmd`, {quoted(words)}", command)


def gnu_parallel(job: Job, reader: str, mapper: str) -> Contender:
    if job.workspace.wants("GNU parallel"):
        peers.need("parallel")
    # --round-robin starts one mapper for each core, and not one for each block.
    pipeline = f"{reader} in/* | parallel --pipe --round-robin -j{len(job.workspace.cores)}"
    return job.contender(
        "GNU parallel", f"`{pipeline} MAPPER > out`", ["sh", "-c", f"{pipeline} {shlex.quote(mapper)} > out"]
    )


def contenders(workspace: Workspace, folder: Path, reader: str) -> list[Contender]:
    script = workspace.scratch / "map.py"
    script.write_text(MAPPER)
    mapper = shlex.join([os.path.realpath(sys.executable), str(script)])
    job = Job(workspace, folder, ordered_field=0)

    def faro(name: str, *flags: str) -> Contender:
        words = ["streaming", *flags, "-input", "in", "-output", "out", "-reducer", "NONE", "-mapper"]
        return job.contender(name, quoted(["faro", *words, "MAPPER"]), [workspace.faro, *words, mapper])

    return [faro("faro", "--parallel"), faro(PLAIN), mrjob(job, mapper), gnu_parallel(job, reader, mapper)]


@contextmanager
def one_gzip_file(workspace: Workspace) -> Contenders:
    (text,) = workspace.generated("sort", 200e6 * workspace.scale, files=1).iterdir()
    folder = emptied(workspace.scratch / "gzip")
    output_of("sh", "-c", 'gzip < "$0" > "$1" && sync "$1"', text, folder / "lines.gz")
    yield contenders(workspace, folder, "gzip -dc")


@contextmanager
def small_files(workspace: Workspace) -> Contenders:
    files = max(2, round(5000 * workspace.scale))
    yield contenders(workspace, workspace.generated("sort", files * 1000, files=files), "cat")


ROWS = [
    Row(
        "parallel-gzip",
        "Streaming with --parallel, a Python mapper on 200 MB in one gzip file",
        one_gzip_file,
        targets={PLAIN: 0.9 * DEFAULT_CORES},
    ),
    Row(
        "parallel-files",
        "Streaming with --parallel, a Python mapper on 5,000 files of 1 KB",
        small_files,
        targets={PLAIN: 10},
    ),
]
