"""faro inspect and faro verify, on map outputs that Hadoop or the test wrote."""

import json
import shutil
import struct

import pytest
from support.fetching import reading_words
from support.map_outputs import raw_segment, read_index, text, write_index, write_map_output
from support.program import faro
from support.recordings import SHUFFLED, Recording

ONE = raw_segment([(text(b"a"), text(b"1"))])


def outputs_of(recording):
    return [recording.output_folder(attempt) / "file.out" for attempt in recording.maps]


def flip(path, bit):
    content = bytearray(path.read_bytes())
    content[bit // 8] ^= 1 << bit % 8
    path.write_bytes(content)


@pytest.mark.parametrize("recording", SHUFFLED, ids=str)
def test_every_recording_holds_the_records_that_hadoops_reducers_got(recording, tmp_path):
    words = reading_words(recording, tmp_path)
    total = 0
    for partition in range(recording.reduces):
        lines = []
        for path in outputs_of(recording):
            lines += faro(
                "inspect", path, "--partition", partition, "--format", "hex", *words
            ).stdout.splitlines()
        expected = (recording.expected / f"merged-{partition:05}.hex").read_bytes().splitlines()
        assert sorted(lines) == sorted(expected)
        total += len(lines)
    assert f" {total} records".encode() in faro("verify", "--order", *outputs_of(recording), *words).stdout


def test_checksums_are_verified_with_no_settings():
    result = faro("verify", *(recording.local_dir for recording in SHUFFLED if not recording.spill_key_hex))
    assert result.stdout.startswith(b"ok: ")
    assert "only their checksums" in result.stderr


def test_the_index_is_a_table_with_the_skew(tmp_path):
    large = raw_segment([(text(b"k"), text(b"v" * 83))])
    path = write_map_output(tmp_path / "file.out", [ONE, large, raw_segment([])])
    assert faro("inspect", path).stdout.decode().splitlines() == [
        "partition        offset     raw bytes  stored bytes   share",
        "        0             0             8            12    8.0% ##",
        "        1            12            90            94   90.0% ########################",
        "        2           106             2             6    2.0% #",
        "    total                         100           112",
        "skew: the largest, partition 1, is 2.70 times the mean",
    ]
    summary = json.loads(faro("inspect", tmp_path, "--format", "json").stdout)
    assert summary["partitions"][1] == {
        "partition": 1,
        "start_offset": 12,
        "raw_length": 90,
        "part_length": 94,
    }
    assert summary["skew"] == 2.7


def test_records_print_as_text_and_as_json(tmp_path):
    keys = ['"é\\\n\0'.encode(), b"\xff", b"z"]
    values = [struct.pack(">d", number) for number in (1e10, -0.5, float("nan"))]
    path = write_map_output(tmp_path / "file.out", [raw_segment(zip(map(text, keys), values, strict=True))])
    words = ["inspect", path, "--partition", 0, "-Dmapreduce.map.output.value.class=double"]
    assert faro(*words).stdout == keys[0] + b"\t1.0E10\n\xff\t-0.5\nz\tNaN\n"
    assert [json.loads(line) for line in faro(*words, "--format", "json").stdout.splitlines()] == [
        {"key": '"é\\\n\0', "value": 1e10},
        {"key": {"hex": "ff"}, "value": -0.5},
        {"key": "z", "value": "NaN"},
    ]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("codec-snappy", "mapreduce.map.output.compress.codec"),
        ("key-int", "mapreduce.map.output.key.class"),
        ("encrypted", "spill key"),
    ],
)
def test_data_that_does_not_decode_gets_its_likely_cause(name, cause):
    result = faro("inspect", outputs_of(Recording(name))[0], "--partition", 0, status=1)
    assert cause in result.stderr
    assert result.stdout == b""


def test_encrypted_outputs_need_their_own_key(tmp_path):
    folder = Recording("encrypted").local_dir
    assert "looks encrypted" in faro("verify", folder, status=1).stderr
    for key, status, words in [(b"x" * 16, 1, "spill key"), (b"x" * 16 + b"\n", 2, "newline")]:
        (tmp_path / "key").write_bytes(key)
        assert words in faro("verify", folder, "--spill-key-file", tmp_path / "key", status=status).stderr


def test_no_record_of_a_damaged_partition_is_printed(tmp_path):
    path = write_map_output(tmp_path / "file.out", [raw_segment([(text(b"key"), text(b"v" * 100))] * 20000)])
    flip(path, 8 * path.stat().st_size - 100)
    result = faro("inspect", path, "--partition", 0, status=1)
    assert (result.stdout, "partition 0" in result.stderr) == (b"", True)


@pytest.mark.parametrize("name", ["file.out", "file.out.index"])
def test_every_flipped_bit_is_blamed_on_its_file_and_partition(name, tmp_path):
    good = tmp_path / "good"
    good.mkdir()
    write_map_output(good / "file.out", [ONE, ONE])
    bits = range(8 * (good / name).stat().st_size)
    for bit in bits:
        flip(shutil.copytree(good, tmp_path / f"bit {bit}") / name, bit)
    faults = faro("verify", tmp_path, status=1).stderr
    assert f"{len(bits)} of {len(bits) + 1} map outputs" in faults
    assert str(good) not in faults
    for bit in bits:
        partition = bit // 8 // (12 if name == "file.out" else 24)
        assert f"bit {bit}/{name}," in faults
        assert (f"bit {bit}/file.out, partition 0" in faults) == (partition == 0)
        assert (f"bit {bit}/file.out, partition 1" in faults) == (partition == 1)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "partition 1: the index gives it 12 bytes"),
        (lambda path: path.write_bytes(path.read_bytes() + b"xy"), "2 bytes follow the last partition"),
        (lambda path: write_index(path, read_index(path)[::-1]), "partition 0: it starts at 12"),
        (lambda path: write_map_output(path, [ONE[:-2]]), "no end marker"),
        (lambda path: path.unlink(), "file.out: No such file"),
        (lambda path: path.with_name("file.out.index").unlink(), "file.out.index: No such file"),
        (lambda path: path.with_name("file.out.index").write_bytes(b""), "has 0 bytes"),
    ],
)
def test_damage_that_no_checksum_shows_is_found(damage, cause, tmp_path):
    damage(write_map_output(tmp_path / "file.out", [ONE, ONE]))
    assert cause in faro("verify", tmp_path, status=1).stderr


def test_the_order_is_checked_on_request(tmp_path):
    write_map_output(tmp_path / "file.out", [raw_segment([(text(b"b"), b""), (text(b"a"), b"")])])
    faro("verify", tmp_path)
    assert "partition 0: record 2 is out of order" in faro("verify", tmp_path, "--order", status=1).stderr


def test_wrong_usage_is_status_2(tmp_path):
    assert "holds no map output" in faro("verify", tmp_path, status=2).stderr
    assert "absent" in faro("inspect", tmp_path / "absent", status=2).stderr
    assert "holds no map output" in faro("inspect", tmp_path, status=2).stderr
    path = write_map_output(tmp_path / "file.out", [ONE])
    assert "--partition" in faro("inspect", path, "--partition", 1, status=2).stderr
    assert "--partition" in faro("inspect", path, "--format", "hex", status=2).stderr
