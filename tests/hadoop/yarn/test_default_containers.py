"""With faro's two classes set and nothing else, jobs run natively in the containers that they have."""

from pathlib import Path

import pytest
from hadoop.yarn.jobs import ENCRYPTED, NATIVE, SNAPPY, WORDS, assert_counts_words, assert_native
from support.cluster import SHORT_LIVED
from support.cluster_jobs import Job
from support.cluster_site import FARO_SERVICE, mapred_site, write_site
from support.hadoop import EXAMPLES, OPENS, STREAMING, compiled
from support.program import defines

FILL_HEAP = Path(__file__).parent / "java/FillHeap.java"
CONTAINER_MB = 1024
# The library, its threads and its buffers.
OWN_MB = 24
COLLECTORS = {
    "G1": ["-XX:+UseG1GC"],
    # How much of this collector's survivor spaces a task can fill is chance, under Hadoop's classes too.
    # With the smallest ones, a task gets the most heap that the collector can give, in every run.
    "Parallel": ["-XX:+UseParallelGC", "-XX:-UseAdaptiveSizePolicy", "-Xms820m", "-XX:SurvivorRatio=500"],
}


def default_containers(*jvm_options):
    """With no -Xmx, Hadoop gives the heap 80% of the container."""
    settings = {}
    for side in ("map", "reduce"):
        settings[f"mapreduce.{side}.memory.mb"] = CONTAINER_MB
        settings[f"mapreduce.{side}.java.opts"] = " ".join([*OPENS, *jvm_options])
        settings[f"mapreduce.{side}.maxattempts"] = 1
    return settings


@pytest.fixture(scope="module")
def fill_heap(cluster, tmp_path_factory):
    sizes = tmp_path_factory.mktemp("fill") / "sizes"
    sizes.write_text("130000\n60000\n60000\n")
    cluster.fs("-put", sizes, "/sizes")
    class_path = ",".join(
        map(str, [compiled(FILL_HEAP, cluster.jars), *cluster.class_path, cluster.jars / "*"])
    )

    def run(settings):
        cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)
        words = defines(settings | {"mapreduce.application.classpath": class_path})
        return Job(cluster, lambda job: cluster.java(FILL_HEAP, *words, "/sizes", job.output)).finish()

    return run


@pytest.mark.parametrize("collector", COLLECTORS)
def test_tasks_may_fill_all_the_heap_that_they_have_under_hadoops_classes(fill_heap, collector):
    settings = default_containers(*COLLECTORS[collector])
    stock = fill_heap(settings)
    held = {side: stock.counter(f"{side}_HELD_MB") for side in ("MAP", "REDUCE")}
    assert min(held.values()) > 500
    settings |= NATIVE | {f"fill.{side}.mb": megabytes for side, megabytes in held.items()}
    # With more maps than one pass can merge, the reduce fetches into its pool, which it must then give back.
    native = fill_heap(settings | {"mapreduce.task.io.sort.factor": 2})

    assert_native(native, maps=3, reduces=1)
    assert native.counter("NATIVE_MAPS_IN_HEAP") == 3
    assert native.parts() == stock.parts()
    for side, megabytes in held.items():
        peaks = [job.counter(f"{side}_PEAK_MB") for job in (stock, native)]
        print(collector, side, "held", megabytes, "MiB, with peaks of", peaks)
        assert native.counter(f"{side}_HELD_MB") == megabytes
        # The memory check only samples, so compare the true peaks too.
        assert peaks[1] <= min(CONTAINER_MB, peaks[0] + OWN_MB)


@pytest.fixture(scope="module")
def site_job(cluster, tmp_path_factory):
    """Runs a job whose mapred-site.xml names faro's classes, in default containers."""
    conf = tmp_path_factory.mktemp("site")
    usual = mapred_site([*cluster.class_path, cluster.jars / "*"], SHORT_LIVED)
    write_site(conf / "mapred-site.xml", usual | default_containers(*SHORT_LIVED) | NATIVE)

    def run(main, words):
        cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)
        class_path = [conf, *cluster.class_path]
        return Job(
            cluster, lambda job: cluster.java(main, *words, job.output, class_path=class_path)
        ).finish()

    return run


def test_an_uber_job_sorts_natively_in_the_masters_heap(site_job, words):
    uber = {"mapreduce.job.ubertask.enable": "true", "yarn.app.mapreduce.am.resource.mb": CONTAINER_MB}
    job = site_job(EXAMPLES, ["wordcount", *defines(uber | SNAPPY | ENCRYPTED), WORDS])
    assert "running in uber mode : true" in job.said()
    assert_counts_words(job, words)
    names = ("NATIVE_MAPS", "NATIVE_MAPS_IN_HEAP", "FALLBACK_REDUCES", "FALLBACK_FOR_LOCAL_MAPS")
    assert [job.counter(name) for name in names] == [2, 2, 1, 1]


def test_an_encrypted_and_compressed_job_of_the_old_api_is_native(site_job, words):
    library = "org.apache.hadoop.mapred.lib."
    types = {}
    for stage in ("map", "job"):
        types[f"mapreduce.{stage}.output.key.class"] = "org.apache.hadoop.io.Text"
        types[f"mapreduce.{stage}.output.value.class"] = "org.apache.hadoop.io.LongWritable"
    stages = ["-mapper", library + "TokenCountMapper"]
    stages += ["-combiner", library + "LongSumReducer", "-reducer", library + "LongSumReducer"]
    job = site_job(STREAMING, [*defines(types | SNAPPY | ENCRYPTED), *stages, "-input", WORDS, "-output"])
    assert_counts_words(job, words)
    assert_native(job, maps=2, reduces=1)
    assert job.counter("NATIVE_MAPS_IN_HEAP") == 2


def test_a_job_with_no_reduces_is_left_alone(site_job):
    job = site_job(EXAMPLES, ["teragen", "-Dmapreduce.job.maps=1", 10])
    assert [len(part) for part in job.parts().values()] == [1000]
    assert_native(job, maps=0, reduces=0)


def test_a_job_with_no_records_is_native(cluster, site_job):
    cluster.fs("-touchz", "/nothing")
    job = site_job(EXAMPLES, ["wordcount", "/nothing"])
    assert job.parts() == {"part-r-00000": b""}
    assert_native(job, maps=1, reduces=1)
