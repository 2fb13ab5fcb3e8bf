"""hadoop, hdfs, mapred and yarn, as scripts find and call them."""

import os
import shutil
from pathlib import Path

import pytest
from support.cluster_site import write_site
from support.program import BUILD, FARO, faro, parts
from support.stand_in import HOME, assert_is_whole, sh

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


def test_an_install_has_the_whole_stand_in_and_may_be_moved(tmp_path):
    faro("--install", BUILD, "--component", "Runtime", "--prefix", tmp_path / "first", program="cmake")
    assert_is_whole((tmp_path / "first").rename(tmp_path / "second place"), Path.cwd())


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
        ("hadoop jar", 255, "Usage: hadoop jar"),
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
    asked = sh("for key in dfs.replication dfs.blocksize; do hdfs getconf -confKey $key; done").stdout
    assert asked.split() == sh("hdfs dfs -stat '%r %o' /a").stdout.split() == ["1", "134217728"]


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


@pytest.mark.parametrize(
    ("option", "path", "found"),
    [
        ("-cacheFile {}#w", "w", "hdfs"),
        ("-cacheFile words#w", "w", "hdfs"),
        ("-D mapred.cache.files={}", "words", "hdfs"),
        ("-cacheArchive {}.tar#w", "w/words", "hdfs"),
        ("-files hdfs://node:8020{}#w", "w", "hdfs"),
        ("-files {}#w", "w", "local"),
        ("-file words", "words", "local"),
        ("-archives {}.tar#w", "w/words", "local"),
        ("-cacheFile only-here#w", "w", "local"),
    ],
)
@pytest.mark.usefixtures("words")
def test_a_shipped_path_with_no_scheme_is_where_hadoop_looks_for_it(root, option, path, found):
    pack = "tar cf words.tar words"
    sh(f"echo hdfs > words; {pack}; hdfs dfs -mkdir -p $PWD; hdfs dfs -put words* $PWD; hdfs dfs -put words")
    sh(f"echo local | tee only-here > words; {pack}")
    Path("show").write_text(f"cat {path}\n")
    sh(f"mapred streaming {option.format('$PWD/words')} -input in -output out -mapper cat -reducer 'sh show'")
    assert parts(root / "user/ann/out") == {"part-00000": f"{found}\t\n".encode()}


@pytest.mark.usefixtures("words")
def test_a_task_uses_the_stand_in_with_the_jobs_settings(root):
    write_site(Path("conf/core-site.xml"), {"fs.permissions.umask-mode": "077"})
    Path("map.sh").write_text(
        'hadoop fs -cat "$mapreduce_map_input_file" | hadoop fs -put - "$mapreduce_task_output_dir/side"\n'
        "hdfs dfs -put - /seen\n"
    )
    options = "-D mapreduce.job.maps=1 -input in -output out -mapper 'sh map.sh'"
    sh(f"HADOOP_CONF_DIR=conf FARO_HDFS_ROOT='../{root.name}' mapred streaming {options}")
    assert (root / "user/ann/out/side").read_text() == (root / "seen").read_text() == "b a\na\n"
    assert (root / "seen").stat().st_mode & 0o777 == 0o600


def test_an_output_on_hdfs_may_have_the_name_of_a_local_folder_that_is_shipped(words):
    sh("mkdir bin; echo cat > bin/map.sh; mapred streaming -input in -output bin -mapper 'sh bin/map.sh'")
    assert sh("hdfs dfs -cat 'bin/part-*'").stdout == "a\t\nb a\t\n"


def test_a_descriptor_of_a_plain_file_is_an_input_of_this_machine(words):
    job = "echo z > file; mapred streaming -output - -mapper cat -input"
    assert sh(f"{job} /dev/stdin < file").stdout == "z\t\n"
    assert sh(f"{job} in,/dev/fd/3 3< file").stdout == "a\t\nb a\t\nz\t\n"
