"""Bad records are skipped on YARN within one attempt, and Hadoop reads the saved ones."""

import re
import subprocess

import pytest
from support.cluster_jobs import start_faro
from support.cluster_site import FARO_SERVICE
from support.program import BUILD

ASKS = {"mapreduce.map.skip.maxrecords": 1, "mapreduce.reduce.skip.maxgroups": 1, "mapreduce.job.maps": 1}
GOOD = [f"{n:03}" for n in range(200)]
PICKY = "awk '{ print } /bad/ { exit 1 }'"


@pytest.fixture(autouse=True)
def nodes(cluster):
    return cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)


def put(cluster, tmp_path, name, lines):
    (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
    cluster.fs("-put", tmp_path / name, f"/{name}")
    return f"/{name}"


def hadoop_fs(cluster):
    return cluster.java("org.apache.hadoop.fs.FsShell")


def text_of(cluster, files):
    command = [*cluster.namespaces.client, *map(str, hadoop_fs(cluster)), "-text", files]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def streaming(source, *words):
    return lambda out: ["streaming", "-input", source, "-output", out, *words]


def test_a_streaming_job_skips_records_groups_and_a_hang(cluster, tmp_path):
    source = put(cluster, tmp_path, "skip-streaming", ["bad", *GOOD, "hang", "worse"])
    # Only the first run, which fails, leaves a side file, since a JVM for each run would be slow.
    touch = " ".join(f"'{word}'" for word in hadoop_fs(cluster))
    (tmp_path / "map.sh").write_text(
        f"""
        if mkdir '{tmp_path}/ran' 2> /dev/null; then
          (while echo reporter:status:busy >&2; do sleep 1; done) &
          {touch} -touchz "$mapreduce_task_output_dir/failed-try" && touch '{tmp_path}/wrote'
          kill $!
        fi
        awk '/bad/ {{ exit 1 }} /hang/ {{ system("sleep 1000") }} {{ print }}'
        """
    )
    reducer = "awk '{ print } /worse/ { exit 1 }'"
    words = streaming(source, "-files", tmp_path / "map.sh", "-mapper", "sh map.sh", "-reducer", reducer)
    job = start_faro(cluster, words, ASKS | {"mapreduce.task.timeout": 30_000}).finish()

    assert job.parts() == {"part-00000": "".join(f"{line}\t\n" for line in GOOD).encode()}
    assert re.findall(r"skip-streaming, offset (\d+)$", job.said(), re.MULTILINE) == ["0", "804"]
    assert 'reduce 0, key "worse"' in job.said()
    assert (job.counter("Map skipped records"), job.counter("Reduce skipped groups")) == (2, 1)
    assert job.counter("Failed map tasks") == job.counter("Failed reduce tasks") == 0
    assert text_of(cluster, f"{job.output}/_logs/skip/attempt_*") == ["0\tbad", "804\thang", "worse\t"]
    assert (tmp_path / "wrote").exists()
    assert not cluster.exists(f"{job.output}/failed-try")
    assert not cluster.exists(f"{job.output}/_logs/skip-notes")


def test_a_cpp_job_skips_crashes_and_saves_them_where_it_is_told(cluster, tmp_path):
    source = put(cluster, tmp_path, "skip-cpp", [*GOOD, "map segfault", "map throw", "reduce abort"])
    settings = ASKS | {"mapreduce.job.reduces": 1, "mapreduce.job.skip.outdir": "/skipped/cpp"}
    program = BUILD / "bin/skipping_jobs"
    job = start_faro(cluster, lambda out: ["run", "count", source, out], settings, program).finish()
    assert job.parts() == {"part-r-00000": "".join(f"{line}\t1\n" for line in GOOD).encode()}
    assert text_of(cluster, "/skipped/cpp/*") == ["800\tmap segfault", "813\tmap throw", "reduce abort\t1"]
    assert not cluster.exists(f"{job.output}/_logs")


def test_too_many_bad_records_in_all_leave_no_output(cluster, tmp_path):
    words = streaming(put(cluster, tmp_path, "skip-all", ["bad"]), "-mapper", PICKY, "-numReduceTasks", "0")
    job = start_faro(cluster, words, ASKS).finish(status=1)
    assert "faro.skip.max.percent" in job.said()
    assert not cluster.exists(job.output)


def test_the_message_gives_the_setting(cluster, tmp_path):
    words = streaming(put(cluster, tmp_path, "skip-unasked", ["bad"]), "-mapper", PICKY)
    job = start_faro(cluster, words, {"mapreduce.job.maps": 1, "mapreduce.map.maxattempts": 1}).finish(
        status=1
    )
    assert "-D mapreduce.map.skip.maxrecords=1 skips them" in job.said()
