"""A C++ job skips the records on which its code throws, crashes or hangs."""

import re

import pytest
from support.program import BUILD, faro

PROGRAM = BUILD / "bin/skipping_jobs"
JOB = "org.apache.hadoop.mapreduce.JobCounter"
AT_ONCE = "-Dmapreduce.task.skip.start.attempts=0"
WAYS = ["throw", "segfault", "abort", "exit"]
GOOD = [f"{n:03}" for n in range(200)]


def run(job, name, *words, status=0):
    return job.start("run", name, "in", "out", *job.asks, *words, status=status, program=PROGRAM)


@pytest.mark.parametrize(("words", "failed"), [([], 1), ([AT_ONCE], 0)], ids=["by default", "at once"])
def test_exceptions_and_crashes_in_a_mapper_and_a_reducer(job, words, failed):
    in_map, in_reduce = ([f"{stage} {way}" for way in WAYS] for stage in ("map", "reduce"))
    places = job.give([*GOOD, *in_map, *in_reduce, *GOOD, *in_reduce])
    assert run(job, "count", "-Dmapreduce.job.reduces=1", *words) == [f"{key}\t2" for key in GOOD]
    assert job.named() == places[200:204] + [f'reduce 0, key "{key}"' for key in sorted(in_reduce)]
    assert [job.counters(JOB).get(f"NUM_FAILED_{kind}", 0) for kind in ("MAPS", "REDUCES")] == [failed] * 2
    assert job.counters("test") == {"mapped": 408}
    assert job.counters("SkippingTaskCounters") == {"MapProcessedRecords": 408, "ReduceProcessedGroups": 200}
    assert job.counters()["REDUCE_SKIPPED_RECORDS"] == 8
    saved = job.saved()
    assert [line for line in saved if "reduce" in line] == sorted(f"{key}\t1" for key in in_reduce * 2)
    assert [line.split("\t")[1] for line in saved if "map" in line] == in_map


def test_a_mapper_that_hangs(job):
    places = job.give([*GOOD[:5], "map hang"])
    assert len(run(job, "count", "-Dmapreduce.task.timeout=2000", AT_ONCE)) == 5
    assert job.named() == places[5:]


def test_a_map_of_several_files(job):
    places = [job.give([*GOOD, "map throw"] if n % 2 else GOOD, f"{n}") for n in range(10)]
    words = ["-Dfaro.slots=1", "-Dmapreduce.job.reduces=1", "-Dmapreduce.map.skip.proc-count.auto-incr=false"]
    assert run(job, "count", *words) == [f"{key}\t10" for key in GOOD]
    assert job.counters(JOB)["TOTAL_LAUNCHED_MAPS"] < 10
    assert sorted(job.named()) == [places[n][-1] for n in (1, 3, 5, 7, 9)]
    assert "MapProcessedRecords" not in job.counters("SkippingTaskCounters")


@pytest.mark.parametrize(("line", "message"), [("map kill", "signal 9"), ("combine throw", "a bad record")])
def test_a_killed_process_and_a_failing_combiner_are_no_records_fault(job, line, message):
    job.give([*GOOD, line])
    run(job, "count", status=1)
    assert message in job.stderr
    assert not job.named()


@pytest.mark.parametrize("way", ["throw", "abort"])
def test_the_sample_of_a_total_order_gets_past_bad_records(job, way):
    job.give([f"map {way}", *reversed(GOOD)])
    assert run(job, "sorted", "-Dmapreduce.job.reduces=3") == [f"{key}\t1" for key in GOOD]
    assert job.counters()["MAP_SKIPPED_RECORDS"] == 1


def test_a_chain_keeps_and_names_what_each_of_its_jobs_skipped(job):
    places = job.give([*GOOD, "map throw", "second abort"])
    assert sorted(run(job, "chain")) == [f"{key}\t1" for key in GOOD]
    assert job.stderr.index(places[200]) > job.stderr.index("second (")
    assert sorted(line.split("\t")[1] for line in job.saved()) == ["map throw", "second abort"]


def test_a_map_by_itself(job):
    places = job.give([*GOOD, "map abort"])
    task = ["--attempt", "attempt_1_0001_m_000000_0", "--local-dir", job.folder, "--user", "alice"]
    words = ["map", "count", "--input", job.folder / "in/lines", *task, "-Dmapreduce.job.reduces=1"]
    stderr = faro(*words, *job.asks, program=PROGRAM).stderr
    assert places[200] in stderr
    assert "Map output records=200" in stderr
    assert job.saved(next(job.folder.glob("**/_logs/skip"))) == ["800\tmap abort"]


@pytest.mark.parametrize(
    ("line", "setting"),
    [("map throw", "mapreduce.map.skip.maxrecords"), ("reduce abort", "mapreduce.reduce.skip.maxgroups")],
)
def test_nothing_is_skipped_unasked_and_the_message_gives_the_setting(job, line, setting):
    job.give([*GOOD, line])
    job.asks = []
    run(job, "count", status=1)
    assert re.findall(r"-D (\S+)=1 skips them", job.stderr) == [setting]
