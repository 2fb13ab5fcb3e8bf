"""Which file system a path is on, and that nothing leaves the folder that stands for HDFS."""

import shlex
from pathlib import Path

import pytest
from support.program import FARO, faro, parts

TEXT = "b a\na\n"
COUNTS = {"part-r-00000": b"a\t2\nb\t1\n"}
JAR = "hadoop jar hadoop-streaming.jar"
MAP = "map wordcount --attempt attempt_1_0001_m_000000_0 --user ann --local-dir node"


def run(line, *words, status=0):
    return faro(*shlex.split(line), *words, status=status)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_scripts_usual_lines_leave_local_files_alone(root):
    for _ in range(2):
        run("hadoop fs -rm -r -f text out")
        run("hadoop fs -put text text")
        run(f"{JAR} -input text -output out -mapper cat")
    assert Path("text").read_text() == (root / "user/ann/text").read_text() == TEXT
    assert not Path("out").exists()
    assert run("hadoop fs -cat /user/ann/out/part-*").stdout == b"a\t\nb a\t\n"
    assert [line.split()[-1] for line in run("hadoop fs -ls").stdout.splitlines()[1:]] == [b"out", b"text"]
    run("hadoop fs -get out")
    assert parts("out") == parts(root / "user/ann/out")


def test_an_absolute_path_is_under_the_root_unless_it_has_a_scheme(root):
    local = Path("text").absolute()
    run("hadoop fs -rm", local, status=1)
    run("hadoop fs -mkdir /a")
    run("hadoop fs -cp", f"file:{local}", "/a/../a/b")
    run("hadoop fs -touchz /a/%2e%2e")
    assert sorted(path.name for path in (root / "a").iterdir()) == ["%2e%2e", "b"]
    run("hadoop fs -rm", f"file://{local}")
    assert not local.exists()


@pytest.mark.parametrize("option", ["-fs file:///", "-fs local", "-D fs.default.name=file:///"])
def test_the_stand_in_takes_another_default_file_system(option):
    run(f"{JAR} {option} -input text -output out -mapper cat")
    assert Path("out/_SUCCESS").exists()
    run(f"hadoop fs {option} -rm -r out")
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "folder", ["/../work", "../../../work", "hdfs://node/a/../../work", "/link", "/a/up/work"]
)
def test_no_command_leaves_the_root(root, folder):
    (root / "a").mkdir()
    (root / "a/file").write_text("inside\n")
    (root / "link").symlink_to(Path.cwd())
    (root / "a/up").symlink_to("../..")
    before = tree(Path.cwd())
    for line in (
        *(f"{verb} {folder}/text" for verb in ("-cat", "-ls", "-du", "-rm -f")),
        f"-rm -r {folder}/*",
        f"-mkdir -p {folder}/new/new",
        f"-touchz {folder}/new",
        f"-put text {folder}/new",
        f"-cp -f /a/file {folder}/text",
        f"-cp {folder} /copy",
        f"-get {folder}/text new",
    ):
        assert not run(f"hadoop fs {line}", status=1).stdout
    run(f"{JAR} -input {folder}/text -output /out", status=5)
    run(f"{JAR} -input /a/file -output {folder}/out", status=3)
    assert tree(Path.cwd()) == before


@pytest.mark.parametrize("glob", ["/{..,a}/work/text", r"/\.\./work/text", "/*/../../work/text", "/l*/text"])
def test_no_glob_leaves_the_root(root, glob):
    (root / "link").symlink_to(Path.cwd())
    run("hadoop fs -rm -f", glob, status=1)
    run(f"{JAR} -output /out -input", glob, status=5)
    assert Path("text").read_text() == TEXT


def test_a_link_inside_a_folder_is_not_followed_out(root):
    (root / "in").mkdir()
    (root / "in/link").symlink_to(Path("text").absolute())
    assert "in/link" in run(f"{JAR} -input /in -output /out", status=5).stderr
    run("hadoop fs -get /in copy", status=1)
    assert run("hadoop fs -du -s /in").stdout.split()[0] == b"0"
    run("hadoop fs -rm -r /in")
    assert list(Path().iterdir()) == [Path("text")]


def test_a_link_that_stays_inside_is_followed(root):
    run("hadoop fs -put text /text")
    (root / "link").symlink_to("text")
    assert run("hadoop fs -cat /link").stdout.decode() == TEXT


@pytest.mark.parametrize("path", ["/", "/.", "../..", "/user/..", "hdfs://node", "{/,/none}/../.."])
def test_the_root_cannot_be_removed(root, path):
    run("hadoop fs -put text")
    run("hadoop fs -rm -r -f", path, status=1)
    assert (root / "user/ann/text").exists()


def test_put_copies_what_links_lead_to_and_stops_at_a_circle(root):
    Path("in").mkdir()
    Path("in/link").symlink_to("../text")
    run("hadoop fs -put in /in")
    assert not (root / "in/link").is_symlink()
    assert (root / "in/link").read_text() == TEXT
    Path("in/circle").symlink_to(".")
    run("hadoop fs -put in /again", status=1)
    assert list(root.iterdir()) == [root / "in"]


def test_shipped_files_scratch_and_logs_stay_local(root):
    run("hadoop fs -put text")
    Path("table").write_text("local\n")
    folders = "-D mapreduce.cluster.local.dir=scratch -D faro.log.dir=logs"
    run(f"{JAR} {folders} -files table -input text -output out -mapper 'cat table' -reducer uniq")
    assert parts(root / "user/ann/out") == {"part-00000": b"local\t\n"}
    assert Path("scratch").is_dir()
    assert Path("logs").is_dir()
    assert sorted(path.name for path in (root / "user/ann").iterdir()) == ["out", "text"]


def test_a_task_reaches_its_input_and_its_output_folder_through_the_stand_in(root):
    run("hadoop fs -put text")
    Path("copy.sh").write_text(
        f'#!/bin/sh\n"{FARO}" hadoop fs -cp "$map_input_file" "$mapreduce_task_output_dir/side"\n'
    )
    run(f"{JAR} -D mapreduce.job.maps=1 -files copy.sh -input text -output out -mapper 'sh copy.sh'")
    assert (root / "user/ann/out/side").read_text() == TEXT


@pytest.mark.parametrize(
    "line",
    [
        "run wordcount text out -Dfs.defaultFS=hdfs:///",
        "run wordcount text out -Dfs.default.name=node:8020",
        "run teragen 1 out -Dfs.defaultFS=s3a://bucket",
        "streaming -fs hdfs:/// -input text -output out",
        f"{MAP} --input text -Dfs.defaultFS=hdfs:///",
    ],
)
def test_a_default_file_system_that_is_out_of_reach_is_refused(line, monkeypatch):
    monkeypatch.setenv("PATH", "/no/hadoop/client")
    monkeypatch.delenv("HADOOP_HOME", raising=False)
    assert "fs.defaultFS" in run(line, status=2).stderr
    assert list(Path().iterdir()) == [Path("text")]


def test_local_paths_with_a_scheme_work_under_any_default():
    here = Path.cwd()
    run("run wordcount -Dfs.defaultFS=hdfs:///", f"file:{here}/text", f"file://{here}/out")
    assert parts("out") == COUNTS


def test_jobs_chains_and_single_maps_use_the_default_file_system(root):
    run("hadoop fs -put text words")
    on_hdfs = ["-Dfs.defaultFS=hdfs:///", f"-Dfaro.hdfs.root={root}"]
    run("run wordcount words /counts", *on_hdfs)
    assert parts(root / "counts") == COUNTS
    run("run grep words /found a", *on_hdfs)
    assert parts(root / "found") == {"part-r-00000": b"2\ta\n"}
    run(f"{MAP} --input words", *on_hdfs)
    assert list(Path("node").rglob("file.out.index"))


@pytest.mark.parametrize("key", ["mapreduce.input.pathFilter.class", "mapred.input.pathFilter.class"])
def test_a_path_filter_is_refused_where_input_is_listed(key):
    option = f"-D{key}=com.example.NoTmpFiles"
    for line, status in (
        (f"run wordcount text out {option}", 2),
        (f"streaming {option} -input text -output out", 2),
        (f"{JAR} {option} -fs local -input text -output out", 3),
    ):
        assert "mapreduce.input.pathFilter.class=com.example.NoTmpFiles" in run(line, status=status).stderr
    run(f"run teragen 1 out {option}")


def test_result_files_are_local_and_are_checked_against_where_the_jobs_paths_lie(root):
    run("hadoop fs -put text words")
    job = ["wordcount", "words", "out", "-Dfs.defaultFS=hdfs:///", f"-Dfaro.hdfs.root={root}"]
    run("run --counters out/counters", *job, status=2)
    run("run --counters", root / "user/ann/words", *job, status=2)
    run("run --counters words", *job)
    assert "MAP_INPUT_RECORDS" in Path("words").read_text()
    assert (root / "user/ann/words").read_text() == TEXT
