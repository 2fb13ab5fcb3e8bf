"""A job on one machine that reads or writes the mini cluster's HDFS, beside Hadoop's own shell."""

import importlib
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks import peers
from benchmarks.processes import timed
from benchmarks.row import Contender, Row, Sample
from benchmarks.workspace import Workspace, emptied, output_of

SIZE = 2e9


class Clients:
    """faro and `hadoop fs`, whose JVMs have the same class path and Java's default flags."""

    def __init__(self, cluster: Any, workspace: Workspace) -> None:
        self.cluster = cluster
        self.workspace = workspace
        self.text = workspace.generated("words", SIZE * workspace.scale)
        self.folder = workspace.scratch / "run"
        self.hadoop = workspace.scratch / "hadoop-client"
        site = importlib.import_module("support.cluster_site")
        site.write_hadoop_command(self.hadoop, self.java("org.apache.hadoop.util.RunJar"))
        self.shell = self.java("org.apache.hadoop.fs.FsShell")

    def java(self, main: str) -> list[str]:
        conf = [self.cluster.folder / "conf"]
        return list(peers.hadoop_support().java_command(main, jar_set="cluster", flags=[], class_path=conf))

    def streaming(self, source: object, target: object, mapper: str) -> list[object]:
        paths = ["-input", source, "-output", target]
        client = f"-Dfaro.yarn.hadoop={self.hadoop}"
        return [self.workspace.faro, "streaming", client, *paths, "-mapper", mapper, "-reducer", "NONE"]

    def time(self, words: list[object], digest: Callable[[], str]) -> Sample:
        usage = timed([*self.cluster.namespaces.client, *words], emptied(self.folder))
        return Sample(usage.seconds, usage.user_seconds, usage.memory_mb, digest())

    def lines_counted(self) -> str:
        return f"{sum(int(part.read_text()) for part in self.folder.glob('out/part-*'))} lines"

    def lines_written(self) -> str:
        copy = self.folder / "copy"
        self.cluster.fs("-getmerge", "/written", copy)
        self.cluster.fs("-rm", "-r", "/written")
        return f"{output_of('wc', '-l', copy).split()[0]} lines"

    def readers(self) -> list[Contender]:
        self.cluster.fs("-put", self.text, "/text")
        job = self.streaming("hdfs:///text", "out", "wc -l")
        cat = ["sh", "-c", f"mkdir out && {shlex.join(self.shell)} -cat '/text/*' | wc -l >out/part-0"]
        return [
            Contender("faro", "Streaming, -mapper 'wc -l'", partial(self.time, job, self.lines_counted)),
            Contender("hadoop fs -cat", "piped to wc -l", partial(self.time, [*cat], self.lines_counted)),
        ]

    def writers(self) -> list[Contender]:
        job = self.streaming(self.text, "hdfs:///written", "cat")
        put = [*self.shell, "-put", self.text, "/written"]
        return [
            Contender("faro", "Streaming, -mapper cat", partial(self.time, job, self.lines_written)),
            Contender("hadoop fs -put", "defaults", partial(self.time, put, self.lines_written)),
        ]


@contextmanager
def on_hdfs(
    contenders: Callable[[Clients], list[Contender]], workspace: Workspace
) -> Iterator[list[Contender]]:
    peers.hadoop_support()
    if workspace.may_build:
        output_of("cmake", "--build", workspace.build, "--target", "yarn")
    with importlib.import_module("support.cluster").Cluster(workspace.scratch) as cluster:
        cluster.fs("-test", "-d", "/")  # It returns once HDFS is up.
        yield contenders(Clients(cluster, workspace))


ROWS = [
    Row(
        "hdfs-read",
        "Count the lines of 2 GB on HDFS, JVM start-up included",
        partial(on_hdfs, Clients.readers),
        targets={"hadoop fs -cat": 0.8},
        on_request=True,
    ),
    Row(
        "hdfs-write",
        "Copy 2 GB of lines to HDFS, JVM start-up included",
        partial(on_hdfs, Clients.writers),
        on_request=True,
    ),
]
