"""A node's local dirs, with one job's map outputs in them."""

import itertools
import random
from pathlib import Path

from support.map_outputs import write_index
from support.servers import FaroServer
from support.shuffle_client import Connection, expected_body, target

JOB = "job_1700000000000_0007"
USER = "alice"
SECRET = b" s3cret\x00\xff\r\n"


def attempt(number, job=JOB):
    return f"{job.replace('job', 'attempt')}_m_{number:06}_0"


def names(outputs):
    return [path.parent.name for path in outputs]


def write_segments(path, sizes, seed=0):
    """The server never looks inside a segment, so these are seeded noise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(random.Random(f"{path.parent.name} {seed}").randbytes(sum(sizes)))
    starts = itertools.accumulate(sizes, initial=0)
    write_index(path, [(start, 2 * size, size) for start, size in zip(starts, sizes, strict=False)])
    return path


def index_of(output):
    return output.with_name("file.out.index")


class Node:
    def __init__(self, folder, disks=("disk 0",), user=USER):
        self.folder, self.user = Path(folder), user
        self.local_dirs = [self.folder / disk for disk in disks]
        self.server = None
        for local_dir in self.local_dirs:
            local_dir.mkdir(parents=True)

    def application(self, disk=0, job=JOB):
        return (
            self.local_dirs[disk] / "usercache" / self.user / "appcache" / job.replace("job", "application")
        )

    def write(self, number, sizes, disk=0, job=JOB, seed=0):
        """Returns the path of the map's file.out."""
        folder = self.application(disk, job) / "output" / attempt(number, job)
        return write_segments(folder / "file.out", sizes, seed)

    def serve(self, *words, **options):
        self.server = FaroServer(self.folder, self.local_dirs, *words, **options)
        self.server.add_job(JOB, self.user, SECRET)
        return self.server

    def connect(self, **options):
        return Connection(self.server.port, SECRET, **options)

    def get(self, path, tls=None, **changes):
        with self.connect(tls=tls) as connection:
            return connection.get(path, **changes)

    def fetch(self, outputs, partition=0, **options):
        return self.get(target(JOB, partition, names(outputs)), **options)

    def begin(self, outputs, partition=0, **options):
        """Starts a fetch and stalls after its head. Returns the connection and the head."""
        connection = self.connect(window=4096, **options)
        connection.send(target(JOB, partition, names(outputs), keep_alive=True))
        return connection, connection.read_head()

    def assert_serves(self, outputs, partition=0, **options):
        reply = self.fetch(outputs, partition, **options)
        assert reply.status == 200, reply.body
        assert reply.body == expected_body(outputs, partition)
