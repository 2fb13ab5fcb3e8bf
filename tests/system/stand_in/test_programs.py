"""hadoop, hdfs, mapred and yarn, as scripts find and call them."""

import os
import shutil
from pathlib import Path

import pytest
from support.cluster_site import write_site
from support.program import FARO, faro, parts
from support.stand_in import HOME, sh

PROGRAMS = ["hadoop", "hdfs", "mapred", "yarn"]
EXAMPLES = f'hadoop jar "{HOME}"/share/hadoop/mapreduce/hadoop-mapreduce-examples-*.jar'
JOB = "-input in -output out -mapper cat"


@pytest.fixture
def words():
    sh(r"printf 'b a\na\n' | hdfs dfs -put - in")


@pytest.mark.parametrize(
    "glob",
    [
        "share/hadoop/tools/lib/hadoop-streaming-*.jar",
        "share/hadoop/tools/lib/hadoop-streaming*.jar",
        "share/hadoop/tools/lib/*streaming*",
        "share/hadoop/mapreduce/hadoop-mapreduce-examples-*.jar",
        "share/hadoop/mapreduce/*examples*",
    ],
)
def test_a_scripts_glob_matches_one_jar_of_the_release_that_version_names(glob):
    (jar,) = HOME.glob(glob)
    assert jar.stem.endswith("-" + sh("hadoop version").stdout.split()[1])


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_needs_nothing_but_its_folder_on_path_and_works_through_links_and_spaces(program, tmp_path):
    prefix = tmp_path / "my tools"
    shutil.copytree(HOME, prefix / "share/faro/hadoop")
    (prefix / "bin").mkdir()
    (prefix / "bin/faro").symlink_to(FARO)
    Path("home").symlink_to(prefix / "share/faro/hadoop")
    Path("links").mkdir()
    Path(f"links/{program}").symlink_to(f"../home/bin/{program}")
    for folder in (prefix / "share/faro/hadoop/bin", "home/bin", "links"):
        result = faro("version", program=program, env={"PATH": str(Path(folder).absolute())})
        assert result.stdout.startswith(b"Hadoop 3.4.2\n")


def test_a_newcomer_sets_nothing_and_finds_a_clusters_usual_folders(tmp_path):
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "HADOOP_USER_NAME": "ann"}
    sh(
        "echo a > a; for to in /user/ann /tmp/ hdfs:///user/ann/b c; do hdfs dfs -put a $to; done",
        env=environment,
    )
    root = tmp_path / ".local/share/faro/hdfs"
    files = {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}
    assert files == {"user/ann/a", "tmp/a", "user/ann/b", "user/ann/c"}


def test_a_script_may_also_prepare_a_new_hdfs_itself():
    sh("hdfs dfs -mkdir /user; hdfs dfs -mkdir /user/ann; hdfs dfs -mkdir /tmp; hdfs dfs -mkdir in")
    assert sh("hdfs dfs -find /").stdout.split() == ["/", "/tmp", "/user", "/user/ann", "/user/ann/in"]


@pytest.mark.parametrize(
    "start",
    [
        f'hadoop jar "{HOME}"/share/hadoop/tools/lib/hadoop-streaming-*.jar',
        "yarn jar /usr/lib/hadoop-mapreduce/hadoop-streaming.jar",
        "mapred streaming",
        f'mapred --config "{HOME}/etc/hadoop" --loglevel INFO streaming',
    ],
)
@pytest.mark.usefixtures("words")
def test_each_spelling_runs_streaming(root, start):
    assert "completed successfully" in sh(f"{start} {JOB}").stderr
    assert parts(root / "user/ann/out") == {"part-00000": b"a\t\nb a\t\n"}


@pytest.mark.usefixtures("words")
def test_the_examples_write_hadoops_part_files(root):
    sh("seq 600000 | hdfs dfs -put - big")
    assert "Map input records=2" in sh(f"{EXAMPLES} wordcount in counts").stderr
    assert parts(root / "user/ann/counts") == {"part-r-00000": b"a\t2\nb\t1\n"}
    sh(f"{EXAMPLES} wordcount in big all")
    assert list(parts(root / "user/ann/all")) == ["part-r-00000"]
    sh(f"{EXAMPLES} wordcount -libjars a.jar -D mapreduce.job.reduces=2 in halves")
    assert parts(root / "user/ann/halves") == {"part-r-00000": b"a\t2\n", "part-r-00001": b"b\t1\n"}
    sh(f"{EXAMPLES} grep in found '[a-z]'")
    assert parts(root / "user/ann/found") == {"part-r-00000": b"2\ta\n1\tb\n"}


def test_the_tera_examples_generate_sort_and_validate(root):
    sh(f"{EXAMPLES} teragen 1000 /rows")
    assert [len(part) for part in parts(root / "rows").values()] == [50_000, 50_000]
    sh(f"{EXAMPLES} terasort -Dmapred.reduce.tasks=3 /rows /sorted; {EXAMPLES} teravalidate /sorted /report")
    assert len(parts(root / "sorted")) == 3
    assert sh("hdfs dfs -cat '/report/part-*' | cut -f 1").stdout == "checksum\n"


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (EXAMPLES, 255, "must be given"),
        (f"{EXAMPLES} pi 2 5", 255, "'pi'"),
        (f"{EXAMPLES} wordcount in", 2, "Usage: wordcount"),
        (f"{EXAMPLES} wordcount none out", 255, "none"),
        (f"{EXAMPLES} wordcount in /user", 255, "already exists"),
        ("hadoop jar my-examples.jar wordcount in out", 1, "my-examples.jar"),
        ("hadoop distcp /a /b", 1, "distcp"),
        ("hdfs fsck /", 1, "fsck"),
        ("mapred job -list", 1, "mapred job"),
        ("yarn application -list", 1, "yarn application"),
        ("hdfs", 1, "Usage: hdfs"),
        ("hdfs dfs", 255, "Usage:"),
        ("hdfs dfs -setfacl -b /", 255, "-setfacl: Unknown command"),
        ("hdfs dfsadmin -safemode enter", 255, "-safemode enter"),
        ("hdfs dfsadmin -report", 255, "-report"),
        ("hdfs getconf -confKey no.such.key", 255, "no.such.key"),
        ("hadoop --config none fs -ls", 1, 'Cannot find configuration directory "none"'),
        ("hadoop --loglevel", 1, "--loglevel"),
    ],
)
@pytest.mark.usefixtures("words")
def test_what_cannot_be_done_is_refused_by_name(line, status, message):
    result = sh(line, status=status)
    assert message in result.stderr
    assert not result.stdout


def test_a_script_may_wait_for_safe_mode_and_ask_for_the_file_system():
    assert (
        sh("hdfs dfsadmin -safemode wait; hadoop dfsadmin -safemode get").stdout == "Safe mode is OFF\n" * 2
    )
    sh('hdfs dfs -touchz "$(hdfs getconf -confKey fs.defaultFS)/a"; hadoop dfs -test -f /a')


@pytest.mark.parametrize("start", ["mapred --loglevel WARN", "HADOOP_ROOT_LOGGER=ERROR,console mapred"])
@pytest.mark.usefixtures("words")
def test_a_higher_log_level_shows_only_why_a_job_failed(start):
    assert not sh(f"{start} streaming {JOB}").stderr
    failing = "-Dmapreduce.map.maxattempts=1 -input in -output failed -mapper 'ls /no/such/file'"
    log = sh(f"{start} streaming {failing}", status=1).stderr
    assert "/no/such/file" in log
    assert " INFO " not in log


@pytest.mark.parametrize("start", ["hadoop --config conf", "HADOOP_CONF_DIR=conf hadoop"])
@pytest.mark.usefixtures("words")
def test_a_clusters_settings_count_but_the_job_runs_here(root, start):
    write_site(Path("conf/core-site.xml"), {"fs.defaultFS": "hdfs://localhost:8020", "fs.trash.interval": 60})
    cluster = {"mapreduce.framework.name": "yarn", "mapreduce.cluster.local.dir": "/dev/null/disk"}
    write_site(Path("conf/mapred-site.xml"), cluster | {"mapreduce.job.reduces": 3})
    sh(f"{start} jar hadoop-streaming.jar {JOB}; {start} fs -rm -r out")
    assert len(parts(root / "user/ann/.Trash/Current/user/ann/out")) == 3
