"""Each package, installed away from the checkout."""

import os
import re
import shlex
import sys
import tarfile

import pytest
from support import stand_in
from support.node import Node
from support.program import faro, parts
from system.release import packages
from system.release.packages import DIST, MACHINE, package, run, toolchain

INSTALLERS = {
    "tarball": packages.install_tarball,
    "wheel": packages.install_wheel,
    "deb": packages.install_deb,
    "rpm": packages.install_rpm,
}


@pytest.fixture(scope="module", params=INSTALLERS)
def prefix(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param) / "a root"
    folder.mkdir()
    return INSTALLERS[request.param](folder)


def test_the_checksums_cover_every_package():
    package("tar.gz")
    checked = run("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=DIST)
    assert sorted(re.findall(r"(.*): OK", checked)) == sorted(path.name for path in DIST.glob("faro*"))


def test_it_holds_the_jar_the_manual_the_unit_and_the_licences(prefix):
    for name in (
        "share/faro/faro-yarn.jar",
        "share/man/man1/faro.1",
        "share/bash-completion/completions/faro",
        "lib/systemd/system/faro-shuffle.service",
        "share/doc/faro/LICENSE",
        "share/doc/faro/licenses/libstdcxx/COPYING3",
        "share/doc/faro/licenses/openssl/LICENSE.txt",
    ):
        assert (prefix / name).stat().st_size > 0


def test_the_version_names_the_commit(prefix):
    said = faro("--version", program=prefix / "bin/faro").stdout.decode()
    version = re.fullmatch(r"faro (\S+) \(commit [0-9a-f]{12}(, modified)?\)\n", said)[1]
    assert package("tar.gz").name == f"faro-{version}-linux-{MACHINE}.tar.gz"


def test_a_streaming_job_unpacks_an_archive_and_runs_its_script(prefix, tmp_path):
    (tmp_path / "in").write_text("b a b\n")
    (tmp_path / "split.sh").write_text("tr ' ' '\\n'\n")
    with tarfile.open(tmp_path / "scripts.tgz", "w:gz") as archive:
        archive.add(tmp_path / "split.sh", "split.sh")
    words = ["-archives", "scripts.tgz#s", "-mapper", "sh s/split.sh", "-reducer", "uniq -c"]
    faro("streaming", *words, "-input", "in", "-output", "out", program=prefix / "bin/faro", cwd=tmp_path)
    assert parts(tmp_path / "out")["part-00000"].split() == b"1 a 2 b".split()


@pytest.mark.parametrize("command", ["bin/faro-hadoop", "share/faro/hadoop/bin/hadoop"])
def test_mrjob_runs_on_the_stand_in(prefix, command, tmp_path):
    (tmp_path / "in").write_text("b a b\n")
    environment = os.environ | {
        "HADOOP_HOME": str(prefix / "share/faro/hadoop"),
        "FARO_HDFS_ROOT": str(tmp_path / "hdfs"),
    }
    job = [sys.executable, "-m", "mrjob.examples.mr_word_freq_count", "--no-conf", "-r", "hadoop"]
    options = [
        "--hadoop-bin",
        shlex.quote(str(prefix / command)),
        "--python-bin",
        shlex.quote(sys.executable),
    ]
    assert run(*job, *options, "in", cwd=tmp_path, env=environment) == '"a"\t1\n"b"\t2\n'


def test_each_of_hadoops_commands_acts_as_in_the_tarball(prefix, tarball):
    for command in (tarball / "share/faro/hadoop/bin").iterdir():
        assert run(prefix / command.relative_to(tarball), "--help") == run(command, "--help")


def test_the_stand_in_is_whole_and_runs_a_script_at_a_path_with_spaces(prefix, tmp_path):
    assert " " in str(prefix)
    stand_in.assert_is_whole(prefix, tmp_path)


def test_the_server_serves(prefix, tmp_path):
    node = Node(tmp_path)
    output = node.write(0, [100, 300_000])
    with node.serve(program=prefix / "bin/faro"):
        node.assert_serves([output], partition=1)


def test_the_programs_need_only_glibc(tarball, unpacked_jar):
    packages.assert_needs_only_old_glibc(tarball)
    packages.assert_needs_only_old_glibc(unpacked_jar)


def test_openssl_reads_no_settings_from_where_it_was_built(tarball, unpacked_jar):
    folder = bytes(toolchain(f"libraries-{MACHINE}"))
    for path in packages.elf_files(tarball) + packages.elf_files(unpacked_jar):
        assert not re.search(re.escape(folder) + rb"/(ssl|lib)", path.read_bytes()), path


def test_every_carried_library_has_its_licence(tarball):
    owners = {"stdc++": "libstdcxx", "gcc_s": "libgcc", "isal": "isa-l", "hwy_contrib": "libhwy"}
    owners |= {"pcre2-8": "pcre2", "prometheus-cpp-core": "prometheus-cpp", "lz4": "lz4-c"}
    licences = {path.parent for path in tarball.glob("share/doc/faro/licenses/*/*")}
    for library in (tarball / "lib/faro-libraries").iterdir():
        name = re.match(r"lib(.*)\.so", library.name)[1]
        assert {owners.get(name), name, f"lib{name}"} & {path.name for path in licences}, library


def newer_deb(folder):
    packages.as_root("dpkg-deb", "--raw-extract", package("deb"), folder / "newer")
    control = folder / "newer/DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", "Version: 999", control.read_text()))
    with (folder / "newer/etc/faro/faro.yaml").open("a") as settings:
        settings.write("# The newer package's line.\n")
    packages.as_root("dpkg-deb", "-Znone", "--build", folder / "newer", folder / "newer.deb")
    return folder / "newer.deb"


@pytest.mark.parametrize("kind", ["deb", "rpm"])
def test_an_upgrade_keeps_the_settings_and_the_jobs(kind, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    INSTALLERS[kind](root)
    settings, job = root / "etc/faro/faro.yaml", root / "var/lib/faro/jobs/a job"
    settings.write_text("mapreduce.shuffle.port: 1234\n")
    job.parent.mkdir(parents=True)
    job.write_text("its secret")
    (root / "usr/bin/faro").write_text("the older program")
    if kind == "deb":
        packages.dpkg(root, "--force-confdef", "--install", newer_deb(tmp_path))
    else:
        packages.rpm(root, "--upgrade", "--force", package("rpm"))
        # The flags "config" and "noreplace" are what keeps it when the package's own file has changed too.
        query = ["--query", "--package", "--queryformat", "[%{FILEFLAGS:fflags} %{FILENAMES}\n]"]
        assert "cn /etc/faro/faro.yaml\n" in run(toolchain("packaging") / "bin/rpm", *query, package("rpm"))
    faro("--version", program=root / "usr/bin/faro")
    assert settings.read_text() == "mapreduce.shuffle.port: 1234\n"
    assert job.read_text() == "its secret"
