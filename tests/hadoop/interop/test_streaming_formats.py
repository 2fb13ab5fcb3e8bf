"""Streaming's less usual formats, Writables and commands, through real Hadoop and through faro."""

import bz2
import gzip
import json

import pytest
from support.hadoop import java, local_runner
from support.program import ROOT, faro, parts

LIB = "org.apache.hadoop.mapred.lib."
IO = "org.apache.hadoop.io."
TYPES = [
    *(f"{name}Writable" for name in ("Boolean", "Byte", "Short", "Int", "Long", "VInt", "VLong", "Float")),
    *(f"{name}Writable" for name in ("Double", "Null", "Bytes", "TypedBytes", "Map", "SortedMap")),
    *("Text", "MD5Hash", "UTF8"),
]
COMPARABLE = [name for name in TYPES if "Map" not in name]
TEXTS = "empty0,a,b,empty1,c.gz,d,e.bz2,f"
# Each part names its file, since equal sizes leave the numbers of the parts open.
NAMED = "sh -c 'basename $map_input_file; od -c'"
MAPS_ONLY = ["-numReduceTasks", "0"]


def sequence_job(input_format, *settings, types=TYPES):
    files = ",".join(f"types/{name}" for name in types)
    return [*settings, "-inputformat", input_format, "-input", files, "-mapper", NAMED, *MAPS_ONLY]


def combine_job(*settings):
    mapper = "sh -c 'echo $(basename $mapreduce_map_input_file) $map_input_start $map_input_length; cat'"
    words = ["-inputformat", LIB + "CombineTextInputFormat", "-input", TEXTS, "-mapper", mapper, *MAPS_ONLY]
    return [*(f"-Dmapreduce.input.fileinputformat.split.{setting}" for setting in settings), *words]


def identity_job(name):
    classes = [f"-Dmapreduce.{key}.class={IO}{name}" for key in ("map.output.key", "map.output.value")]
    words = ["-inputformat", "SequenceFileInputFormat", "-input", f"types/{name}", "-numReduceTasks", "3"]
    return [*classes, *words, "-mapper", LIB + "IdentityMapper"]


JOBS = {
    "text": sequence_job("SequenceFileInputFormat"),
    "rawbytes": sequence_job("SequenceFileInputFormat", "-Dstream.map.input=rawbytes"),
    "typedbytes": sequence_job("SequenceFileInputFormat", "-Dstream.map.input=typedbytes"),
    "as-text": sequence_job("SequenceFileAsTextInputFormat", types=COMPARABLE),
    "as-binary": sequence_job("org.apache.hadoop.mapred.SequenceFileAsBinaryInputFormat"),
    "as-binary-rawbytes": sequence_job(
        "org.apache.hadoop.mapred.SequenceFileAsBinaryInputFormat", "-Dstream.map.input=rawbytes"
    ),
    **{f"sort-{name}": identity_job(name) for name in ("ByteWritable", "ShortWritable", "MD5Hash", "UTF8")},
    "combine": combine_job(),
    "combine-100": combine_job("maxsize=100"),
    "combine-700": combine_job("maxsize=700", "minsize.per.node=50", "minsize.per.rack=60"),
    "combine-sequence-files": [
        *("-inputformat", LIB + "CombineSequenceFileInputFormat", "-input", "types/Text,types/Text"),
        *("-mapper", "cat", *MAPS_ONLY),
    ],
    "local-copies": [
        *("-files", "a,b#other", "-archives", "c.gz", "-input", "a", *MAPS_ONLY, "-mapper"),
        "sh -c 'for list in $mapreduce_job_cache_local_files $mapreduce_job_cache_local_archives; do "
        'echo $list | sed s/file://g | tr , " " | xargs cat | cksum; done\'',
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The inputs, and in `hadoop` what Hadoop has made of them."""
    root = tmp_path_factory.mktemp("formats")
    for number, name in enumerate(TEXTS.split(",")):
        text = b"".join(b"%s line %d\n" % (name.encode(), line) for line in range(number * 7 % 45))
        compress = {"c.gz": gzip.compress, "e.bz2": bz2.compress}.get(name, bytes)
        (root / name).write_bytes(b"" if name.startswith("empty") else compress(text))
    (root / "hadoop").mkdir()
    (root / "typed").write_bytes(b"\x03\0\0\0\x07\x09\x07\0\0\0\x01a\x02\x01\xff" * 3)
    faro(
        "hadoop",
        "jar",
        "streaming.jar",
        "loadtb",
        f"file:{root}/faro.seq",
        input=(root / "typed").read_bytes(),
    )
    quick = [*local_runner(root / "scratch"), "-Dmapreduce.task.io.sort.mb=1", "-Dmapreduce.job.maps=1"]
    lines = [
        *(
            ["typed", "log", "streamjob", *quick, *words, "-output", f"hadoop/{name}"]
            for name, words in JOBS.items()
        ),
        *(["typed", f"hadoop/{name}", "dumptb", f"types/{name}"] for name in TYPES),
        *(["typed", f"hadoop/{name}", "dumptb", name] for name in ("a", "c.gz", "faro.seq")),
        ["typed", "log", "loadtb", "hadoop/loaded"],
    ]
    driver = ROOT / "tests/hadoop/interop/java/StreamingFormats.java"
    print(java(driver, stdin="\n".join(map(json.dumps, lines)).encode(), cwd=root).stderr)
    return root


def dumped(path):
    return faro("hadoop", "jar", "streaming.jar", "dumptb", f"file:{path}").stdout


@pytest.mark.parametrize("name", JOBS)
def test_a_job_gives_hadoops_parts(folder, name):
    faro("streaming", "-Dmapreduce.job.maps=1", *JOBS[name], "-output", f"faro/{name}", cwd=folder)
    ours, theirs = (list(parts(folder / maker / name).values()) for maker in ("faro", "hadoop"))
    assert any(theirs)
    if not name.startswith("sort"):
        ours, theirs = sorted(ours), sorted(theirs)
    assert ours == theirs


@pytest.mark.parametrize("name", [*TYPES, "a", "c.gz"])
def test_dumptb_prints_hadoops_bytes(folder, name):
    assert (
        dumped(folder / ("types" if name in TYPES else "") / name) == (folder / "hadoop" / name).read_bytes()
    )


def test_each_reads_what_the_other_has_loaded(folder):
    typed = (folder / "typed").read_bytes()
    assert (folder / "hadoop/faro.seq").read_bytes() == typed
    assert dumped(folder / "hadoop/loaded") == typed
    header = (folder / "faro.seq").read_bytes().partition(b"DefaultCodec")[0]
    assert (folder / "hadoop/loaded").read_bytes().startswith(header + b"DefaultCodec")
