"""faro-hadoop, as scripts use it."""

import re
from pathlib import Path

import pytest
from support.program import BUILD, faro

HADOOP = BUILD / "bin/faro-hadoop"
TEXT = "the cat sat on the mat\nthe dog sat on the cat\nand the cat ran\n"


@pytest.fixture(autouse=True)
def text(root):
    Path("text").write_text(TEXT)


@pytest.fixture
def uploaded():
    hadoop("fs -put text")


def hadoop(line, status=0):
    return faro(*line.split(), program=HADOOP, status=status)


def test_version_has_hadoops_first_line():
    assert hadoop("version").stdout.startswith(b"Hadoop 3.4.")


def test_files_go_in_are_listed_and_come_out(root):
    hadoop("fs -mkdir -p hdfs:///a/b")
    hadoop("fs -put text hdfs:///a/b")
    hadoop("fs -touchz hdfs:///a/empty")
    assert (root / "a/b/text").read_text() == TEXT
    lines = hadoop("fs -ls -R hdfs:///a").stdout.decode().splitlines()
    rows = [
        re.fullmatch(r"(.)\S{9} .* (\d+) \d{4}-\d\d-\d\d \d\d:\d\d (.*)", line).groups() for line in lines
    ]
    size = str(len(TEXT))
    assert rows == [("d", "0", "hdfs:///a/b"), ("-", size, "hdfs:///a/b/text"), ("-", "0", "hdfs:///a/empty")]
    assert hadoop("fs -ls hdfs:///a").stdout.startswith(b"Found 2 items\n")
    assert hadoop("fs -du hdfs://node:8020/*/b").stdout.split()[::2] == [
        size.encode(),
        b"hdfs://node:8020/a/b/text",
    ]
    assert hadoop("fs -cat hdfs:///a/{b,c}/t* hdfs:///a/b/text").stdout.decode() == TEXT * 2
    hadoop("fs -get hdfs:///a copy")
    assert Path("copy/b/text").read_text() == TEXT
    hadoop("fs -rm -R -f -skipTrash hdfs:///a* hdfs:///none")
    assert not any(root.iterdir())


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("-ls hdfs:///none", 1, "ls: `hdfs:///none': No such file or directory\n"),
        ("-rm none*", 1, "rm: `none*': No such file or directory\n"),
        ("-rm hdfs:///", 1, "rm: `hdfs:///': Is a directory\n"),
        ("-rm -r hdfs:///", 1, "rm: `hdfs:///': Input/output error\n  Cannot delete the root"),
        ("-cat hdfs:///", 1, "cat: `hdfs:///': Is a directory\n"),
        ("-put text text", 1, "put: `text': File exists\n"),
        ("-put text hdfs:///no/text", 1, "put: `hdfs:///no/text': No such file or directory\n"),
        ("-mkdir hdfs:///no/a", 1, "mkdir: `hdfs:///no': No such file or directory\n"),
        ("-touchz text", 1, "touchz: `text': Not a zero-length file\n"),
        ("-chown x text", 255, "-chown: Unknown command\n"),
        ("-ls -z text", 255, "-ls: Illegal option -z\n"),
    ],
)
@pytest.mark.usefixtures("uploaded")
def test_fs_fails_in_hadoops_words(line, status, message):
    assert hadoop(f"fs {line}", status).stderr.startswith(message)
    assert Path("text").read_text() == TEXT


@pytest.mark.usefixtures("uploaded")
def test_a_job_logs_as_hadoop_does(root):
    log = hadoop("jar hadoop-streaming.jar -input text -output hdfs:///out -mapper cat").stderr
    assert (root / "out/_SUCCESS").exists()
    assert all(re.match(r"\d{4}-\d\d-\d\d [\d:,]{12} INFO \S+: |\s", line) for line in log.splitlines())
    for message in ("Submitted application application_", "Running job: job_", ":  map 100% reduce 100%"):
        assert message in log
    assert re.search(r"Counters: \d+\n(.*\n)*\s+Map input records=3\n", log)
    assert log.endswith("Output directory: hdfs:///out\n")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("-input text", 1),
        ("-input text -output out -mapper false", 1),
        ("-input text -output out -files none", 2),
        ("-input text -output out -inputformat com.example.Avro", 3),
        ("-input text -output hdfs:///", 4),
        ("-input none -output out", 5),
    ],
)
@pytest.mark.usefixtures("uploaded")
def test_a_job_exits_with_hadoops_codes(words, status):
    assert "Streaming Command Failed!" in hadoop(f"jar hadoop-streaming.jar {words}", status).stderr


def test_another_jar_is_refused():
    assert "examples.jar" in hadoop("jar examples.jar wordcount text out", 1).stderr
