"""How faro's cost changes with the size of the input, and with the number of cores."""

import math
from contextlib import contextmanager
from functools import partial

from benchmarks.jobs import COUNTERS, Job
from benchmarks.row import Row
from benchmarks.rows.jobs import GB, SORT, STREAMING, WORDCOUNT, Contenders, job_on, segments_job
from benchmarks.workspace import Workspace

Words = tuple[str, ...]


@contextmanager
def ten_times(kind: str, size: float, words: Words, workspace: Workspace) -> Contenders:
    lines = workspace.generated(kind, 10 * size * workspace.scale, files=80, keep=False)
    yield [Job(workspace, lines, ordered_field=int(words != WORDCOUNT)).faro(*words)]


@contextmanager
def ten_times_the_segments(workspace: Workspace) -> Contenders:
    job, words = segments_job(workspace, round(1000 * math.sqrt(10 * workspace.scale)))
    yield [job.faro(*words)]


@contextmanager
def cores(kind: str, size: float, words: Words, workspace: Workspace) -> Contenders:
    job = job_on(workspace, kind, size, ordered_field=int(words != WORDCOUNT))
    pinned = ["taskset", "-c", workspace.cores[0]]
    yield [job.faro(*words), job.faro(*words, "--counters", COUNTERS, name="faro on one core", prefix=pinned)]


ROWS = [
    Row("sort-10x", "sort, 10 GB", partial(ten_times, "sort", GB, SORT)),
    Row("sort-prefixes-10x", "sort, 10 GB of URLs", partial(ten_times, "prefixes", GB, SORT)),
    Row("sort-short-10x", "sort, 2 GB of short lines", partial(ten_times, "short", GB / 5, SORT)),
    Row("wordcount-10x", "wordcount, 5 GB", partial(ten_times, "words", GB / 2, WORDCOUNT)),
    Row("streaming-10x", "Streaming, 10 GB, one reduce", partial(ten_times, "sort", GB, STREAMING)),
    Row("segments-10x", "sort, 3,162 maps by 3,162 reduces, 1 GB", ten_times_the_segments),
    Row("sort-cores", "sort, 1 GB, against one core", partial(cores, "sort", GB, SORT)),
    Row("wordcount-cores", "wordcount, 500 MB, against one core", partial(cores, "words", GB / 2, WORDCOUNT)),
    Row("streaming-cores", "Streaming, 1 GB, against one core", partial(cores, "sort", GB, STREAMING)),
]
