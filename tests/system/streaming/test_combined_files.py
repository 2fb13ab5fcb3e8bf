"""CombineTextInputFormat. tests/hadoop/interop compares its maps with Hadoop's."""

import bz2
import gzip

import pytest
from support.program import faro, parts

COMBINE = ["-inputformat", "CombineTextInputFormat", "-Dstream.map.input.ignoreKey=true"]
LARGEST = "-Dmapreduce.input.fileinputformat.split.maxsize="
MAPS_ONLY = ["-reducer", "NONE"]


@pytest.fixture
def lines(job):
    """Fills the folder `in` with files of each kind, and returns their lines."""
    (job.folder / "in").unlink()
    made = {name: [b"%s %d" % (name.encode(), number) for number in range(200)] for name in "abcde"}
    job.write("in/a", b"\xef\xbb\xbf" + b"\r\n".join(made["a"]))
    job.write("in/b b", b"\xef\xbb\xbf" + b"\n".join(made["b"]))
    job.write("in/c.GZ", gzip.compress(b"\n".join(made["c"])))
    job.write("in/d.bz2", bz2.compress(b"\n".join(made["d"])))
    job.write("in/e", b"\r".join(made["e"]))
    job.write("in/empty", b"")
    return sum(made.values(), [])


@pytest.mark.parametrize("flags", [[], ["--parallel"]])
def test_one_mapper_reads_every_file_in_turn_and_is_told_of_the_first(job, lines, flags):
    job.run(*COMBINE, *MAPS_ONLY, *flags, "-mapper", "sh -c 'echo ${map_input_file##*/}; cat'")
    assert parts(job.output) == {"part-00000": b"".join(line + b"\t\n" for line in [b"a", *lines])}


@pytest.mark.parametrize(("largest", "least_maps"), [(97, 30), (1500, 2)])
def test_each_line_is_mapped_once_at_any_size_of_map(job, lines, largest, least_maps):
    printed = job.run(*COMBINE, *MAPS_ONLY, f"{LARGEST}{largest}", "-mapper", "cat")
    assert sorted(printed.split(b"\t\n")[:-1]) == sorted(lines)
    assert len(parts(job.output)) >= least_maps


def test_a_built_in_job_takes_the_format_too(job, lines):
    setting = "-Dmapreduce.job.inputformat.class=combinetext"
    said = faro("run", "sort", "in", "out", setting, "-Dmapreduce.job.reduces=2", cwd=job.folder).stderr
    assert b"".join(parts(job.output).values()).splitlines() == sorted(lines)
    assert "1 map," in said


def test_a_damaged_file_among_them_is_named(job, lines):
    job.write("in/c.GZ", gzip.compress(b"\n".join(lines))[:-20])
    assert "c.GZ" in job.fail(*COMBINE, "-mapper", "cat")
