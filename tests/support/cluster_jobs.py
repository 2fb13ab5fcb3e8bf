"""Runs Hadoop's jobs and faro's on the mini cluster."""

import itertools
import json
import re
import subprocess

from support.cluster import PATIENCE, application_of, wait_until
from support.hadoop import EXAMPLES
from support.program import FARO, defines, parts

RECORD_COUNTERS = [
    "Map input records",
    "Map output records",
    "Map output bytes",
    "Reduce input groups",
    "Reduce output records",
    "Shuffled Maps",
]
_numbers = itertools.count()


class Job:
    """A client that has been started. `words` is given the output folder, and returns its command."""

    def __init__(self, cluster, words, **options):
        self.cluster = cluster
        self.output = f"/out/{next(_numbers)}"
        self.log = cluster.folder / f"client{self.output.replace('/', '-')}.log"
        self.counters_file = self.log.with_suffix(".json")
        command = [*cluster.namespaces.client, *map(str, words(self))]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **options)

    def said(self):
        return self.log.read_text(errors="replace")

    def await_line(self, pattern):
        def find():
            has_ended = self.process.poll() is not None
            match = re.search(pattern, self.said())
            assert match or not has_ended, f"the client never said {pattern}:\n{self.said()}"
            return match

        return wait_until(find, pattern)

    @property
    def id(self):
        return self.await_line(r"job_\d+_\d+")[0]

    def finish(self, status=0):
        try:
            assert self.process.wait(PATIENCE) == status, self.said()
        finally:
            self.process.kill()
        return self

    def counter(self, shown_name):
        """From what the client printed. 0 if it has none of that name."""
        match = re.search(rf"^\t\t{re.escape(shown_name)} ?=(\d+)$", self.said(), re.MULTILINE)
        return int(match[1]) if match else 0

    def record_counters(self):
        return {name: self.counter(name) for name in RECORD_COUNTERS}

    def json_counters(self):
        return json.loads(self.counters_file.read_text())

    def parts(self):
        folder = self.cluster.download(self.output)
        assert (folder / "_SUCCESS").exists()
        return parts(folder)

    def task_logs(self):
        pattern = f"node*/logs/{application_of(self.id)}/*/syslog*"
        return "".join(path.read_text(errors="replace") for path in self.cluster.folder.glob(pattern))


def start_example(cluster, name, *inputs, settings):
    """One of Hadoop's own examples."""
    return Job(cluster, lambda job: cluster.java(EXAMPLES, name, *defines(settings), *inputs, job.output))


def run_example(cluster, name, *inputs, settings):
    return start_example(cluster, name, *inputs, settings=settings).finish()


def run_on_one_machine(cluster, *words):
    """A job of faro's that uses only the cluster's HDFS. Its output's URI follows `words`."""
    client = f"-Dfaro.yarn.hadoop={cluster.hadoop}"
    return Job(cluster, lambda job: [FARO, *words, f"hdfs://{job.output}", client]).finish()


def start_faro(cluster, words, settings, program=FARO, **options):
    """`words` is given the output's URI, and returns what follows the program's name."""
    on_yarn = {
        "mapreduce.framework.name": "yarn",
        "faro.yarn.hadoop": cluster.hadoop,
        "mapreduce.application.classpath": ",".join(map(str, cluster.stock_class_path)),
    }

    def command(job):
        given = words(f"hdfs://{job.output}")
        return [program, *given, *defines(on_yarn | settings), "--counters", job.counters_file]

    return Job(cluster, command, **options)
