"""An unchanged mrjob runs its own installed examples on faro-hadoop."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from support.program import BUILD, faro

pytest.importorskip("mrjob")

# mrjob splits both commands into words.
HADOOP, PYTHON = shlex.quote(str(BUILD / "bin/faro-hadoop")), shlex.quote(sys.executable)
ON_FARO = ["-r", "hadoop", "--hadoop-bin", HADOOP, "--python-bin", PYTHON]
TEXT = "the cat sat on the rug\nthe pup sat on the cat\nand the cat ran\n"


@pytest.fixture(autouse=True)
def text(root, monkeypatch):
    monkeypatch.setenv("HADOOP_HOME", str(BUILD / "share/faro/hadoop"))
    Path("text").write_text(TEXT)


def mrjob(example, *words, status=0):
    return faro("-m", f"mrjob.examples.{example}", "--no-conf", *words, program=sys.executable, status=status)


def records(result):
    """As on Hadoop, a line that is all key gains a tab."""
    return sorted(line.removesuffix(b"\t") for line in result.stdout.splitlines())


def rounded(lines):
    return [re.sub(rb"\d+\.\d+", lambda number: b"%.6f" % float(number[0]), line) for line in lines]


@pytest.mark.parametrize(
    "example",
    [
        pytest.param("mr_word_freq_count", id="a combiner"),
        pytest.param("mr_most_used_word", id="several steps and a shipped file"),
        pytest.param("mr_next_word_stats", id="sorted values"),
    ],
)
def test_an_example_gives_what_it_gives_inline(example, root):
    expected = records(mrjob(example, "-r", "inline", "text"))
    assert expected
    result = mrjob(example, *ON_FARO, "-D", "mapreduce.job.reduces=2", "text")
    assert records(result) == expected
    assert "Map input records=3" in result.stderr
    assert not [path for path in root.rglob("*") if path.is_file()]


def test_hadoop_home_is_all_that_mrjob_needs():
    words = ["-r", "hadoop", "--python-bin", PYTHON, "-e", "ran", "text"]
    assert records(mrjob("mr_grep", *words)) == [b"and the cat ran"]


def test_a_step_may_be_a_shell_command():
    assert records(mrjob("mr_grep", *ON_FARO, "-e", "pup", "text")) == [b"the pup sat on the cat"]


def test_a_mapper_of_whole_files_and_its_counters_match_inline():
    documents = {"a-pets.txt": TEXT, "a-pets.md": TEXT, "b-not_pets.txt": "the rug ran\n"}
    for name, content in documents.items():
        Path(name).write_text(content)
    words = ["--min-df", "1", "--max-ngram-size", "1", "--no-test-set", *documents]
    inline = mrjob("mr_text_classifier", "-r", "inline", *words)
    ours = mrjob("mr_text_classifier", *ON_FARO, *words)
    # The last digits of a sum depend on the order of its terms.
    assert rounded(records(ours)) == rounded(records(inline))
    counters = re.findall(r"(?m)^\t\t.*=\d+$", inline.stderr)
    assert counters
    assert set(counters) <= set(ours.stderr.splitlines())


def test_a_failing_step_is_reported_with_its_cause():
    result = mrjob("mr_boom", *ON_FARO, "-D", "mapreduce.map.maxattempts=1", "text", status=1)
    assert "Step 1 of 1 failed" in result.stderr
    assert "BOOM" in result.stderr.split("Probable cause of failure")[1]


@pytest.mark.parametrize(("example", "maps"), [("mr_word_freq_count", 2), ("mr_count_lines_by_file", 6)])
def test_with_parallel_only_a_job_that_asks_for_the_file_gets_a_mapper_for_each(example, maps):
    names = [f"text{number}" for number in range(6)]
    for name in names:
        Path(name).write_text(TEXT)
    result = mrjob(example, *ON_FARO, "-D", "faro.streaming.parallel=true", "-D", "faro.slots=2", *names)
    assert f"Launched map tasks={maps}" in result.stderr
    assert len(records(result)) == len(records(mrjob(example, "-r", "inline", *names)))
