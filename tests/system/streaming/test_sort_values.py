"""--sort-values: each key's values in byte order, and nothing else changed."""

import json
import random
import struct
from pathlib import Path

import pytest
from support.program import defines, faro, parts

LIB = "org.apache.hadoop.mapred.lib."
VALUES = [
    b"",
    b"\0",
    b"1",
    b"10",
    b"9",
    b"a",
    b"a\0",
    b"a\x01b",
    b"a\tb",
    b"shared prefix 1",
    b"shared prefix",
]
VALUES += ["é".encode(), b"\xff", b"z" * 200]
CATS = ["-mapper", "cat", "-reducer", "cat"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(lines, *words, output="out", settings=None, status=0):
    Path("in").write_bytes(b"".join(line + b"\n" for line in lines))
    options = ["-input", "in", "-output", output, "--counters", f"{output}.json"]
    result = faro("streaming", *defines(settings or {}), *options, *words, status=status)
    return result.stderr if status else [part.split(b"\n")[:-1] for part in parts(output).values()]


def drawn(count, *columns, separator=b"\t"):
    chance = random.Random(count)
    return [separator.join(map(chance.choice, columns)) for _ in range(count)]


def counter(output, name):
    return sum(group.get(name, 0) for group in json.loads(Path(f"{output}.json").read_text()).values())


def test_only_the_order_of_values_changes():
    keys = [b"", b"a", b"a\x01", *[b"hot"] * 100, *(b"%d" % number for number in range(400))]
    lines = drawn(5000, keys, VALUES)
    plain = run(lines, *CATS, "-numReduceTasks", 3, output="plain")
    in_order = run(lines, *CATS, "-numReduceTasks", 3, "--sort-values")
    assert in_order == [sorted(part, key=lambda line: line.split(b"\t", 1)) for part in plain]
    for name in ("MAP_OUTPUT_MATERIALIZED_BYTES", "REDUCE_INPUT_GROUPS", "REDUCE_INPUT_RECORDS"):
        assert counter("out", name) == counter("plain", name) > 0


def test_the_setting_works_with_a_separator_and_several_key_fields_and_no_reducer():
    settings = {
        "faro.streaming.sort.values": "true",
        "stream.map.output.field.separator": "::",
        "stream.num.map.output.key.fields": 2,
    }
    lines = drawn(1000, [b"a", b"b"], [b"1", b"10"], VALUES, separator=b"::")
    pairs = sorted((b"::".join(line.split(b"::")[:2]), line.split(b"::")[2]) for line in lines)
    assert run(lines, "-mapper", "cat", settings=settings) == [[b"\t".join(pair) for pair in pairs]]


def test_keys_that_a_comparator_ties_are_in_byte_order_too():
    settings = {
        "stream.num.map.output.key.fields": 2,
        "mapred.output.key.comparator.class": LIB + "KeyFieldBasedComparator",
        "mapred.text.key.comparator.options": "-k2,2nr",
        "mapred.text.key.partitioner.options": "-k2,2",
    }
    lines = drawn(3000, [b"a", b"b", b"c"], [b"9", b"10", b"10.0", b"-3"], VALUES)
    words = [*CATS, "-numReduceTasks", 2, "-partitioner", LIB + "KeyFieldBasedPartitioner"]
    plain = run(lines, *words, output="plain", settings=settings)
    assert run(lines, *words, "--sort-values", settings=settings) == [
        sorted(part, key=lambda line: (-float(line.split(b"\t")[1]), line)) for part in plain
    ]


def test_a_combiner_gets_sorted_values_through_spills():
    Path("first.awk").write_text('$1 != key { print; key = $1 "" }\n')
    lines = drawn(150_000, [b"a", b"b", b"c"], [b"%07d" % number for number in range(100_000)])
    first = "awk -f first.awk"
    words = ["-mapper", "cat", "-combiner", first, "-reducer", first, "--sort-values"]
    smallest = [min(line for line in lines if line.startswith(key)) for key in (b"a", b"b", b"c")]
    assert run(lines, *words, settings={"mapreduce.task.io.sort.mb": 1}) == [smallest]
    assert counter("out", "COMBINE_OUTPUT_RECORDS") > 6


def test_a_key_with_more_values_than_memory_holds_is_sorted_on_disk():
    lines = drawn(
        30_000, [b"a", *[b"hot"] * 50, b"z"], [b"%d" % number + b"." * 400 for number in range(9000)]
    )
    settings = {"faro.memory": "46m", "faro.slots": 1, "mapreduce.job.encrypted-intermediate-data": "true"}
    is_sorted = run(lines, *CATS, "--sort-values", settings=settings) == [sorted(lines)]
    assert is_sorted


@pytest.mark.parametrize(("protocol", "code"), [("rawbytes", b""), ("typedbytes", b"\x07")])
def test_binary_values_are_in_the_order_of_their_bytes(protocol, code):
    def field(data):
        return code + struct.pack(">i", len(data)) + data

    Path("records").write_bytes(b"".join(field(b"k") + field(value) for value in reversed(VALUES)))
    settings = {"stream.map.output": protocol, "stream.reduce.input": protocol, "mapreduce.job.maps": 1}
    [[printed]] = run(
        [b""],
        "-mapper",
        "cat records",
        "-reducer",
        "basenc -w0 --base16",
        "--sort-values",
        settings=settings | {"stream.reduce.output": "keyonlytext"},
    )
    # A typed value starts with its code and its length, as a typed key does.
    in_order = sorted(VALUES, key=field if code else None)
    assert bytes.fromhex(printed.decode()) == b"".join(field(b"k") + field(value) for value in in_order)


def test_a_secondary_sort_of_the_jobs_own_is_refused_by_name():
    settings = {"mapred.output.value.groupfn.class": "keyfield", "faro.group.keycomparator.options": "-k1,1"}
    printed = run([b"a"], *CATS, "--sort-values", settings=settings, status=2)
    assert "--sort-values" in printed
    assert "faro.group.keycomparator.options" in printed


def test_a_job_with_no_reduces_keeps_its_order():
    lines = [b"a\t2", b"a\t1"]
    assert run(lines, "-mapper", "cat", "-reducer", "NONE", "--sort-values", "-Dmapreduce.job.maps=1") == [
        lines
    ]
