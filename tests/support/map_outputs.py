"""Makes and takes apart map outputs without faro."""

import struct
import zlib


def vint(number):
    """For numbers that are not negative."""
    if number < 128:
        return bytes([number])
    size = (number.bit_length() + 7) // 8
    return bytes([144 - size]) + number.to_bytes(size, "big")


def text(payload):
    return vint(len(payload)) + payload


def raw_segment(records):
    """From pairs of serialised keys and values."""
    return b"".join(vint(len(key)) + vint(len(value)) + key + value for key, value in records) + b"\xff\xff"


def with_checksum(stored):
    return stored + struct.pack(">I", zlib.crc32(stored))


def write_index(path, entries):
    """Beside the data file at `path`, from (offset, raw length, stored length) entries."""
    numbers = b"".join(struct.pack(">qqq", *entry) for entry in entries)
    path.with_name(path.name + ".index").write_bytes(numbers + struct.pack(">Q", zlib.crc32(numbers)))


def write_map_output(path, raw_segments, compress=bytes):
    data, entries = b"", []
    for raw in raw_segments:
        stored = with_checksum(compress(raw))
        entries.append((len(data), len(raw), len(stored)))
        data += stored
    path.write_bytes(data)
    write_index(path, entries)
    return path


def read_index(path):
    return list(struct.iter_unpack(">qqq", path.with_name(path.name + ".index").read_bytes()[:-8]))
