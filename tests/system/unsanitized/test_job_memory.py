"""Neither long lines nor very many tasks take a job far past faro.memory."""

import hashlib
import sys

import pytest
from support.program import FARO, faro, parts

MIB = 1 << 20
LINE = 40 * MIB
# A fresh process starts the job, since a child's peak counts that of the process that it was forked from.
PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
sys.exit(status)
"""
STREAMING = ["streaming", "-input", "in", "-output", "out", "-mapper", "cat"]
BY_FIELDS = [
    "-Dmapreduce.job.output.key.comparator.class=KeyFieldBasedComparator",
    "-Dmapreduce.partition.keycomparator.options=-k1,1",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def peak_of(*words):
    """The resident bytes of the job's largest process, and its stderr."""
    result = faro("-c", PEAK, FARO, *words, "-Dfaro.output.sync=false", program=sys.executable)
    return int(result.stdout), result.stderr


def digests(lines):
    return [hashlib.sha1(line).hexdigest() for line in lines]


def output_lines():
    return b"".join(parts("out").values()).splitlines()


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        pytest.param(["run", "sort", "in", "out"], b"", id="sort"),
        pytest.param(["run", "wordcount", "in", "out", "-Dmapreduce.job.reduces=1"], b"\t1", id="wordcount"),
        pytest.param([*STREAMING, "-reducer", "cat"], b"\t", id="commands"),
        pytest.param([*STREAMING, "-combiner", "cat"], b"\t", id="a combiner"),
        pytest.param([*STREAMING, "-reducer", "cat", *BY_FIELDS], b"\t", id="a comparator"),
    ],
)
def test_a_long_line_among_short_ones_is_held_twice_at_most(folder, words, ending):
    lines = [b"z", b"a", b"x" * LINE, b"y", b"b"]
    (folder / "in").write_bytes(b"\n".join(lines))
    peak, _ = peak_of(*words, "-Dfaro.memory=46m")
    assert digests(output_lines()) == digests(line + ending for line in sorted(lines))
    assert peak < 2 * LINE + 32 * MIB


def test_long_lines_in_a_row_pass_through_a_command_in_the_same_memory(folder):
    lines = [b"a" * LINE + b"\t1", b"b\t" + b"2" * LINE, b"c" * LINE + b"\t3"]
    (folder / "in").write_bytes(b"\n".join(lines))
    peak, _ = peak_of(*STREAMING, "-reducer", "NONE", "-Dmapreduce.job.maps=1", "-Dfaro.memory=46m")
    assert digests(output_lines()) == digests(lines)
    assert peak < 2 * LINE + 32 * MIB


def test_long_keys_that_differ_only_at_their_ends_are_sorted_and_grouped(folder):
    long = b"k" * (3 * MIB)
    keys = [
        long + b"b",
        long,
        long + b"a",
        long[: MIB + 32],
        long[:MIB],
        *(long[:size] for size in range(49_133, 49_149)),
    ]
    (folder / "in").mkdir()
    for number in range(3):
        (folder / f"in/{number}").write_bytes(b"\n".join(keys[number:] * 2))
    _, said = peak_of(*STREAMING, "-reducer", "cat", "-Dfaro.memory=46m")
    expected = sorted(key for number in range(3) for key in keys[number:] * 2)
    assert digests(output_lines()) == digests(key + b"\t" for key in expected)
    assert f"Reduce input groups={len(keys)}\n" in said


@pytest.mark.parametrize("protocol", ["rawbytes", "typedbytes", "keyonlytext"])
def test_a_long_record_passes_whole_through_each_protocol(folder, protocol):
    line = b"".join(b"%d," % number for number in range(500_000))
    (folder / "in").write_bytes(b"a\n" + line + b"\nb\n")
    words = ["-io", protocol, "-inputformat", "KeyValueTextInputFormat", "-outputformat", "sequencefile"]
    faro(*STREAMING, "-reducer", "cat", *words)
    assert parts("out")["part-00000"].count(line) == 1


@pytest.mark.parametrize(("reduces", "most_for_each"), [(0, 1024), (1, 1536)], ids=["driver", "reduce"])
def test_the_largest_process_keeps_about_a_kilobyte_for_each_map(folder, reduces, most_for_each):
    (folder / "in").write_bytes(b"a word\n" * 6000)
    peaks = []
    for size in (7 * 60, 7):
        words = ["-Dfaro.memory=46m", f"-Dmapreduce.input.fileinputformat.split.maxsize={size}"]
        words.append(f"-Dmapreduce.job.reduces={reduces}")
        peak, said = peak_of("run", "wordcount", "in", f"out{size}", *words)
        assert "Map output records=12000\n" in said
        peaks.append(peak)
    assert "6000 maps" in said
    assert peaks[1] - peaks[0] < 6000 * most_for_each
