"""One long series of `hadoop fs` commands, and what a real HDFS answered to each: see tests/data/fs-shell."""

import bz2
import gzip
import hashlib
import json
import os
import re
import shlex
import struct
import zlib

from support.program import ROOT

FOLDER = ROOT / "tests/data/fs-shell"
ANSWERS = FOLDER / "answers.jsonl"
NAME_NODE = "hdfs://localhost:9000"
USER = "ann"


def commands(local):
    """The line, the words and the stdin of each command."""
    for line in (FOLDER / "commands.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            words = [word.replace("LOCAL", str(local)) for word in shlex.split(line)]
            has_stdin = "<<<" in words
            yield line, words[:-2] if has_stdin else words, f"{words[-1]}\n".encode() if has_stdin else b""


def crc_file(data):
    sums = (struct.pack(">I", zlib.crc32(data[at : at + 512])) for at in range(0, len(data), 512))
    return b"crc\0" + struct.pack(">I", 512) + b"".join(sums)


def text(value):
    return bytes([len(value)]) + value


def sequence_file(key_class, value_class, records, is_compressed=False):
    classes = b"".join(text(b"org.apache.hadoop.io." + name) for name in (key_class, value_class))
    codec = b"\1\0" + text(b"org.apache.hadoop.io.compress.DefaultCodec") if is_compressed else b"\0\0"
    data = b"SEQ\6" + classes + codec + bytes(4) + bytes(range(16))
    for key, plain in records:
        value = zlib.compress(plain) if is_compressed else plain
        data += struct.pack(">II", len(key + value), len(key)) + key + value
    return data


def make_local_files(folder):
    words = [(text(b"caf\xc3\xa9"), struct.pack(">i", -7)), (text(b"\xff"), struct.pack(">i", 1))]
    names = ["a b", "a!b", "a-b", "a1", "a[1]", "aZ", "B", "_x", ".hidden", "é", "tab\there", "a%b"]
    files = {
        "a.txt": b"alpha\n",
        "b.txt": b"beta\nwith no line end",
        "empty": b"",
        "with space": b"space\n",
        "100%": b"percent\n",
        "script": b"#!/bin/sh\n",
        "long": b"".join(b"line %04d\n" % number for number in range(300)),
        "move1": b"1\n",
        "move2": b"2\n",
        "movetree/sub/file": b"moved\n",
        "movetree/sub/.file.crc": crc_file(b"moved\n"),
        "tree/one.txt": b"1\n",
        "tree/sub/two.txt": b"22\n",
        "tree/sub/_SUCCESS": b"",
        "checked/good": b"good\n",
        "checked/.good.crc": crc_file(b"good\n"),
        "damaged/bad": b"evil\n",
        "damaged/.bad.crc": crc_file(b"good\n"),
        "packed/a.gz": gzip.compress(b"gzip\n", mtime=0) + gzip.compress(b"member\n", mtime=0),
        "packed/b.bz2": bz2.compress(b"bzip2\n"),
        "packed/c.deflate": zlib.compress(b"deflate\n"),
        "packed/d-no-suffix": gzip.compress(b"by its first bytes\n", mtime=0),
        "packed/e-words": sequence_file(b"Text", b"IntWritable", words),
        "packed/f-compressed": sequence_file(b"Text", b"IntWritable", words, is_compressed=True),
        "packed/g-bytes": sequence_file(b"NullWritable", b"BytesWritable", [(b"", b"\0\0\0\2\x01\xfe")]),
        "packed/h-numbers": sequence_file(
            b"LongWritable", b"DoubleWritable", [(struct.pack(">q", 1 << 40), struct.pack(">d", 1e10))]
        ),
        "packed/i-text": b"SEE\n",
        "packed/j-empty.gz": b"",
        **{f"names/{name}": f"{name}\n".encode() for name in names},
        **{
            f"sizes/{size}": bytes(size) for size in (1023, 1024, 1025, 1280, 1536, 1048575, 1048576, 2500000)
        },
        **{f"many/{number}": b"" for number in range(101)},
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    (folder / "script").chmod(0o750)
    os.utime(folder / "script", (1e9, 1e9))


def answer(line, local, status, stdout, stderr):
    """What scripts depend on: the exit code, stdout, and the lines of stderr that start with the verb."""

    def plain(output):
        output = output.decode(errors="backslashreplace").replace(str(local), "LOCAL")
        return re.sub(r"20[2-9]\d-\d\d-\d\d \d\d:\d\d(:\d\d)?", "NOW", output)

    # Hadoop copies a local folder's files in the order in which the disk lists them.
    errors = sorted(re.findall(r"(?m)^-?[a-z]\w*: .*", plain(stderr)))
    return {"command": line, "status": status, "stdout": plain(stdout), "errors": errors}


def local_files(folder):
    """As an answer: the working folder at the end. Only Hadoop writes a .crc file for each file."""
    paths = [path for path in sorted(folder.rglob("*")) if path.suffix != ".crc"]
    digests = {
        str(path.relative_to(folder)): path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest()[:8]
        for path in paths
        if path.parent.name not in ("many", "packed")
    }
    return {"command": "the local files at the end", "files": digests}


def recorded():
    return [json.loads(line) for line in ANSWERS.read_text().splitlines()]


def record(answers):
    ANSWERS.write_text("".join(json.dumps(answer, ensure_ascii=False) + "\n" for answer in answers))
