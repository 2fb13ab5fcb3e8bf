"""faro replay, on copies of what Hadoop's and Tez's maps left on their disks."""

import gzip
import json
import shutil

import pytest
from support.fetching import reading_words
from support.map_outputs import raw_segment, text, write_map_output
from support.program import BUILD, FARO, ROOT, defines, faro, parts
from support.recordings import SHUFFLED, Recording

PLAIN = Recording("text-plain")
TEZ = ROOT / "tests/data/tez-outputs"


def lay_out(folder, data_path, index_path=None):
    """Copies PLAIN's outputs to the paths that two patterns give."""
    for number, attempt in enumerate(PLAIN.maps):
        for pattern, name in [
            (data_path, "file.out"),
            (index_path or f"{data_path}.index", "file.out.index"),
        ]:
            local_id = attempt.replace("_1700000000000_", "_local1234_")
            target = folder / pattern.format(id=attempt, local_id=local_id, n=number, m=number + 1)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(PLAIN.output_folder(attempt) / name, target)
    return folder


def put(folder, attempt, *keys):
    """A map output of one partition."""
    (folder / attempt).mkdir(parents=True, exist_ok=True)
    records = [(text(key), text(b"v")) for key in keys]
    return write_map_output(folder / attempt / "file.out", [raw_segment(records)])


def assert_replays(folder, *words):
    result = faro("replay", folder, "--partition", 1, "--format", "hex", *words)
    PLAIN.assert_merged(1, result.stdout)
    return result.stderr


def refusal(folder, *words, status=1):
    """Neither way to replay may give any answer."""
    printing = faro("replay", folder, "--partition", 0, *words, status=status)
    out = folder.parent / f"{folder.name}-out"
    reducing = faro("replay", folder, "--output", out, "--reducer", "cat", *words, status=status)
    assert (printing.stdout, out.exists(), printing.stderr) == (b"", False, reducing.stderr)
    return printing.stderr


@pytest.mark.parametrize("recording", SHUFFLED, ids=repr)
def test_every_partition_is_what_hadoop_fed_its_reducer(recording, tmp_path):
    words = ["replay", recording.local_dir, "--format", "hex", *reading_words(recording, tmp_path)]
    for partition in range(recording.reduces):
        recording.assert_merged(partition, faro(*words, "--partition", partition).stdout)


@pytest.mark.parametrize(
    "recording", [one for one in SHUFFLED if one.merge_order_unique or one.job == "wordcount"], ids=repr
)
def test_reducing_gives_hadoops_part_files(recording, tmp_path):
    program, job, words = FARO, recording.job, reading_words(recording, tmp_path)
    if recording.job == "secondary-sort":
        program, job = BUILD / "bin/api_jobs", "join-values"
        words += ["-Dmapreduce.job.output.group.comparator.class=keyfield"]
        words += [f"-Dfaro.group.keycomparator.options={recording.group_options}"]
    faro("replay", recording.local_dir, "--output", tmp_path / "out", "--job", job, *words, program=program)

    def decoded(folder, name):
        if recording.name.startswith("seq") and parts(folder)["part-r-00000"].startswith(b"SEQ"):
            read = {"mapreduce.job.inputformat.class": "sequencefile", "mapreduce.job.reduces": 0}
            for part in parts(folder):
                faro("run", "identity", folder / part, tmp_path / name / part, *defines(read))
            return {part: parts(tmp_path / name / part) for part in parts(folder)}
        return {key: gzip.decompress(data) if ".gz" in key else data for key, data in parts(folder).items()}

    assert decoded(tmp_path / "out", "ours") == decoded(recording.expected, "hadoops")
    assert (tmp_path / "out/_SUCCESS").exists()


@pytest.mark.parametrize(
    "paths",
    [
        ["{id}/file.out"],
        ["localRunner/me/jobcache/job_local1234_0007/{local_id}/output/file.out"],
        ["node {n}/disk/output/{id}/file.out"],
        ["disk1/{id}/file.out", "disk2/{id}/file.out.index"],
        ["{id}.out"],
        ["{id}.out", "{id}.index"],
        ["{id}_file.out"],
        ["map{n}/file.out"],
        ["{m}.out"],
    ],
    ids=str,
)
def test_any_layout_replays(paths, tmp_path):
    assert "found 3 maps" in assert_replays(lay_out(tmp_path / "a copy", *paths))
    assert faro("verify", "--order", tmp_path / "a copy").stdout.startswith(b"ok: 3 map outputs")


def test_spills_and_other_files_are_passed_over(tmp_path):
    lay_out(tmp_path, "output/{id}/file.out")
    reduce = PLAIN.maps[0].replace("_m_", "_r_")
    for name in [f"{PLAIN.maps[0]}_spill_0.out", f"output/{PLAIN.maps[1]}/spill1.out", f"{reduce}/map_0.out"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_map_output(tmp_path / name, [raw_segment([(text(b"stray"), text(b""))])] * 3)
    for name in ["words.index", "words", f"output/{PLAIN.maps[0]}/._file.out.index", ".file.out.crc"]:
        (tmp_path / name).write_text("not an index")
    (tmp_path / "job.jar").symlink_to("/no/such/file")
    (tmp_path / "loop").symlink_to(".")
    assert_replays(tmp_path)


def test_a_read_only_copy_behind_links_is_left_as_it_was(tmp_path):
    lay_out(tmp_path / "real", "{id}/file.out")
    (tmp_path / "links").mkdir()
    for attempt in PLAIN.maps:
        (tmp_path / "links" / attempt).symlink_to(tmp_path / "real" / attempt)
    (tmp_path / "link").symlink_to("links")
    paths = [tmp_path / "real", *(tmp_path / "real").rglob("*")]
    for path in paths:
        path.chmod(0o500 if path.is_dir() else 0o400)
    before = [path.stat().st_ctime_ns for path in paths]
    assert_replays(tmp_path / "link")
    assert [path.stat().st_ctime_ns for path in paths] == before


def test_a_map_counts_once_by_its_last_whole_attempt(tmp_path):
    put(tmp_path, "attempt_1_0001_m_000000_9", b"failed")
    put(tmp_path, "attempt_1_0001_m_000000_10", b"a", b"c")
    put(tmp_path, "attempt_1_0001_m_000000_11", b"killed").with_suffix(".out.index").unlink()
    for node in ("node1", "node2"):
        put(tmp_path / node, "attempt_1_0001_m_000001_0", b"b")
    result = faro("replay", tmp_path, "--partition", 0)
    assert result.stdout == b"a\tv\nb\tv\nc\tv\n"
    assert "attempts of map 0 differ" in result.stderr and "map 1" not in result.stderr


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda maps: shutil.rmtree(maps[0]), "map 0: no attempt of it is there"),
        (lambda maps: shutil.rmtree(maps[1]), "map 1: no attempt of it is there"),
        (lambda maps: (maps[2] / "file.out").unlink(), "_1000/file.out.index has no file.out"),
        (lambda maps: (maps[2] / "file.out.index").unlink(), "_1000/file.out has no file.out.index"),
        (lambda maps: [path.unlink() for path in maps[2].iterdir()], "map 2: its attempt left no file.out"),
        (lambda maps: (maps[1] / "file.out").write_bytes(b"short"), "1_1/file.out, partition 0"),
        (lambda maps: (maps[1] / "file.out.index").write_bytes(bytes(32)), "1_1/file.out.index"),
        (lambda maps: put(maps[1].parent, maps[1].name, b"a"), "has 1 partitions, but"),
    ],
)
def test_a_missing_or_damaged_map_is_named(damage, cause, tmp_path):
    folder = lay_out(tmp_path / "copy", "{id}/file.out")
    damage([folder / attempt for attempt in PLAIN.maps])
    assert cause in refusal(folder)


def test_a_gap_shows_without_attempt_ids(tmp_path):
    shutil.rmtree(lay_out(tmp_path / "copy", "map{n}/file.out") / "map1")
    assert "map 1: no attempt" in refusal(tmp_path / "copy")


def test_the_total_is_checked_if_it_is_given(tmp_path):
    folder = lay_out(tmp_path / "copy", "{id}/file.out")
    assert "found" not in assert_replays(folder, "-Dmapreduce.job.maps=3")
    assert "map 3: no attempt" in refusal(folder, "-Dmapreduce.job.maps=4")
    assert "and 1999999987 more" in refusal(folder, "-Dmapreduce.job.maps=2000000000")
    assert "mapreduce.job.maps is 2, but" in refusal(folder, "-Dmapreduce.job.maps=2", status=2)
    assert "have 3 partitions" in refusal(folder, "-Dmapreduce.job.reduces=2", status=2)


def test_two_jobs_in_one_folder_are_named(tmp_path):
    put(tmp_path / "copy", "attempt_1_0001_m_000000_0", b"a")
    put(tmp_path / "copy", "attempt_1_0002_m_000001_0", b"b")
    message = refusal(tmp_path / "copy", status=2)
    assert "job_1_0001" in message and "job_1_0002" in message


def test_a_fault_at_the_end_of_a_large_input_leaves_no_answer(tmp_path):
    keys = [b"%07d" % number for number in range(60_000)]
    put(tmp_path / "copy", "attempt_1_0001_m_000000_0", *keys)
    path = put(tmp_path / "copy", "attempt_1_0001_m_000001_0", *keys, b"0")
    assert f"{path}, partition 0: record 60001 is out of order" in refusal(tmp_path / "copy")
    accepted = faro("replay", tmp_path / "copy", "--partition", 0, "-Dfaro.shuffle.check.order=false")
    assert accepted.stdout.count(b"\n") == 120_001
    put(tmp_path / "copy", path.parent.name, *keys)
    path.write_bytes(path.read_bytes()[:-7] + b"w" + path.read_bytes()[-6:])
    assert f"{path}, partition 0" in refusal(tmp_path / "copy")


def test_a_clusters_job_xml_gives_the_settings_and_its_own_places_are_ignored(tmp_path):
    recording = Recording("wordcount-spills-snappy")
    settings = {
        key: value for key, value in recording.settings.items() if not key.endswith("value.class")
    } | {
        "mapreduce.job.output.value.class": "org.apache.hadoop.io.IntWritable",
        "mapreduce.job.map.class": "com.example.Words",
        "mapreduce.job.reduce.class": "com.example.Sum",
        "mapreduce.job.partitioner.class": "com.example.ByWord",
        "mapreduce.job.maps": len(recording.maps),
        "mapred.reducer.new-api": "true",
        "mapreduce.output.textoutputformat.separator": ",",
        "mapreduce.framework.name": "yarn",
        "mapreduce.shuffle.ssl.enabled": "true",
        "mapreduce.cluster.local.dir": "/dev/null/local",
        "mapreduce.job.cache.files": "hdfs:///gone#gone",
        "fs.defaultFS": "hdfs://localhost:1",
    }
    pairs = (
        f"<property><name>{key}</name><value>{value}</value></property>" for key, value in settings.items()
    )
    (tmp_path / "job.xml").write_text(f"<configuration>{''.join(pairs)}</configuration>")
    (tmp_path / "sum.awk").write_text(
        'BEGIN { FS = OFS = "\\t" } $1 "" != word { if (NR > 1) print word, sum; word = $1 ""; sum = 0 }'
        "{ sum += $2 } END { if (NR) print word, sum }"
    )
    words = ["replay", recording.local_dir, "--conf", "job.xml", "--output"]
    faro(*words, "command", "--reducer", "awk -f sum.awk", cwd=tmp_path)
    faro(*words, "job", "--job", "wordcount", cwd=tmp_path)
    expected = {name: data.replace(b"\t", b",") for name, data in parts(recording.expected).items()}
    assert parts(tmp_path / "command") == parts(tmp_path / "job") == expected
    assert "runs no Java" in faro(*words, "neither", cwd=tmp_path, status=2).stderr


def test_a_class_that_faro_lacks_is_refused_by_name_and_can_be_removed_or_read_as_raw(tmp_path):
    group = "mapreduce.job.output.group.comparator.class"
    (tmp_path / "job.xml").write_text(
        f"<configuration><property><name>{group}</name><value>com.example.Own</value></property></configuration>"
    )
    words = ["replay", PLAIN.local_dir, "--conf", tmp_path / "job.xml", "--output", tmp_path / "out"]
    assert "com.example.Own" in faro(*words, status=2).stderr
    faro(*words, f"-D{group}=")
    assert parts(tmp_path / "out") == parts(PLAIN.expected)

    key, value = "-Dmapreduce.map.output.key.class", "-Dmapreduce.map.output.value.class"
    for number, keys in enumerate([(b"a", b"aa"), (b"b", b"ba")]):
        put(tmp_path / "copy", f"attempt_1_0001_m_00000{number}_0", *keys)
    words = ["replay", tmp_path / "copy", "--partition", 0]
    assert f"-D {key[2:]}=raw" in faro(*words, f"{key}=com.example.Key", status=2).stderr
    assert faro(*words, f"{key}=raw").stdout == b"0161\tv\n0162\tv\n026161\tv\n026261\tv\n"
    assert faro(*words, f"{value}=raw").stdout == b"a\t0176\naa\t0176\nb\t0176\nba\t0176\n"
    put(tmp_path / "copy", "attempt_1_0001_m_000002_0", b"aa", b"b")
    assert "is out of order" in faro(*words, f"{key}=raw", status=1).stderr


@pytest.mark.parametrize("vertex", ["plain", "compressed"])
def test_the_outputs_of_a_tez_vertex_replay(vertex):
    words = ["-Dmapreduce.map.output.compress=true"] * (vertex == "compressed")
    printed = [faro("replay", TEZ / vertex, "--partition", number, *words).stdout for number in range(3)]
    assert printed[1:] == [b"", b"z\t0\n"]
    assert [line[:1] for line in printed[0].splitlines()] == [b"a"] * 2 + [b"b"] * 6 + [b"c"] * 2 + [b"d"] * 4
    pairs = [b"a\t%d0", b"b\t%d1", b"b\t%d2", b"b\t%d3", b"c\t%d4", b"d\t%d5", b"d\t%d6"]
    assert sorted(printed[0].splitlines()) == sorted(pair % task for pair in pairs for task in range(2))


def test_faults_in_tez_outputs_are_named(tmp_path):
    assert "Tez's format" in faro("verify", TEZ / "plain", status=2).stderr
    assert "is compressed" in faro("replay", TEZ / "compressed", "--partition", 0, status=2).stderr
    assert "vertex_1700000000000_0001_1_01" in faro("replay", TEZ, "--partition", 0, status=2).stderr
    path = next(shutil.copytree(TEZ / "plain", tmp_path / "copy").rglob("file.out"))
    path.write_bytes(path.read_bytes().replace(b"\x01c", b"\x01x"))
    assert f"{path}, partition 0" in refusal(tmp_path / "copy")


def test_inspect_shows_the_skew_across_maps_and_the_heaviest_keys(tmp_path):
    light = [(text(b"k%02d" % number), text(b"")) for number in range(30)]
    hostile = (text(b"\x1b[2J\n\xff" + b"x" * 200), text(b""))
    for number in range(2):
        heavy = [hostile, (text(b"hot"), text(b"v" * 95)), (text(b"hot"), text(b"v" * 95)), *light]
        write_map_output(
            tmp_path / f"attempt_1_0001_m_00000{number}_0.out", map(raw_segment, [light[:1], heavy])
        )
    lines = faro("inspect", tmp_path).stdout.decode().splitlines()
    assert lines[:11] == [
        "job_1_0001: 2 maps, 2 partitions",
        "partition     raw bytes  stored bytes   share",
        "        0            18            26    1.4%",
        "        1          1256          1264   98.6% ########################",
        "    total          1274          1290",
        "skew: the largest, partition 1, is 1.97 times the mean",
        "",
        "The heaviest keys of partition 1:",
        "      records         bytes   share  key",
        "            2           418   37.4%  \\x1b[2J\\x0a\\xff" + "x" * 74 + "...",
        "            4           400   35.8%  hot",
    ]
    summary = json.loads(faro("inspect", tmp_path, "--format", "json").stdout)
    assert (summary["maps"], summary["largest"], len(summary["heaviest_keys"])) == (2, 1, 10)
    assert summary["heaviest_keys"][1:3] == [
        {"key": "hot", "records": 4, "bytes": 400},
        {"key": "k00", "records": 2, "bytes": 10},
    ]


@pytest.mark.parametrize(
    ("name", "setting"),
    [("codec-snappy", "compress.codec"), ("key-int", "key.class"), ("secondary-sort", "comparator.class")],
)
def test_inspect_shows_the_skew_of_outputs_that_it_cannot_decode(name, setting):
    result = faro("inspect", Recording(name).local_dir)
    assert b"skew:" in result.stdout and setting in result.stderr


def test_inspect_does_not_take_damage_for_a_missing_setting(tmp_path):
    path = put(tmp_path, "attempt_1_0001_m_000000_0", b"a")
    path.write_bytes(path.read_bytes().replace(b"a", b"b"))
    assert "checksum" in faro("inspect", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "give --partition N"),
        (["--partition", 3], "from 0 to 2"),
        (["--partition", 0, "--reducer", "cat"], "--reducer needs --output"),
        (["--output", "out", "--reducer", "cat", "--job", "sort"], "not both"),
        (["--output", "out", "--reducer", ""], "--reducer is empty"),
        (["--output", "out", "--job", "absent"], "unknown job"),
        (["--output", "."], "already exists"),
    ],
)
def test_wrong_usage_is_status_2(words, cause, tmp_path):
    assert cause in faro("replay", PLAIN.local_dir, *words, cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())
