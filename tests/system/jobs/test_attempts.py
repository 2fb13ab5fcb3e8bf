"""Attempts that fail, hang, lag or lose their output cost time, and never change the result."""

import contextlib
import os
import random
import shutil
import signal
import time

import pytest
from support.program import parts
from support.running_job import EXACT, RunningJob, is_alive, script_job
from support.servers import wait_until

COUNT = "echo reporter:counter:Test,Attempts,1 >&2"


def test_failed_attempts_are_retried_and_only_the_last_counts(tmp_path):
    script = f"""{COUNT}; touch "$mapreduce_task_output_dir/side-${{mapreduce_task_attempt_id#*_*_*_}}"
        if is 0 0 || is 0 1 || is 0 2; then echo junk; exit 3; fi"""
    with RunningJob(tmp_path, script_job(tmp_path, script, script)) as job:
        job.finish()
    job.assert_gave()
    sides = sorted(path.name[5:] for path in tmp_path.glob("out/side-*"))
    assert sides == ["m_000000_3", "m_000001_0", "m_000002_0", "r_000000_3"]
    names = ["Attempts", "MAP_INPUT_RECORDS", "NUM_FAILED_MAPS", "NUM_FAILED_REDUCES"]
    assert [job.counter(name) for name in names] == [4, 300, 3, 3]


def test_a_task_that_keeps_failing_fails_the_job_with_its_split_and_cause(tmp_path):
    mapper = 'case $mapreduce_map_input_file in */1) echo "no good" >&2; exit 3;; esac'
    with RunningJob(tmp_path, script_job(tmp_path, mapper, settings={"mapred.map.max.attempts": 2})) as job:
        message = job.finish(1).partition("faro: map 1 ")[2]
    assert message.startswith(f"failed 2 times ({tmp_path}/in/1, bytes 0-500)\n  ")
    assert "no good" in message
    job.assert_left_nothing()


def test_parts_that_were_committed_are_dropped_when_a_later_reduce_fails(tmp_path):
    settings = {"mapreduce.job.reduces": 2, "faro.slots": 1}
    reducer = "[ $mapreduce_task_partition = 0 ] || exit 1"
    with RunningJob(tmp_path, script_job(tmp_path, "", reducer, settings)) as job:
        assert "reduce 1 failed 4 times" in job.finish(1)
    job.assert_left_nothing()


@pytest.mark.parametrize(("percent", "status"), [(33, 1), (34, 0)])
def test_failed_maps_are_tolerated_up_to_the_allowed_percentage(percent, status, tmp_path):
    mapper = "[ $mapreduce_task_partition != 0 ] || exit 1"
    words = script_job(tmp_path, mapper, settings={"mapreduce.map.failures.maxpercent": percent})
    with RunningJob(tmp_path, words) as job:
        printed = job.finish(status)
    if status:
        job.assert_left_nothing()
    else:
        assert "warning: the output lacks the records of a task" in printed
        job.assert_gave(b"".join(line for line in EXACT.splitlines(True) if int(line) % 3))


def test_a_tolerated_reduce_leaves_no_part(tmp_path):
    settings = {"mapreduce.job.reduces": 2, "mapreduce.reduce.failures.maxpercent": 50}
    reducer = "[ $mapreduce_task_partition = 1 ] || { cat; exit 1; }"
    with RunningJob(tmp_path, script_job(tmp_path, "", reducer, settings)) as job:
        job.finish()
    assert list(parts(tmp_path / "out")) == ["part-00001"]


def test_a_stuck_attempt_is_killed_with_its_children_but_a_slow_one_is_not(tmp_path):
    mapper = """if is 0 0; then hang; fi
        if is 1 0; then for i in $(seq 25); do echo reporter:status:$i >&2; sleep 0.1; done; fi"""
    settings = {"mapreduce.task.timeout": 2000, "faro.slots": 3}
    with RunningJob(tmp_path, script_job(tmp_path, mapper, settings=settings)) as job:
        assert "map 0, attempt 1 failed: it timed out after 2000 ms" in job.finish()
    assert not any(map(is_alive, job.hanging()))
    assert (job.counter("NUM_FAILED_MAPS"), job.counter("NUM_FAILED_REDUCES")) == (1, 0)
    job.assert_gave()


@pytest.mark.parametrize("kind", ["map", "reduce"])
def test_a_killed_worker_costs_one_attempt_and_takes_its_children_with_it(kind, tmp_path):
    script = {f"{kind}{'per' if kind == 'map' else 'r'}": "if is 0 0; then hang; fi"}
    with RunningJob(tmp_path, script_job(tmp_path, **script)) as job:
        processes = job.hanging()
        os.kill(processes[0], signal.SIGKILL)
        assert f"{kind} 0, attempt 1 failed: its worker ended with signal 9" in job.finish()
    assert not any(map(is_alive, processes))
    assert job.counter("NUM_FAILED_MAPS") + job.counter("NUM_FAILED_REDUCES") == 1
    job.assert_gave()


@pytest.mark.parametrize(("kind", "role"), [("map", "mapper"), ("reduce", "reducer")])
def test_a_straggler_loses_to_its_speculative_attempt(kind, role, tmp_path):
    settings = {f"mapreduce.{kind}.speculative": "true", "mapreduce.job.reduces": 2}
    script = f"{COUNT}; if is 0 0; then echo junk; hang; fi; if is 0 1; then await pids; fi"
    with RunningJob(tmp_path, script_job(tmp_path, **{role: script}, settings=settings)) as job:
        job.finish()
    assert not any(map(is_alive, job.hanging()))
    assert sorted(b"".join(parts(tmp_path / "out").values()).splitlines()) == EXACT.splitlines()
    assert job.counter("Attempts") == (3 if kind == "map" else 2)
    assert job.counter(f"NUM_KILLED_{kind.upper()}S") >= 1


def test_a_script_gets_no_speculative_attempt_unless_the_user_asks(tmp_path):
    with RunningJob(tmp_path, script_job(tmp_path, "if is 0 0; then sleep 1.5; fi")) as job:
        job.finish()
    assert job.counter("TOTAL_LAUNCHED_MAPS") == 3


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[20] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("transport", ["http", "local"])
@pytest.mark.parametrize("damage", [os.remove, flip_a_byte])
def test_a_map_whose_output_cannot_be_fetched_runs_again_in_the_slot_of_a_reduce(damage, transport, tmp_path):
    mapper = f'{COUNT}; if is 2 0; then touch "$HERE/last"; await go; fi'
    settings = {"faro.slots": 1, "faro.shuffle.transport": transport}
    with RunningJob(tmp_path, script_job(tmp_path, mapper, settings=settings)) as job:
        wait_until((tmp_path / "last").exists)
        damage(*tmp_path.glob("scratch/**/*_m_000001_0/file.out"))
        (tmp_path / "go").touch()
        assert "map 1, attempt 1 failed: its output could not be fetched" in job.finish()
    job.assert_gave()
    assert [job.counter(name) for name in ["Attempts", "NUM_FAILED_MAPS", "NUM_FAILED_REDUCES"]] == [3, 1, 0]


def test_kills_at_seeded_moments_give_the_exact_result_or_none(tmp_path):
    rng = random.Random(8)
    lines = [b"%08x\t%s\n" % (key, b"v" * 90) for key in rng.sample(range(1 << 32), 100_000)]
    (tmp_path / "in").write_bytes(b"".join(lines))
    exact = b"".join(sorted(lines))
    words = ["run", "sort", "in", "out", "-Dio.sort.mb=1", "-Dmapred.max.split.size=2m", "-Dfaro.slots=2"]

    def undisturbed():
        start = time.monotonic()
        with RunningJob(tmp_path, words) as job:
            job.finish()
        job.assert_gave(exact)
        shutil.rmtree(tmp_path / "out")
        return time.monotonic() - start

    duration = undisturbed()
    for victim in rng.choices(["worker", signal.SIGTERM, signal.SIGKILL], [2, 1, 1], k=32):
        with RunningJob(tmp_path, words) as job:
            time.sleep(rng.random() * duration)
            if victim == "worker":
                with contextlib.suppress(IndexError, ProcessLookupError):
                    os.kill(rng.choice(job.workers()), signal.SIGKILL)
                job.finish()
                job.assert_gave(exact)
                assert job.counter("NUM_FAILED_MAPS") + job.counter("NUM_FAILED_REDUCES") <= 1
                assert job.counter("REDUCE_OUTPUT_RECORDS") == job.counter("MAP_INPUT_RECORDS") == len(lines)
            else:
                job.process.send_signal(victim)
                job.process.communicate(timeout=60)
        if job.process.returncode == 0 or (tmp_path / "out").exists():
            is_exact = b"".join(parts(tmp_path / "out").values()) == exact
            assert is_exact and (tmp_path / "out/_SUCCESS").exists()
            shutil.rmtree(tmp_path / "out")
    undisturbed()
