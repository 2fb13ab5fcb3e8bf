"""No `fs` command loses a file, shows half of one, or reaches outside the HDFS folder."""

import gzip
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.file_status import lasting_status
from support.fs_shell import crc_file
from support.servers import WITHOUT_PRIVILEGES, wait_until
from support.stand_in import sh


def tree(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def start_writing(root, *words):
    """Starts a command that has written some of its stdin, and waits for the rest."""
    process = subprocess.Popen(["hdfs", "dfs", *words], stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write(b"half\n")
    process.stdin.flush()
    wait_until(lambda: any(path.stat().st_size for path in root.rglob("*._COPYING_")), seconds=60)
    return process


@pytest.mark.parametrize(
    "line", ["-put - /d/new", "-put -f - /d/old", "-put -f /dev/stdin /d/old", "-appendToFile - /d/old"]
)
def test_a_killed_write_shows_nothing_and_the_next_one_clears_up(root, line):
    sh("hdfs dfs -put - /d/old <<< old")
    with start_writing(root, *line.split()) as process:
        process.kill()
    assert sh("hdfs dfs -ls -C -R /d; hdfs dfs -cat '/d/*'").stdout == "/d/old\nold\n"
    assert sh("hdfs dfs -count /d").stdout.split() == ["1", "1", "4", "/d"]
    sh("hdfs dfs -cat '/d/*/*'", status=1)
    sh("hdfs dfs -put - /d/next <<< next")
    assert tree(root / "d") == {"old": b"old\n", "next": b"next\n"}


def test_put_does_not_replace_a_file_that_appeared_meanwhile(root):
    with start_writing(root, "-put", "-", "/lock") as slow:
        sh("hdfs dfs -put - /lock <<< first")
        assert slow.communicate()[1] == b"put: `/lock': File exists\n"
    assert slow.returncode == 1
    assert tree(root) == {"lock": b"first\n"}


def test_appends_at_the_same_time_are_all_kept(root):
    sh("for n in $(seq 12); do echo $n | hdfs dfs -appendToFile - /log & done; wait")
    assert sorted(map(int, (root / "log").read_text().split())) == list(range(1, 13))


@pytest.mark.parametrize(
    "line",
    ["-put -f big /old", "-appendToFile big /old", "-get -f /big old", "-getmerge /big old", "-put folder /"],
)
def test_a_write_that_fails_leaves_what_was_there(root, line):
    Path("folder").mkdir()
    for path in (Path("big"), Path("folder/big"), root / "big"):
        path.write_bytes(bytes(100_000))
    for path in (Path("old"), root / "old"):
        path.write_text("old\n")
    before = tree(root.parent)
    assert "File too large" in sh(f"ulimit -f 20; hdfs dfs {line}", status=1).stderr
    assert tree(root.parent) == before


@pytest.mark.parametrize("line", ["-getmerge /a '/none*' old", "-appendToFile old none /a"])
def test_nothing_is_joined_if_a_source_is_missing(root, line):
    Path("old").write_text("old\n")
    (root / "a").write_text("a\n")
    before = tree(root.parent)
    assert "No such file" in sh(f"hdfs dfs {line}", status=1).stderr
    assert tree(root.parent) == before


@pytest.mark.parametrize("folder", ["/../work", "/link", "/a/up/work"])
def test_no_verb_leaves_the_root(root, folder):
    (root / "a").mkdir()
    (root / "a/file").write_text("inside\n")
    (root / "link").symlink_to(Path.cwd())
    (root / "a/up").symlink_to("../..")
    Path("text").write_text("outside\n")
    Path("empty").mkdir()
    before = tree(Path.cwd()), lasting_status("text")
    for line in (
        *(f"{verb} {folder}/text" for verb in ("-text", "-head", "-tail", "-stat", "-count", "-find")),
        *(f"{verb} {folder}/text" for verb in ("-touch", "-chmod 600", "-test -e", "-rmr", "-put -f -")),
        f"-mv {folder}/text /moved",
        f"-mv /a/file {folder}/new",
        f"-mv /a/file {folder}",
        f"-rmdir {folder}/empty",
        f"-appendToFile text {folder}/text",
        f"-moveFromLocal text {folder}/new",
        f"-getmerge {folder} merged",
    ):
        assert not sh(f"hdfs dfs {line} < /dev/null", status=1).stdout
    sh("hdfs dfs -chmod -R 700 /a")
    assert (tree(Path.cwd()), lasting_status("text")) == before


@pytest.mark.parametrize(
    "line",
    [
        "-rmdir /",
        '-rmdir "file:$FARO_HDFS_ROOT"',
        '-rm -r "file:$FARO_HDFS_ROOT"',
        '-mv "file:$FARO_HDFS_ROOT" "file:$PWD/moved"',
        '-moveFromLocal "$FARO_HDFS_ROOT" "file:$PWD/moved"',
        '-put "$FARO_HDFS_ROOT/.." /all',
    ],
)
def test_the_root_is_neither_removed_nor_moved_nor_copied_into_itself(root, line):
    sh(f"hdfs dfs {line}", status=1)
    assert tree(root.parent) == {"work": False, "hdfs root": False}


def test_an_unset_variable_after_a_host_does_not_remove_the_home_folder():
    sh("hdfs dfs -put - a <<< a")
    assert "no path" in sh("hdfs dfs -rm -r -f hdfs://node:8020$unset", status=1).stderr
    assert sh("hdfs dfs -cat a").stdout == "a\n"


def test_a_file_is_not_moved_onto_itself(root):
    (root / "a").write_text("a\n")
    sh('hdfs dfs -moveFromLocal -f "$FARO_HDFS_ROOT/a" /a', status=1)
    assert tree(root) == {"a": b"a\n"}


@pytest.mark.parametrize(
    "line",
    [
        '-put -f "$FARO_HDFS_ROOT/a" /a',
        '-get -f /a "$FARO_HDFS_ROOT"',
        '-getmerge /a "$FARO_HDFS_ROOT/a"',
        "-cp -f hdfs://old/a hdfs://new/a",
    ],
)
def test_a_copy_fails_if_it_would_leave_one_file_where_a_cluster_has_two(root, line):
    (root / "a").write_text("a\n")
    assert "Is the same file" in sh(f"hdfs dfs {line}", status=1).stderr
    assert tree(root) == {"a": b"a\n"}


@pytest.mark.parametrize("protected", ["/p", "/p/d", "/p/d/sub"])
def test_a_tree_with_a_read_only_folder_in_or_above_it_loses_nothing(root, protected):
    sh("for name in _SUCCESS a sub/b z; do hdfs dfs -put - /p/d/$name <<< data; done")
    sh(f"hdfs dfs -chmod 555 {protected}")
    before = tree(root)
    remove = f"{' '.join(WITHOUT_PRIVILEGES)} hdfs dfs -rm -r /p/d"
    assert sh(remove, status=1).stderr.startswith("rm: `/p/d': Permission denied\n")
    assert tree(root) == before
    sh(f"hdfs dfs -chmod 755 {protected}; hdfs dfs -mkdir /p/d/empty; hdfs dfs -chmod 555 /p/d/empty")
    sh(remove)
    assert tree(root) == {"p": False}


def test_a_killed_removal_leaves_no_part_of_a_folder_and_the_next_one_clears_up(root):
    folder = root / "p/d"
    folder.mkdir(parents=True)
    for number in range(5000):
        (folder / str(number)).touch()
    first = next(folder.iterdir())
    with subprocess.Popen(["hdfs", "dfs", "-rm", "-r", "/p/d"], stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: not first.exists())
        process.kill()
    assert sh("hdfs dfs -count /p").stdout.split() == ["1", "0", "0", "/p"]
    sh("hdfs dfs -mkdir /p/next; hdfs dfs -rm -r /p/next")
    assert tree(root) == {"p": False}


def test_a_move_to_another_disk_copies_and_then_removes():
    sh("mkdir -p d/sub; echo a > d/sub/a; echo b > b; chmod 600 b; touch -d @1000000000 b")
    before = tree(Path.cwd())
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        other = Path(name)
        if other.stat().st_dev == Path.cwd().stat().st_dev:
            pytest.skip("/dev/shm is on the same file system")
        sh(f"hdfs dfs -fs file:/// -mv d b {other}")
        assert not tree(Path.cwd())
        assert ((other / "b").stat().st_mode & 0o777, (other / "b").stat().st_mtime) == (0o600, 1e9)
        sh(f"echo new > b; hdfs dfs -fs file:/// -mv b {other}", status=1)
        assert (tree(other), tree(Path.cwd())) == (before, {"b": b"new\n"})


def test_a_move_removes_links_but_not_what_they_lead_to(root):
    sh("mkdir in kept; echo a > kept/a; ln -s ../kept in/folder; ln -s ../kept/a in/file")
    sh("hdfs dfs -moveFromLocal in /in")
    assert tree(Path.cwd()) == {"kept": False, "kept/a": b"a\n"}
    assert tree(root / "in") == {"folder": False, "folder/a": b"a\n", "file": b"a\n"}


@pytest.mark.parametrize(
    "line",
    [
        "-put in /",
        "-moveFromLocal in/a /",
        "-appendToFile in/a /a",
        "-cat file:$PWD/in/a",
        "-text file:$PWD/in/a",
        "-tail file:$PWD/in/a",
        "-getmerge file:$PWD/in merged",
    ],
)
def test_a_local_file_that_its_crc_file_shows_to_be_damaged_is_not_passed_on(root, line):
    Path("in").mkdir()
    Path("in/a").write_text("evil\n")
    Path("in/.a.crc").write_bytes(crc_file(b"good\n"))
    before = tree(root.parent)
    result = sh(f"hdfs dfs {line}", status=1)
    assert "in/a is damaged" in result.stderr
    assert not result.stdout
    assert tree(root.parent) == before


def test_a_crc_file_follows_its_file(root):
    data = os.urandom(1500)
    (root / "a").write_bytes(data)
    (root / "b").write_text("b\n")
    sh("hdfs dfs -get -crc /a; hdfs dfs -fs file:/// -mv a moved")
    assert tree(Path.cwd()) == {"moved": data, ".moved.crc": crc_file(data)}
    sh("hdfs dfs -getmerge /b moved")
    assert tree(Path.cwd()) == {"moved": b"b\n"}
    sh("hdfs dfs -get -f -crc /a moved; hdfs dfs -fs file:/// -rm moved")
    assert tree(Path.cwd()) == {}


@pytest.mark.parametrize("verb", ["-get /d/a", "-copyToLocal '/d/*'", "-getmerge /d"])
def test_stdout_and_pipes_are_written_in_place(verb):
    sh("hdfs dfs -put - /d/a <<< a")
    assert sh(f"hdfs dfs {verb} -; hdfs dfs {verb} /dev/stdout").stdout == "a\na\n"
    assert sh(f"mkfifo pipe; hdfs dfs {verb} pipe & cat pipe; wait $!").stdout == "a\n"
    sh(f"echo first > log; hdfs dfs {verb} /dev/fd/3 3>> log")
    assert Path("pipe").is_fifo()
    assert tree(Path.cwd()) == {"pipe": False, "log": b"first\na\n"}


@pytest.mark.parametrize("line", ["-put -f a", "-put -f -", "-moveFromLocal -f a", "-appendToFile a"])
def test_a_pipe_is_never_replaced(line):
    sh("echo a > a; mkfifo pipe")
    sh(f"hdfs dfs {line} file:$PWD/pipe < a", status=1)
    assert Path("pipe").is_fifo()
    assert tree(Path.cwd()) == {"a": b"a\n", "pipe": False}


def test_getmerge_and_append_write_through_a_link_and_keep_the_mode(root):
    sh("hdfs dfs -put <(echo a) /a; hdfs dfs -chmod 600 /a; echo old > real; chmod 600 real; ln -s real link")
    (root / "link").symlink_to("a")
    sh("hdfs dfs -appendToFile - /link <<< b; hdfs dfs -getmerge /a link")
    for path in (Path("real"), root / "a"):
        assert (path.read_text(), path.stat().st_mode & 0o777) == ("a\nb\n", 0o600)


def test_get_p_keeps_times_and_modes(root):
    sh("hdfs dfs -put - /d/a <<< a; hdfs dfs -chmod -R 750 /d; hdfs dfs -touch -t 20010203:040506 /d/a /d")
    sh("hdfs dfs -get -p /d")
    for name in ("d", "d/a"):
        ours, theirs = Path(name).stat(), (root / name).stat()
        assert (ours.st_mode, ours.st_mtime) == (theirs.st_mode, theirs.st_mtime)


def test_local_names_with_spaces_brackets_and_percent_signs_are_taken_as_they_are(root):
    sh("echo 1 > 'a b'; echo 2 > 'c[1]'; echo 3 > d%3A; hdfs dfs -put 'a b' 'c[1]' d%3A /")
    assert sh("hdfs dfs -get '/a b' 'e f'; cat 'e f'; hdfs dfs -cat '/c[1]' /d%3A").stdout == "1\n2\n3\n"


def test_text_fails_on_what_it_cannot_decode(root):
    (root / "cut.gz").write_bytes(gzip.compress(os.urandom(1000))[:500])
    (root / "avro").write_bytes(b"Obj\1 and more")
    assert sh("hdfs dfs -text /avro", status=1).stderr.startswith("text: `/avro': ")
    assert sh("hdfs dfs -text /cut.gz > /dev/null", status=1).stderr.startswith("text: `/cut.gz': ")


@pytest.mark.parametrize("codec", ["gzip", "bzip2", "snappy", "lz4", "zstd"])
@pytest.mark.parametrize("form", ["TextOutputFormat", "SequenceFileOutputFormat"])
def test_text_decodes_what_a_job_wrote(codec, form):
    prefix = "-Dmapreduce.output.fileoutputformat.compress"
    sh(r"printf 'b\t2\na\t1\n' | hdfs dfs -put - in")
    options = f"{prefix}=true {prefix}.codec={codec} -outputformat {form}"
    sh(f"mapred streaming {options} -input in -output out -mapper cat")
    assert sh("hdfs dfs -text 'out/part-*'").stdout == "a\t1\nb\t2\n"


def test_a_reader_that_leaves_fails_cat_but_stops_no_removal(root):
    (root / "big").write_bytes(bytes(5_000_000))
    assert sh("hdfs dfs -cat /big | head -c 1", status=1).stderr == "cat: Unable to write to output stream.\n"
    for number in range(1000):
        (root / f"{number:0200}").touch()
    sh("hdfs dfs -Dfaro.output.sync=false -rm '/*' | head -c 1")
    assert tree(root) == {}


def test_a_full_stdout_is_an_error():
    assert "No space left" in sh("hdfs dfs -ls -d / > /dev/full", status=1).stderr


def test_tail_follows_appends():
    sh("hdfs dfs -put - /log <<< a")
    with subprocess.Popen(["hdfs", "dfs", "-tail", "-f", "-s", "10", "/log"], stdout=subprocess.PIPE) as tail:
        try:
            assert tail.stdout.readline() == b"a\n"
            sh("hdfs dfs -appendToFile - /log <<< b")
            assert tail.stdout.readline() == b"b\n"
        finally:
            tail.kill()
