"""A library whose comparator keeps its name and changes its order never gets an output in the old order."""

import subprocess
import zipfile

import pytest
from hadoop.yarn.key_jobs import IO, KEY, MAPS, PADDED, key_jobs
from support.hadoop import QUICK_START, jars

# HBase's comparator calls this one. faro samples the order of Hadoop's own key, and checks all of HBase's.
SIGNED_BYTES = """
package org.apache.hadoop.io;

public class BytesWritable$Comparator extends WritableComparator {
  public int compare(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
    return java.util.Arrays.compare(
        left, leftAt + 4, leftAt + leftSize, right, rightAt + 4, rightAt + rightSize);
  }
}
"""
HADOOPS = {KEY: IO + "BytesWritable"}
HBASES = {KEY: "org.apache.hadoop.hbase.io.ImmutableBytesWritable"}
# Each map's keys are in both orders. Those of different maps are not, half way through the merge.
APART = {"keys.shape": "apart", "keys.records": 60_000, "mapreduce.task.io.sort.mb": 8}


def compile_changed_comparator(folder):
    source = folder / "BytesWritable$Comparator.java"
    source.write_text(SIGNED_BYTES)
    options = [*(f"-J{flag}" for flag in QUICK_START), "-proc:none", "-cp", jars() / "*"]
    subprocess.run(["javac", *options, "-d", folder / "classes", source], check=True)
    return folder / "classes"


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """The comparator lies among Hadoop's other classes, as it would in a release that changed it."""
    folder = tmp_path_factory.mktemp("changed")
    [common] = jars().glob("hadoop-common-*.jar")
    with zipfile.ZipFile(common) as jar:
        jar.extractall(folder / "classes", [name for name in jar.namelist() if "/hadoop/io/" in name])
    with key_jobs(folder, [compile_changed_comparator(folder)]) as running:
        yield running


def test_every_key_is_checked_if_a_job_brings_its_own_copy_of_hadoops_comparator(tmp_path):
    with key_jobs(tmp_path, [compile_changed_comparator(tmp_path)]) as jobs:
        _, native = jobs.assert_sums_as_hadoop(HADOOPS | APART)
    assert native.paths == {"BUILT_IN_ORDER_MAPS": MAPS, "REJECTED_ORDER_REDUCES": 1}


@pytest.mark.parametrize("key", [HADOOPS, HBASES], ids=["sampled", "checked"])
def test_a_map_sorts_again_by_the_comparator(jobs, key):
    settings = {"keys.records": 30_000, "mapreduce.job.reduces": 2, "server.reduce.attempt": 1}
    _, native = jobs.assert_sums_as_hadoop(key | settings)
    assert native.paths == {"REJECTED_ORDER_MAPS": MAPS, "REJECTED_ORDER_REDUCES": 2}
    assert "$Comparator from here on: some are not in the order of its built-in equivalent" in native.log


@pytest.mark.parametrize(
    "settings", [HBASES, HADOOPS | {"server.reduce.attempt": 1}], ids=["a library's key", "a second attempt"]
)
def test_a_merge_hands_over_before_it_gives_out_a_record_in_the_wrong_place(jobs, settings):
    _, native = jobs.assert_sums_as_hadoop(settings | APART)
    assert native.paths == {"BUILT_IN_ORDER_MAPS": MAPS, "REJECTED_ORDER_REDUCES": 1}


def test_a_sample_that_finds_the_change_too_late_fails_the_attempt(jobs):
    job = jobs.sums(HADOOPS | APART | jobs.native)
    assert not job.succeeded
    assert "The task's next attempt checks every record" in job.log


def test_a_merge_that_changes_its_order_keeps_the_large_values_that_it_has_not_read_yet(jobs):
    settings = HBASES | APART | PADDED | {"keys.records": 40}
    _, native = jobs.assert_sums_as_hadoop(settings)
    assert native.paths["REJECTED_ORDER_REDUCES"] == 1
