"""faro.record.dir keeps the shuffle of a job on one machine, and replay needs nothing else."""

import json
import os
import shutil
import signal
import stat
import subprocess
import tempfile

import pytest
from support.program import BUILD, FARO, ROOT, defines, faro, parts
from support.recordings import Recording
from support.running_job import EXACT, RunningJob, is_alive, script_job
from support.servers import wait_until

RECORD = {"faro.record.dir": "rec"}
ENCRYPTED = {"mapreduce.job.encrypted-intermediate-data": "true", "faro.record.key.file": "key"}
FIXTURE = ROOT / "tests/data/recording-1"
WORDCOUNT = Recording("wordcount")


@pytest.fixture(autouse=True)
def in_a_folder_with_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").mkdir()
    for number in range(3):
        lines = (f"k{line % 7}.{line * 37 % 101}.file{number} w{line % 5}\n" for line in range(200))
        (tmp_path / f"text/{number}").write_text("".join(lines))


def stream(settings=None, output="out", reducer="cat", **options):
    words = defines(RECORD | {"mapreduce.job.reduces": 3} | (settings or {}))
    return faro(
        "streaming",
        *words,
        "-input",
        "text",
        "-output",
        output,
        "-mapper",
        "cat",
        "-reducer",
        reducer,
        **options,
    )


def description_file(folder):
    (path,) = folder.glob("*/recording.json")
    return path


def assert_private(folder):
    for path in [folder, *folder.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"mapreduce.map.output.compress": "true", "mapreduce.map.output.compress.codec": "lz4"},
        {"mapred.output.compress": "true", "mapred.output.compression.codec": "bzip2"},
        {
            "stream.map.output.field.separator": ".",
            "stream.num.map.output.key.fields": 2,
            "map.output.key.field.separator": ".",
            "mapreduce.job.output.key.comparator.class": "keyfield",
            "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
            "mapreduce.job.partitioner.class": "keyfield",
            "mapreduce.partition.keypartitioner.options": "-k1,1",
            "faro.group.keycomparator.options": "-k1,1",
            "stream.reduce.input.field.separator": "|",
            "stream.reduce.output.field.separator": "|",
            "mapreduce.output.textoutputformat.separator": '"\\',
        },
    ],
)
def test_a_streaming_job_replays_to_its_own_part_files(settings, tmp_path):
    stream(settings)
    shutil.rmtree("text")
    shutil.move("rec", "moved away")
    result = faro("replay", "moved away", "--output", "again", "--reducer", "cat")
    assert parts("again") == parts("out") and len(parts("out")) == 3
    assert "Reduce input records=600" in result.stderr
    assert b"3 map outputs, 9 partitions" in faro("verify", "--order", "moved away").stdout
    faro("replay", "moved away", "--output", "one", "--reducer", "cat", "--partition", 1)
    assert list(parts("one").items()) == list(parts("out").items())[1:2]


@pytest.mark.parametrize("reducer", ["cat", ""])
def test_values_that_the_job_sorted_are_sorted_again(reducer):
    stream({"faro.streaming.sort.values": "true", "stream.map.output.field.separator": "."}, reducer=reducer)
    faro("replay", "rec", "--output", "again", *(["--reducer", reducer] if reducer else []))
    assert parts("again") == parts("out")
    fed = faro("replay", "rec", "--partition", 0).stdout
    assert fed == parts("out")["part-00000"]
    assert fed != faro("replay", "rec", "--partition", 0, "-Dfaro.streaming.sort.values=false").stdout


def test_an_exit_status_that_the_job_ignored_is_ignored_again():
    stream({"stream.non.zero.exit.is.failure": "false"}, reducer="grep k0.0.file1")
    faro("replay", "rec", "--output", "again", "--reducer", "grep k0.0.file1")
    assert parts("again") == parts("out") and not all(parts("out").values())


def test_a_replay_warns_of_a_side_file_that_two_reduces_write():
    stream()
    reducer = """sh -c 'cat > "$mapreduce_task_output_dir/side"'"""
    said = faro("replay", "rec", "--output", "again", "--reducer", reducer).stderr
    assert "reduce 1 replaced the output file side" in said


def test_one_map_of_a_recording_is_inspected_but_not_replayed(tmp_path):
    stream()
    first, second, _ = sorted(tmp_path.glob("rec/*/map-*"))
    for folder in (first, next(first.glob("attempt_*"))):
        result = faro("replay", folder, "--partition", 0, status=2)
        assert "only one map of a recording" in result.stderr and result.stdout == b""
    assert faro("inspect", second).stdout == faro("inspect", next(second.glob("*/file.out"))).stdout


def test_sort_keeps_the_tabs_of_its_own_outputs_and_of_another_jobs(tmp_path):
    (tmp_path / "text/tabs").write_text("a\tb\nc\t\nd\t\te\n")
    faro("run", "sort", "text", "sorted", "-Dfaro.record.dir=bare", "-Dmapreduce.job.reduces=2")
    description_file(tmp_path / "bare").unlink()
    stream()
    for folder, output in [("bare", "sorted"), ("rec", "out")]:
        faro("replay", folder, "--output", f"{output} again", "--job", "sort")
        assert parts(f"{output} again") == parts(output)


def test_a_jobs_own_code_replaces_the_java_classes_that_are_named():
    program = BUILD / "bin/own_order_job"
    faro("run", "longest-first", "text", "out", *defines(RECORD), program=program)
    java = "-Dmapreduce.job.output.key.comparator.class=com.example.LongestFirst"
    faro("replay", "rec", "--output", "again", "--job", "longest-first", java, program=program)
    assert parts("again") == parts("out")


def test_a_partition_prints_as_its_reducer_read_it():
    stream()
    assert faro("replay", "rec", "--partition", 2).stdout == parts("out")["part-00002"]
    first = json.loads(faro("replay", "rec", "--partition", 2, "--format", "json").stdout.splitlines()[0])
    assert parts("out")["part-00002"].decode().startswith(f"{first['key']}\t{first['value']}\n")


@pytest.mark.parametrize("job", ["wordcount", "sort", "terasort"])
def test_a_built_in_job_replays_with_no_partition_file(job):
    if job == "terasort":
        shutil.rmtree("text")
        faro("run", "teragen", 1000, "text")
    faro("run", job, "text", "out", *defines(RECORD), "-Dmapreduce.job.reduces=3")
    faro("replay", "rec", "--output", "named", "--job", job)
    faro("replay", "rec", "--output", "unnamed")
    assert parts("named") == parts("unnamed") == parts("out") and all(parts("out").values())


def test_each_job_of_a_chain_gets_a_folder(tmp_path):
    faro("run", "grep", "text", "out", "k[0-9]", *defines(RECORD))
    search, sort = sorted((tmp_path / "rec").iterdir())
    message = faro("replay", "rec", "--partition", 0, status=2).stderr
    assert f"rec/{search.name}" in message and f"rec/{sort.name}" in message
    assert faro("replay", search, "--partition", 0).stdout.startswith(b"k0\t")
    faro("replay", sort, "--output", "again", "--job", "grep")
    assert parts("again") == parts("out")
    assert faro("verify", "rec").stdout.startswith(b"ok: ")


def test_keys_in_a_jobs_own_order_need_its_program():
    program = BUILD / "bin/own_order_job"
    faro("run", "longest-first", "text", "out", *defines(RECORD), program=program)
    faro("replay", "rec", "--output", "again", program=program)
    assert parts("again") == parts("out")
    lengths = [
        len(line) for line in faro("replay", "rec", "--partition", 0, program=program).stdout.splitlines()
    ]
    assert lengths == sorted(lengths, reverse=True) and len(set(lengths)) > 1
    faro("replay", "rec", "--output", "counted", "--reducer", "wc -l", program=program)
    assert sum(map(int, parts("counted").values())) == 600
    assert b"heaviest keys" in faro("inspect", "rec", program=program).stdout
    assert "that job's program" in faro("replay", "rec", "--partition", 0, status=2).stderr


def test_a_failed_reducer_is_fixed_and_run_again_without_its_maps(tmp_path):
    stream(output="expected", settings={"faro.record.dir": ""})
    stream(reducer="false", status=1)
    assert b"which failed" in faro("inspect", "rec").stdout
    (tmp_path / "late.sh").write_text(
        'cat; [ "$mapreduce_task_partition" != 2 ] || { echo broke >&2; exit 3; }'
    )
    message = faro("replay", "rec", "--output", "out", "--reducer", "sh late.sh", status=1).stderr
    assert "reduce 2 failed" in message and "broke" in message
    assert not list(tmp_path.glob("*out*"))
    faro("replay", "rec", "--output", "out", "--reducer", "cat")
    assert parts("out") == parts("expected")


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT])
def test_a_replay_that_is_stopped_leaves_no_reducer_and_no_output(signal_number, tmp_path):
    stream({"stream.non.zero.exit.is.failure": "false"})
    (tmp_path / "slow.sh").write_text(
        f"sleep 100 &\necho $! > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid\nwait"
    )
    with subprocess.Popen([FARO, "replay", "rec", "--output", "again", "--reducer", "sh slow.sh"]) as replay:
        wait_until((tmp_path / "pid").exists)
        replay.send_signal(signal_number)
    wait_until(lambda: not is_alive(int((tmp_path / "pid").read_text())))
    assert (replay.returncode, (tmp_path / "again").exists()) == (1, False)


def test_only_the_attempt_that_counted_is_replayed(tmp_path):
    mapper = "if is 1 0; then echo junk; exit 3; fi"
    with RunningJob(tmp_path, script_job(tmp_path, mapper, settings=RECORD)) as job:
        job.finish()
    attempts = json.loads(description_file(tmp_path / "rec").read_text())["end"]["attempts"]
    assert [attempt[-3:] for attempt in attempts] == ["0_0", "1_1", "2_0"]
    first, second = (next(tmp_path.glob(f"rec/*/*/{attempt}")) for attempt in attempts[:2])
    shutil.copytree(first, second.with_name(attempts[1][:-1] + "2"))
    assert faro("replay", "rec", "--partition", 0).stdout == EXACT
    shutil.rmtree(second)
    for command in (["replay", "rec", "--partition", 0], ["verify", "rec"], ["inspect", "rec"]):
        result = faro(*command, status=1)
        assert f"map 1: {attempts[1]} counted" in result.stderr and result.stdout == b""


@pytest.mark.parametrize("tolerated", [0, 50])
def test_a_map_that_never_succeeded_is_missing_unless_the_job_went_on_without_it(tolerated, tmp_path):
    settings = RECORD | {"mapreduce.map.failures.maxpercent": tolerated, "faro.slots": 1}
    mapper = '[ "$mapreduce_task_partition" != 2 ] || exit 3'
    with RunningJob(tmp_path, script_job(tmp_path, mapper, settings=settings)) as job:
        job.finish(0 if tolerated else 1)
    result = faro("replay", "rec", "--partition", 0, status=0 if tolerated else 1)
    assert result.stdout == b"".join(parts("out").values())
    assert ("went on without 1" if tolerated else "map 2: no attempt of it had succeeded") in result.stderr
    assert len(list(tmp_path.glob("rec/*/*/*/file.out"))) == 2


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_job_keeps_its_recording(signal_number, tmp_path):
    reducer = 'touch "$HERE/reducing"; await never'
    with RunningJob(tmp_path, script_job(tmp_path, reducer=reducer, settings=RECORD)) as job:
        wait_until((tmp_path / "reducing").exists)
        job.process.send_signal(signal_number)
        job.process.wait()
    (tmp_path / "never").touch()
    assert faro("replay", "rec", "--partition", 0).stdout == EXACT


@pytest.mark.parametrize("scratch", [".", "/dev/shm"])
def test_a_recording_is_private_and_holds_no_other_setting(scratch, tmp_path):
    (tmp_path / "rec").mkdir(0o755)
    with tempfile.TemporaryDirectory(dir=scratch) as local_dir:
        settings = {"db.password": "hunter2", "mapreduce.job.name": "hunter2", "mapred.local.dir": local_dir}
        stream(settings, reducer="env TOKEN=hunter2 cat", umask=0)
    assert_private(tmp_path / "rec")
    assert "hunter2" not in description_file(tmp_path / "rec").read_text()
    assert faro("replay", "rec", "--partition", 0).stdout == parts("out")["part-00000"]


def test_a_description_cannot_name_a_command(tmp_path):
    stream()
    path = description_file(tmp_path / "rec")
    description = json.loads(path.read_text())
    description["settings"]["stream.reduce.streamprocessor"] = "false"
    path.write_text("\ufeff" + json.dumps(description, indent=1).replace("\n", "\r\n"))
    faro("replay", "rec", "--output", "again")
    assert parts("again") == parts("out")


@pytest.mark.parametrize(
    ("folder", "output", "cause"),
    [
        ("text", "out", "already exists"),
        ("text/0", "out", "already exists"),
        ("out", "out", "in the job's output"),
        ("out/rec", "out", "in the job's output"),
        ("link/rec", "out", "in the job's output"),
        ("rec", "rec/out", "would hold the job's output"),
    ],
)
def test_a_folder_that_is_in_use_is_refused_before_anything_runs(folder, output, cause, tmp_path):
    os.symlink("out", "link")
    assert cause in stream({"faro.record.dir": folder}, output, status=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "text"]


def test_a_job_with_no_reduces_says_that_nothing_is_recorded(tmp_path):
    assert "nothing is recorded" in stream({"mapreduce.job.reduces": 0}).stderr
    assert not (tmp_path / "rec").exists()


def test_an_encrypted_job_keeps_its_key_apart_and_never_replaces_it(tmp_path):
    stream(ENCRYPTED, umask=0)
    key = (tmp_path / "key").read_bytes()
    assert_private(tmp_path / "key")
    for path in tmp_path.glob("rec/**/*.*"):
        assert all(secret not in path.read_bytes() for secret in (key, key.hex().encode(), b".file0"))
    stream(ENCRYPTED | {"faro.record.dir": "second"}, "out2")
    for folder in ("rec", "second"):
        faro("replay", folder, "--output", f"{folder}-out", "--reducer", "cat", "--spill-key-file", "key")
        assert parts(f"{folder}-out") == parts("out")
    faro("verify", "rec", "--spill-key-file", "key")
    assert "--spill-key-file" in faro("replay", "rec", "--partition", 0, status=2).stderr
    (tmp_path / "wrong").write_bytes(bytes(16))
    assert (
        "spill key" in faro("replay", "rec", "--partition", 0, "--spill-key-file", "wrong", status=1).stderr
    )


@pytest.mark.parametrize(
    ("key_file", "cause"),
    [
        ("", "faro.record.key.file=FILE"),
        ("rec/key", "is in faro.record.dir"),
        ("link", "is in faro.record.dir"),
        ("out/key", "is in the job's output"),
        ("text/0", "is not private"),
        ("text/1", "needs a key of 16 raw bytes"),
    ],
)
def test_an_encrypted_job_needs_a_private_key_file_outside_the_recording(key_file, cause, tmp_path):
    os.symlink("rec/key", "link")
    os.chmod("text/0", 0o640)
    os.chmod("text/1", 0o600)
    assert cause in stream(ENCRYPTED | {"faro.record.key.file": key_file}, status=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "text"]


@pytest.mark.parametrize("writer", ["hadoop", "faro"])
def test_a_recording_of_version_1_still_replays(writer):
    faro("replay", FIXTURE / writer, "--output", "out", "--job", "wordcount")
    assert parts("out") == parts(WORDCOUNT.expected)
    output = next((FIXTURE / writer).rglob("file.out"))
    assert faro("inspect", output, "--partition", 0).stdout.splitlines()[0].split(b"\t")[1].isdigit()
    assert b" records" in faro("verify", "--order", output).stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda text: text.replace('"version":1', '"version":2'),
            "has version 2, and this faro reads version 1",
        ),
        (lambda text: text[:-20], "is not JSON"),
        (lambda text: "", "is not JSON"),
        (lambda text: "[]", "is not a JSON object"),
        (lambda text: text.replace('"maps":', '"maps":-'), "maps is missing, or is not a whole number"),
        (lambda text: text.replace('"maps":', '"maps":1,"x":'), "it gives the job 1 maps"),
        (lambda text: text.replace('"reduces":', '"reduces":9'), "partitions, but"),
        (lambda text: text.replace('"settings"', '"s"'), "settings is not a JSON object"),
    ],
)
def test_a_newer_or_damaged_description_is_named(change, cause, tmp_path):
    path = description_file(shutil.copytree(FIXTURE / "hadoop", tmp_path / "rec"))
    path.write_text(change(path.read_text()))
    result = faro("replay", "rec", "--partition", 0, status=1)
    assert cause in result.stderr and "recording.json" in result.stderr and result.stdout == b""
    assert cause in faro("verify", "rec", status=1).stderr


def test_another_jobs_output_in_a_recording_is_refused(tmp_path):
    shutil.copytree(FIXTURE / "hadoop", "rec")
    shutil.copytree(WORDCOUNT.local_dir, "rec/more")
    assert WORDCOUNT.job_id in faro("replay", "rec", "--partition", 0, status=2).stderr
