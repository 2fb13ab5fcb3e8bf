"""The Streaming jar's dumptb and loadtb. tests/hadoop/interop compares their bytes with Hadoop's."""

import struct
from pathlib import Path

import pytest
from support.stand_in import sh


def text(data):
    return b"\x07" + struct.pack(">i", len(data)) + data


def line(offset, data):
    return b"\x04" + struct.pack(">q", offset) + text(data)


def dumped(glob):
    sh(f"mapred streaming dumptb {glob} > dumped")
    return Path("dumped").read_bytes()


@pytest.fixture
def pairs():
    """More than one read takes, with a record that spans several."""
    data = b"".join(text(b"%d" % number) + text(b"v" * (number % 90)) for number in range(8000))
    Path("pairs").write_bytes(data + text(b"long") + text(b"x" * 700_000))
    return Path("pairs").read_bytes()


@pytest.mark.parametrize("compression", ["NONE", "record", "BLOCK"])
def test_what_is_loaded_is_dumped_unchanged(pairs, compression):
    sh(f"hadoop jar streaming.jar loadtb -D io.seqfile.compression.type={compression} 'new dir/a' < pairs")
    assert dumped("'new dir/a'") == pairs


def test_a_job_reads_what_is_loaded_and_its_output_folder_is_dumped():
    Path("pairs").write_bytes(text(b"b") + text(b"1") + text(b"a") + text(b"2"))
    formats = "-inputformat auto -outputformat sequencefile -io typedbytes"
    sh("mapred streaming loadtb in < pairs")
    sh(f"mapred streaming streamjob -input in -output out -mapper cat -reducer cat {formats}")
    assert dumped("out") == text(b"a") + text(b"2") + text(b"b") + text(b"1")


def test_text_files_are_dumped_as_offsets_and_lines_in_the_order_of_their_names():
    sh(r"hdfs dfs -mkdir d; printf 'c\r\nd' | gzip | hdfs dfs -put - d/2.gz; echo a | hdfs dfs -put - d/1")
    sh("mapred streaming loadtb d/3 < /dev/null")
    assert dumped("'d/*'") == line(0, b"a") + line(0, b"c") + line(3, b"d")


@pytest.mark.parametrize("data", [text(b"key"), text(b"key") + text(b"value")[:-1], b"plain\ttext\n"])
def test_a_load_of_anything_but_whole_pairs_leaves_no_file(root, data):
    Path("pairs").write_bytes(data)
    assert "typed bytes" in sh("mapred streaming loadtb /a < pairs", status=1).stderr
    assert not list(root.iterdir())


def test_a_load_replaces_nothing(root):
    (root / "a").write_text("mine")
    assert "exists already" in sh("mapred streaming loadtb /a < /dev/null", status=255).stderr
    assert (root / "a").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("dumptb", 1, "Too few arguments"),
        ("loadtb a b", 1, "Too many arguments"),
        ("dumptb absent", 1, "absent"),
        ("dumptb 'absent*'", 255, "absent"),
    ],
)
def test_wrong_words_are_refused(words, status, message):
    assert message in sh(f"mapred streaming {words}", status=status).stderr


def test_a_dump_of_a_file_that_is_cut_short_fails(root, pairs):
    sh("mapred streaming loadtb /cut < pairs")
    (root / "cut").write_bytes((root / "cut").read_bytes()[:-9])
    assert "/cut" in sh("mapred streaming dumptb /cut > dumped", status=1).stderr


@pytest.mark.parametrize("words", ["dumptb in", "--quiet -input in -output - -mapper cat"])
def test_a_reader_that_leaves_ends_it_quietly(words):
    sh("seq 100000 | hdfs dfs -put - in")
    assert sh(f"mapred streaming {words} | head -c 1 > first", status=1).stderr == ""
