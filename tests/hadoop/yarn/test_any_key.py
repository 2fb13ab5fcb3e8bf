"""Java jobs with comparators that faro does not know, and real jobs, are native on both sides."""

import random
import re

import pytest
from hadoop.yarn.key_jobs import COMPARATOR, IO, KEY, MAPS, PADDED, key_jobs
from support import pig

TEXT = {KEY: IO + "Text"}
NUMBERS = TEXT | {"keys.shape": "numbers"}
SUMS = {"mapreduce.job.combine.class": "org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer"}
MANY = {"keys.records": 60_000}
# Under -Xcheck:jni, Hadoop's own collector takes minutes with zlib.
LZ4 = {
    "mapreduce.map.output.compress": "true",
    "mapreduce.map.output.compress.codec": IO + "compress.Lz4Codec",
}


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    with key_jobs(tmp_path_factory.mktemp("any")) as running:
        yield running


def own(name):
    return {COMPARATOR: f"OwnComparators${name}"}


def total(job):
    return sum(int(line) for part in job.parts.values() for line in part.split())


def assert_by_comparator(jobs, settings, maps=MAPS):
    stock, native = jobs.assert_sums_as_hadoop(settings, maps=maps)
    reduces = settings.get("mapreduce.job.reduces", 1)
    assert native.paths == {"JOB_COMPARATOR_MAPS": maps, "JOB_COMPARATOR_REDUCES": reduces}, native.log
    return stock, native


@pytest.mark.parametrize(
    "settings",
    [
        TEXT,
        TEXT | {"keys.records": 1},
        TEXT | {"keys.shape": "huge", "keys.records": 60, "mapreduce.task.io.sort.mb": 20},
        NUMBERS | MANY | {"mapreduce.job.reduces": 3, "mapreduce.task.io.sort.factor": 2},
        NUMBERS | MANY | LZ4 | {"mapreduce.reduce.memory.totalbytes": 1 << 20},
        NUMBERS | MANY | SUMS,
    ],
    ids=["edge values", "one record", "huge keys", "several merges", "compressed, from disk", "combined"],
)
def test_an_unknown_comparator_gives_hadoops_order(jobs, settings):
    assert_by_comparator(jobs, settings | own("Scrambled"))


def test_large_values_are_read_when_their_keys_turn_comes(jobs):
    assert_by_comparator(jobs, TEXT | own("Scrambled") | PADDED | {"keys.records": 40})


@pytest.mark.parametrize(("percent", "spilled"), [(None, 90_000), (0.5, 0)])
def test_the_room_beside_the_heap_is_free_for_the_reducer_unless_the_job_asks(jobs, percent, spilled):
    settings = NUMBERS | PADDED | {"keys.records": 30_000, "keys.padded.one.in": 2000}
    settings |= {"mapreduce.reduce.memory.mb": 4096, "yarn.nodemanager.vmem-check-enabled": "false"}
    asked = {"mapreduce.reduce.input.buffer.percent": percent} if percent else {}
    job = jobs.sums(settings | asked | jobs.native)
    assert job.succeeded, job.log
    assert re.findall(r"Spilled Records=(\d+)", job.log)[-1] == str(spilled)


def test_a_reduce_merges_many_maps(jobs):
    assert_by_comparator(jobs, TEXT | own("Scrambled") | {"keys.records": 200}, maps=21)


def test_grouping_comparators_make_the_reducers_groups_and_the_combiners(jobs):
    roles = ("output.group.comparator.class", "combiner.group.comparator.class")
    groups = {f"mapreduce.job.{role}": "OwnComparators$ScrambledGroups" for role in roles}
    stock, _ = assert_by_comparator(jobs, NUMBERS | MANY | SUMS | own("Scrambled") | groups)
    assert len(stock.parts["part-r-00000"].split()) == 2**11


@pytest.mark.parametrize(
    ("comparator", "shape", "share"),
    [("Scrambled", "numbers", 0.8), ("Backwards", "numbers", 0.25), ("Scrambled", "few", 0.2)],
)
def test_it_takes_fewer_comparisons_than_hadoop(jobs, comparator, shape, share):
    """The share counts the reducer's too: one for each record, with either."""
    large = {"keys.shape": shape, "keys.records": 150_000, "mapreduce.task.io.sort.mb": 16}
    stock, native = assert_by_comparator(jobs, TEXT | large | own(comparator), maps=1)
    assert native.comparisons < share * stock.comparisons


def test_a_key_with_another_serialization(jobs):
    package = IO + "serializer"
    serializations = {"io.serializations": f"{package}.WritableSerialization,{package}.JavaSerialization"}
    comparator = {KEY: "java.lang.String", COMPARATOR: f"{package}.JavaSerializationComparator"}
    assert_by_comparator(jobs, serializations | comparator | {"keys.records": 500})


def test_a_key_that_only_has_compare_to(jobs):
    assert_by_comparator(jobs, {KEY: "org.apache.pig.impl.io.NullableText"})


def test_a_comparator_that_contradicts_itself_loses_no_record(jobs):
    native = jobs.sums(NUMBERS | MANY | own("Contradictory") | jobs.native)
    assert native.succeeded, native.log
    assert total(native) == total(jobs.sums(NUMBERS | MANY))


@pytest.mark.parametrize("records", [10, 60_000], ids=["in the task's thread", "in the spill thread"])
def test_an_exception_in_the_comparator_fails_the_task(jobs, records):
    job = jobs.sums(NUMBERS | own("Failing") | jobs.native | {"keys.records": records})
    assert not job.succeeded
    assert "the job's comparator failed: java.lang.IllegalStateException: the comparator gives up" in job.log


@pytest.mark.parametrize("comparator", [{}, own("Backwards")], ids=["built in", "the job's"])
def test_outputs_that_a_combiner_left_out_of_order_are_merged_as_in_hadoop(jobs, comparator):
    renaming = {"mapreduce.job.combine.class": "OwnComparators$Renaming"}
    jobs.assert_sums_as_hadoop(NUMBERS | renaming | comparator)


@pytest.fixture(scope="module")
def examples_input(jobs):
    chance = random.Random(1)
    lines = (" ".join(f"w{chance.getrandbits(9)}" for _ in range(8)) for _ in range(500))
    (jobs.folder / "text").write_text("".join(f"{line}\n" for line in lines))
    pairs = (f"{chance.randint(-9, 9)} {chance.randint(-99, 99)}\n" for _ in range(500))
    (jobs.folder / "pairs").write_text("".join(pairs))
    size = {f"mapreduce.randomtextwriter.{name}": 200_000 for name in ("totalbytes", "bytespermap")}
    assert jobs.run("RandomTextWriter", lambda _: ["random"], size).succeeded
    assert jobs.run("Sort", lambda _: f"-r 2 {TEXT_PAIRS} random sorted".split(), {}).succeeded


TEXT_PAIRS = f"-outKey {IO}Text -outValue {IO}Text"


def result_of(job):
    """A SequenceFile's sync marks are random. The estimate of pi is only printed."""
    marks = {name: re.match(rb"SEQ.*?\0{6}(.{16})", part, re.DOTALL) for name, part in job.parts.items()}
    parts = {
        name: part.replace(marks[name][1], b"") if marks[name] else part for name, part in job.parts.items()
    }
    return parts or re.findall("value of Pi.*", job.log)


@pytest.mark.parametrize(
    ("name", "words", "path"),
    [
        ("WordCount", "text OUT", "BUILT_IN_ORDER"),
        ("SecondarySort", "pairs OUT", "JOB_COMPARATOR"),
        ("WordMean", "text OUT", "BUILT_IN_ORDER"),
        ("MultiFileWordCount", "text OUT", "BUILT_IN_ORDER"),
        ("AggregateWordCount", "text OUT 1 textinputformat", "BUILT_IN_ORDER"),
        ("Grep", "text OUT w1.", "BUILT_IN_ORDER"),
        ("QuasiMonteCarlo", "2 100", "BUILT_IN_ORDER"),
        ("Sort", f"-r 2 {TEXT_PAIRS} random OUT", "BUILT_IN_ORDER"),
        (
            "Join",
            f"-r 1 -outKey {IO}Text -joinOp outer sorted/part-r-00000 sorted/part-r-00001 OUT",
            "BUILT_IN_ORDER",
        ),
    ],
)
@pytest.mark.usefixtures("examples_input")
def test_hadoops_examples(jobs, name, words, path):
    def arguments(output):
        return [output if word == "OUT" else word for word in words.split()]

    stock, native = jobs.run(name, arguments, {}), jobs.run(name, arguments, jobs.native)
    assert native.succeeded, native.log
    assert result_of(native) == result_of(stock) != []
    assert set(native.paths) == {f"{path}_MAPS", f"{path}_REDUCES"}, native.log


def test_a_pig_script_that_joins_groups_and_orders(jobs, tmp_path):
    pig.write_input(tmp_path / "input", 30_000)
    (tmp_path / "script.pig").write_text(pig.SCRIPT)

    def arguments(output):
        return ["--script", tmp_path / "script.pig", "--input", tmp_path / "input", "--output", output]

    splits = {"pig.maxCombinedSplitSize": 200_000, "mapred.max.split.size": 200_000}
    settings = pig.SETTINGS | splits | {"pig.temp.dir": tmp_path}
    stock, native = jobs.run("pig", arguments, settings), jobs.run("pig", arguments, settings | jobs.native)
    assert stock.succeeded and native.succeeded, stock.log + native.log
    assert pig.read_output(native.output) == pig.read_output(stock.output)
    assert all(pig.read_output(stock.output).values())
    assert set(native.paths) == {"BUILT_IN_ORDER_MAPS", "BUILT_IN_ORDER_REDUCES"}, native.log
