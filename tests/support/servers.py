"""Starts shuffle servers on loopback, faro's and Hadoop's, and runs Hadoop's reducer against them."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from support.hadoop import java, java_server
from support.program import FARO, defines, faro

# A prefix under which root, too, obeys the modes of files.
WITHOUT_PRIVILEGES = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def wait_until(condition, seconds=30):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{condition} did not come true in {seconds} s"
        time.sleep(0.01)
    return value


def secret_file(folder, secret):
    descriptor, path = tempfile.mkstemp(dir=folder, prefix="secret-")
    with open(descriptor, "wb") as file:
        file.write(secret)
    return Path(path)


def spill_key_words(recording, folder):
    """Empty unless the recording is encrypted."""
    key = recording.spill_key_hex
    return ["--spill-key-file", secret_file(folder, bytes.fromhex(key))] if key else []


def maps_file(folder, port, attempts, host="127.0.0.1"):
    """A --maps list."""
    descriptor, path = tempfile.mkstemp(dir=folder, prefix="maps-")
    with open(descriptor, "w") as file:
        file.writelines(f"{host}:{port} {attempt}\n" for attempt in attempts)
    return Path(path)


class FaroServer:
    """`faro serve`, as a context manager. Its registry and its log go in `folder`; `prefix` wraps it."""

    def __init__(self, folder, local_dirs, *words, settings=None, port=0, prefix=(), program=FARO, **options):
        self.folder, self.program = Path(folder), program
        self.jobs_dir = self.folder / "jobs"
        self.folder.mkdir(parents=True, exist_ok=True)
        descriptor, log_file = tempfile.mkstemp(dir=self.folder, prefix="serve-", suffix=".log")
        self.log_file = Path(log_file)
        places = [word for local_dir in local_dirs for word in ("--local-dir", local_dir)]
        command = [*prefix, program, "serve", *places, "--jobs-dir", self.jobs_dir, "--port", port]
        command += ["--admin-port", 0, *words, *defines(settings or {})]
        with open(descriptor, "wb") as log:
            self.process = subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=log, **options)
        ready = re.fullmatch(r"listening on \S+:(\d+)\n", self.process.stdout.readline().decode())
        if not ready:
            self.__exit__(AssertionError)
            raise AssertionError(f"faro serve did not start:\n{self.log}")
        self.port = int(ready[1])
        self.admin_url = re.search(r"admin pages at (\S+)/", self.log)[1]

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        """A server that the test has not ended must stop cleanly, so that sanitizers have their say."""
        with self.process:
            if self.process.returncode is not None:
                return
            try:
                if not failure:
                    self.process.terminate()
                    assert self.process.wait(60) == 0, self.log
            finally:
                self.process.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def add_job(self, job, user, secret):
        words = ["--user", user, "--secret-file", "/dev/stdin", "--jobs-dir", self.jobs_dir]
        faro("job", "add", job, *words, input=secret, program=self.program)

    def remove_job(self, job):
        faro("job", "remove", job, "--jobs-dir", self.jobs_dir, program=self.program)

    @property
    def log(self):
        return self.log_file.read_text(errors="replace")

    def page(self, path):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            self.admin_url + path
        ) as reply:
            return reply.read().decode()

    def metric(self, name):
        """`name` has its labels, and lacks faro_shuffle_."""
        lines = self.page("/metrics").splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines)[f"faro_shuffle_{name}"])

    def open_files(self):
        """What each descriptor leads to."""
        found = []
        for link in Path(f"/proc/{self.process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                found.append(os.readlink(link))
        return found

    def memory_mib(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1024

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def serve_recordings(folder, recordings, *words, **options):
    """A FaroServer that has the recordings' local dirs and jobs."""
    with FaroServer(folder, [recording.local_dir for recording in recordings], *words, **options) as server:
        for recording in recordings:
            server.add_job(recording.job_id, recording.user, recording.secret)
        yield server


def real_handler(folder, local_dirs, jobs, user, secret, settings=None, jar_set="client", **choices):
    """Hadoop 3.4's ShuffleHandler, or 2.7's for the set "shuffle2". A context that yields the port."""
    links = Path(tempfile.mkdtemp(dir=folder))  # Hadoop finds no index below a name with a space.
    for number, local_dir in enumerate(local_dirs):
        (links / str(number)).symlink_to(Path(local_dir).absolute())
    words = ["--local-dirs", ",".join(map(str, sorted(links.iterdir()))), "--user", user]
    words += [word for job in jobs for word in ("--job", job)]
    words += ["--secret-file", secret_file(folder, secret), *defines(settings or {})]
    return java_server("RealHandler", *words, jar_set=jar_set, **choices)


def real_reduce(folder, job, partition, secret, maps, *words, settings=None, **choices):
    """Hadoop 3.4's Fetcher and merge on a --maps file. Returns hex lines; a failed fetch fails the test."""
    task = [
        "--job",
        job,
        "--partition",
        partition,
        "--secret-file",
        secret_file(folder, secret),
        "--maps",
        maps,
    ]
    return java("RealReduce", *task, *words, *defines(settings or {}), **choices).stdout


def assert_hadoop_reads(recording, partition, server, folder, settings=None, host="127.0.0.1", **choices):
    words = spill_key_words(recording, folder)
    maps = maps_file(folder, server.port, recording.maps, host)
    task = [folder, recording.job_id, partition, recording.secret, maps, *words]
    recording.assert_merged(
        partition, real_reduce(*task, settings=recording.settings | (settings or {}), **choices)
    )
