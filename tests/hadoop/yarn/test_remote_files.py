"""A job on one machine reads and writes a real HDFS, and other schemes, through one JVM of Hadoop's client.

The cluster has no NodeManager here. Expected results come from the same job on local files.
"""

import bz2
import contextlib
import gzip
import itertools
import os
import shlex
import signal
import subprocess
import tarfile
from pathlib import Path

import pytest
from hadoop.yarn.jobs import WORDS
from support.cluster import PATIENCE, children_of, wait_until
from support.hadoop import compiled
from support.program import FARO, defines, faro, parts

NAME_NODE = "hdfs://localhost:8020"
IN_TWO_PARTS = ["-Dmapreduce.job.reduces=2"]
HELD_HDFS = "-Dfs.hdfs.impl=TestFileSystems$Hdfs"
STORE = "-Dfs.store.impl=TestFileSystems$Store"
_numbers = itertools.count()


class Site:
    """Runs faro with the cluster's client in $HADOOP_HOME. `folder` is a new folder of HDFS."""

    def __init__(self, cluster, local):
        self.cluster = cluster
        self.local = local
        self.folder = f"/remote/{next(_numbers)}"
        self.out = f"hdfs://{self.folder}/out"
        cluster.fs("-mkdir", "-p", self.folder)
        classes = compiled(Path(__file__).parent / "java/TestFileSystems.java", cluster.jars)
        run_jar = cluster.java(
            "org.apache.hadoop.util.RunJar", class_path=[cluster.folder / "conf", classes], log="ERROR"
        )
        # A JVM in the C locale cannot name a local file that is not ASCII.
        command = local / "client/bin/hadoop"
        command.parent.mkdir(parents=True)
        record = f"echo $$ >>{shlex.quote(str(local))}/jvms"
        command.write_text(f'#!/bin/sh\n{record}\nshift\nLC_ALL=C exec {shlex.join(run_jar)} "$@"\n')
        command.chmod(0o755)
        (local / "tmp").mkdir()
        self.environment = os.environ | {"HADOOP_HOME": str(local / "client"), "TMPDIR": str(local / "tmp")}

    def start(self, *words, stdin=subprocess.DEVNULL, **variables):
        (self.local / "jvms").write_text("")
        command = [*self.cluster.namespaces.client, FARO, *words]
        with (self.local / "said").open("wb") as said, (self.local / "printed").open("wb") as printed:
            return subprocess.Popen(
                list(map(str, command)),
                stdin=stdin,
                stdout=printed,
                stderr=said,
                cwd=self.local,
                env=self.environment | variables,
            )

    def finish(self, process, status=0):
        """Returns stderr. Every job must have used exactly one JVM, and have ended it."""
        try:
            code = process.wait(PATIENCE)
        finally:
            process.kill()
        said = (self.local / "said").read_text(errors="replace")
        assert code == status, said
        assert status < 0 or not is_running(self.jvm())
        return said

    def run(self, *words, status=0, **variables):
        return self.finish(self.start(*words, **variables), status)

    def jvm(self):
        (pid,) = (self.local / "jvms").read_text().split()
        return int(pid)

    def await_file(self, process, name):
        def has_appeared():
            assert process.poll() is None, (self.local / "said").read_text()
            return (self.local / name).exists()

        wait_until(has_appeared, name, pause=0.05)

    def put(self, name, content):
        # The shell takes a target for a glob, so the file gets its name from the source.
        target = Path(self.folder, name)
        source = self.local / f"upload-{next(_numbers)}" / target.name
        source.parent.mkdir()
        source.write_bytes(content)
        self.cluster.fs("-mkdir", "-p", target.parent)
        self.cluster.fs("-Ddfs.blocksize=1048576", "-put", source.as_uri(), target.parent)

    def contents(self):
        """A local copy of all that is in the folder, hidden files included."""
        return self.cluster.download(self.folder)


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def site(cluster, tmp_path):
    return Site(cluster, tmp_path)


@pytest.fixture(scope="module")
def counts(words, tmp_path_factory):
    output = tmp_path_factory.mktemp("expected") / "out"
    faro("run", "wordcount", words, output, *IN_TWO_PARTS)
    return parts(output)


def test_a_job_reads_and_writes_hdfs_with_one_jvm_for_all_its_workers(site, counts):
    many = ["-Dfaro.slots=4", "-Dmapreduce.input.fileinputformat.split.maxsize=300000"]
    said = site.run("run", "wordcount", f"hdfs://{WORDS}", site.out, *IN_TWO_PARTS, *many)
    copy = site.contents()
    assert names(copy) == ["out"]
    assert names(copy / "out") == ["_SUCCESS", *counts]
    assert parts(copy / "out") == counts
    assert f"{NAME_NODE}{site.folder}/out" in said
    assert names(site.local / "tmp") == []


def test_a_sorted_mix_of_local_remote_and_compressed_input_has_each_line_once(site, words):
    text = (words / "a.txt").read_bytes()
    pieces = {
        "in/plain é.txt": text,
        "in/packed.gz": gzip.compress(text),
        "in/blocks.bz2": bz2.compress(text[:400_000].rpartition(b"\n")[0] + b"\n", 1),
        "in/empty": b"",
        "in/_hidden": b"hidden\n",
        "a,b[1].txt": b"literal\n",
        "logs/1/x.log": b"one\n",
        "logs/2/x.log": b"two\n",
        "logs/3/x.log": b"not matched\n",
    }
    for name, content in pieces.items():
        site.put(name, content)
    (site.local / "local.txt").write_text("local\n")
    inputs = [
        f"HDFS://{site.folder}/in,local.txt",
        f"hdfs://{site.folder}/a,b[1].txt",
        f"{NAME_NODE}{site.folder}/logs/{{1,2}}/*.log",
    ]
    splits = "-Dmapreduce.input.fileinputformat.split.maxsize=70000"
    site.run("run", "sort", *inputs, "out", "-Dmapreduce.job.reduces=3", splits)
    lines = (text * 2 + bz2.decompress(pieces["in/blocks.bz2"]) + b"literal\none\ntwo\nlocal\n").splitlines()
    sorted_parts = parts(site.local / "out").values()
    assert [line.rstrip(b"\t") for line in b"".join(sorted_parts).splitlines()] == sorted(lines)
    assert all(sorted_parts)


def test_sequence_files_and_plain_paths_on_the_default_file_system(site, words):
    to_sequences = defines(
        {
            "mapreduce.job.outputformat.class": "sequencefile",
            "mapreduce.output.fileoutputformat.compress": "true",
            "mapreduce.output.fileoutputformat.compress.type": "BLOCK",
        }
    )
    # The site's NameNode holds for a default that names none.
    site.run("run", "wordcount", WORDS, "relative", "-Dfs.defaultFS=hdfs:///", *to_sequences)
    faro("run", "wordcount", words, site.local / "sequences", *to_sequences)
    read = ["streaming", "-inputformat", "sequencefileastext", "-mapper", "cat"]
    site.run(*read, "-fs", NAME_NODE, "-input", "relative", "-output", f"{site.folder}/out")
    faro(*read, "-input", site.local / "sequences", "-output", site.local / "expected")
    assert parts(site.contents() / "out") == parts(site.local / "expected")
    site.cluster.fs("-rm", "-r", "relative")


def test_a_chain_uses_one_jvm_and_leaves_only_its_last_output(site, words):
    site.run("run", "grep", f"hdfs://{WORDS}", site.out, "ab[0-9]")
    faro("run", "grep", words, site.local / "expected", "ab[0-9]")
    copy = site.contents()
    assert names(copy) == ["out"]
    assert parts(copy / "out") == parts(site.local / "expected")


def test_shipped_files_side_files_and_a_retry_after_a_killed_worker(site):
    (site.local / "inner.txt").write_text("archive\n")
    with tarfile.open(site.local / "pack.tgz", "w:gz") as archive:
        archive.add(site.local / "inner.txt", "inner.txt")
    site.put("pack.tgz", (site.local / "pack.tgz").read_bytes())
    site.put("table/_deep/x", b"folder\n")
    site.put("in", b"line\n")
    script = """#!/bin/sh
        mkdir -p "$mapreduce_task_output_dir/side/empty"
        echo "$mapreduce_map_input_file" >"$mapreduce_task_output_dir/side/é ${mapreduce_task_attempt_id##*_}"
        case $mapreduce_task_attempt_id in *_0) kill -9 $PPID; exit 1;; esac
        cat - table/_deep/x unpacked/inner.txt
    """
    site.put("my map.sh", script.encode())
    here = f"hdfs://{site.folder}"
    shipped = ["-files", f"{here}/my%20map.sh#map.sh,{here}/table", "-archives", f"{here}/pack.tgz#unpacked"]
    paths = ["-input", f"{here}/in", "-output", site.out]
    site.run("streaming", "-Dmapreduce.job.maps=1", *shipped, *paths, "-mapper", "map.sh", "-reducer", "NONE")
    out = site.contents() / "out"
    assert parts(out) == {"part-00000": b"line\t\nfolder\t\narchive\t\n"}
    assert names(out / "side") == ["empty", "é 1"]
    assert (out / "side/é 1").read_text() == f"{NAME_NODE}{site.folder}/in\n"


def test_a_mount_table_and_webhdfs(site, counts):
    mount = f"-Dfs.viewfs.mounttable.site.link./data={NAME_NODE}{site.folder}"
    site.run(
        "run", "wordcount", f"webhdfs://localhost:9870{WORDS}", "viewfs://site/data/out", mount, *IN_TWO_PARTS
    )
    copy = site.contents()
    assert names(copy) == ["out"]
    assert names(copy / "out") == ["_SUCCESS", *counts]
    assert parts(copy / "out") == counts


def test_a_large_output_gets_the_jobs_settings(site):
    site.run("run", "teragen", "60000", site.out, "-Dmapreduce.job.maps=2", "-Dfs.permissions.umask-mode=077")
    faro("run", "teragen", "60000", site.local / "expected", "-Dmapreduce.job.maps=2")
    assert parts(site.contents() / "out") == parts(site.local / "expected")
    said = site.run("run", "teravalidate", site.out, "report", status=2, HADOOP_USER_NAME="stranger")
    assert "Permission denied: user=stranger" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run wordcount {here}/in {here}/in", "the output hdfs://localhost:8020{folder}/in already exists"),
        ("run wordcount {here}/none {here}/out", "the input hdfs://{folder}/none does not exist"),
        ("run wordcount {here}/*.none {here}/out", "matches no file"),
        ("run wordcount {here} {here}/out", "{folder}/in is a folder inside an input folder"),
        ("run wordcount {here}/in {here}/in/x/out", "{folder}/in/x"),
        ("run wordcount nosuch://localhost/in {here}/out", "its connector's jars"),
        ("streaming -files {here}/none -input {here}/in -output {here}/out", "of -files does not exist"),
        ("run wordcount {here}/in {here}/in --overwrite", "--overwrite does not replace"),
    ],
)
def test_a_wrong_path_is_refused_and_nothing_is_written(site, line, message):
    site.put("in/x", b"text\n")
    said = site.run(*line.format(here=f"hdfs://{site.folder}").split(), status=2)
    assert message.format(folder=site.folder) in said
    assert "\tat " not in said
    assert names(site.contents()) == ["in"]


def test_an_output_that_the_user_may_not_create_is_refused_before_any_task(site):
    words = ["streaming", "-input", f"hdfs://{WORDS}", "-output", site.out]
    said = site.run(*words, "-mapper", f"touch {site.local}/ran", status=2, HADOOP_USER_NAME="stranger")
    assert "cannot create the output" in said
    assert not (site.local / "ran").exists()


def test_stdin_can_be_written_to_hdfs(site, words, counts):
    with (words / "a.txt").open("rb") as stdin:
        job = site.start("run", "wordcount", "-", words / "b c.txt", site.out, *IN_TWO_PARTS, stdin=stdin)
    site.finish(job)
    assert parts(site.contents() / "out") == counts


def test_a_gzip_file_on_hdfs_is_dealt_to_several_mappers(site, words):
    text = (words / "a.txt").read_bytes() * 3
    site.put("in.gz", gzip.compress(text, 0))
    paths = ["-input", f"hdfs://{site.folder}/in.gz", "-output", "out"]
    site.run("streaming", "--parallel", "-Dfaro.slots=2", *paths, "-mapper", "wc -l", "-reducer", "NONE")
    counted = [int(part) for part in parts(site.local / "out").values()]
    assert len(counted) == 2
    assert sum(counted) == text.count(b"\n")


def test_a_job_on_hdfs_skips_bad_records_and_is_recorded(site):
    good = [f"{n:03}" for n in range(200)]
    site.put("in", "".join(f"{line}\n" for line in ["bad", *good]).encode())
    asks = defines(
        {"mapreduce.map.skip.maxrecords": 1, "mapreduce.job.maps": 1, "faro.record.dir": "recording"}
    )
    paths = ["-input", f"hdfs://{site.folder}/in", "-output", site.out]
    said = site.run("streaming", *asks, *paths, "-mapper", "awk '/bad/ { exit 1 } { print }'")
    assert f"{NAME_NODE}{site.folder}/out/_logs/skip" in said
    out = site.contents() / "out"
    assert parts(out)["part-00000"].decode().split() == good
    assert names(out / "_logs") == ["skip"]
    (saved,) = (out / "_logs/skip").iterdir()
    assert saved.read_bytes().startswith(b"SEQ")
    assert faro("replay", site.local / "recording", "--partition", "0").stdout.decode().split() == good


@pytest.mark.parametrize("key", ["faro.record.dir", "mapreduce.job.skip.outdir"])
def test_a_folder_that_must_be_local_is_refused_before_any_task(site, key):
    asks = defines({"mapreduce.map.skip.maxrecords": 1, key: f"hdfs://{site.folder}/kept"})
    paths = ["-input", f"hdfs://{WORDS}", "-output", site.out]
    said = site.run("streaming", *asks, *paths, "-mapper", f"touch {site.local}/ran", status=2)
    assert f"hdfs://{site.folder}/kept is not on this machine's disks" in said
    assert not (site.local / "ran").exists()
    assert names(site.contents()) == []


def test_overwrite_spares_a_local_input_that_is_named_through_a_mount_table(site):
    (site.local / "out").mkdir()
    (site.local / "out/part-00000").write_text("old\n")
    mount = f"-Dfs.viewfs.mounttable.site.link./data=file://{site.local}"
    said = site.run("run", "wordcount", "viewfs://site/data/out", "out", mount, "--overwrite", status=2)
    assert "it is an input of the job" in said
    assert parts(site.local / "out") == {"part-00000": b"old\n"}


def test_the_parts_of_a_job_on_hdfs_can_be_printed(site, counts):
    site.run("run", "wordcount", WORDS, "-", "-Dfs.defaultFS=hdfs:///", *IN_TWO_PARTS)
    assert (site.local / "printed").read_bytes() == b"".join(counts.values())


def test_overwrite_replaces_a_jobs_output_but_no_input(site, counts):
    site.put("out/part-r-00007", b"old\n")
    site.run("run", "wordcount", f"hdfs://{WORDS}", site.out, "--overwrite", *IN_TWO_PARTS)
    by_another_name = f"{NAME_NODE}{site.folder}/out"
    said = site.run("run", "wordcount", by_another_name, site.out, "--overwrite", status=2)
    assert "it is an input of the job" in said
    copy = site.contents()
    assert names(copy) == ["out"]
    assert names(copy / "out") == ["_SUCCESS", *counts]
    assert parts(copy / "out") == counts


def test_overwrite_is_refused_where_a_rename_is_not_atomic(site, words):
    out = site.local / "bucket/out"
    out.mkdir(parents=True)
    (out / "part-00000").write_text("old\n")
    said = site.run("run", "wordcount", words, f"store://{out}", STORE, "--overwrite", status=2)
    assert "may not rename a folder in one step" in said
    assert parts(out) == {"part-00000": b"old\n"}


def start_waiting_job(site):
    """Its one map has read its input, and waits until the file `gate` is removed."""
    site.put("in", b"line\n")
    gate = site.local / "gate"
    mapper = f"sh -c 'cat; touch {gate}; while [ -e {gate} ]; do sleep 0.05; done'"
    paths = ["-input", f"hdfs://{site.folder}/in", "-output", site.out]
    process = site.start("streaming", "-Dmapreduce.job.maps=1", *paths, "-mapper", mapper)
    site.await_file(process, "gate")
    return process


def test_an_output_that_appears_meanwhile_is_left_alone(site):
    process = start_waiting_job(site)
    site.cluster.fs("-mkdir", f"{site.folder}/out")
    (site.local / "gate").unlink()
    assert "already exists" in site.finish(process, 2)
    copy = site.contents()
    assert names(copy) == ["in", "out"]
    assert names(copy / "out") == []


def test_an_input_that_changes_fails_the_job(site):
    process = start_waiting_job(site)
    site.cluster.fs("-truncate", "-w", "0", f"{site.folder}/in")
    (site.local / "gate").unlink()
    assert "changed while the job was reading it" in site.finish(process, 1)
    assert names(site.contents()) == ["in"]


def test_the_channel_has_no_name_that_another_user_could_open(site):
    process = start_waiting_job(site)
    opened = [os.readlink(link) for link in Path(f"/proc/{site.jvm()}/fd").iterdir() if link.exists()]
    sockets = {name[len("socket:[") : -1] for name in opened if name.startswith("socket:")}
    tables = [Path(f"/proc/{site.jvm()}/net/{name}") for name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()[1:]]
    listening = {row[9] for row in rows if row[3] == "0A"}
    assert listening
    assert not sockets & listening
    assert not [path for path in site.local.rglob("*") if path.is_fifo() or path.is_socket()]
    assert "/memfd:faro-files" in Path(f"/proc/{site.jvm()}/maps").read_text()
    (site.local / "gate").unlink()
    site.finish(process)


def test_a_jvm_that_dies_while_tasks_run_fails_the_job(site):
    process = start_waiting_job(site)
    assert site.jvm() in children_of(process.pid)
    os.kill(site.jvm(), signal.SIGKILL)
    (site.local / "gate").unlink()
    assert "Hadoop's client has ended" in site.finish(process, 1)
    assert names(site.contents()) == ["in"]


def start_paused(site, output, file_system):
    gate = f"-Dtest.pause={site.local}/gate"
    process = site.start("run", "wordcount", f"hdfs://{WORDS}", output, file_system, gate, *IN_TWO_PARTS)
    site.await_file(process, "gate")
    return process


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 1)])
def test_a_job_that_is_stopped_during_the_upload_leaves_nothing(site, how, status):
    process = start_paused(site, site.out, HELD_HDFS)
    process.send_signal(how)
    (site.local / "gate").unlink()
    site.finish(process, status)
    wait_until(lambda: not is_running(site.jvm()), "the JVM to end")
    assert names(site.contents()) == []


def test_a_jvm_that_dies_during_the_upload_leaves_only_a_hidden_folder_that_the_error_names(site):
    process = start_paused(site, site.out, HELD_HDFS)
    os.kill(site.jvm(), signal.SIGKILL)
    said = site.finish(process, 1)
    (left,) = names(site.contents())
    assert left.startswith(".faro-staging-")
    assert f"{site.folder}/{left} may be left" in said


def test_where_a_rename_is_not_atomic_the_mark_comes_last_and_killing_faro_does_not_stop_it(site, counts):
    out = site.local / "bucket/out"
    process = start_paused(site, f"store://{out}", STORE)
    assert names(out) == ["part-r-00000"]
    process.kill()
    site.finish(process, -9)
    (site.local / "gate").unlink()
    wait_until(lambda: not is_running(site.jvm()), "the JVM to end")
    assert names(out.parent) == ["out"]
    assert names(out) == ["_SUCCESS", *counts]
    assert parts(out) == counts


def test_a_rename_that_fails_half_way_is_undone(site, words):
    out = site.local / "bucket/out"
    paths = [f"store://{words}", f"store://{out}"]
    said = site.run("run", "wordcount", *paths, STORE, "-Dtest.fail=true", *IN_TWO_PARTS, status=1)
    assert "the store is out of order" in said
    assert names(out.parent) == []
