"""stdin, stdout and --overwrite with a job on the cluster."""

import gzip

import pytest
from support.cluster_site import STOCK_SERVICE
from support.program import FARO, defines, faro, parts


@pytest.fixture
def on_yarn(cluster):
    """Runs faro on the cluster, and waits for it."""
    cluster.use_nodes(STOCK_SERVICE)
    settings = {
        "mapreduce.framework.name": "yarn",
        "faro.yarn.hadoop": cluster.hadoop,
        "mapreduce.application.classpath": ",".join(map(str, cluster.stock_class_path)),
    }

    def run(*words, **options):
        program, *command = [*cluster.namespaces.client, FARO, *words, *defines(settings)]
        return faro(*command, program=program, timeout=900, **options)

    return run


def test_a_job_reads_stdin_and_prints_its_parts(cluster, on_yarn):
    words = ["streaming", "--quiet", "-input", "-", "-output", "-", "-mapper", "cat", "-reducer", "cat"]
    lines = gzip.compress(b"b\t2\na\t9\nb\t10\na\t1\n")
    assert on_yarn(*words, "--sort-values", input=lines).stdout == b"a\t1\na\t9\nb\t10\nb\t2\n"
    assert cluster.ask("fs", "-ls", "/tmp/hadoop-yarn/staging/*/.staging") == "0"
    assert cluster.ask("fs", "-ls", "/tmp/hadoop-yarn/staging/*/.staging/faro-*") != "0"


def test_overwrite_replaces_only_a_jobs_output_that_is_no_input(cluster, on_yarn, tmp_path):
    for name, text in (("old/part-00005", "old\n"), ("mine/notes", "mine\n"), ("in", "b a b\n")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    cluster.fs("-put", tmp_path, "/shell")
    cluster.fs("-chmod", "750", "/shell/old")
    count = ["run", "wordcount", "--overwrite"]
    assert "it holds notes" in on_yarn(*count, "hdfs:///shell/in", "hdfs:///shell/mine", status=2).stderr
    assert "it is an input" in on_yarn(*count, "hdfs:///shell/o*", "hdfs:///shell/old", status=2).stderr
    assert "/shell/old\n" in on_yarn(*count, "hdfs:///shell/in", "hdfs:///shell/old").stderr
    cluster.fs("-stat", "mode %a", "/shell/old")
    assert "mode 750\n" in cluster.printed
    after = cluster.download("/shell")
    assert parts(after / "old") == {"part-r-00000": b"a\t1\nb\t2\n"}
    assert sorted(path.name for path in after.iterdir() if path.suffix != ".crc") == ["in", "mine", "old"]
