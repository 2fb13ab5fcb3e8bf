"""The CPU time of Hadoop's own examples on the mini cluster, with faro's two classes and without."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks.row import Contender, Row, Sample
from benchmarks.workspace import Workspace
from benchmarks.yarn_cluster import COLLECTOR, CONTAINERS, PLUGINS, SHUFFLE, YarnCluster, shared_cluster

Contenders = Iterator[list[Contender]]
ROWS_OF_100_BYTES = 10_000_000
SPLIT_SIZE = "mapreduce.input.fileinputformat.split.minsize"
REDUCES = "mapreduce.job.reduces"
AT_MOST_5_PERCENT_MORE = 0.952


@functools.cache
def teragen(cluster: YarnCluster, scale: float) -> str:
    """A folder of four files."""
    return str(cluster.run("teragen", round(ROWS_OF_100_BYTES * scale), {"mapreduce.job.maps": 4}).output)


@functools.cache
def staged_sort(cluster: YarnCluster, scale: float, name: str, comparator: str, _turn: int) -> Any:
    """Stages.java times both stages, each alone in its task, so the two rows share their jobs."""
    settings: dict[str, Any] = {COLLECTOR: "Stages$Collect", SHUFFLE: "Stages$Merge"}
    if comparator:
        settings["mapreduce.job.output.key.comparator.class"] = comparator
    if PLUGINS[name]:
        settings |= {"stages.collector": PLUGINS[name][COLLECTOR], "stages.shuffle": PLUGINS[name][SHUFFLE]}
    settings |= {REDUCES: 1, SPLIT_SIZE: round(ROWS_OF_100_BYTES * 100 * scale / 8)}
    settings["mapreduce.input.fileinputformat.split.maxsize"] = settings[SPLIT_SIZE]
    return cluster.run("terasort", f"{teragen(cluster, scale)}/part-m-0000[01]", settings)


@contextmanager
def stage(counter: str, workspace: Workspace, comparator: str = "") -> Contenders:
    cluster = shared_cluster(workspace)
    turns = dict.fromkeys(PLUGINS, 0)

    def time(name: str) -> Sample:
        turns[name] += 1
        job = staged_sort(cluster, workspace.scale, name, comparator, turns[name])
        return Sample(job.counter(counter) / 1000, digest=f"{job.counter('MERGED_BYTES')} bytes merged")

    yield [Contender(name, f"4 maps, 1 reduce, {CONTAINERS}", partial(time, name)) for name in PLUGINS]


def whole_job(
    cluster: YarnCluster, example: str, source: str, tasks: str, settings: dict[str, Any]
) -> list[Contender]:
    return [
        Contender(
            name, f"{tasks}, {CONTAINERS}", partial(cluster.time_job, example, source, settings | classes)
        )
        for name, classes in PLUGINS.items()
    ]


@contextmanager
def terasort(workspace: Workspace) -> Contenders:
    cluster = shared_cluster(workspace)
    rows = teragen(cluster, workspace.scale)
    yield whole_job(cluster, "terasort", rows, "4 maps, 2 reduces", {REDUCES: 2, SPLIT_SIZE: 256 << 20})


@contextmanager
def wordcount(size: float, workspace: Workspace) -> Contenders:
    cluster = shared_cluster(workspace)
    words = workspace.generated("words", max(1000, size * workspace.scale), files=1)
    cluster.cluster.fs("-put", words, f"/words-{size:.0f}")
    yield whole_job(cluster, "wordcount", f"/words-{size:.0f}", "1 map, 1 reduce", {})


def row(name: str, title: str, contenders: Any, target: float) -> Row:
    return Row(name, title, contenders, "CPU s", targets={"Hadoop": target}, on_request=True)


ROWS = [
    row(
        "yarn-collect",
        "TeraSort on YARN, 500 MB: collect, sort and spill",
        partial(stage, "COLLECT_MILLIS"),
        6,
    ),
    row("yarn-merge", "TeraSort on YARN, 500 MB: fetch and merge", partial(stage, "MERGE_MILLIS"), 2),
    row("yarn-job", "TeraSort on YARN, 1 GB: the whole job", terasort, 2),
    row(
        "yarn-wordcount",
        "WordCount with its combiner on YARN, 30 MB: the whole job",
        partial(wordcount, 30e6),
        AT_MOST_5_PERCENT_MORE,
    ),
    row(
        "yarn-tiny",
        "WordCount on YARN, 1 KB: the whole job",
        partial(wordcount, 1000),
        AT_MOST_5_PERCENT_MORE,
    ),
]
