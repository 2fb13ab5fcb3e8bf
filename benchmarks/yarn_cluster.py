"""The mini cluster that the YARN rows share, with Hadoop's default containers, heaps and settings.

The contenders differ only in the two classes that an operator sets. The node runs Hadoop's shuffle service.
"""

import atexit
import contextlib
import hashlib
import shutil
from pathlib import Path
from typing import Any

from benchmarks import peers
from benchmarks.row import Sample
from benchmarks.workspace import BenchError, Workspace, emptied, output_of

COLLECTOR = "mapreduce.job.map.output.collector.class"
SHUFFLE = "mapreduce.job.reduce.shuffle.consumer.plugin.class"
PLUGINS = {"faro": {COLLECTOR: "faro.yarn.NativeCollector", SHUFFLE: "faro.yarn.NativeShuffle"}, "Hadoop": {}}
CONTAINER_MB = 1024
CONTAINERS = "containers of 1 GiB with the default heap of 820 MiB"


class YarnCluster:
    """One node, with room for the application master and two tasks."""

    def __init__(self, workspace: Workspace) -> None:
        hadoop = peers.hadoop_support()
        if workspace.may_build:
            output_of("cmake", "--build", workspace.build, "--target", "yarn")
        stages = hadoop.compiled(Path(__file__).parent / "Stages.java", hadoop.jars("cluster"))
        folder = emptied(workspace.folder / "yarn")
        cleanup = contextlib.ExitStack()
        atexit.register(cleanup.close)
        cleanup.callback(shutil.rmtree, folder)
        self.cluster = cleanup.enter_context(peers.support("cluster").Cluster(folder, class_path=[stages]))
        site = peers.support("cluster_site")
        room = {"yarn.nodemanager.resource.memory-mb": site.CONTAINER_MB + 2 * CONTAINER_MB}
        [self.node] = self.cluster.use_nodes(site.STOCK_SERVICE, settings=room)
        #: These undo what the tests' site files set to make tasks start and report sooner.
        self.defaults: dict[str, object] = {"mapreduce.task.progress-report.interval": 6000}
        for side in ("map", "reduce"):
            self.defaults[f"mapreduce.{side}.memory.mb"] = CONTAINER_MB
            self.defaults[f"mapreduce.{side}.java.opts"] = " ".join(hadoop.OPENS)
        # The node's own JVM is slow on its first job, which would count against the first contender.
        self.run("teragen", 1, {"mapreduce.job.maps": 1})

    def run(self, example: str, source: object, settings: dict[str, Any]) -> Any:
        """Runs one of Hadoop's examples to its end."""
        jobs = peers.support("cluster_jobs")
        job = jobs.run_example(self.cluster, example, source, settings=self.defaults | settings)
        if job.counter("FALLBACK_MAPS") or job.counter("FALLBACK_REDUCES"):
            raise BenchError("a task fell back to Hadoop's classes")
        return job

    def time_job(self, example: str, source: str, settings: dict[str, Any]) -> Sample:
        """Counts all that runs on the node. Hadoop's own counter leaves out the start of each JVM."""
        before = self.node.cpu_seconds()
        job = self.run(example, source, settings)
        seconds = self.node.cpu_seconds() - before
        extras = {"CPU s in started tasks": job.counter("CPU time spent (ms)") / 1000}
        return Sample(seconds, digest=self.take_digest(job.output), extras=extras)

    def take_digest(self, output: str) -> str:
        """Of a job's parts. It removes them."""
        copy = self.cluster.download(output)
        self.cluster.fs("-rm", "-r", output)
        digest = hashlib.sha256()
        for part in sorted(copy.glob("part-*")):
            digest.update(part.read_bytes())
        shutil.rmtree(copy)
        return digest.hexdigest()[:16]


_running: list[YarnCluster] = []


def shared_cluster(workspace: Workspace) -> YarnCluster:
    """It starts on the first call, and runs until the program ends."""
    if not _running:
        _running.append(YarnCluster(workspace))
    return _running[0]
