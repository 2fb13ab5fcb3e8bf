"""Maps on several nodes record into HDFS, and a copy of that folder replays."""

import grp
import json
import os

import pytest
from hadoop.yarn.jobs import ENCRYPTED, NATIVE, SMALL, WORDS
from support.cluster_jobs import run_example, start_faro
from support.cluster_site import FARO_SERVICE
from support.program import faro, parts

FIRST_ATTEMPT_OF_MAP_1_FAILS = "sh -c 'cat; case $mapreduce_task_attempt_id in *_m_000001_0) exit 3;; esac'"


@pytest.fixture(autouse=True)
def nodes(cluster):
    return cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)


def modes_below(cluster, path):
    """As HDFS has them. Without -p, a copy gets new modes."""
    copy = cluster.folder / f"modes-of-{path.strip('/')}"
    # -p also copies the group, and this machine lacks HDFS's supergroup.
    cluster.fs("-chgrp", "-R", grp.getgrgid(os.getgid()).gr_name, path)
    cluster.fs("-get", "-p", path, copy)
    return {one.stat().st_mode & 0o777 for one in [copy, *copy.rglob("[!.]*")]}


def test_an_encrypted_java_job_replays_under_the_key_that_was_there(cluster, tmp_path):
    (tmp_path / "key").write_bytes(bytes(range(32)))
    cluster.fs("-put", tmp_path / "key", "/java.key")
    cluster.fs("-chmod", "600", "/java.key")
    record = {
        "mapreduce.job.map.output.collector.class": "faro.yarn.RecordingCollector",
        "faro.record.dir": "/java-recording",
        "faro.record.key.file": "/java.key",
        "fs.permissions.umask-mode": "000",
    }
    job = run_example(cluster, "wordcount", WORDS, settings=SMALL | ENCRYPTED | record)
    copy = cluster.download("/java-recording")
    faro(
        "replay",
        copy,
        "--output",
        tmp_path / "out",
        "--job",
        "wordcount",
        "--spill-key-file",
        tmp_path / "key",
    )
    assert parts(tmp_path / "out") == job.parts()
    assert modes_below(cluster, "/java-recording") == {0o700, 0o600}


def test_a_java_job_on_faros_collector_needs_only_the_folder(cluster, tmp_path):
    record = NATIVE | {"faro.record.dir": "/native-recording", "faro.record.key.file": "/native.key"}
    job = run_example(cluster, "wordcount", WORDS, settings=SMALL | ENCRYPTED | record)
    assert job.counter("NATIVE_MAPS") == 2
    key = ["--spill-key-file", cluster.download("/native.key")]
    faro(
        "replay",
        cluster.download("/native-recording"),
        "--output",
        tmp_path / "out",
        "--job",
        "wordcount",
        *key,
    )
    assert parts(tmp_path / "out") == job.parts()


def test_a_failed_faro_job_keeps_the_attempts_that_counted(cluster, words, tmp_path):
    def command(output):
        stages = ["-mapper", FIRST_ATTEMPT_OF_MAP_1_FAILS, "-reducer", "false"]
        return ["streaming", "-input", WORDS, "-output", output, *stages]

    settings = ENCRYPTED | {
        "faro.record.dir": "faro recording",
        "faro.record.key.file": "/keys/faro.key",
        "mapreduce.reduce.maxattempts": 1,
    }
    start_faro(cluster, command, settings).finish(status=1)
    copy = cluster.download("faro recording")
    end = json.loads(next(copy.glob("*/recording.json")).read_text())["end"]
    assert (end["outcome"], [attempt[-3:] for attempt in end["attempts"]]) == ("failed", ["0_0", "1_1"])
    fed = faro(
        "replay", copy, "--partition", 0, "--spill-key-file", cluster.download("/keys/faro.key")
    ).stdout
    lines = sorted(line for path in words.iterdir() for line in path.read_bytes().splitlines())
    is_exact = fed == b"".join(line + b"\t\n" for line in lines)
    assert is_exact
    assert "already exists" in start_faro(cluster, command, settings).finish(status=2).said()


def test_a_total_order_is_recorded_without_its_sample(cluster, tmp_path):
    settings = {"faro.record.dir": "/sorted-recording", "mapreduce.job.reduces": 2}
    job = start_faro(cluster, lambda out: ["run", "sort", f"{WORDS}/a.txt", out], settings).finish()
    faro("replay", cluster.download("/sorted-recording"), "--output", tmp_path / "out")
    is_same = parts(tmp_path / "out") == job.parts()
    assert is_same
