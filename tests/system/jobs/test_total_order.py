"""Key ranges, from a partition file and from a sample."""

import gzip
from pathlib import Path

import pytest
from support.program import defines, faro, parts

KEY_VALUE = {"mapreduce.job.inputformat.class": "keyvalue"}
FROM_FILE = KEY_VALUE | {
    "mapreduce.job.partitioner.class": "org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner",
    "mapreduce.totalorderpartitioner.path": "points/part-m-00000",
    "mapreduce.job.reduces": 3,
}


@pytest.fixture(autouse=True)
def letters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_text("e\t5\nb\t2\nd\t4\na\t1\nc\t3\n")


def write_points(keys, settings=KEY_VALUE):
    Path("keys").write_text("".join(f"{key}\n" for key in keys))
    map_only = {"mapreduce.job.reduces": 0, "mapreduce.job.outputformat.class": "sequencefile"}
    faro("run", "identity", "keys", "points", *defines(settings | map_only))


def test_a_key_that_equals_a_point_goes_to_the_range_after_it():
    write_points("bd")
    faro("run", "identity", "in", "out", *defines(FROM_FILE))
    assert list(parts("out").values()) == [b"a\t1\n", b"b\t2\nc\t3\n", b"d\t4\ne\t5\n"]


@pytest.mark.parametrize(
    ("keys", "settings", "cause"),
    [
        ("b", KEY_VALUE, "Set mapreduce.job.reduces=2"),
        ("bcd", KEY_VALUE, "Set mapreduce.job.reduces=4"),
        ("db", KEY_VALUE, "is out of order: key 2"),
        ("bb", KEY_VALUE, "is out of order: key 2"),
        ("bd", {}, "has keys of type org.apache.hadoop.io.LongWritable"),
        ("", {}, "mapreduce.totalorderpartitioner.path"),
    ],
)
def test_a_partition_file_that_does_not_fit_is_refused_by_name(keys, settings, cause):
    if keys:
        write_points(keys, settings)
    said = faro("run", "identity", "in", "out", *defines(FROM_FILE), status=2).stderr
    assert cause in said and "points/part-m-00000" in said
    assert not Path("out").exists()


@pytest.mark.parametrize("step", [1, -1, 7919], ids=["sorted", "reversed", "scattered"])
def test_sampled_ranges_are_even_whatever_the_order_of_the_input(step):
    count = 200_000
    Path("in").write_text("".join(f"{number * step % count:07}\n" for number in range(count)))
    faro("run", "sort", "in", "out", "-Dmapreduce.job.reduces=8")
    sizes = [data.count(b"\n") for data in parts("out").values()]
    assert sum(sizes) == count and max(sizes) < 1.25 * count / 8


def numbered(numbers):
    return "".join(f"{number:07}\n" for number in numbers).encode()


def in_turn(files, suffix=""):
    """Files that are each in order, over the same range of keys."""
    return {f"{file}{suffix}": range(file, 288_000, files) for file in range(files)}


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"a.gz": range(288_000)}, id="one gzip file"),
        pytest.param({"a.gz": range(288_000, 0, -1)}, id="reversed"),
        pytest.param({"a.gz": range(144_000), "b": range(144_000, 288_000)}, id="gzip beside plain"),
        pytest.param(in_turn(96, ".gz"), id="many gzip files"),
        pytest.param(in_turn(48), id="many plain files"),
        pytest.param(in_turn(6), id="a few plain files"),
        pytest.param(in_turn(600), id="tiny files"),
    ],
)
def test_sampled_ranges_are_even_for_files_that_are_each_in_order(files):
    Path("logs").mkdir()
    for name, numbers in files.items():
        text = numbered(numbers)
        Path("logs", name).write_bytes(gzip.compress(text, 1) if name.endswith(".gz") else text)
    faro("run", "sort", "logs", "out", "-Dmapreduce.job.reduces=8")
    assert b"".join(parts("out").values()) == numbered(sorted(n for each in files.values() for n in each))
    assert max(data.count(b"\n") for data in parts("out").values()) < 1.3 * 288_000 / 8


@pytest.mark.parametrize(
    ("shipped", "path"),
    [
        ("points/part-m-00000#_partition.lst", None),
        ("points/part-m-00000#cuts", "./cuts"),
        ("points#all", "all/part-m-00000"),
    ],
)
def test_the_partition_file_may_be_one_that_the_job_ships(shipped, path):
    write_points("bd")
    Path("_partition.lst").write_text("The shipped file wins over this one.")
    settings = defines({"mapreduce.totalorderpartitioner.path": path} if path else {})
    partitioner = ["-partitioner", "org.apache.hadoop.mapred.lib.TotalOrderPartitioner", "-numReduceTasks", 3]
    faro(
        "streaming",
        *settings,
        "-files",
        shipped,
        "-input",
        "in",
        "-output",
        "out",
        "-mapper",
        "cat",
        *partitioner,
    )
    assert list(parts("out").values()) == [b"a\t1\n", b"b\t2\nc\t3\n", b"d\t4\ne\t5\n"]
