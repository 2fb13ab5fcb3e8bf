"""Each built-in order against the real comparator, on seeded keys with many edge values.

A job's output shows how its keys were ordered and grouped, and must equal Hadoop's. The counters must show
that the comparator never had to correct the built-in order. One map's output is Hadoop's, with equal keys in
any order, so the merge would also give up an order that told such keys apart.
"""

import json

import pytest
from hadoop.yarn.key_jobs import COLLECTOR, COMPARATOR, IO, KEY, MAPS, key_jobs

HIVE = "org.apache.hadoop.hive.serde2.io."
PIG = "org.apache.pig.backend.hadoop.executionengine.mapReduceLayer."
NULLABLE = "org.apache.pig.impl.io.Nullable"
HADOOPS = "Byte Short Int Long VInt VLong Float Double Boolean Null Bytes"
HIVES = "Byte Short Double Date Timestamp HiveDecimal HiveChar HiveVarchar"
WRITABLES = [
    *(f"{IO}{name}Writable" for name in HADOOPS.split()),
    *(IO + name for name in ("Text", "MD5Hash", "UTF8")),
    "org.apache.hadoop.typedbytes.TypedBytesWritable",
    "org.apache.hadoop.hbase.io.ImmutableBytesWritable",
    "org.apache.hadoop.hive.ql.io.HiveKey",
    *(f"{HIVE}{name}Writable" for name in HIVES.split()),
    *(f"{HIVE}HiveInterval{name}Writable" for name in ("YearMonth", "DayTime")),
    *(f"{HIVE}{name}WritableV2" for name in ("Date", "Timestamp")),
]
PIG_KEYS = {
    name: f"{NULLABLE}{name}Writable"
    for name in ["Boolean", "Int", "Long", "Float", "Double", "DateTime", "Bytes"]
}
PIG_KEYS["Text"] = NULLABLE + "Text"


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    with key_jobs(tmp_path_factory.mktemp("orders")) as running:
        yield running


def assert_path(jobs, settings, path="BUILT_IN_ORDER"):
    _, native = jobs.assert_sums_as_hadoop(settings, {COLLECTOR: "FirstMapStock"})
    assert native.paths == {f"{path}_MAPS": MAPS - 1, f"{path}_REDUCES": 1}, native.log


@pytest.mark.parametrize("key", WRITABLES)
def test_writables(jobs, key):
    assert_path(jobs, {KEY: key})


@pytest.mark.parametrize("api", ["mapred.lib", "mapreduce.lib.partition"])
def test_key_fields(jobs, api):
    comparator = {
        COMPARATOR: f"org.apache.hadoop.{api}.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k2,2nr -k1,1",
    }
    assert_path(jobs, {KEY: IO + "Text", "keys.shape": "fields"} | comparator)


def test_decreasing_longs(jobs):
    assert_path(jobs, {KEY: IO + "LongWritable", COMPARATOR: IO + "LongWritable$DecreasingComparator"})


@pytest.mark.parametrize("direction", "+-")
@pytest.mark.parametrize("name", PIG_KEYS)
def test_pigs_order_by_one_column(jobs, name, direction):
    comparator = f"{PIG}Pig{name}RawComparator"
    assert_path(jobs, {KEY: PIG_KEYS[name], COMPARATOR: comparator, "keys.pig.sortOrder": direction})


def pig_tuples(comparator, shape, main="", secondary=""):
    directions = {"keys.pig.sortOrder": main, "keys.pig.secondarySortOrder": secondary}
    return {KEY: NULLABLE + "Tuple", COMPARATOR: PIG + comparator, "keys.shape": shape} | directions


@pytest.mark.parametrize(("shape", "directions"), [("wide", ""), ("wide", "-"), ("", "+-+"), ("", "--+")])
def test_pigs_order_by_several_columns(jobs, shape, directions):
    assert_path(jobs, pig_tuples("PigTupleSortComparator", shape, directions))


@pytest.mark.parametrize(
    ("shape", "main", "secondary"),
    [("pairs", "", "+"), ("pairs", "", "-"), ("pairs", "-", "-+-"), ("pairs of queries", "+-+", "-")],
)
def test_pigs_secondary_sort(jobs, shape, main, secondary):
    assert_path(jobs, pig_tuples("PigSecondaryKeyComparator", shape, main, secondary))


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *((name, PIG_KEYS[name]) for name in ["Boolean", "Int", "Long", "Float", "Double", "DateTime"]),
        *((name, f"{NULLABLE}{name}Writable") for name in ("BigInteger", "BigDecimal")),
        ("CharArray", PIG_KEYS["Text"]),
        ("DBA", PIG_KEYS["Bytes"]),
        ("Tuple", NULLABLE + "Tuple"),
    ],
)
def test_pigs_groups_and_joins(jobs, name, key):
    assert_path(jobs, {KEY: key, COMPARATOR: f"{PIG}JobControlCompiler$Pig{name}WritableComparator"})


def test_a_tuple_with_a_type_that_is_not_covered_goes_to_pigs_comparator(jobs):
    assert_path(jobs, pig_tuples("PigTupleSortComparator", "decimals", "-"), "UNCOVERED_KEY")


def test_a_nan_in_pigs_order_of_doubles_loses_no_record(jobs):
    """Pig's comparator contradicts itself then, so no order is the right one."""
    settings = {KEY: PIG_KEYS["Double"], COMPARATOR: PIG + "PigDoubleRawComparator", "keys.shape": "nan"}
    stock, native = jobs.sums(settings), jobs.sums(settings | jobs.native)
    assert native.paths["UNCOVERED_KEY_MAPS"] == MAPS
    assert sum(map(int, native.parts["part-r-00000"].split())) == sum(
        map(int, stock.parts["part-r-00000"].split())
    )


def record(name, *fields):
    """Each field is a type and an order."""
    described = [{"name": f"f{i}", "type": kind, "order": order} for i, (kind, order) in enumerate(fields)]
    return {"type": "record", "name": name, "fields": described}


def array(items):
    return {"type": "array", "items": items}


UP, DOWN, IGNORE = "ascending", "descending", "ignore"
ENUM = {"type": "enum", "name": "Letter", "symbols": ["z", "a", "m"]}
FIXED = {"type": "fixed", "name": "Two", "size": 2}
ANY = ["null", "boolean", "int", "long", "float", "double", "string", "bytes", ENUM, FIXED, array("int")]
LIST = record("Node", ("boolean", DOWN), (["null", "Node"], UP))
SCHEMAS = {
    "string": "string",
    "a union of all types": ANY,
    "descending fields": record("R", (ANY, DOWN), ("string", UP), ("int", DOWN)),
    "ignored fields": record("R", ({"type": "map", "values": "long"}, IGNORE), ("int", UP), (ANY, IGNORE)),
    "nested arrays": record("R", (array(array(["null", "bytes"])), DOWN), (array("null"), UP)),
    "reversed twice": record("R", (record("S", ("string", DOWN), ("double", UP)), DOWN), ("long", UP)),
    "recursive": LIST,
}


def avro(schema, package="org.apache.avro.hadoop.io"):
    pair = record("Pair", (schema, UP), ("long", IGNORE)) | {"namespace": "org.apache.avro.mapred"}
    pair["fields"][0]["name"], pair["fields"][1]["name"] = "key", "value"
    return {
        KEY: "org.apache.avro.mapred.AvroKey",
        COMPARATOR: f"{package}.AvroKeyComparator",
        "io.serializations": f"{IO}serializer.WritableSerialization,{package}.AvroSerialization",
        "avro.serialization.key.writer.schema": json.dumps(schema),
        "avro.map.output.schema": json.dumps(pair),
    }


@pytest.mark.parametrize("name", SCHEMAS)
def test_avro_keys(jobs, name):
    assert_path(jobs, avro(SCHEMAS[name]))


def test_avro_keys_of_the_old_api(jobs):
    assert_path(jobs, avro(["null", "long", "string", array("double")], "org.apache.avro.mapred"))


def test_avro_values(jobs):
    value = {"mapreduce.map.output.value.class": "org.apache.avro.mapred.AvroValue"}
    assert_path(jobs, avro("long") | value | {"avro.serialization.value.writer.schema": '"long"'})


def test_an_avro_key_that_is_nested_too_deeply_goes_to_avros_comparator(jobs):
    assert_path(jobs, avro(LIST) | {"keys.shape": "deep"}, "UNCOVERED_KEY")
