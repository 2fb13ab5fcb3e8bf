"""NativeCollector against Hadoop's own buffer, in the local runner. One JVM must survive every job."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hadoop.yarn.jobs import ENCRYPTED, SNAPPY
from support.cluster import VERSION
from support.cluster_site import JAR, NATIVE_COLLECTOR, require_yarn_build
from support.hadoop import QUICK_START, java_command, local_runner
from support.program import defines, parts

IO = "org.apache.hadoop.io."
KEY = "mapreduce.job.output.key.class"
COMPARATOR = "mapreduce.job.output.key.comparator.class"
COMBINER = "mapreduce.job.combine.class"
SUMS = {COMBINER: "org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer"}
BASE = {
    KEY: IO + "Text",
    "mapreduce.job.reduces": 3,
    "mapreduce.task.io.sort.mb": 1,
    "mapreduce.map.memory.mb": 1024,
}
SAME_COUNTERS = ["MAP_OUTPUT_RECORDS", "MAP_OUTPUT_BYTES", "REDUCE_INPUT_GROUPS", "REDUCE_OUTPUT_RECORDS"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    require_yarn_build()
    folder = tmp_path_factory.mktemp("collector")
    (folder / "input").write_text("\n")
    driver = Path(__file__).parent / "java/RandomRecords.java"
    flags = [*QUICK_START, "-Xmx400m", "-Xcheck:jni"]
    command = java_command(driver, version=VERSION, flags=flags, class_path=[JAR])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log, **pipes) as jvm:

        def run_job(settings):
            output = tmp_path_factory.mktemp("job") / "output"
            logged = (folder / "log").stat().st_size
            words = [
                "--input",
                folder / "input",
                "--output",
                output,
                *local_runner(folder),
                *defines(BASE | settings),
            ]
            print(*words, sep="\t", file=jvm.stdin, flush=True)
            state, *counters = jvm.stdout.readline().rstrip("\n").split("\t")
            said = (folder / "log").read_bytes()[logged:].decode(errors="replace")
            assert state in ("succeeded", "failed"), state + said
            values = {name: int(value) for name, value in (counter.split("=") for counter in counters)}
            return SimpleNamespace(
                succeeded=state == "succeeded", counters=values, parts=parts(output), log=said
            )

        run_job.status_file = Path(f"/proc/{jvm.pid}/status")
        yield run_job


def assert_as_hadoop(run, settings, path="NATIVE_MAPS"):
    stock, native = run(settings), run(settings | NATIVE_COLLECTOR)
    assert stock.succeeded and native.succeeded, stock.log + native.log
    assert native.counters.get(path) == 1, native.log
    assert native.parts == stock.parts
    same = SAME_COUNTERS if COMBINER in settings else [*SAME_COUNTERS, "REDUCE_INPUT_RECORDS"]
    assert [native.counters[name] for name in same] == [stock.counters[name] for name in same]
    return stock, native


@pytest.mark.parametrize(
    "name", ["Bytes", "Int", "Long", "VInt", "VLong", "Float", "Double", "Boolean", "Null"]
)
def test_each_key_class_sorts_as_in_hadoop(run, name):
    stock, native = assert_as_hadoop(run, {KEY: f"{IO}{name}Writable"})
    assert native.counters["MAP_OUTPUT_MATERIALIZED_BYTES"] == stock.counters["MAP_OUTPUT_MATERIALIZED_BYTES"]


@pytest.mark.parametrize(
    "settings",
    [
        {"random.records": 0},
        {"random.longest": 3 << 20},
        {"random.longest": 3 << 20} | SUMS,
        {"mapreduce.map.output.compress": "true"},
        SNAPPY | ENCRYPTED | SUMS,
        {KEY: IO + "LongWritable", COMPARATOR: IO + "LongWritable$DecreasingComparator"},
    ],
    ids=["no records", "records past the buffer", "those, combined", "zlib", "all at once", "decreasing"],
)
def test_a_job_gives_hadoops_result(run, settings):
    assert_as_hadoop(run, settings)


@pytest.mark.parametrize(
    "settings",
    [{}, SUMS | SNAPPY | ENCRYPTED, {"random.longest": 9 << 20, "random.records": 30_000}],
    ids=["plain", "all at once", "records past the buffer"],
)
def test_with_no_room_outside_the_heap_a_map_is_native_inside_it(run, settings):
    tight = {"mapreduce.map.memory.mb": 500, "mapreduce.task.io.sort.mb": 12, "random.records": 800_000}
    _, native = assert_as_hadoop(run, tight | settings)
    assert native.counters["NATIVE_MAPS_IN_HEAP"] == 1


@pytest.mark.parametrize(
    ("settings", "in_heap"),
    [
        ({}, 0),
        # The serial collector's heap is larger than Java says, by a survivor space.
        ({"mapreduce.map.memory.mb": 400 + 40 + 192 + 49}, 1),
        ({"mapreduce.map.memory.mb": 400 + 40 + 192 + 50}, 0),
        ({"mapreduce.map.memory.mb": 1}, 1),
        ({"stream.map.streamprocessor": "script"}, 1),
        ({"mapreduce.task.uberized": "true"}, 1),
    ],
    ids=["room", "just too little", "just enough", "a heap larger than the container", "a script", "uber"],
)
def test_room_outside_the_heap_is_used_unless_it_is_meant_for_another(run, settings, in_heap):
    job = run({"mapreduce.task.io.sort.mb": 50, "random.records": 10} | settings | NATIVE_COLLECTOR)
    assert [job.counters["NATIVE_MAPS"], job.counters.get("NATIVE_MAPS_IN_HEAP", 0)] == [1, in_heap]


@pytest.mark.parametrize(("enabled", "in_heap"), [("true", 1), ("false", 0)])
def test_room_outside_the_heap_is_left_alone_if_its_addresses_would_fail_yarns_check(run, enabled, in_heap):
    settings = NATIVE_COLLECTOR | {"mapreduce.task.io.sort.mb": 100, "random.records": 10}
    assert "NATIVE_MAPS_IN_HEAP" not in run(settings).counters
    addresses_mb = int(re.search(r"VmSize:\s*(\d+)", run.status_file.read_text())[1]) >> 10
    settings["yarn.nodemanager.vmem-pmem-ratio"] = (addresses_mb + 250) / BASE["mapreduce.map.memory.mb"]
    job = run(settings | {"yarn.nodemanager.vmem-check-enabled": enabled})
    assert [job.counters["NATIVE_MAPS"], job.counters.get("NATIVE_MAPS_IN_HEAP", 0)] == [1, in_heap]


def test_the_java_combiner_runs_and_is_counted_as_in_hadoop(run):
    stock, native = assert_as_hadoop(run, SUMS | {"mapreduce.task.io.sort.mb": 50})
    for name in ("COMBINE_INPUT_RECORDS", "COMBINE_OUTPUT_RECORDS", "SPILLED_RECORDS"):
        assert native.counters[name] == stock.counters[name] > 0


def test_a_library_that_cannot_be_loaded_falls_back_with_one_line(run):
    _, native = assert_as_hadoop(run, {"faro.yarn.native.library": "/no/libfaro_jni.so"}, "FALLBACK_MAPS")
    assert native.counters["FALLBACK_FOR_LIBRARY"] == 1
    [line] = [line for line in native.log.splitlines() if "Falling back" in line]
    assert "/no/libfaro_jni.so" in line


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({COMBINER: "RandomRecords$FailingCombiner"}, "IllegalStateException: the combiner gives up"),
        ({"mapreduce.task.spill.files.count.limit": 1}, "IOException: faro: "),
        ({"random.type": "IntWritable"}, "Type mismatch in key from map"),
    ],
    ids=["in the combiner", "in C++", "a key of another class"],
)
def test_an_exception_fails_the_task_and_not_the_jvm(run, settings, cause):
    job = run(settings | NATIVE_COLLECTOR)
    assert not job.succeeded
    assert cause in job.log


def test_a_failed_spill_fails_a_map_that_swallows_it_and_the_combiner_can_write_no_more(run):
    job = run({COMBINER: "RandomRecords$FailsOnce", "random.swallows": "true"} | NATIVE_COLLECTOR)
    assert not job.succeeded
    assert "the combiner fails once" in job.log
    assert "The late write threw java.io.IOException: the combiner read or wrote a record after" in job.log


@pytest.mark.parametrize(
    ("settings", "added"),
    [
        ({"random.counters": 40, "random.groups": 15}, ["NATIVE_MAPS"]),
        # Hadoop's own counters take the other 8 of 120.
        ({"random.counters": 112}, []),
        ({"random.counters": 46, "random.groups": 46}, []),
        ({"faro.yarn.counters": "false"}, []),
    ],
    ids=["far from the limits", "all counters", "nearly all groups", "turned off"],
)
def test_faro_adds_no_counter_near_a_limit(run, settings, added):
    job = run({"random.records": 10} | settings | NATIVE_COLLECTOR)
    assert job.succeeded, job.log
    assert [name for name in job.counters if name.endswith("_MAPS") and name != "SHUFFLED_MAPS"] == added
