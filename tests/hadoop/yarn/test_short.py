"""One job for each way to use faro, on a cluster of one stock node and one faro node."""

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
    assert_same_on_cluster,
)
from support.cluster_jobs import run_example, run_on_one_machine
from support.cluster_site import FARO_SERVICE, STOCK_SERVICE
from support.program import BUILD

MAPPER = """\
#!/usr/bin/env python3
import os, sys
source = os.path.basename(os.environ["mapreduce_map_input_file"])[0]
for line in sys.stdin:
    print(line[0] + source + os.environ["MARK"], len(line), sep="\\t")
print("reporter:counter:Script,Maps,1", file=sys.stderr)
"""
REDUCER = """\
#!/usr/bin/env python3
import itertools, sys
for key, pairs in itertools.groupby((line.split("\\t") for line in sys.stdin), lambda pair: pair[0]):
    print(key, sum(int(value) for _, value in pairs), sep="\\t")
"""


@pytest.fixture(autouse=True)
def faro_node(cluster):
    return cluster.use_nodes(STOCK_SERVICE, FARO_SERVICE)[1]


def test_hadoops_wordcount_sorts_and_merges_in_faro_and_fetches_from_both_nodes(cluster, words, faro_node):
    before = faro_node.metric(SERVED_BYTES)
    # Three maps and the application master fill both nodes.
    splits = {"mapreduce.input.fileinputformat.split.maxsize": 1_500_000}
    job = run_example(cluster, "wordcount", WORDS, settings=SMALL | NATIVE | SNAPPY | ENCRYPTED | splits)
    assert_counts_words(job, words)
    assert_native(job, maps=4, reduces=2)
    assert job.counter("Combine output records") > 0
    assert job.counter("Failed Shuffles") == 0
    assert 0 < faro_node.metric(SERVED_BYTES) - before < job.counter("Reduce shuffle bytes")


def test_a_python_streaming_job_gives_the_parts_that_it_gives_on_one_machine(cluster, words, tmp_path):
    for name, text in (("map.py", MAPPER), ("reduce.py", REDUCER)):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    def command(source, output):
        scripts = ["-files", "map.py,reduce.py#sum.py", "-mapper", "map.py", "-reducer", "sum.py"]
        return ["streaming", *scripts, "-cmdenv", "MARK=x", "-input", source, "-output", output]

    job = assert_same_on_cluster(cluster, command, words, WORDS, SMALL, tmp_path)
    assert job.json_counters()["Script"] == {"Maps": 2}


def test_a_cpp_job_gives_the_parts_that_it_gives_on_one_machine(cluster, words, tmp_path):
    def command(source, output):
        return ["run", "count", source, output]

    program = BUILD / "examples/word_count"
    job = assert_same_on_cluster(
        cluster, command, words, WORDS, SMALL | SNAPPY | ENCRYPTED, tmp_path, program
    )
    assert_counts_words(job, words)
    assert job.json_counters()["org.apache.hadoop.mapreduce.JobCounter"]["DATA_LOCAL_MAPS"] == 2


def test_a_job_on_one_machine_reads_and_writes_hdfs(cluster, words):
    assert_counts_words(run_on_one_machine(cluster, "run", "wordcount", f"hdfs://{WORDS}"), words)
