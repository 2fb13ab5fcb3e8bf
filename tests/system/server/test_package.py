"""The Debian package, unpacked and run away from the checkout."""

import re
import shlex
import shutil
import subprocess

import pytest
from support.program import BUILD, faro, parts

UNIT = "usr/lib/systemd/system/faro-shuffle.service"


def output_of(*words):
    return subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    if not all(map(shutil.which, ["dpkg-shlibdeps", "file"])):
        pytest.skip("the package needs dpkg-dev and file")
    folder = tmp_path_factory.mktemp("package")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    (package,) = folder.glob("faro_*.deb")
    output_of("dpkg-deb", "--raw-extract", package, folder / "root")
    return folder / "root"


def test_the_package_names_its_libraries_and_keeps_the_operators_settings(root):
    depends = re.search(r"^Depends: .*", (root / "DEBIAN/control").read_text(), re.MULTILINE)[0]
    assert "libc6" in depends
    assert ("libssl3" in depends) == (b"libssl.so.3\0" in (root / "usr/bin/faro").read_bytes())
    (settings,) = (root / "DEBIAN/conffiles").read_text().split()
    assert (root / settings.lstrip("/")).is_file()
    assert not list(root.rglob("*.a"))


def test_the_packaged_program_runs_a_job(root, tmp_path):
    (tmp_path / "in").write_text("b a b\n")
    faro("run", "wordcount", "in", "out", program=root / "usr/bin/faro", cwd=tmp_path)
    assert b"".join(parts(tmp_path / "out").values()) == b"a\t1\nb\t2\n"


def test_the_units_command_serves_with_the_packaged_settings(root, node):
    unit = (root / UNIT).read_text()
    assert "\nUser=yarn\nGroup=hadoop\n" in unit and " --bind 0.0.0.0 " in unit
    command = re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1]
    words = shlex.split(command.replace("0.0.0.0", "127.0.0.1").replace("$FARO_OPTIONS", ""))
    program, serve, *words = (f"{root}{word}" if word.startswith("/") else word for word in words)
    output = node.write(0, [100])
    with node.serve(*words, program=program, cwd=node.folder):
        node.assert_serves([output])
    assert serve == "serve"


def test_systemd_accepts_the_unit_and_finds_it_hardened(root, tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    unit = tmp_path / "faro-shuffle.service"
    unit.write_text((root / UNIT).read_text().replace("=/usr/bin/", f"={root}/usr/bin/"))
    checked = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True, check=True
    )
    assert unit.name not in checked.stderr
    output_of("systemd-analyze", "security", "--offline=yes", "--threshold=25", unit)
