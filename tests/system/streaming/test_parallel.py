"""With --parallel, each line is still mapped exactly once, and no mapper is told a wrong file."""

import base64
import bz2
import functools
import gzip
import io
import os
import random
import tarfile
import zipfile

import pytest
from support.program import BUILD, faro, parts

PARALLEL = ["--parallel", "-Dfaro.slots=3"]
MAPS_ONLY = ["-numReduceTasks", "0"]
JOB = "org.apache.hadoop.mapreduce.JobCounter"
FILE_INPUT = "org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter"
# Prints the variables that describe the split, without mentioning their names.
SHOW_INPUT = "sh -c 'cat > /dev/null; env | grep -E \"^(mapreduce_)?map.input.[fsl]\" | sort; echo ran'"


@functools.cache
def lines():
    """Distinct lines that gzip cannot shrink to 4 MB."""
    rng = random.Random(1)
    return [b"%d " % n + base64.b64encode(rng.randbytes(rng.randrange(600))) for n in range(15_000)]


def packed(text):
    return gzip.compress(text, 1)


@functools.cache
def usual_gzip():
    return packed(b"\n".join(lines()) + b"\n")


def records(output):
    return sorted(line.removesuffix(b"\t") for line in output.splitlines())


def maps(job):
    return job.counters(JOB)["TOTAL_LAUNCHED_MAPS"]


@pytest.fixture
def folder(job):
    """A job whose input is a folder."""
    (job.folder / "in").unlink()
    return job


@pytest.fixture
def large(folder):
    folder.write("in/log.gz", usual_gzip())
    return folder


@pytest.fixture
def small(folder):
    for n in range(12):
        folder.write(f"in/{n:02}", f"line {n:02}\n")
    return folder


def test_without_the_flag_a_gzip_file_has_one_map_and_one_reduce(large):
    large.run("-Dfaro.slots=3", "-mapper", "cat")
    assert (maps(large), len(parts(large.output))) == (1, 1)


@pytest.mark.parametrize("flag", ["--parallel", "-Dfaro.streaming.parallel=true"])
def test_a_gzip_file_is_dealt_to_a_map_for_each_slot(large, flag):
    assert records(large.run(flag, "-Dfaro.slots=3", "-mapper", "cat", "-reducer", "cat")) == sorted(lines())
    assert (maps(large), len(parts(large.output))) == (3, 3)
    assert large.counters()["MAP_INPUT_RECORDS"] == len(lines())
    assert large.counters(FILE_INPUT)["BYTES_READ"] == len(usual_gzip())


def test_shares_are_even_and_are_runs_of_lines_in_their_order(large):
    large.run(*PARALLEL, *MAPS_ONLY, "-mapper", "cut -d ' ' -f 1")
    shares = [[int(line) for line in part.splitlines()] for part in parts(large.output).values()]
    assert len(shares) == 3
    assert shares[0][:20] == list(range(20))
    for share in shares:
        assert share == sorted(share)
        assert 4500 < len(share) < 5500


def awkward_files():
    text = b"\n".join(lines())
    long_lines = [b"x" * 3_000_000, *lines(), b"", b"y" * 700_000, b""]
    yield "CRLF and a byte order mark", packed(b"\xef\xbb\xbf" + b"\r\n".join(lines()) + b"\r\n"), []
    yield "CR", packed(b"\r".join(lines())), []
    yield "long and empty lines", packed(b"\n".join(long_lines)), []
    yield "members that end inside a line", packed(text[:999_999]) + packed(b"") + packed(text[999_999:]), []
    yield (
        "a delimiter that can overlap",
        packed(b"|||".join(lines())),
        ["-Dtextinputformat.record.delimiter=||"],
    )
    yield "keys and values", packed(text.replace(b" ", b"\t")), ["-inputformat", "KeyValueTextInputFormat"]
    yield "skipped lines", packed(text), ["-Dmapreduce.input.linerecordreader.line.maxlength=500"]


def test_dealt_records_and_their_offsets_are_those_of_one_map(folder):
    words = [*MAPS_ONLY, "-mapper", "cat", "-Dstream.map.input.ignoreKey=false", "-input", "in"]
    for number, (name, content, options) in enumerate(awkward_files()):
        folder.write("in/log.gz", content)
        outputs = []
        for output, flags in ((f"one {number}", []), (f"dealt {number}", PARALLEL)):
            faro("streaming", *words, *options, *flags, "-output", output, cwd=folder.folder)
            outputs.append(list(parts(folder.folder / output).values()))
        assert [len(output) for output in outputs] == [1, 3], name
        assert records(b"".join(outputs[1])) == records(outputs[0][0]), name


@pytest.mark.parametrize("damage", ["cut short", "checksum"])
def test_a_damaged_file_fails_the_job(folder, damage):
    whole = usual_gzip()
    folder.write("in/log.gz", whole[:-1000] if damage == "cut short" else whole[:-8] + bytes(4) + whole[-4:])
    assert "log.gz, share " in folder.fail(*PARALLEL, "-mapper", "cat")


def test_a_retry_maps_the_same_lines(large):
    large.write("map.sh", "case $mapred_task_id in *1_0) head -n 900; exit 1;; esac; cat")
    assert records(large.run(*PARALLEL, "-mapper", "sh map.sh")) == sorted(lines())
    assert large.counters(JOB)["NUM_FAILED_MAPS"] == 1
    assert large.counters()["MAP_INPUT_RECORDS"] == len(lines())


def test_a_speculative_attempt_maps_the_same_lines(large):
    large.write("map.sh", "case $mapred_task_id in *1_0) head -n 900; sleep 600;; esac; cat")
    output = large.run(*PARALLEL, *MAPS_ONLY, "-mapper", "sh map.sh", "-Dmapreduce.map.speculative=true")
    assert records(output) == sorted(lines())
    assert large.counters(JOB)["NUM_KILLED_MAPS"] >= 1


def test_a_file_that_is_named_twice_is_mapped_twice(large):
    assert records(large.run(*PARALLEL, "-input", "in/log.gz", "-mapper", "cat")) == sorted(lines() * 2)


def test_a_dealt_mapper_is_told_its_file_but_no_range(large):
    name = f"map_input_file=file:{large.folder}/in/log.gz".encode()
    expected = [name, b"mapreduce_" + name, b"ran"] * 3
    assert records(large.run(*PARALLEL, *MAPS_ONLY, "-mapper", SHOW_INPUT)) == sorted(expected)


@pytest.mark.parametrize(("variable", "count"), [("map_input_file", 3), ("map_input_start", 1)])
def test_only_a_mention_of_the_range_keeps_a_file_whole(large, variable, count):
    large.run(*PARALLEL, "-mapper", f"sh -c 'cat > /dev/null; test -n \"${variable}\"'")
    assert maps(large) == count


def test_small_files_share_a_mapper_and_each_is_read_by_its_own_rules(folder):
    for n in range(10):
        folder.write(f"in/{n}-bom", b"\xef\xbb\xbfa\r\nb")
        folder.write(f"in/{n}-empty", b"")
        folder.write(f"in/{n}.gz", packed(b"c"))
        folder.write(f"in/{n}.bz2", bz2.compress(b"d\n"))
    output = folder.run(*PARALLEL, "-mapper", "sh -c 'cat; echo ran'", "-Dstream.map.input.ignoreKey=false")
    assert records(output) == sorted([b"0\ta", b"6\tb", b"0\tc", b"0\td"] * 10 + [b"ran"] * 3)
    assert folder.counters()["MAP_INPUT_RECORDS"] == 40
    sizes = sum(path.stat().st_size for path in (folder.folder / "in").iterdir())
    assert folder.counters(FILE_INPUT)["BYTES_READ"] == sizes


def test_sequence_files_of_different_types_get_a_mapper_each(folder):
    folder.write("text", "k\tv\n")
    for name, mapper in (("a", []), ("b", ["-mapper", "cat"]), ("c", [])):
        words = ["-input", "text", "-output", f"in/{name}", "-outputformat", "SequenceFileOutputFormat"]
        faro("streaming", *words, *mapper, cwd=folder.folder)
    words = ["-inputformat", "SequenceFileInputFormat", "-Dmapred.input.dir.recursive=true", "-mapper", "cat"]
    assert records(folder.run("--parallel", "-Dfaro.slots=1", *words)) == [b"0\tk\tv", b"0\tk\tv", b"k\tv"]
    assert maps(folder) == 1


@pytest.mark.parametrize("stage", [["-mapper", SHOW_INPUT], ["-mapper", "cat", "-combiner", SHOW_INPUT]])
def test_a_shared_mapper_is_told_no_file_even_if_faro_was(small, stage):
    inherited = os.environ | {"map_input_file": "outer", "mapreduce_map_input_start": "0"}
    words = [*PARALLEL, *stage, "-numReduceTasks", "1", "-Dmapreduce.map.input.length=7"]
    assert records(small.run(*words, env=inherited)) == [b"ran"] * 3


def test_a_damaged_file_among_shared_ones_is_named(small):
    small.write("in/05.gz", packed(b"line\n")[:-3])
    assert "05.gz" in small.fail(*PARALLEL, "-mapper", "cat")


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


# A file's name, what makes its bytes from a script's, and the words that use it. {} is the job's folder.
PLACES = {
    "a named script": ("map.sh", bytes, ["-mapper", "sh map.sh"]),
    "an absolute path": ("map.sh", bytes, ["-mapper", "sh '{}/map.sh'"]),
    "an absolute folder": ("lib/map.sh", bytes, ["-mapper", "sh -c 'cd \"{}/lib\"; sh map.sh'"]),
    "a program along PATH": ("bin/my-mapper", bytes, ["-mapper", "my-mapper"]),
    "the PATH of -cmdenv": ("own/run", bytes, ["-mapper", "run", "-cmdenv", "PATH={}/own:/usr/bin:/bin"]),
    "the PATH of maps": (
        "own/run",
        bytes,
        ["-mapper", "run", "-Dmapreduce.map.env=A=1,PATH=$HOME/own:$PATH"],
    ),
    "the home folder": ("own/map.sh", bytes, ["-mapper", "sh -c 'sh ~/own/map.sh'"]),
    "an inherited variable": ("own/map.sh", bytes, ["-mapper", "sh -c 'sh \"$HOME\"/own/map.sh'"]),
    "a folder in a variable": ("own/a", bytes, ["-mapper", "sh -c 'sh \"$D/a\"'", "-cmdenv", "D={}/own"]),
    "a script in a variable": ("own/a", bytes, ["-mapper", "sh -c 'sh \"$S\"'", "-cmdenv", "S={}/own/a B=1"]),
    "the work folder": ("w/map.sh", bytes, ["-mapper", "sh map.sh", "-Dfaro.streaming.work.dir={}/w"]),
    "a shipped folder": ("lib/a/b.py", bytes, ["-mapper", "cat", "-files", "lib"]),
    "across two reads": ("a", lambda text: b" " * 65520 + text, ["-mapper", "cat", "-files", "a"]),
    "a zip file": ("a.ZIP", lambda text: zipped("a/b.py", text), ["-mapper", "cat", "-archives", "a.ZIP"]),
    "an egg": ("a.egg", lambda text: zipped("mrjob/b.py", text), ["-mapper", "cat", "-files", "a.egg"]),
    "a tar file": ("a.tgz", lambda text: tarred("b.py", text), ["-mapper", "cat", "-archives", "a.tgz#x"]),
    "nested archives": (
        "a.tgz",
        lambda text: tarred("b.whl", zipped("c.py", text)),
        ["-mapper", "cat", "-archives", "a.tgz"],
    ),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("variable", "count"), [("map_input_file", 12), ("something_else", 3)])
def test_files_share_a_mapper_unless_the_code_mentions_their_name(small, place, variable, count):
    name, pack, words = PLACES[place]
    small.write(name, pack(f"cat # uses ${variable}\n".encode() + b"#" * 200), 0o755)
    environment = os.environ | {"PATH": f"{small.folder}/bin:{os.environ['PATH']}", "HOME": str(small.folder)}
    output = small.run(*PARALLEL, *(word.format(small.folder) for word in words), env=environment)
    assert (len(records(output)), maps(small)) == (12, count)


@pytest.mark.parametrize(
    "mention", ["mapreduce_map_input_file", "mapreduce.map.input.file", "map.input.file", "map_input_length"]
)
def test_every_spelling_counts_as_a_mention(small, mention):
    small.run(*PARALLEL, "-mapper", f"sh -c 'cat # {mention}'")
    assert maps(small) == 12


def test_a_name_that_is_passed_in_a_variable_counts_as_a_mention(small):
    output = small.run(*PARALLEL, "-mapper", "sh -c 'printenv $NAME'", "-cmdenv", "NAME=map_input_file")
    assert records(output) == [f"file:{small.folder}/in/{n:02}".encode() for n in range(12)]


@pytest.mark.parametrize(
    "words", [["-inputformat", "NLineInputFormat"], ["-Dmapreduce.map.failures.maxpercent=10"]]
)
def test_maps_that_the_user_counts_on_stay_as_they_are(small, words):
    small.run(*PARALLEL, "-mapper", "cat", *words)
    assert maps(small) == 12


def test_a_plain_file_is_split_for_each_slot(folder):
    folder.write("in/log", b"\n".join(lines()[:1000]))
    words = ["-input", "in", "-output", "out", "-mapper", "cat", *MAPS_ONLY]
    faro("streaming", *PARALLEL, *words, cwd=folder.folder)
    assert len(parts(folder.output)) == 3
    assert records(b"".join(parts(folder.output).values())) == sorted(lines()[:1000])


@pytest.mark.parametrize(
    ("words", "count"),
    [([], 2), (["-numReduceTasks", "1"], 1), (["-Dmapred.reduce.tasks=5"], 5), (["-reducer", "NONE"], 1)],
)
def test_there_are_several_reduces_unless_the_user_gave_a_number(job, words, count):
    assert records(job.run(*PARALLEL, "-mapper", "cat", *words)) == [b"a\t1", b"b\t2"]
    assert len(parts(job.output)) == count


def test_a_site_file_turns_it_on_for_the_stand_in(small, root):
    site = "<configuration><property><name>faro.streaming.parallel</name><value>true</value></property>"
    small.write("site.xml", site + "</configuration>")
    words = ["-conf", small.folder / "site.xml", "-fs", "file:///", "-Dfaro.slots=3", "-mapper", "cat"]
    words += ["-input", small.folder / "in", "-output", small.output]
    result = faro("jar", "hadoop-streaming.jar", *words, program=BUILD / "bin/faro-hadoop")
    assert "number of splits:3" in result.stderr
