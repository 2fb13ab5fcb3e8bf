"""Hadoop's recorded Streaming jobs, and what each option does."""

import json
import os
import shutil

import pytest
from support.program import ROOT, faro, parts

CASES = sorted(path.parent for path in (ROOT / "tests/data/streaming-cases").glob("*/case.json"))
LIB = "org.apache.hadoop.mapred.lib."


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_recorded_job_gives_hadoops_parts(tmp_path, case):
    copy = shutil.copytree(case, tmp_path / "a case")
    faro("streaming", *json.loads((case / "case.json").read_text())["args"], cwd=copy)
    assert parts(copy / "OUTPUT") == parts(case / "expected")
    assert (copy / "OUTPUT/_SUCCESS").exists()


def environment_of(job, *words):
    lines = job.run("-reducer", "NONE", "-mapper", "env", *words).decode().splitlines()
    return dict(line.removesuffix("\t").split("=", 1) for line in lines if "=" in line)


def test_a_command_sees_its_task_under_new_and_old_names(job):
    seen = environment_of(job, "-Dmy.own-key=${mapreduce.job.reduces} x", "-Dssl.client.keystore.password=p")
    assert seen["my_own_key"] == "0 x"
    assert seen["mapreduce_map_input_file"] == seen["map_input_file"] == f"file:{job.folder}/in"
    assert (seen["map_input_start"], seen["mapreduce_map_input_length"]) == ("0", "8")
    assert (seen["mapreduce_task_partition"], seen["mapred_task_is_map"]) == ("0", "true")
    assert (seen["mapreduce_job_maps"], seen["mapred_reduce_tasks"]) == ("1", "0")
    job_number = seen["mapreduce_job_id"].removeprefix("job_")
    assert seen["mapred_tip_id"] == f"task_{job_number}_m_000000"
    assert seen["mapred_task_id"] == f"attempt_{job_number}_m_000000_0"
    assert seen["job_local_dir"] == seen["mapreduce_job_local_dir"]
    assert seen["TMPDIR"] != os.environ["TMPDIR"]
    assert "ssl_client_keystore_password" not in seen


def test_cmdenv_keeps_spaces_and_wins_over_settings(job):
    words = [
        "-cmdenv",
        "A=x  y",
        "-cmdenv",
        "B=1 C=2",
        "-cmdenv",
        "OPTS=-Da=1 -Db=2",
        "-DB=0",
        "-cmdenv",
        "E=",
    ]
    seen = environment_of(job, *words)
    assert [seen[name] for name in ("A", "B", "C", "OPTS", "E")] == ["x  y", "1", "2", "-Da=1 -Db=2", ""]


def test_settings_are_truncated_on_request_and_left_out_when_too_long(job):
    assert environment_of(job, "-Dlong=éèêë", "-Dstream.jobconf.truncate.limit=2")["long"] == "éè"
    shutil.rmtree(job.output)
    job.write("big.yaml", f"big: {'x' * 200000}\n")
    assert "big" not in environment_of(job, "-conf", "big.yaml")


def test_files_in_the_tasks_output_folder_are_committed(job):
    job.run("-mapper", "sh -c 'cat > \"$mapreduce_task_output_dir/side\"'")
    assert (job.output / "side").read_bytes() == b"b\t2\na\t1\n"


def test_shipped_files_run_without_an_execute_bit_and_the_originals_are_untouched(job):
    script = job.write("src/map.sh", "#!/bin/sh\ncat words lib/more; rm -f words; touch litter\n")
    job.write("src/my list.txt", "x\n")
    job.write("src/lib/more", "y\n")
    before = sorted(job.folder.rglob("*"))
    files = f"src/map.sh,{(job.folder / 'src/my list.txt').as_uri()}#words"
    assert job.run("-files", files, "-files", "src/lib/", "-mapper", "map.sh") == b"x\t\ny\t\n"
    assert script.stat().st_mode & 0o777 == 0o644
    shutil.rmtree(job.output)
    assert sorted(set(job.folder.rglob("*")) - {job.folder / "counters.json"}) == before


def test_the_tasks_folder_is_searched_before_the_path(job):
    job.write("src/cat", "echo mine\n")
    assert job.run("-file", "src/cat", "-mapper", "src/cat") == b"mine\t\n"


def test_old_spellings_and_idle_options_are_taken(job):
    job.write("a.xml", "<configuration><property name='a' value='1'/></configuration>")
    old = ["-cacheFile", "in#copy", "-jobconf", "b=2", "-additionalconfspec", "a.xml", "-dfs", "file:///"]
    idle = ["-libjars", "x.jar", "-jt", "local", "-background", "-debug", "-mapdebug", "x", "-verbose"]
    assert job.run(*old, *idle, "--mapper", "sh -c 'echo $a$b; head -1 copy'") == b"12\t\nb\t2\n"
    assert "STREAM: b=2" in job.stderr


@pytest.mark.parametrize(
    ("words", "count"),
    [([], 1), (["-Dmapred.reduce.tasks=2"], 2), (["-numReduceTasks", "3", "-Dmapreduce.job.reduces=2"], 3)],
)
def test_the_number_of_reduces(job, words, count):
    job.run("-mapper", "cat", *words)
    assert list(parts(job.output)) == [f"part-{number:05}" for number in range(count)]


def test_no_reducer_wins_over_a_number_and_leaves_the_combiner_out(job):
    words = ["-mapper", "cat", "-combiner", "false", "-numReduceTasks", "3", "-reducer", "NONE"]
    assert job.run(*words) == b"b\t2\na\t1\n"


def test_lazy_output_leaves_out_empty_parts(job):
    job.run("-mapper", "head -1", "-numReduceTasks", "5", "-lazyOutput")
    assert list(parts(job.output).values()) == [b"b\t2\n"]


def test_an_empty_partition_loses_its_reducers_output_and_counters(job):
    reducer = "sh -c 'wc -l; echo reporter:counter:g,runs,1 >&2'"
    assert job.run("-mapper", "head -1", "-reducer", reducer, "-numReduceTasks", "3") == b"1\t\n"
    assert job.counters("g") == {"runs": 1}


def test_a_mapper_with_no_input_keeps_its_output(job):
    job.write("in", "")
    assert job.run("-mapper", "wc -l") == b"0\t\n"


@pytest.mark.parametrize("words", [[], ["-mapper", LIB + "IdentityMapper"], ["-reducer", "cat"]])
def test_the_identity_mapper_gives_offsets(job, words):
    assert job.run(*words) == b"0\tb\t2\n4\ta\t1\n"


BY_COUNT = [
    "-Dstream.num.map.output.key.fields=2",
    "-Dstream.num.reduce.output.key.fields=2",
    f"-Dmapreduce.job.output.key.comparator.class={LIB}KeyFieldBasedComparator",
    "-Dmapreduce.partition.keycomparator.options=-k2,2nr",
]
GROUP_BY_FIELDS = f"-Dmapreduce.job.output.group.comparator.class={LIB}KeyFieldBasedComparator"


@pytest.mark.parametrize("words", [[], [GROUP_BY_FIELDS], ["-combiner", "cat"]])
def test_keys_that_tie_in_the_sorted_fields_keep_their_other_fields(job, words):
    job.write("in", "to\t2\nor\t1\nbe\t2\nthe\t10\n")
    lines = job.run(*BY_COUNT, *words, "-mapper", "cat", "-reducer", "cat").splitlines()
    assert [lines[0], *sorted(lines[1:3]), lines[3]] == [b"the\t10\t", b"be\t2\t", b"to\t2\t", b"or\t1\t"]
    assert job.counters()["REDUCE_INPUT_GROUPS"] == 4


def test_a_group_of_named_fields_has_its_first_key(job):
    job.write("in", "a\t1\tx\nb\t3\ty\na\t2\tz\n")
    words = [*BY_COUNT, GROUP_BY_FIELDS, "-Dfaro.group.keycomparator.options=-k1,1"]
    assert job.run(*words, "-mapper", "cat", "-reducer", "cat") == b"b\t3\ty\na\t2\tz\na\t2\tx\n"


def test_a_job_with_no_reduces_has_no_use_for_comparators(job):
    assert job.run(*BY_COUNT, GROUP_BY_FIELDS, "-reducer", "NONE") == b"0\tb\t2\n4\ta\t1\n"


def test_an_empty_output_separator_joins_key_and_value(job):
    assert job.run("-Dmapred.textoutputformat.separator=", "-mapper", "cat") == b"a1\nb2\n"


def test_the_xml_reader_gives_whole_elements(job):
    job.write("in", "<all><p>one</p> <p>two</p></all>")
    reader = "StreamXmlRecord,begin=<p>,end=</p>"
    assert job.run("-inputreader", reader, "-mapper", "cat") == b"<p>one</p>\t\n<p>two</p>\t\n"


def test_raw_bytes_carry_any_byte(job):
    mapper = job.write("map.sh", r"printf '\0\0\0\2\n\377\0\0\0\0'")
    assert job.run("-io", "rawbytes", "-mapper", mapper.name, "-reducer", "cat") == b"0a ff\t\n"


def test_field_selection_cuts_and_joins(job):
    job.write("in", "a,b,c,d\ne,f\n")
    spec = "-Dmapreduce.fieldsel.{}.output.key.value.fields.spec={}"
    words = [spec.format("map", "1:0,2-"), spec.format("reduce", "1:0,3"), "-Dmapred.data.field.separator=,"]
    stage = LIB + "FieldSelectionMapReduce"
    assert job.run(*words, "-mapper", stage, "-reducer", stage) == b"a\tb,d\ne\tf,\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-mapper", "com.example.WordMapper"], "com.example.WordMapper (from -mapper): faro runs no Java"),
        (["-reducer", "com.example.Sum"], "com.example.Sum"),
        (["-combiner", "com.example.Sum"], "com.example.Sum"),
        (["-partitioner", "com.example.Parts"], "com.example.Parts"),
        (["-inputformat", "com.example.Avro"], "com.example.Avro"),
        (["-outputformat", "com.example.Avro"], "com.example.Avro"),
        (["-inputreader", "com.example.Reader,a=b"], "com.example.Reader"),
        (["-mapper", "python3", "map.py"], "unexpected argument 'map.py'"),
        (["-mapper", "cat", "-mapper", "tac"], "-mapper is given twice"),
        (["-mapper", "''"], "the command of -mapper is empty"),
        (["-mapper"], "-mapper needs a value"),
        (["-maper", "cat"], "unknown option -maper"),
        (["-numReduceTasks", "two"], "two (from -numReduceTasks)"),
        (["-cmdenv", "A"], "NAME=VALUE"),
        (["-files", "none.py"], "none.py of -files does not exist"),
        (["-files", "in#x,counters.json#x", "-mapper", "cat"], "two files are named x"),
        (["-files", "in#../x", "-mapper", "cat"], "plain file name"),
        (["-input", "none"], "none does not exist"),
        (["-mapper", "cat", "-combiner", "cat", "-Dstream.reduce.output=rawbytes"], "must agree"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(job, words, message):
    assert message in job.fail(*words, status=2)
