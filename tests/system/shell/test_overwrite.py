"""--overwrite: what it replaces, what it leaves alone, and what a crash leaves."""

import os
import signal
from pathlib import Path

import pytest
from support.program import faro, preloading

OLD = {"_SUCCESS": b"", "part-00000": b"old\n", "part-00007.gz": b"", "._SUCCESS.crc": b""}
NEW = {"_SUCCESS": b"", "part-r-00000": b"be\t2\nnot\t1\nor\t1\nto\t2\n"}
COUNT = ["run", "wordcount", "--overwrite"]
FAILING = ["streaming", "--overwrite", "-input", "in", "-output", "out", "-mapper", "false"]


@pytest.fixture(autouse=True)
def old_output(in_a_folder_with_input):
    os.mkdir("out")
    for name, content in OLD.items():
        Path("out", name).write_bytes(content)


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def disturbed(**faults):
    settings = {name: str(value) for name, value in faults.items()}
    return preloading("rename_faults") | settings | {"WATCHED_FOLDER": os.path.abspath("out")}


@pytest.mark.parametrize("no_exchange", [0, 1])
def test_an_earlier_output_is_replaced_whole(no_exchange):
    os.makedirs("out/_logs/history")
    faro(*COUNT, "in", "out", env=disturbed(NO_EXCHANGE=no_exchange))
    assert files_in("out") == NEW
    assert sorted(os.listdir("out")) == sorted(NEW)
    assert sorted(os.listdir()) == ["in", "out"]


@pytest.mark.parametrize("no_exchange", [0, 1])
@pytest.mark.parametrize("mode", [0o700, 0o2775])
def test_the_new_folder_has_the_old_ones_mode(mode, no_exchange):
    os.chmod("out", mode)
    faro(*COUNT, "in", "out", env=disturbed(NO_EXCHANGE=no_exchange))
    assert (files_in("out"), os.stat("out").st_mode & 0o7777) == (NEW, mode)


def test_the_output_may_be_missing_or_empty_or_a_chains():
    os.mkdir("empty")
    for output in ("missing", "empty"):
        faro(*COUNT, "in", output)
        assert files_in(output) == NEW
    faro("run", "grep", "--overwrite", "in", "out", "not")
    assert files_in("out") == {"_SUCCESS": b"", "part-r-00000": b"1\tnot\n"}


def test_a_failed_job_leaves_the_old_output():
    faro(*FAILING, status=1)
    assert files_in("out") == OLD
    assert sorted(os.listdir()) == ["in", "out"]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("notes.txt", Path.touch),
        (".git", Path.mkdir),
        ("part-of-my-thesis", Path.mkdir),
        ("part-00001", lambda path: path.symlink_to("../in")),
    ],
)
def test_a_folder_with_anything_else_is_refused_by_that_name(name, make):
    make(Path("out", name))
    assert f"since it holds {name}" in faro(*COUNT, "in", "out", status=2).stderr
    assert sorted(os.listdir("out")) == sorted([*OLD, name])


def test_a_file_or_a_link_is_not_replaced():
    Path("file").write_text("mine")
    os.symlink("out", "link")
    assert "not a folder" in faro(*COUNT, "in", "file", status=2).stderr
    assert "symbolic link" in faro(*COUNT, "in", "link/", status=2).stderr
    assert (Path("file").read_text(), files_in("link")) == ("mine", OLD)


def test_a_file_that_appears_while_the_job_runs_saves_the_folder():
    mapper = f"sh -c 'cat; touch {os.path.abspath('out/notes.txt')}'"
    assert "it holds notes.txt" in faro(*FAILING[:-1], mapper, status=2).stderr
    assert files_in("out") == OLD | {"notes.txt": b""}


@pytest.mark.parametrize(
    "words",
    [
        ["out"],
        ["in,./out/"],
        ["out/part-00000"],
        ["o*/part-*"],
        ["{in,out}"],
        ["link"],
        ["links"],
        ["links/../link/part-00000"],
        [".", "-Dmapreduce.input.fileinputformat.input.dir.recursive=true"],
        ["-"],
        ["/dev/stdin"],
    ],
    ids=" ".join,
)
def test_an_input_is_never_replaced(words):
    os.symlink("out", "link")
    os.mkdir("links")
    os.symlink("../out/part-00000", "links/one")
    with open("out/part-00000", "rb") as part:
        printed = faro(*COUNT, words[0], "out", *words[1:], stdin=part, status=2).stderr
    assert "it is an input of the job" in printed
    assert files_in("out") == OLD


def test_a_shipped_file_is_never_replaced():
    printed = faro(*FAILING[:-1], "cat", "-files", "out/part-00000#model", status=2).stderr
    assert "it is an input of the job" in printed


@pytest.mark.parametrize(
    "mapper", ["sh -c 'cat - out/part-*'", "cat - out/part-00000", "python3 merge.py out", "cat - model"]
)
def test_what_a_command_names_is_never_replaced(mapper):
    os.symlink("out/part-00000", "model")
    assert "it is an input of the job" in faro(*FAILING[:-1], mapper, status=2).stderr
    assert files_in("out") == OLD


def test_an_output_may_be_named_like_a_program_of_the_job():
    os.rename("out", "cat")
    faro("streaming", "--overwrite", "-input", "in", "-output", "cat", "-mapper", "cat")
    assert files_in("cat") == {"_SUCCESS": b"", "part-00000": b"not to be\t\nto be or\t\n"}


def make_output_too_large_to_ship(name):
    os.rename("out", name)
    os.truncate(Path(name, "part-00000"), 33 << 20)


@pytest.mark.parametrize(
    "mapper",
    [
        "ls sort",
        "sh -c 'MODEL=sort ls'",
        "sh -c 'sort | python3 merge.py sort'",
        """python3 -c "open('sort')" """,
        "python3 merge.py 'base|sort'",
        "python3 merge.py ./sort",
        "python3 merge.py sort/part-00000",
        "sh -c 'cat - so*/part-* | sort'",
        "sh -c 'sort | python3 merge.py -dsort'",
        "./score.sh -c sort",
        "bash --rc sort",
        "sh -c 'xargs ls <<END\nsort\nEND'",
        "bash -c 'folders=(\nsort\n)'",
        """sh -c 'echo "$(python3 merge.py "base|sort")"'""",
        """sh -c "python3 merge.py 'base|sort'" """,
        """sh -c 'python3 merge.py "base;sort"'""",
        "sh -c 'python3 merge.py \\\nsort'",
    ],
)
@pytest.mark.parametrize("size", [10, 33 << 20])
def test_an_output_that_is_named_like_a_program_is_kept_if_it_is_an_argument(mapper, size):
    os.rename("out", "sort")
    os.truncate("sort/part-00000", size)
    job = ["streaming", "--overwrite", "-input", "in", "-output", "sort", "-mapper", mapper]
    assert "it is an input of the job" in faro(*job, status=2).stderr
    assert os.path.getsize("sort/part-00000") == size


@pytest.mark.parametrize(
    "mapper",
    [
        "sort",
        "bash -ec '(sort)'",
        "sh -c 'cat | LC_ALL=C sort # mysort.py'",
        "sh -c 'true\nsort'",
        """sh -c "grep -v 'a|b' | sort" """,
    ],
)
def test_a_large_output_may_be_named_like_a_program_that_the_job_runs(mapper):
    make_output_too_large_to_ship("sort")
    printed = faro("streaming", "--overwrite", "-input", "in", "-output", "sort", "-mapper", mapper).stderr
    assert "not shipped" not in printed
    assert files_in("sort") == {"_SUCCESS": b"", "part-00000": b"not to be\t\nto be or\t\n"}


def test_a_large_output_is_kept_if_it_only_stands_where_a_program_could():
    make_output_too_large_to_ship("model")
    job = ["streaming", "--overwrite", "-input", "in", "-output", "model", "-mapper", "sh -c 'ls|model'"]
    assert "it is an input of the job" in faro(*job, status=2).stderr


def test_the_hdfs_folder_has_the_same_rules():
    count = [*COUNT, "-Dfaro.hdfs.root=hdfs"]
    faro(*count, "in", "hdfs:///out")
    faro(*count, "in", "hdfs:///out")
    on_disk = Path("hdfs/out")
    assert "it is an input" in faro(*count, on_disk, "hdfs://host/out", status=2).stderr
    assert files_in(on_disk) == NEW


@pytest.mark.parametrize(("no_exchange", "renames", "kept"), [(0, 1, NEW), (1, 1, OLD), (1, 2, NEW)])
def test_a_crash_in_the_commit_keeps_one_output_whole(no_exchange, renames, kept):
    faro(
        *COUNT,
        "in",
        "out",
        env=disturbed(NO_EXCHANGE=no_exchange, KILL_AFTER=renames),
        status=-signal.SIGKILL,
    )
    assert files_in("out" if os.path.exists("out") else ".out.faro-previous") == kept
    faro(*FAILING, status=1)
    assert files_in("out") == kept
    faro(*COUNT, "in", "out")
    assert sorted(os.listdir()) == ["in", "out"]


@pytest.mark.parametrize(("no_exchange", "failing"), [(0, 1), (1, 1), (1, 2)])
def test_a_failed_rename_leaves_the_old_output(no_exchange, failing):
    result = faro(*COUNT, "in", "out", env=disturbed(NO_EXCHANGE=no_exchange, FAIL_AT=failing), status=1)
    assert "Input/output error" in result.stderr
    assert files_in("out") == OLD
    assert sorted(os.listdir()) == ["in", "out"]
