"""The CPU time of Hadoop's TeraSort on the mini cluster, with faro's parts and without."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import peers
from benchmarks.row import Contender, Row, Sample
from benchmarks.workspace import BenchError, Workspace, output_of

ROWS_OF_100_BYTES = 10_000_000
COLLECTOR = "mapreduce.job.map.output.collector.class"
SHUFFLE = "mapreduce.job.reduce.shuffle.consumer.plugin.class"
# One task at a time, in a container of 1.5 GiB. Hadoop's heap is the usual four fifths of that.
SHARED = {
    "mapreduce.job.reduces": 2,
    "mapreduce.map.memory.mb": 1536,
    "mapreduce.reduce.memory.mb": 1536,
    "mapreduce.task.io.sort.mb": 400,
    "mapreduce.input.fileinputformat.split.minsize": 256 << 20,
    "mapreduce.task.progress-report.interval": 6000,
}
HEAP_MB = {"faro": 512, "Hadoop": 1229}


class TeraSort:
    """A cluster with the rows in it."""

    def __init__(self, cluster: Any, rows: int) -> None:
        self.cluster = cluster
        self.jobs = importlib.import_module("support.cluster_jobs")
        self.site = importlib.import_module("support.cluster_site")
        cluster.use_nodes(self.site.STOCK_SERVICE, self.site.STOCK_SERVICE)
        self.input = self.jobs.run_example(
            cluster, "teragen", rows, settings={"mapreduce.job.maps": 4}
        ).output

    def run(self, name: str, counter: str) -> Sample:
        is_faro = name == "faro"
        service = self.site.FARO_SERVICE if is_faro else self.site.STOCK_SERVICE
        self.cluster.use_nodes(service, service)
        plugins = self.site.NATIVE_COLLECTOR | self.site.NATIVE_SHUFFLE if is_faro else {}
        if counter.endswith("_MILLIS"):
            inner = dict(zip(("stages.collector", "stages.shuffle"), plugins.values(), strict=False))
            plugins = {COLLECTOR: "Stages$Collect", SHUFFLE: "Stages$Merge", **inner}
        options = " ".join([*peers.hadoop_support().OPENS, f"-Xmx{HEAP_MB[name]}m"])
        heaps = {"mapreduce.map.java.opts": options, "mapreduce.reduce.java.opts": options}
        job = self.jobs.run_example(self.cluster, "terasort", self.input, settings=SHARED | heaps | plugins)
        self.cluster.fs("-rm", "-r", job.output)
        if job.counter("FALLBACK_MAPS") or job.counter("FALLBACK_REDUCES"):
            raise BenchError("a task fell back to Hadoop's classes")
        digest = f"{job.counter('MERGED_BYTES')} bytes, {job.counter('Reduce output records')} records"
        return Sample(job.counter(counter) / 1000, digest=digest)


@contextmanager
def terasort(counter: str, workspace: Workspace) -> Iterator[list[Contender]]:
    hadoop = peers.hadoop_support()
    if workspace.may_build:
        output_of("cmake", "--build", workspace.build, "--target", "yarn")
    support = importlib.import_module("support.cluster")
    stages = hadoop.compiled(Path(__file__).parents[1] / "Stages.java", hadoop.jars("cluster"))
    with support.Cluster(workspace.scratch, class_path=[stages]) as cluster:
        job = TeraSort(cluster, round(ROWS_OF_100_BYTES * workspace.scale))
        yield [
            Contender(
                name,
                f"4 maps, 2 reduces, sort buffer 400 MiB, heap {heap} of 1536 MiB",
                partial(job.run, name, counter),
            )
            for name, heap in HEAP_MB.items()
        ]


def row(name: str, what: str, counter: str, targets: dict[str, float]) -> Row:
    contenders: Callable[[Workspace], Any] = partial(terasort, counter)
    return Row(name, f"TeraSort on YARN, 1 GB: {what}", contenders, "CPU s", targets=targets, on_request=True)


ROWS = [
    row("yarn-collect", "collect, sort and spill", "COLLECT_MILLIS", {"Hadoop": 3}),
    row("yarn-merge", "fetch and merge", "MERGE_MILLIS", {"Hadoop": 3}),
    row("yarn-job", "all map and reduce tasks", "CPU time spent (ms)", {}),
]
