"""faro run as a user meets it: what it refuses, prints, picks and leaves behind."""

import contextlib
import json
import os
import pty
import subprocess

import pytest
from support.file_status import lasting_status
from support.program import FARO, defines, faro, parts

TASKS = "org.apache.hadoop.mapreduce.TaskCounter"
JOBS = "org.apache.hadoop.mapreduce.JobCounter"
COUNTED = {"part-r-00000": b"be\t2\nnot\t1\nor\t1\nto\t2\n"}


@pytest.fixture(autouse=True)
def in_a_folder_with_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_text("to be or\nnot to be\n")


def counters_of(*words):
    return json.loads(faro("run", *words, "--counters", "-").stdout)


def test_a_job_leaves_its_output_and_nothing_else(tmp_path, private_scratch):
    result = faro("run", "wordcount", "in", "new folder/out/", umask=0o027)
    out = tmp_path / "new folder/out"
    assert parts(out) == COUNTED
    modes = {path.name: path.stat().st_mode & 0o777 for path in out.parent.rglob("*")}
    assert modes == {"out": 0o750, "_SUCCESS": 0o640, "part-r-00000": 0o640}
    assert not list(private_scratch.iterdir())
    assert result.stdout == b""
    assert "\nmap 100% reduce 100%\nCounters: " in result.stderr
    assert "\n\tMap-Reduce Framework\n\t\tMap input records=2\n" in result.stderr
    assert "\r" not in result.stderr


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen([FARO, "run", "wordcount", "in", "out"], stderr=theirs, env=environment) as job:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # How a terminal says that its other end has closed.
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert job.returncode == 0
    assert b"\rmap [%s] 100%%  reduce [%s] 100%%" % (b"#" * 20, b"#" * 20) in shown


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkdir, "/out already exists"),
        (lambda path: os.symlink("nowhere", path), "/out already exists"),
        (os.mkfifo, "out is a pipe or a device"),
    ],
)
def test_an_existing_output_is_refused_by_name(make, cause):
    make("out")
    before = lasting_status("out")
    assert cause in faro("run", "sort", "in", "out", status=2).stderr
    assert lasting_status("out") == before
    assert sorted(os.listdir()) == ["in", "out"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["wordcount", "in", "gone.txt", "a/out"], "gone.txt"),
        (["wordcount", "in"], "Usage: faro run wordcount INPUT... OUTPUT"),
        (["wordcont", "in", "a/out"], "wordcount"),
        (["wordcount", "in", "a/out", "--counters", "no/counters"], "no/counters: No such file"),
        (["wordcount", "in", "a/out", "--report", "."], "Is a directory"),
        (["wordcount", "in", "a/out", "--report", "./in"], "--report ./in: the job uses that path"),
        (["wordcount", "in", "out/", "--counters", "out"], "--counters out: the job uses that path"),
        (["wordcount", "in", "out", "--counters", "x", "--report", "x"], "--report x: the job uses"),
        (["wordcount", "/proc/version", "a/out"], "/proc/version has bytes but no size"),
        (["wordcount", "in", "a/out", "-Dfaro.memory=1m"], "faro.memory"),
        (["wordcount", "in", "a/out", "-Dfaro.slots=0"], "faro.slots"),
        (["wordcount", "in", "a/out", "-Dfaro.output.sync=maybe"], "faro.output.sync"),
        (["wordcount", "in", "a/out", "-Dmapreduce.job.reduces=-1"], "mapreduce.job.reduces"),
        (["wordcount", "in", "a/out", "-Dmapreduce.map.maxattempts=0"], "maxattempts"),
        (["wordcount", "in", "a/out", "-Dmapreduce.reduce.shuffle.merge.percent=7"], "merge.percent"),
    ],
)
def test_wrong_usage_is_named_before_anything_is_created(words, cause, private_scratch):
    assert cause in faro("run", *words, status=2).stderr
    assert os.listdir() == ["in"]
    assert not list(private_scratch.iterdir())


def test_help_lists_the_jobs():
    assert b"\nJobs:\n  wordcount " in faro("run", "--help").stdout


def test_an_output_that_cannot_be_created_is_named(tmp_path):
    printed = faro("run", "sort", "in", "in/out", status=1).stderr
    assert f"cannot create the output {tmp_path}/in/out: Not a directory" in printed


def test_a_file_on_stdin_is_an_input():
    with open("in", "rb") as file:
        faro("run", "wordcount", "/dev/stdin", "out", stdin=file)
    assert parts("out") == COUNTED


def test_closed_streams_and_an_ignored_sigchld_change_nothing():
    script = 'exec env --ignore-signal=CHLD "$@" <&- >&- 2>&-'
    faro("-c", script, "sh", FARO, "run", "wordcount", "in", "out", program="/bin/sh")
    assert parts("out") == COUNTED


def test_result_files_may_lie_in_the_output(tmp_path):
    faro("run", "wordcount", "in", "out", "--counters", "out/_counters")
    assert json.loads((tmp_path / "out/_counters").read_text())[TASKS]["MAP_OUTPUT_RECORDS"] == 6


def test_an_output_may_have_the_longest_name():
    faro("run", "wordcount", "in", "o" * 255)
    assert parts("o" * 255) == COUNTED


def test_the_success_mark_can_be_turned_off():
    faro("run", "wordcount", "in", "out", "-Dmapreduce.fileoutputcommitter.marksuccessfuljobs=false")
    assert os.listdir("out") == ["part-r-00000"]


@pytest.mark.parametrize("job", ["sort", "wordcount", "identity"])
def test_an_empty_folder_gives_empty_parts(job):
    os.mkdir("empty")
    faro("run", job, "empty", "out", "-Dmapreduce.job.reduces=2")
    assert parts("out") == {"part-r-00000": b"", "part-r-00001": b""}


def test_a_clusters_shuffle_security_does_not_reach_the_private_server():
    settings = {
        "mapreduce.shuffle.ssl.enabled": "true",
        "hadoop.security.secret-manager.key-generator.algorithm": "HmacSHA256",
    }
    faro("run", "wordcount", "in", "out", *defines(settings))
    assert parts("out") == COUNTED


def test_an_unusable_scratch_folder_is_passed_over_unless_it_is_the_only_one():
    faro("run", "wordcount", "in", "out", "-Dmapreduce.cluster.local.dir=in/no,good,in/nor")
    assert parts("out") == COUNTED
    assert os.listdir("good") == []
    failure = faro("run", "wordcount", "in", "other", "-Dmapreduce.cluster.local.dir=in/no", status=1)
    assert "in/no: Not a directory" in failure.stderr


def test_small_files_share_a_map_unless_the_user_sizes_the_splits(tmp_path):
    os.mkdir("small")
    for number in range(40):
        (tmp_path / f"small/{number}").write_text("word")
    packed = counters_of("wordcount", "small", "packed")
    apart = counters_of("wordcount", "small", "apart", "-Dmapreduce.input.fileinputformat.split.maxsize=1m")
    assert (packed[JOBS]["TOTAL_LAUNCHED_MAPS"], apart[JOBS]["TOTAL_LAUNCHED_MAPS"]) == (1, 40)
    assert parts("packed") == parts("apart") == {"part-r-00000": b"word\t40\n"}


@pytest.mark.parametrize("line_size", [8, 100])
def test_picked_tasks_fit_a_small_memory_so_that_each_record_is_spilled_once(line_size, tmp_path):
    count = 24_000_000 // (line_size + 20)
    lines = (b"%07d" % (number * 7919 % count) for number in range(count))
    (tmp_path / "in").write_bytes(b"".join(line.ljust(line_size - 1) + b"\n" for line in lines))
    counters = counters_of("sort", "in", "out", "-Dfaro.memory=52m", "-Dmapreduce.map.sort.spill.percent=1")
    assert counters[JOBS]["TOTAL_LAUNCHED_MAPS"] > 1
    assert counters[TASKS]["SPILLED_RECORDS"] == counters[TASKS]["REDUCE_OUTPUT_RECORDS"] == count


def test_a_worker_is_not_started_by_hand():
    assert "not by hand" in faro("worker", status=2).stderr
