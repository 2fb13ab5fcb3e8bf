"""A real YARN cluster on this machine: HDFS, a ResourceManager, and NodeManagers in JVMs of their own.

Hadoop binds some servers to every address, so the cluster has a network namespace of its own, with only a
loopback. Its process namespace ends every container with it.
"""

import contextlib
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from unittest import SkipTest

from support import cluster_site
from support.cluster_site import JAR
from support.hadoop import QUICK_START, jars, java_command

VERSION = os.environ.get("FARO_HADOOP_VERSION")
SHORT_LIVED = [
    *QUICK_START,
    # Verifying Hadoop's classes takes a third of a short task's time.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]
PATIENCE = 900


def wait_until(condition, what, pause=0.2):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def children_of(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):  # The thread has ended.
            found += map(int, listing.read_text().split())
    return found


def cpu_seconds_of(pid):
    """User and system time, with that of the children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


class Namespaces:
    def __init__(self):
        as_root = [] if os.geteuid() == 0 else ["--user", "--map-root-user"]
        kinds = [*as_root, "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
        # The shell stays as the first process, to reap orphans. It ends with its input.
        script = "echo localhost >/proc/sys/kernel/hostname && ip link set lo up && echo ready && cat; exit"
        self.holder = subprocess.Popen(
            ["unshare", *kinds, "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        if self.holder.stdout.readline() != b"ready\n":
            raise SkipTest("the cluster needs namespaces (unshare) and iproute2")
        user = ["--user", "--preserve-credentials"] if as_root else []
        #: Put before a command, it gives that process the cluster's network.
        self.client = ["nsenter", "--target", str(children_of(self.holder.pid)[0]), *user, "--net", "--uts"]
        #: The same for a process that ends with the cluster. It is a child of the one that is started.
        self.daemon = [*self.client, "--pid", "--mount"]

    def close(self):
        self.holder.communicate()


class Node:
    """A NodeManager."""

    def __init__(self, cluster, number, service, settings):
        self.cluster = cluster
        self.folder = cluster.folder / f"node{number}"
        self.site = cluster_site.node_site(self.folder, number, service) | settings
        self.port = self.site["mapreduce.shuffle.port"]
        self.log = self.folder / "nodemanager.log"
        cluster_site.write_site(self.folder / "conf/yarn-site.xml", self.site)
        # In yarn-site.xml, a key of MapReduce's loses to mapred-default.xml.
        shuffle = {key: value for key, value in self.site.items() if key.startswith("mapreduce.")}
        cluster_site.write_site(self.folder / "conf/mapred-site.xml", shuffle)
        self.start()

    def start(self):
        main = "org.apache.hadoop.yarn.server.nodemanager.NodeManager"
        command = self.cluster.java(main, class_path=[self.folder / "conf", *self.cluster.class_path])
        self.process = self.cluster.start_daemon(command, self.log)

    def pid(self):
        return children_of(self.process.pid)[0]

    def stop(self, signal=15):
        if self.process.poll() is None:
            os.kill(self.pid(), signal)
        self.process.wait(PATIENCE)

    def server_pid(self):
        """Of the `faro serve` that this NodeManager has started, or None."""
        for pid in children_of(self.pid()):
            with contextlib.suppress(OSError):
                if Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")[1:2] == [b"serve"]:
                    return pid
        return None

    def cpu_seconds(self):
        """Of the NodeManager, its server and every container so far. Waits for the containers to end."""
        server = self.server_pid()
        wait_until(lambda: set(children_of(self.pid())) <= {server}, "the containers to end")
        return sum(cpu_seconds_of(pid) for pid in (self.pid(), server) if pid)

    def metric(self, name):
        """The sum of one of the server's metrics, over its labels."""
        page = self.cluster.get(f"http://127.0.0.1:{self.site['faro.shuffle.admin.port']}/metrics")
        return sum(map(float, re.findall(rf"^{name}(?:{{.*}})? (\S+)$", page, re.MULTILINE)))

    def map_outputs(self, job_id):
        return sorted(
            self.folder.glob(f"disk*/usercache/*/appcache/{application_of(job_id)}/output/*/file.out")
        )


def application_of(job_id):
    return job_id.replace("job_", "application_")


class Cluster:
    """Use it in a `with`. It starts without nodes."""

    def __init__(self, folder, task_flags=SHORT_LIVED, class_path=()):
        cluster_site.require_yarn_build()
        self.folder = Path(folder)
        self.jars = jars("cluster", VERSION)
        self.class_path = [self.folder / "conf", JAR, *class_path]
        self.hadoop = self.folder / "hadoop"
        self.nodes = []
        self.node_choice = None
        cluster_site.write_configuration(self.folder, [*self.class_path, self.jars / "*"], task_flags)
        #: Hadoop as it comes. A faro job must bring all else itself.
        self.stock_class_path = [self.folder / "conf", self.jars / "*"]
        run_jar = self.java("org.apache.hadoop.util.RunJar", class_path=[self.folder / "conf"], log="WARN")
        cluster_site.write_hadoop_command(self.hadoop, run_jar)

    def __enter__(self):
        masters = self.java("Masters")
        self.namespaces = Namespaces()
        self.masters = self.start_daemon(masters, self.folder / "masters.log", subprocess.PIPE)
        return self

    def __exit__(self, *_):
        self.namespaces.close()
        self.masters.communicate()
        for node in self.nodes:
            node.process.wait()

    def java(self, main, *words, class_path=None, log="INFO"):
        flags = [*SHORT_LIVED, "-Xmx512m", f"-Dfaro.log={log}", f"-Djava.io.tmpdir={self.folder}"]
        class_path = class_path or self.class_path
        return java_command(
            main, *words, jar_set="cluster", version=VERSION, flags=flags, class_path=class_path
        )

    def start_daemon(self, command, log, pipes=None):
        environment = os.environ | {"JAVA_HOME": str(Path(shutil.which("java")).resolve().parents[1])}
        with log.open("ab") as errors:
            return subprocess.Popen(
                [*self.namespaces.daemon, *map(str, command)],
                stdin=pipes or subprocess.DEVNULL,
                stdout=pipes or errors,
                stderr=errors,
                env=environment,
                text=True,
            )

    def ask(self, *words):
        """Returns the answer, and leaves what the masters printed before it in `self.printed`."""
        print(*words, sep="\t", file=self.masters.stdin, flush=True)
        self.printed = ""
        for line in self.masters.stdout:
            if line.startswith("answer "):
                return line.split()[1]
            self.printed += line
        raise AssertionError(f"the masters have ended: see {self.folder}/masters.log")

    def use_nodes(self, *services, settings=None):
        """One NodeManager for each shuffle service. Those that run already are kept, if they are the same."""
        wanted = (services, settings)
        if self.node_choice == wanted and all(node.process.poll() is None for node in self.nodes):
            return self.nodes
        for node in self.nodes:
            node.stop()
        wait_until(lambda: self.ask("nodes") == "0", "the nodes to leave")
        self.node_choice = wanted
        self.nodes = [Node(self, number, service, settings or {}) for number, service in enumerate(services)]
        self.await_nodes()
        return self.nodes

    def await_nodes(self):
        def have_joined():
            for node in self.nodes:
                assert node.process.poll() is None, f"a NodeManager has ended: see {node.log}"
            return self.ask("nodes") == str(len(self.nodes))

        wait_until(have_joined, "the nodes")

    def get(self, url):
        command = [*self.namespaces.client, "curl", "--silent", "--fail", "--noproxy", "*", url]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def fs(self, *words):
        assert self.ask("fs", *words) == "0", f"hadoop fs {words} failed: see {self.folder}/masters.log"

    def exists(self, path):
        return self.ask("fs", "-test", "-e", path) == "0"

    def download(self, path):
        """A local copy of a folder of HDFS."""
        copy = self.folder / "downloads" / str(time.monotonic_ns())
        copy.parent.mkdir(exist_ok=True)
        self.fs("-get", path, copy)
        return copy
