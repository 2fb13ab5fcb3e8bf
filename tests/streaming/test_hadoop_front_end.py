"""faro-hadoop, as scripts and an unchanged mrjob use it."""

import os
import re
import sys
from pathlib import Path

import pytest
from support.program import BUILD, faro

HADOOP = BUILD / "bin/faro-hadoop"
TEXT = "the cat sat on the mat\nthe dog sat on the cat\nand the cat ran\n"
COUNTING_JOB = """
from mrjob.job import MRJob

class CountWords(MRJob):
    def mapper(self, _, line):
        self.increment_counter("My group", "words", len(line.split()))

if __name__ == "__main__":
    CountWords.run()
"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("HADOOP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FARO_HDFS_ROOT", str(tmp_path / "hdfs root"))
    Path("text").write_text(TEXT)
    return tmp_path / "hdfs root"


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
    assert hadoop("fs -cat hdfs:///a/{b,c}/t* text").stdout.decode() == TEXT * 2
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
        ("-rm -r hdfs:///", 1, "rm: `hdfs:///': Cannot delete the root"),
        ("-cat hdfs:///", 1, "cat: `hdfs:///': Is a directory\n"),
        ("-put text text", 1, "put: `text': File exists\n"),
        ("-put text hdfs:///no/text", 1, "put: `hdfs:///no/text': No such file or directory\n"),
        ("-mkdir hdfs:///no/a", 1, "mkdir: `hdfs:///no/a': No such file or directory\n"),
        ("-touchz text", 1, "touchz: `text': Not a zero-length file\n"),
        ("-chown x text", 255, "-chown: Unknown command\n"),
        ("-ls -z text", 255, "-ls: Illegal option -z\n"),
    ],
)
def test_fs_fails_in_hadoops_words(line, status, message):
    assert hadoop(f"fs {line}", status).stderr.startswith(message)
    assert Path("text").read_text() == TEXT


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
def test_a_job_exits_with_hadoops_codes(words, status):
    assert "Streaming Command Failed!" in hadoop(f"jar hadoop-streaming.jar {words}", status).stderr


def test_another_jar_is_refused():
    assert "examples.jar" in hadoop("jar examples.jar wordcount text out", 1).stderr


def mrjob(example, *words, status=0):
    pytest.importorskip("mrjob")
    return faro("-m", example, "--no-conf", *words, "text", program=sys.executable, status=status)


def on_faro(example, *words, status=0):
    return mrjob(
        example, "-r", "hadoop", "--hadoop-bin", HADOOP, "--python-bin", sys.executable, *words, status=status
    )


@pytest.mark.parametrize(
    "example",
    [
        pytest.param("mr_word_freq_count", id="a combiner"),
        pytest.param("mr_most_used_word", id="several steps and a shipped file"),
        pytest.param("mr_next_word_stats", id="sorted values"),
    ],
)
def test_mrjob_gives_what_it_gives_inline(example, root):
    expected = sorted(mrjob(f"mrjob.examples.{example}", "-r", "inline").stdout.splitlines())
    assert expected
    result = on_faro(f"mrjob.examples.{example}", "-D", "mapreduce.job.reduces=2")
    # As on Hadoop, a line that is all key gains a tab.
    assert sorted(line.removesuffix(b"\t") for line in result.stdout.splitlines()) == expected
    assert "Map input records=3" in result.stderr
    assert not [path for path in root.rglob("*") if path.is_file()]


def test_mrjob_reads_a_jobs_own_counters():
    Path("count_words.py").write_text(COUNTING_JOB)
    assert re.search(r"\tMy group\n\t\twords=16\n", on_faro("count_words").stderr)


def test_mrjob_reports_a_failing_step_with_its_cause():
    result = on_faro("mrjob.examples.mr_boom", "-D", "mapreduce.map.maxattempts=1", status=1)
    assert "Step 1 of 1 failed" in result.stderr
    assert "BOOM" in result.stderr.split("Probable cause of failure")[1]
