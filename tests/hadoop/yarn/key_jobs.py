"""Runs Java jobs in Hadoop's local runner, with Hadoop's classes or with faro's on both sides.

One JVM runs them all. faro's reduces fetch from a real server, through java/keys/ThroughServer.java.
"""

import collections
import contextlib
import itertools
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

from support.cluster_site import JAR, LIBRARY, NATIVE_COLLECTOR, NATIVE_SHUFFLE, require_yarn_build
from support.hadoop import QUICK_START, compiled, jars, java_command, local_runner
from support.program import defines
from support.servers import FaroServer

IO = "org.apache.hadoop.io."
KEY = "mapreduce.map.output.key.class"
COMPARATOR = "mapreduce.job.output.key.comparator.class"
[COLLECTOR], [SHUFFLE] = NATIVE_COLLECTOR, NATIVE_SHUFFLE
MAPS = 3
SHARED = {"mapreduce.task.io.sort.mb": 1, "faro.yarn.native.library": LIBRARY}
PATHS = re.compile(r"^\t\t((?:JOB_COMPARATOR|UNCOVERED_KEY|REJECTED_ORDER|FALLBACK)_\w+)=1$", re.M)
PADDED = {"mapreduce.map.output.value.class": "KeySums$Padded"}


def paths_in(log):
    """A native task with no counter of its order took the built-in one."""
    paths = collections.Counter()
    for task in log.split("Final Counters for ")[1:]:
        counters = re.split(r"\n(?!\t)", task)[0]
        native = re.findall(r"^\t\tNATIVE_(MAPS|REDUCES)=1$", counters, re.M)
        paths.update(PATHS.findall(counters) or [f"BUILT_IN_ORDER_{tasks}" for tasks in native])
    return paths


class KeyJobs:
    def __init__(self, folder, jvm, native):
        self.folder, self.jvm = folder, jvm
        #: The settings that put faro on both sides.
        self.native = native
        self.numbers = itertools.count()

    def new_folder(self):
        return self.folder / f"out{next(self.numbers)}"

    def run(self, name, words, settings):
        """`words` is given the output folder. The result's `paths` count the tasks that took each path."""
        output, log = self.new_folder(), self.folder / "log"
        logged = log.stat().st_size
        options = [*local_runner(self.folder / "tmp"), *defines(SHARED | settings)]
        print(name, *options, *words(output), sep="\t", file=self.jvm.stdin, flush=True)
        answer = self.jvm.stdout.readline().split()
        with log.open("rb") as file:
            file.seek(logged)
            said = file.read().decode(errors="replace")
        assert answer and "WARNING in native method" not in said, said
        return SimpleNamespace(
            succeeded=answer[0] == "true",
            comparisons=int(answer[1]),
            output=output,
            parts={str(part.relative_to(output)): part.read_bytes() for part in output.rglob("part-*")},
            paths=paths_in(said),
            log=said,
        )

    def sums(self, settings, maps=MAPS):
        """Runs KeySums.java."""
        seeds = self.new_folder()
        seeds.mkdir()
        for seed in range(maps):
            (seeds / str(seed)).write_text(f"{seed}\n")
        return self.run("keys", lambda output: ["--input", seeds, "--output", output], settings)

    def assert_sums_as_hadoop(self, settings, native_settings=None, maps=MAPS):
        stock = self.sums(settings, maps)
        native = self.sums(settings | self.native | (native_settings or {}), maps)
        assert stock.succeeded, stock.log
        assert native.succeeded, native.log
        assert any(stock.parts.values())
        assert native.parts == stock.parts
        return stock, native


@contextlib.contextmanager
def key_jobs(folder, class_path=()):
    """`class_path` comes before the libraries."""
    require_yarn_build()
    driver = compiled(Path(__file__).parent / "java/keys/KeyJobs.java", jars("keys"), beside=jars())
    flags = [*QUICK_START, "-Xmx400m", "-Xcheck:jni", "-Djava.security.manager=allow"]
    # Hadoop's own jars come before the libraries', as on a cluster.
    entries = [*class_path, driver, JAR, jars() / "*", jars("keys") / "*"]
    command = java_command("KeyJobs", flags=flags, class_path=entries)
    job, user, secret = "job_1_0001", "user", "secret"
    outputs = folder / f"node/usercache/{user}/appcache/application_1_0001/output"
    outputs.mkdir(parents=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        FaroServer(folder, [folder / "node"], settings={"faro.shuffle.bind": "127.0.0.1"}) as server,
        (folder / "log").open("w") as log,
        subprocess.Popen(command, stderr=log, cwd=folder, **pipes) as jvm,
    ):
        server.add_job(job, user, secret.encode())
        described = {"job": job, "secret": secret, "outputs": outputs, "shuffle": NATIVE_SHUFFLE[SHUFFLE]}
        described["url"] = f"http://127.0.0.1:{server.port}"
        native = NATIVE_COLLECTOR | {SHUFFLE: "ThroughServer"}
        yield KeyJobs(folder, jvm, native | {f"server.{key}": value for key, value in described.items()})
