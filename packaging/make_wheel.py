"""Packs an installed prefix as a wheel, which pip unpacks into the prefix of a venv. It holds no Python."""

import argparse
import base64
import csv
import hashlib
import io
import os
import stat
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

METADATA = """\
Metadata-Version: 2.1
Name: faro
Version: {version}
Summary: The MapReduce shuffle in C++: a shuffle server and a task runner
License: Apache-2.0
Classifier: Operating System :: POSIX :: Linux

The programs `faro` and `faro-hadoop`, and in share/faro/hadoop a stand-in for HADOOP_HOME.
The licences of their libraries are in share/doc/faro/licenses.
"""

Entry = tuple[str, bytes, int]  # The name, the bytes and the mode.


def files_of(prefix: Path, data: str) -> Iterator[Entry]:
    for path in sorted(path for path in prefix.rglob("*") if not path.is_dir()):
        place = path.relative_to(prefix)
        name = f"{data}/scripts/{path.name}" if place.parts[0] == "bin" else f"{data}/data/{place}"
        yield name, path.read_bytes(), stat.S_IMODE(path.stat().st_mode)


def record_of(entries: list[Entry], own_name: str) -> Entry:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, content, _ in entries:
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return own_name, text.getvalue().encode(), 0o644


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("version")
    parser.add_argument("architecture")
    parser.add_argument("destination", type=Path)
    options = parser.parse_args()

    name = f"faro-{options.version}"
    # The second is the same platform, under the name that pip knew before 20.3.
    platforms = [f"manylinux_2_17_{options.architecture}", f"manylinux2014_{options.architecture}"]
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    entries = [
        *files_of(options.prefix, f"{name}.data"),
        (f"{name}.dist-info/METADATA", METADATA.format(version=options.version).encode(), 0o644),
        (f"{name}.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\n{tags}".encode(), 0o644),
    ]
    entries.append(record_of(entries, f"{name}.dist-info/RECORD"))

    date = time.gmtime(int(os.environ["SOURCE_DATE_EPOCH"]))[:6]
    with zipfile.ZipFile(options.destination / f"{name}-py3-none-{'.'.join(platforms)}.whl", "w") as wheel:
        for path, content, mode in entries:
            info = zipfile.ZipInfo(path, date)
            info.external_attr = (stat.S_IFREG | mode) << 16
            wheel.writestr(info, content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
