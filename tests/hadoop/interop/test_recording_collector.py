"""faro.yarn.RecordingCollector records Java jobs in Hadoop's local runner."""

import json
import os
import shutil
import stat
from pathlib import Path

import pytest
from support.cluster_site import JAR, require_yarn_build
from support.hadoop import EXAMPLES, STREAMING, java, local_runner
from support.program import defines, faro, parts
from support.recordings import Recording

RECORD = {
    "mapreduce.job.map.output.collector.class": "faro.yarn.RecordingCollector",
    "faro.record.dir": "a recording",
    "mapreduce.job.reduces": 3,
}
ENCRYPTED = {"mapreduce.job.encrypted-intermediate-data": "true"}


@pytest.fixture
def hadoop(tmp_path, monkeypatch):
    require_yarn_build()
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Recording("wordcount").folder / "input", "input")
    old_umask = os.umask(0)

    def run(main, settings, *words, status=0):
        options = [*local_runner(tmp_path / "hadoop"), *defines(RECORD | settings)]
        return java(*main, *options, *words, class_path=[JAR], status=status)

    yield run
    os.umask(old_umask)


def test_a_streaming_job_replays_to_hadoops_part_files_and_keeps_no_secret(hadoop, tmp_path):
    shutil.rmtree("input")
    shutil.copytree(Recording("secondary-sort").folder / "input", "input")
    settings = {
        "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
        "map.output.key.field.separator": ",",
        "mapreduce.map.output.compress": "true",
        "mapreduce.map.output.compress.codec": "org.apache.hadoop.io.compress.SnappyCodec",
        "stream.reduce.output.field.separator": ",",
        "mapred.textoutputformat.separator": '\t"é\\',
        "fs.permissions.umask-mode": "000",
        "db.password": "hunter2",
    }
    hadoop([STREAMING], settings, "-input", "input", "-output", "out", "-mapper", "cat", "-reducer", "cat")
    faro("replay", "a recording", "--output", "again", "--reducer", "cat")
    assert parts("again") == parts("out") and all(parts("out").values())
    for path in [tmp_path / "a recording", *tmp_path.glob("a recording/**/*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
        assert path.is_dir() or b"hunter2" not in path.read_bytes()


def test_hadoops_terasort_replays_to_its_part_files(hadoop):
    faro("run", "teragen", 1000, "rows")
    hadoop([EXAMPLES, "terasort"], {}, "rows", "out")
    faro("replay", "a recording", "--output", "again", "--job", "terasort")
    assert parts("again") == parts("out") and len(parts("out")) == 3


def test_keys_of_a_jobs_own_class_print_as_raw(hadoop, tmp_path):
    (tmp_path / "pairs").mkdir()
    (tmp_path / "pairs/0").write_text("2 -7\n-1 5\n")
    (tmp_path / "pairs/1").write_text("2 3\n-1 4\n")
    hadoop([EXAMPLES, "secondarysort"], {"mapreduce.job.reduces": 1}, "pairs", "out")
    fed = faro("replay", "a recording", "--partition", 0, "-Dmapreduce.map.output.key.class=raw").stdout
    assert [line.split()[1] for line in fed.splitlines()] == [b"4", b"5", b"-7", b"3"]


def test_two_encrypted_jobs_of_one_program_share_a_folder_and_a_key(hadoop, tmp_path):
    hadoop([EXAMPLES, "grep"], ENCRYPTED | {"faro.record.key.file": "key"}, "input", "out", "[a-z]+")
    assert stat.S_IMODE((tmp_path / "key").stat().st_mode) == 0o600
    key = ["--spill-key-file", "key"]
    faro("verify", "--order", "a recording", *key)
    assert "2 jobs" in faro("replay", "a recording", "--partition", 0, *key, status=2).stderr
    (sort,) = tmp_path.glob("a recording/*_0002")
    faro("replay", sort, "--output", "again", *key)
    lines = [parts(folder)["part-r-00000"].splitlines() for folder in ("again", "out")]
    assert sorted(lines[0]) == sorted(lines[1]) != []
    assert [line.split()[0] for line in lines[0]] == [line.split()[0] for line in lines[1]]


def test_an_encrypted_job_with_no_key_file_is_refused(hadoop, tmp_path):
    said = hadoop([EXAMPLES, "wordcount"], ENCRYPTED, "input", "out", status=1).stderr
    assert "faro.record.key.file=FILE" in said
    assert not (tmp_path / "a recording").exists()


def test_what_a_failing_mapper_flushed_is_not_recorded(hadoop, tmp_path):
    (tmp_path / "input/small").write_text("emitted\nfail\n")
    hadoop([Path(__file__).parent / "java/FailingMap.java"], {}, "input", "out", status=1)
    (description,) = tmp_path.glob("a recording/*/recording.json")
    maps = json.loads(description.read_text())["maps"]
    result = faro("replay", "a recording", "--partition", 0, status=1)
    assert f"missing 1 of the job's {maps} maps\n  map {maps - 1}:" in result.stderr
    assert len(list(tmp_path.glob("a recording/*/*/*/file.out"))) == maps - 1
