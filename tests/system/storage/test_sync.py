"""What is synced, and when. See sync_recorder.cpp."""

import errno
import shlex
from pathlib import Path

import pytest
from support.faulty_server import FaultyServer, attempt, fetch_words, stored
from support.program import faro, preloading


@pytest.fixture
def calls(tmp_path):
    """Runs faro, and returns its syncs and renames as `CALL NAME`, with only the last name of each path."""

    def run(*words, status=0, **variables):
        log = tmp_path / "calls"
        log.write_text("")
        faro(*words, status=status, env=preloading("sync_recorder") | {"SYNC_LOG": str(log)} | variables)
        rows = (line.split("\t") for line in log.read_text().splitlines())
        return [f"{call} {Path(path).name}" for call, path in rows]

    return run


def syncs(calls):
    return [call.removeprefix("sync ") for call in calls if call.startswith("sync ")]


def test_everything_is_synced_once_before_the_rename_and_the_parent_after_it(calls):
    reducer = shlex.join(["sh", "-c", 'cd "$mapreduce_task_output_dir"; mkdir sub; cat > sub/side'])
    made = calls("streaming", "-input", "text", "-output", "a/b/out", "-reducer", reducer)
    names = syncs(made)
    assert sorted(names[2:4]) == ["part-00000", "side"]
    assert names[:2] + names[4:] == ["work", "a", "_SUCCESS", "sub", "result-0", "b"]
    assert made[-2:] == ["rename out", "sync b"]


def test_a_chains_earlier_output_is_not_synced(calls):
    assert syncs(calls("run", "grep", "text", "out", "a")) == ["part-r-00000", "_SUCCESS", "result-1", "work"]


def test_write_back_starts_while_a_part_is_written(calls):
    made = calls("run", "teragen", "100000", "out", "-Dmapreduce.job.maps=1")
    assert made[: made.index("sync part-m-00000")].count("write-back part-m-00000") == 2
    assert syncs(made)[0] == "part-m-00000"


def test_all_but_the_last_32_mib_of_a_part_may_leave_the_page_cache(calls):
    made = calls("run", "teragen", "450000", "out", "-Dmapreduce.job.maps=1")
    assert [call for call in made if "drop" in call] == ["drop 0+4 part-m-00000", "drop 4+4 part-m-00000"]
    made = calls("hadoop", "fs", "-put", "out/part-m-00000", f"file://{Path.cwd()}/copy")
    assert "drop" not in {call.split()[0] for call in made}


def test_many_parts_are_all_synced_before_the_mark(calls):
    names = syncs(calls("run", "wordcount", "text", "out", "-Dmapreduce.job.reduces=40"))
    assert sorted(names[: names.index("_SUCCESS")]) == [f"part-r-{number:05}" for number in range(40)]


def test_a_part_that_cannot_be_synced_fails_the_job_and_leaves_no_output(calls):
    calls("run", "wordcount", "text", "out", status=1, PART_SYNC_ERROR=str(errno.EIO))
    assert list(Path().iterdir()) == [Path("text")]


def test_it_can_be_turned_off(calls):
    made = calls("run", "teragen", "100000", "a/out", "-Dmapreduce.job.maps=1", "-Dfaro.output.sync=false")
    assert {call.split()[0] for call in made} == {"rename"}


def test_a_file_system_that_cannot_sync_folders_works(calls):
    assert "sync work" in calls("run", "wordcount", "text", "a/out", FOLDER_SYNC_ERROR=str(errno.EINVAL))
    assert Path("a/out/_SUCCESS").exists()


def test_a_sync_that_fails_leaves_no_output(calls):
    calls("run", "wordcount", "text", "out", status=1, FOLDER_SYNC_ERROR=str(errno.EIO))
    assert list(Path().iterdir()) == [Path("text")]


def test_the_stand_in_syncs_what_it_writes(calls):
    assert calls("hadoop", "fs", "-mkdir", "-p", "/a/b") == ["sync hdfs root", "sync a"]
    assert calls("hadoop", "fs", "-touchz", "/a/empty") == ["sync empty", "sync a"]
    copy, *rest = calls("hadoop", "fs", "-put", "text", "/a")
    assert copy.endswith("._COPYING_")
    assert rest == ["rename text", "sync a"]


def test_a_lone_reduce_syncs_its_part_on_the_default_file_system(calls, root):
    settings = ["-Dfs.defaultFS=hdfs:///", f"-Dfaro.hdfs.root={root}", "-Dfs.permissions.umask-mode=077"]
    with FaultyServer({attempt(0): stored([(b"key", b"value")])}) as server:
        made = calls("reduce", "identity", "/out", *fetch_words(Path.cwd(), server.listing()), *settings)
    assert made == ["sync hdfs root", "sync part-r-00000", "rename part-r-00000", "sync out"]
    assert (root / "out/part-r-00000").stat().st_mode & 0o777 == 0o600
