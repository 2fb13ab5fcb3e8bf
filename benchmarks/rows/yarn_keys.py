"""The CPU time of Java jobs whose keys are not in one of Hadoop's own orders, on the mini cluster."""

import hashlib
import re
import shutil
from contextlib import contextmanager
from functools import partial

from benchmarks import peers
from benchmarks.row import Contender, Sample
from benchmarks.rows.yarn import AT_MOST_5_PERCENT_MORE, Contenders, row, stage
from benchmarks.workspace import BenchError, Workspace
from benchmarks.yarn_cluster import CONTAINERS, PLUGINS, YarnCluster, shared_cluster

VISITS = 5_000_000


def time_pig(yarn: YarnCluster, script: str, classes: dict[str, str]) -> Sample:
    cluster, pig = yarn.cluster, peers.support("pig")
    class_path = [*cluster.class_path, cluster.jars / "*", peers.hadoop_support().jars("keys") / "*"]
    tasks_class_path = {"mapreduce.application.classpath": ",".join(map(str, class_path))}
    settings = peers.support("program").defines(yarn.defaults | pig.SETTINGS | tasks_class_path | classes)
    words = [*settings, "-x", "mapreduce", "-l", f"{script}.log", "-p", "input=/pig", "-p"]

    before = yarn.node.cpu_seconds()
    client = peers.support("cluster_jobs").Job(
        cluster,
        lambda job: cluster.java(
            "org.apache.pig.Main", *words, f"output={job.output}", script, class_path=class_path
        ),
    )
    if client.process.wait() != 0:
        raise BenchError(f"Pig failed:\n{client.said()[-3000:]}")
    seconds = yarn.node.cpu_seconds() - before

    # Pig does not print the counters of faro's group.
    for job in set(re.findall(r"job_(\d+_\d+)", client.said())):
        logs = yarn.node.folder.glob(f"logs/application_{job}/*/syslog*")
        if any(b"Falling back to Hadoop" in log.read_bytes() for log in logs):
            raise BenchError("a task fell back to Hadoop's classes")
    copy = cluster.download(client.output)
    cluster.fs("-rm", "-r", client.output)
    digest = hashlib.sha256(b"".join(pig.read_output(copy).values()))
    shutil.rmtree(copy)
    return Sample(seconds, digest=digest.hexdigest()[:16])


@contextmanager
def pig_script(workspace: Workspace) -> Contenders:
    yarn, pig = shared_cluster(workspace), peers.support("pig")
    pig.write_input(workspace.scratch / "pig", round(VISITS * workspace.scale))
    yarn.cluster.fs("-put", workspace.scratch / "pig", "/pig")
    script = workspace.scratch / "script.pig"
    script.write_text(pig.SCRIPT)
    yield [
        Contender(name, f"Pig 0.17, {CONTAINERS}", partial(time_pig, yarn, str(script), classes))
        for name, classes in PLUGINS.items()
    ]


ROWS = [
    row(
        "yarn-comparator",
        "Collect, sort and spill on YARN, 500 MB: the job's own comparator, descending",
        partial(stage, "COLLECT_MILLIS", comparator="Stages$Descending"),
        1.3,
    ),
    row(
        "yarn-comparator-unrelated",
        "Collect, sort and spill on YARN, 500 MB: the job's own comparator, from the last byte",
        partial(stage, "COLLECT_MILLIS", comparator="Stages$FromLastByte"),
        1.3,
    ),
    row(
        "yarn-pig",
        "A Pig script that joins, groups and orders on YARN, 100 MB: all its jobs",
        pig_script,
        AT_MOST_5_PERCENT_MORE,
    ),
]
