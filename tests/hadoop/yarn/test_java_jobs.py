"""Hadoop's own examples give what they give on stock Hadoop, with each part of faro alone and with all."""

import functools
import random

import pytest
from hadoop.yarn.jobs import (
    ENCRYPTED,
    NATIVE,
    SERVED_BYTES,
    SMALL,
    SNAPPY,
    WORDS,
    assert_counts_words,
    assert_native,
)
from support.cluster_jobs import Job, run_example
from support.cluster_site import FARO_SERVICE, NATIVE_COLLECTOR, NATIVE_SHUFFLE, STOCK_SERVICE
from support.hadoop import STREAMING
from support.program import defines

ROWS = 200_000
TERAGEN = {"mapreduce.job.maps": 2}


def result_of(job):
    return job.parts(), job.record_counters()


@pytest.fixture(scope="module")
def stock(cluster, words):
    """Each job on stock Hadoop."""
    cluster.use_nodes(STOCK_SERVICE, STOCK_SERVICE)
    run = functools.partial(run_example, cluster)
    jobs = {
        "wordcount": run("wordcount", WORDS, settings=SMALL),
        "teragen": run("teragen", ROWS, settings=TERAGEN),
    }
    jobs["terasort"] = run("terasort", jobs["teragen"].output, settings=SMALL)
    jobs["teravalidate"] = run("teravalidate", jobs["terasort"].output, settings={})
    assert_counts_words(jobs["wordcount"], words)
    assert jobs["teravalidate"].parts()["part-r-00000"].startswith(b"checksum\t")
    return jobs


def assert_as_on_stock(cluster, stock, name, source, settings):
    nodes = [node for node in cluster.nodes if node.server_pid()]
    before = sum(node.metric(SERVED_BYTES) for node in nodes)
    job = run_example(cluster, name, source, settings=settings)
    assert result_of(job) == result_of(stock[name])
    reduces = int(settings.get("mapreduce.job.reduces", 0 if name == "teragen" else 1))
    assert_native(
        job,
        maps=2 if reduces and NATIVE_COLLECTOR.keys() <= settings.keys() else 0,
        reduces=reduces if NATIVE_SHUFFLE.keys() <= settings.keys() else 0,
    )
    assert job.counter("Failed Shuffles") == 0
    if nodes:
        assert sum(node.metric(SERVED_BYTES) for node in nodes) - before >= job.counter(
            "Reduce shuffle bytes"
        )
    return job


# Each part alone reads or writes what Hadoop's other half does, so those runs compress and encrypt too.
@pytest.mark.parametrize(
    ("service", "parts", "wordcount_format", "terasort_format"),
    [
        pytest.param(STOCK_SERVICE, NATIVE_COLLECTOR, SNAPPY | ENCRYPTED, {}, id="collector"),
        pytest.param(STOCK_SERVICE, NATIVE_SHUFFLE, {}, SNAPPY | ENCRYPTED, id="shuffle consumer"),
        pytest.param(FARO_SERVICE, {}, SNAPPY | ENCRYPTED, {}, id="service"),
        pytest.param(FARO_SERVICE, NATIVE, SNAPPY, ENCRYPTED, id="all"),
    ],
)
def test_the_examples_give_stock_results(cluster, stock, service, parts, wordcount_format, terasort_format):
    cluster.use_nodes(service, service)
    check = functools.partial(assert_as_on_stock, cluster, stock)
    check("wordcount", WORDS, SMALL | parts | wordcount_format)
    rows = check("teragen", ROWS, TERAGEN | parts)
    sorted_rows = check("terasort", rows.output, SMALL | parts | terasort_format)
    check("teravalidate", sorted_rows.output, parts)


def test_secondary_sort_is_native_with_its_own_comparator(cluster, tmp_path):
    cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)
    chance = random.Random(2)
    pairs = [(chance.randint(-50, 50), chance.randint(-(10**9), 10**9)) for _ in range(2000)]
    (tmp_path / "pairs").write_text("".join(f"{first} {second}\n" for first, second in pairs))
    cluster.fs("-put", tmp_path / "pairs", "/pairs")

    job = run_example(cluster, "secondarysort", "/pairs", settings=NATIVE)

    lines = job.parts()["part-r-00000"].splitlines()
    assert [tuple(map(int, line.split())) for line in lines if b"\t" in line] == sorted(pairs)
    assert_native(job, 1, 1)
    assert [job.counter(f"JOB_COMPARATOR_{tasks}") for tasks in ("MAPS", "REDUCES")] == [1, 1]


def test_hadoops_streaming_keeps_its_key_fields_and_combines_on_both_sides(cluster, words):
    cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)
    settings = NATIVE | {
        "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1r",
        # One map's output fits, so the second waits for a merge.
        "mapreduce.reduce.memory.totalbytes": 300_000,
        "mapreduce.reduce.shuffle.memory.limit.percent": 1,
    }
    stages = ["-mapper", "grep -o [^[:space:]]*", "-combiner", "uniq", "-reducer", "uniq"]

    def command(job):
        return cluster.java(STREAMING, *defines(settings), *stages, "-input", WORDS, "-output", job.output)

    job = Job(cluster, command).finish()

    distinct = {word for path in words.iterdir() for word in path.read_bytes().split()}
    assert job.parts()["part-00000"].split() == sorted(distinct, reverse=True)
    assert_native(job, maps=2, reduces=1)
    assert job.counter("Combine input records") > job.counter("Map output records")
