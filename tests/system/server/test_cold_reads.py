"""Map outputs that are not in the page cache, and what the server reads and drops."""

import itertools
import mmap
import os
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.certificates import Identity
from support.map_outputs import read_index
from support.node import JOB, Node, index_of, names, write_segments
from support.program import SANITIZED, faro
from support.servers import wait_until
from support.shuffle_client import expected_body, target

SEGMENT = 20_000
# Root gives up the powers that would let it write another user's file, or ask mincore about it.
AS_READER = ["setpriv", "--bounding-set=-dac_override,-fowner"] if os.geteuid() == 0 else []


@pytest.fixture
def node(tmp_path):
    kind = subprocess.run(["stat", "-fc%T", tmp_path], capture_output=True, text=True, check=True).stdout
    if kind.strip() in ("tmpfs", "overlayfs"):
        pytest.skip("TMPDIR must be on a disk's own file system")
    return Node(tmp_path, disks="ab")


def evict(paths):
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def cached_bytes(path):
    return int(subprocess.run(["fincore", "-bno", "RES", path], capture_output=True, check=True).stdout)


def io_count(folder, field):
    return int(re.search(rf"^{field}: (\d+)", (folder / "io").read_text(), re.MULTILINE)[1])


def process_folder(server):
    return Path(f"/proc/{server.process.pid}")


def read_by_probes(server):
    """The bytes that the event loops made the kernel fetch from a device."""
    threads = (process_folder(server) / "task").iterdir()
    return sum(io_count(one, "read_bytes") for one in threads if (one / "comm").read_text() == "faro-loop\n")


def total(node, metric):
    return sum(node.server.metric(f'{metric}{{dir="{folder}"}}') for folder in node.local_dirs)


def wait_until_idle(node):
    wait_until(lambda: node.server.metric("connections") == 0 and total(node, "disk_backlog") == 0)


def in_waves(partitions, size):
    return [
        random.Random(at).sample(partitions[at : at + size], size) for at in range(0, len(partitions), size)
    ]


def serve_waves(node, outputs, waves, **options):
    """Returns the reads for each segment, and the bytes read for each that was served."""
    expected = {partition: expected_body(outputs, partition) for partition in itertools.chain(*waves)}

    def fetch(partition):
        assert node.fetch(outputs, partition, **options).body == expected[partition]

    with ThreadPoolExecutor(4) as reduces:
        for wave in waves:
            evict(outputs)
            list(reduces.map(fetch, wave))
    segments = len(expected) * len(outputs)
    return total(node, "disk_reads_total") / segments, total(
        node, "disk_read_bytes_total"
    ) / segments / SEGMENT


@pytest.mark.parametrize("mode", ["sendfile", "copied", "TLS", "pages kept", "no write access"])
def test_a_wave_of_reduces_shares_its_reads(node, mode):
    outputs = [node.write(number, [SEGMENT] * 400, disk=number % 2) for number in range(4)]
    identity = Identity(node.folder, "server") if mode == "TLS" else None
    settings = {
        "mapreduce.shuffle.transferTo.allowed": mode != "copied",
        "mapreduce.shuffle.manage.os.cache": mode != "pages kept",
    } | (identity.server_settings() if identity else {})
    if mode == "no write access":
        for output in outputs:
            output.chmod(0o444)
            os.chown(output, 12345 if AS_READER else -1, -1)
    written = [output.stat().st_ctime_ns for output in outputs]
    with node.serve(settings=settings, prefix=AS_READER if mode == "no write access" else ()) as server:
        tls = identity.client_context() if identity else None
        reads, size = serve_waves(node, outputs, in_waves(range(400), 200), tls=tls)
        assert 0 < reads <= 0.05 and 1 <= size <= 1.4
        assert read_by_probes(server) < 20 * SEGMENT
        assert server.metric("read_ahead_used_bytes_total") > 0.9 * 4 * 400 * SEGMENT
    assert [output.stat().st_ctime_ns for output in outputs] == written


def test_scattered_reduces_waste_little_and_the_waste_is_counted(node):
    outputs = [node.write(number, [SEGMENT] * 600) for number in range(3)]
    with node.serve() as server:
        reads, size = serve_waves(node, outputs, in_waves(random.Random(1).sample(range(600), 300), 20))
        assert reads <= 1.2 and size <= 2.5
        assert server.metric("read_ahead_wasted_bytes_total") > 0


def test_with_read_ahead_off_each_segment_is_one_read_that_no_probe_cuts(node):
    output = node.write(0, [SEGMENT] * 100)
    with node.serve(settings={"mapreduce.shuffle.readahead.bytes": 0}) as server:
        wanted = {partition: expected_body([output], partition) for partition in range(0, 100, 2)}
        evict([output, index_of(output)])
        for partition, body in wanted.items():
            assert node.fetch([output], partition).body == body
        assert (total(node, "disk_reads_total"), read_by_probes(server)) == (50, 0)
        assert server.metric("read_ahead_bytes_total") == 0


def test_tezs_ranges_of_partitions_share_reads_too(node):
    output = write_segments(node.application() / "dag_1/output/attempt_1/file.out", [SEGMENT] * 400)
    data = output.read_bytes()
    evict([output])
    with node.serve("--dialect", "tez"):
        for first in random.Random(1).sample(range(0, 200, 4), 50):
            reply = node.get(target(JOB, f"{first}-{first + 3}", names([output]), dag=1))
            assert reply.body.endswith(data[first * SEGMENT : (first + 4) * SEGMENT])
        assert total(node, "disk_reads_total") <= 10
        assert total(node, "disk_read_bytes_total") <= 1.4 * 200 * SEGMENT


def test_tezs_broadcast_output_stays_cached_for_its_other_readers(node):
    output = write_segments(node.application() / "dag_1/output/attempt_1/file.out", [1_000_000])
    evict([output])
    with node.serve("--dialect", "tez"):
        assert node.get(target(JOB, 0, names([output]), dag=1)).status == 200
        wait_until_idle(node)
        assert cached_bytes(output) >= 1_000_000


def test_a_page_is_dropped_once_every_segment_in_it_has_been_sent(node):
    output = node.write(0, [1000] * 600)
    evict([output])
    with node.serve():
        for partition in range(600):
            assert partition % 3 == 0 or node.fetch([output], partition).status == 200
        wait_until_idle(node)
        assert cached_bytes(output) >= 600_000
        for partition in range(0, 600, 3):
            assert node.fetch([output], partition).status == 200
        wait_until_idle(node)
        assert cached_bytes(output) <= mmap.PAGESIZE


def test_an_index_that_the_cache_has_no_room_for_is_read_whole_only_once(node):
    outputs = [node.write(number, [5] * 20_000) for number in range(4)]
    index_size = index_of(outputs[0]).stat().st_size
    partitions = range(0, 20_000, 2000)
    expected = [expected_body(outputs, partition) for partition in partitions]
    for megabytes in (0, 1):
        with node.serve(settings={"mapreduce.reduce.shuffle.indexcache.mb": megabytes}) as server:
            before = io_count(process_folder(server), "rchar")
            for partition, body in zip(partitions, expected, strict=True):
                evict(map(index_of, outputs))
                assert node.fetch(outputs, partition).body == body
            assert io_count(process_folder(server), "rchar") - before < 5 * index_size
            assert b"has 20000 partitions" in node.fetch(outputs, 20_000).body


def test_such_an_index_is_checked_again_when_it_changes(node):
    output = node.write(0, [5] * 1000)
    with node.serve(settings={"mapreduce.reduce.shuffle.indexcache.mb": 0}):
        node.assert_serves([output], 1)
        index_of(output).write_bytes(index_of(output).read_bytes()[:-1] + b"?")
        assert b"checksum" in node.fetch([output], 1).body


def test_the_default_cache_holds_100_indexes_of_10000_partitions_and_keeps_them_when_files_close(node):
    first = node.write(0, [5] * 10_000)
    outputs = [first.parent.with_name(f"{first.parent.name}{number}") / "file.out" for number in range(100)]
    for output in outputs:
        output.parent.mkdir()
        os.link(first, output)
        os.link(index_of(first), index_of(output))
    with node.serve() as server:
        assert node.fetch(outputs).status == 200
        wait_until(lambda: server.metric("cache_descriptors") == 0)
        assert server.metric("cache_bytes") > 100 * 24 * len(read_index(first))
        before = io_count(process_folder(server), "rchar")
        assert node.fetch(outputs, 1).status == 200
        assert io_count(process_folder(server), "rchar") - before < 24 * 10_000
        assert SANITIZED or server.memory_mib("VmHWM") < 64


@pytest.mark.parametrize("transport", ["http", "local"])
def test_a_local_job_does_not_read_a_whole_index_for_each_segment(tmp_path, transport):
    (tmp_path / "in").write_text("".join(f"{number}\n" for number in range(20_000)))
    words = ["-Dfaro.slots=1", "-Dmapreduce.job.reduces=1000", "-Dfaro.memory=64m"]
    words += [f"-Dfaro.shuffle.transport={transport}", "-Dmapreduce.input.fileinputformat.split.maxsize=1556"]
    before = io_count(Path("/proc/self"), "rchar")  # It takes in a child's count when the child has ended.
    faro("run", "wordcount", tmp_path / "in", tmp_path / "out", *words, timeout=600)
    assert io_count(Path("/proc/self"), "rchar") - before < 100e6  # Whole indexes come to 1,700 MB.
