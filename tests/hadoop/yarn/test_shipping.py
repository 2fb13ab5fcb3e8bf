"""A Streaming task's folder on YARN is as on one machine."""

import base64
import gzip
import random
import zipfile

import pytest
from hadoop.yarn.jobs import WORDS, assert_same_on_cluster
from support.cluster_jobs import start_faro
from support.cluster_site import FARO_SERVICE

SCRIPT = """\
cat > /dev/null
ls -A . bin
cat "$@" table tools/x
for file in "$@" table tools/x tools/new; do echo written >> "$file"; done
python3 -c 'import socket, tempfile; socket.socket(socket.AF_UNIX).bind(tempfile.mkdtemp() + "/" + "s" * 50)'
"""


@pytest.fixture(autouse=True)
def nodes(cluster):
    return cluster.use_nodes(FARO_SERVICE, FARO_SERVICE)


def test_each_attempt_has_its_own_copy_of_named_and_shipped_files(cluster, words, tmp_path):
    start = tmp_path / "my job"
    for name in ("bin/map.sh", "bin/other", "a/x", "b:c/x", "../up one", "table"):
        (start / name).parent.mkdir(parents=True, exist_ok=True)
        (start / name).write_text(SCRIPT if name == "bin/map.sh" else f"{name}\n")
    with zipfile.ZipFile(start / "tools.zip", "w") as archive:
        archive.writestr("x", "packed\n")

    def command(source, output):
        shipped = ["-files", "table", "-archives", "tools.zip#tools"]
        mapper = "sh -e bin/map.sh a/x b:c/x '../up one'"
        return ["streaming", *shipped, "-input", source, "-output", output, "-mapper", mapper]

    job = assert_same_on_cluster(cluster, command, words, WORDS, {}, start)
    assert b"../up one" in job.parts()["part-00000"]
    assert b"written" not in job.parts()["part-00000"]


def test_a_cache_path_with_no_scheme_is_on_the_default_file_system(cluster, tmp_path):
    def write_files(text):
        for name in ("table", "other"):
            (tmp_path / name).write_text(text)
        with zipfile.ZipFile(tmp_path / "tools.zip", "w") as archive:
            archive.writestr("x", text)

    write_files("hdfs\n")
    home = "/user/root"
    cluster.fs("-mkdir", "-p", tmp_path, home)
    cluster.fs("-put", *tmp_path.iterdir(), tmp_path)
    cluster.fs("-put", tmp_path / "table", f"{home}/at-home")
    write_files("local\n")
    (tmp_path / "only-here").write_text("local\n")
    (tmp_path / "show").write_text("cat > /dev/null; grep . a b c d/x e f\n")
    shipped = [
        *(f"-Dmapred.cache.files={tmp_path}/table#a", "-files", "table#e"),
        *("-cacheFile", f"{tmp_path}/other#b", "-cacheFile", "at-home#c", "-cacheFile", "only-here#f"),
        *("-cacheArchive", f"{tmp_path}/tools.zip#d"),
    ]

    def command(output):
        paths = ["-input", f"{WORDS}/a.txt", "-output", output]
        return ["streaming", *shipped, *paths, "-mapper", "sh show", "-reducer", "NONE"]

    found = {"part-00000": b"a:hdfs\t\nb:hdfs\t\nc:hdfs\t\nd/x:hdfs\t\ne:local\t\nf:local\t\n"}
    one_map = {"mapreduce.job.maps": 1, "mapreduce.input.fileinputformat.split.minsize": 1 << 30}
    here = {"mapreduce.framework.name": "local", "fs.defaultFS": "hdfs://localhost:8020"}
    for settings in (one_map | here, one_map):
        assert start_faro(cluster, command, settings, cwd=tmp_path).finish().parts() == found


def test_a_failure_on_a_file_of_the_start_folder_says_to_ship_it(cluster, tmp_path):
    (tmp_path / "map.sh").write_text("cat table\n")
    (tmp_path / "table").write_text("x\n")

    def command(output):
        return ["streaming", "-input", f"{WORDS}/a.txt", "-output", output, "-mapper", "sh map.sh"]

    job = start_faro(cluster, command, {"mapreduce.map.maxattempts": 1}, cwd=tmp_path).finish(status=1)
    assert "Ship it with -files table." in job.said()


def test_parallel_deals_a_gzip_file_and_joins_small_ones_as_on_one_machine(cluster, tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    (folder / "large.gz").write_bytes(
        gzip.compress(base64.encodebytes(random.Random(1).randbytes(4_200_000)))
    )
    for number in range(5):
        (folder / f"small{number}").write_text(f"line {number}\n")
    cluster.fs("-put", folder, "/parallel")

    def command(source, output):
        return ["streaming", "--parallel", "-input", source, "-output", output, "-mapper", "cat"]

    job = assert_same_on_cluster(cluster, command, folder, "/parallel", {"faro.slots": 2}, tmp_path)
    assert (job.counter("Launched map tasks"), len(job.parts())) == (3, 2)


def test_combined_files_sorted_values_and_the_list_of_copies_are_as_on_one_machine(cluster, tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    for number in range(6):
        (folder / f"{number}").write_text(f"{9 - number}\n")
    cluster.fs("-put", folder, "/combined")
    (tmp_path / "table").write_text("shipped\n")
    (tmp_path / "map.sh").write_text('basename "$map_input_file"; cat "$mapreduce_job_cache_local_files" -')

    def command(source, output):
        words = ["-inputformat", "CombineTextInputFormat", "-files", "table", "-mapper", "sh map.sh"]
        return ["streaming", "--sort-values", "-input", source, "-output", output, *words]

    settings = {"mapreduce.input.fileinputformat.split.maxsize": 6}
    job = assert_same_on_cluster(cluster, command, folder, "/combined", settings, tmp_path)
    lines = ["0\t", *(f"0\t{number}" for number in range(4, 10)), "3\t", "shipped\t", "shipped\t"]
    assert job.parts()["part-00000"].decode().splitlines() == lines
