"""NativeCollector alone in a JVM, with a container's folders and environment."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from support.cluster_site import JAR, NATIVE_COLLECTOR, require_yarn_build
from support.hadoop import QUICK_START, compiled, jars, java_command


def map_counters(folder, records, settings):
    """Runs a map in a heap of 64 MiB."""
    require_yarn_build()
    classes = compiled(Path(__file__).parent / "java/ContainerMap.java", jars())
    job = NATIVE_COLLECTOR | {
        "mapreduce.task.attempt.id": "attempt_1_0001_m_000000_0",
        "mapreduce.cluster.local.dir": folder,
        "mapreduce.task.io.sort.mb": 4,
    }
    command = java_command(
        "org.apache.hadoop.mapred.ContainerMap",
        records,
        *(f"{key}={value}" for key, value in (job | settings).items()),
        flags=[*QUICK_START, "-Xmx64m", "-Xmn8m"],
        class_path=[classes, JAR],
    )
    container = {"LOCAL_DIRS": f"{folder},{folder}/second", "CONTAINER_ID": "container_1_0001_01_000002"}
    counters = subprocess.check_output(command, cwd=folder, env=os.environ | container, text=True)
    assert "NATIVE_MAPS=1" in counters
    return counters


def run_map(folder, records, settings=None):
    """Returns the bytes of the map's output."""
    map_counters(folder, records, settings or {})
    [output] = folder.glob("output/*/file.out")
    return output.read_bytes()


@pytest.mark.parametrize("size", [100_000, 36 << 20], ids=["near a batch's size", "over half of the heap"])
def test_a_large_record_takes_no_more_of_the_heap(tmp_path, size):
    value = random.Random(1).randbytes(size)
    (tmp_path / "value").write_bytes(value)
    output = run_map(tmp_path, 3, {"value.file": tmp_path / "value"})
    *heads, tail = output.split(value)
    assert [b"\x04key%d" % number in head for number, head in enumerate(heads)] == [True] * 3
    assert tail[:-4] == b"\xff\xff"


def test_a_merge_holds_one_large_value_at_a_time(tmp_path):
    size = 20 << 20
    (tmp_path / "value").write_bytes(bytes(size))

    def peak(spills):
        said = map_counters(tmp_path, spills, {"value.file": tmp_path / "value"})
        [output] = tmp_path.glob("output/*/file.out")
        assert output.stat().st_size > spills * size
        output.unlink()
        return int(re.search(r"VmHWM:\s*(\d+)", said)[1]) << 10

    assert peak(10) < peak(2) + 2 * size


def test_the_output_stays_on_the_disk_where_it_was_merged(tmp_path):
    (tmp_path / "value").write_bytes(bytes(5 << 20))
    disks = f"{tmp_path}/a,{tmp_path}/b"
    # Files take the disks in turn. After three spills, the merge is not on the disk that Hadoop proposed.
    map_counters(tmp_path, 3, {"value.file": tmp_path / "value", "mapreduce.cluster.local.dir": disks})
    folders = [
        sorted(os.listdir(folder)) for folder in tmp_path.glob("[ab]/output/attempt_1_0001_m_000000_0")
    ]
    assert sorted(folders) == [[], ["file.out", "file.out.index"]]


def test_an_applications_tasks_share_one_copy_of_the_library_unless_it_is_cut_short(tmp_path):
    expected = run_map(tmp_path, 10)
    [library] = tmp_path.glob("faro-native*/libfaro_jni.so")
    written = library.stat().st_mtime_ns
    assert run_map(tmp_path, 10) == expected
    assert library.stat().st_mtime_ns == written

    os.truncate(library, 10_000)
    assert run_map(tmp_path, 10) == expected
    assert list(tmp_path.glob("faro-native*")) == [library.parent]
