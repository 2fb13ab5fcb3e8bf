"""Whole jobs on one machine."""

import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from benchmarks import peers
from benchmarks.jobs import Job, Settings, defines
from benchmarks.row import Contender, Row
from benchmarks.workspace import Workspace

GB = 1e9
SORT = ("run", "sort", "in", "out")
WORDCOUNT = ("run", "wordcount", "in", "out")
STREAMING = ("streaming", "-input", "in", "-output", "out", "-mapper", "cat", "-reducer", "cat")

Contenders = Iterator[list[Contender]]


def job_on(workspace: Workspace, kind: str, size: float, ordered_field: int = 1) -> Job:
    return Job(workspace, workspace.generated(kind, size * workspace.scale), ordered_field)


def database_sorts(job: Job, columns: str = "kv") -> list[Contender]:
    types = ", ".join(f"{column} String" for column in columns)
    return [
        job.duckdb(list(columns), "FROM input ORDER BY k"),
        job.clickhouse(f"SELECT * FROM file('in/*', TSVRaw, '{types}') ORDER BY k"),
    ]


@contextmanager
def sort(workspace: Workspace) -> Contenders:
    job = job_on(workspace, "sort", GB)
    yield [job.faro(*SORT), job.hadoop("sort"), job.gnu_sort("4G"), *database_sorts(job)]


@contextmanager
def sort_over_http(workspace: Workspace) -> Contenders:
    job = job_on(workspace, "sort", GB)
    yield [job.faro(*SORT, "-Dfaro.shuffle.transport=http"), job.faro(*SORT, name="faro by default")]


@contextmanager
def sort_limit(workspace: Workspace) -> Contenders:
    job = job_on(workspace, "sort", GB)
    yield [job.faro(*SORT), job.plain_copy()]


@contextmanager
def hard_sort(kind: str, size: float, workspace: Workspace) -> Contenders:
    job = job_on(workspace, kind, size)
    yield [job.faro(*SORT), *database_sorts(job, "k" if kind == "short" else "kv")]


@contextmanager
def wordcount(kind: str, size: float, tuning: Settings, workspace: Workspace) -> Contenders:
    job = job_on(workspace, kind, size, ordered_field=0)
    query = "SELECT w, count(*) FROM (SELECT unnest(string_split(l, ' ')) w FROM input) GROUP BY w ORDER BY w"
    words = "SELECT arrayJoin(splitByChar(' ', line)) w FROM file('in/*', LineAsString)"
    yield [
        job.faro(*WORDCOUNT),
        job.hadoop("wordcount", tuning=tuning),
        job.duckdb(["l"], query),
        job.clickhouse(f"SELECT w, count() FROM ({words}) GROUP BY w ORDER BY w"),
    ]


@contextmanager
def tiny(workspace: Workspace) -> Contenders:
    workspace.note = ""
    job = Job(workspace, workspace.generated("sort", 1000, files=1))
    tuning = {"mapreduce.job.reduces": 1, "mapreduce.task.io.sort.mb": 1}
    yield [job.faro(*SORT), job.hadoop("sort", tuning=tuning, flags=peers.hadoop_support().QUICK_START)]


@contextmanager
def streaming(workspace: Workspace) -> Contenders:
    job = job_on(workspace, "sort", GB)
    one_reduce = {"mapreduce.job.reduces": 1}
    yield [job.faro(*STREAMING), job.hadoop(*STREAMING, tuning=one_reduce), job.pipeline()]


@contextmanager
def streaming_by_fields(workspace: Workspace) -> Contenders:
    job = job_on(workspace, "fields", GB, ordered_field=2)
    words = (*STREAMING, "-numReduceTasks", 4)
    yield [job.faro(*words, *defines(KEY_FIELDS)), job.hadoop(*words, tuning=KEY_FIELDS)]


@contextmanager
def large_sort(workspace: Workspace) -> Contenders:
    # Input, map outputs, merged runs and output can all be on the disk at once.
    size = min(10 * GB * workspace.scale, shutil.disk_usage(workspace.scratch).free / 4.5)
    if size < 10 * GB:
        workspace.note = f"cut to {size / GB:.2g} GB"
    job = Job(workspace, workspace.generated("sort", size, files=40, keep=False))
    yield [job.faro(*SORT, "-Dfaro.memory=512m"), job.gnu_sort("512M")]


@contextmanager
def compressed_sort(codec: str, workspace: Workspace) -> Contenders:
    job = job_on(workspace, "sort", GB)
    settings = {
        "mapreduce.map.output.compress": "true",
        "mapreduce.map.output.compress.codec": f"org.apache.hadoop.io.compress.{codec}Codec",
    }
    yield [job.faro(*SORT, *defines(settings)), job.hadoop("sort", tuning=settings)]


def segments_job(workspace: Workspace, tasks: int) -> tuple[Job, list[str]]:
    """A sort with as many maps as reduces, and about one line in each segment."""
    settings = {"mapreduce.job.reduces": tasks, "mapreduce.input.fileinputformat.split.minsize": "1g"}
    lines = workspace.generated("sort", tasks * tasks * 100, files=tasks, keep=False)
    return Job(workspace, lines), [*SORT, *defines(settings)]


@contextmanager
def many_segments(workspace: Workspace) -> Contenders:
    job, words = segments_job(workspace, max(2, round(1000 * math.sqrt(workspace.scale))))
    synced = [*words, "-Dfaro.output.sync=true"]
    yield [job.faro(*words), *([job.earlier_faro(workspace.earlier, *synced)] if workspace.earlier else [])]


HARD_KEYS = {
    "prefixes": ("1 GB, URLs that share long prefixes", GB),
    "skew": ("1 GB, skewed keys with many duplicates", GB),
    "sorted": ("1 GB, already sorted", GB),
    "reversed": ("1 GB, in reverse order", GB),
    "short": ("200 MB, lines of 1 to 8 letters", 0.2 * GB),
}
SMALL_SPILLS = {"mapreduce.task.io.sort.mb": 16, "mapreduce.map.sort.spill.percent": 0.8}
KEY_FIELDS = {
    "stream.num.map.output.key.fields": 2,
    "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "-k2,2nr",
}

ROWS = [
    Row(
        "sort",
        "sort, 1 GB of 100-byte lines",
        sort,
        targets={"Hadoop": 10, "GNU sort": 5, "DuckDB": 4, "ClickHouse": 4},
        memory_limit_mb=400,
        in_quick=True,
        has_cold=True,
    ),
    *(
        Row(
            f"sort-{kind}",
            f"sort, {title}",
            partial(hard_sort, kind, size),
            targets={"DuckDB": 3, "ClickHouse": 3},
            memory_limit_mb=400,
            in_quick=kind in ("prefixes", "skew"),
            has_cold=True,
        )
        for kind, (title, size) in HARD_KEYS.items()
    ),
    Row(
        "wordcount",
        "wordcount, 500 MB",
        partial(wordcount, "words", GB / 2, SMALL_SPILLS),
        targets={"Hadoop": 50, "DuckDB": 4, "ClickHouse": 3},
        memory_limit_mb=150,
        in_quick=True,
        has_cold=True,
    ),
    Row("tiny", "a 1 KB job, start to exit", tiny, targets={"Hadoop": 50}, in_quick=True),
    Row(
        "streaming",
        "Streaming with cat and cat, 1 GB, one reduce",
        streaming,
        targets={"Hadoop": 8, "pipeline": 5},
        memory_limit_mb=400,
        in_quick=True,
        has_cold=True,
    ),
    Row(
        "streaming-fields",
        "Streaming sorted by -k2,2nr, 1 GB, with -numReduceTasks 4",
        streaming_by_fields,
        targets={"Hadoop": 8},
        memory_limit_mb=400,
        has_cold=True,
    ),
    Row(
        "sort-10g",
        "sort, 10 GB, with faro.memory=512m",
        large_sort,
        targets={"GNU sort": 3},
        memory_limit_mb=(512 << 20) / 1e6,
    ),
    Row("sort-http", "sort, 1 GB, with faro.shuffle.transport=http", sort_over_http, has_cold=True),
    Row("sort-snappy", "sort, 1 GB, shuffled with Snappy", partial(compressed_sort, "Snappy"), has_cold=True),
    Row("sort-lz4", "sort, 1 GB, shuffled with LZ4", partial(compressed_sort, "Lz4"), has_cold=True),
    Row(
        "wordcount-distinct",
        "wordcount, 200 MB of nearly distinct words",
        partial(wordcount, "distinct", 0.2 * GB, {}),
        has_cold=True,
    ),
    Row("segments", "sort, 1,000 maps by 1,000 reduces, 100 MB", many_segments, targets={"earlier faro": 3}),
    Row("sort-limit", "sort, 1 GB, against copying it twice", sort_limit, has_cold=True),
]
