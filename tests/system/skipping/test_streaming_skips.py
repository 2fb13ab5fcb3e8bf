"""A Streaming job skips the records on which its command fails, and nothing else."""

import base64
import bz2
import gzip
import random
import re
import sys

import pytest
from support.program import faro

JOB = "org.apache.hadoop.mapreduce.JobCounter"
ONCE = ["-Dmapreduce.map.maxattempts=1", "-Dmapreduce.reduce.maxattempts=1"]
PICKY = "awk '{ print } /bad/ { exit 1 }'"


def numbers(count, bad=()):
    return [f"bad {n}" if n in bad else str(n) for n in range(count)]


def good(lines):
    return [line for line in lines if "bad" not in line]


def test_one_setting_finds_three_bad_lines_among_60000(job):
    bad = [17, 30_000, 59_990]
    lines = numbers(60_000, bad)
    places = job.give(lines)
    job.script(
        "map.py", "import sys\nfor line in sys.stdin:\n    print(int(line) % 7, line, sep='\\t', end='')\n"
    )
    job.script("sum.awk", "{ sum[$1] += $2 } END { for (key in sum) print key, sum[key] }")
    mapper = f"{sys.executable} -S map.py"
    words = ["-input", "in", "-output", "out", "-mapper", mapper, "-reducer", "awk -f sum.awk"]
    output = job.start("streaming", job.asks[0], *words, "--report", "report.html")

    assert sorted(output) == [f"{k} {sum(n for n in range(k, 60_000, 7) if n not in bad)}" for k in range(7)]
    assert job.named() == [places[n] for n in bad]
    assert "skipped 3 bad records of 60000" in job.stderr
    assert all(places[n] in (job.folder / "report.html").read_text() for n in bad)
    assert job.saved() == sorted(f"{places[n].split()[-1]}\tbad {n}" for n in bad)
    counters = job.counters()
    assert counters["MAP_SKIPPED_RECORDS"] == 3
    assert counters["MAP_INPUT_RECORDS"] == counters["MAP_OUTPUT_RECORDS"] == 59_997
    assert "NUM_FAILED_MAPS" not in job.counters(JOB)
    assert [path.name for path in (job.output / "_logs").iterdir()] == ["skip"]


@pytest.mark.parametrize("bad", [[0], [999], [0, 1, 2, 500, 501, 998, 999]], ids=str)
def test_first_last_and_adjacent_records(job, bad):
    lines = numbers(1000, bad)
    places = job.give(lines)
    assert job.map(PICKY, *ONCE) == good(lines)
    assert job.named() == [places[n] for n in bad]


def test_a_job_with_no_bad_record_is_as_without_the_setting(job):
    job.give(numbers(100))
    runs = job.folder / "runs"
    command = f"sh -c 'echo >> \"{runs}\"; cat'"
    assert job.stream("-mapper", command, "-reducer", command) == sorted(numbers(100))
    assert runs.read_text() == "\n\n"
    assert sorted(path.name for path in job.output.iterdir()) == ["_SUCCESS", "part-00000"]
    assert "skip" not in job.stderr.replace(str(job.folder), "")


def test_a_mapper_that_emits_at_its_end_sees_all_other_records_in_one_run(job):
    job.give(numbers(1000, [3, 700]))
    job.script("map.awk", "/bad/ { failed = 1 } { n++ } END { print n; exit failed }")
    assert job.map("awk -f map.awk") == ["998"]


@pytest.mark.parametrize(
    "script",
    [
        'NR == 1 { if ($0 != "0") exit 1; next } /bad/ { exit 1 } { n++ } END { print n + 1 }',
        "NR == 1 { next } /bad/ { exit 1 } { n++ } END { print n + 1 }",
        "/bad/ { exit 1 } { n++ } END { if (n < 20) exit 1; print n }",
    ],
    ids=["needs its header", "ignores its first line", "needs some input"],
)
def test_a_mapper_that_behaves_otherwise_on_a_part_of_its_input(job, script):
    places = job.give(numbers(1000, [500, 777]))
    job.script("map.awk", script)
    assert job.map("awk -f map.awk") == ["998"]
    assert job.named() == [places[500], places[777]]


def test_a_record_that_needs_an_earlier_one_is_not_blamed_for_its_absence(job):
    lines = numbers(1000, [600])
    lines[100], lines[400], lines[900] = "define", "use", "use"
    places = job.give(lines)
    job.script("map.awk", "/define/ { known = 1 } /bad/ || /use/ && !known { exit 1 } { print }")
    assert job.map("awk -f map.awk") == good(lines)
    assert job.named() == [places[600]]


def test_nothing_of_a_failed_try_survives(job):
    lines = numbers(200, [150])
    job.give(lines)
    job.script(
        "map.sh",
        """
        echo reporter:counter:test,runs,1 >&2
        echo run >> "$mapreduce_task_output_dir/side"; touch "$mapreduce_task_output_dir/side-$$"
        echo run >> in-work-folder; cat in-work-folder
        (sleep 100; touch "$mapreduce_task_output_dir/late") > /dev/null 2>&1 &
        awk '{ print } /bad/ { exit 1 }' && kill $!
        """,
    )
    assert job.map("sh map.sh") == ["run", *good(lines)]
    assert job.counters("test") == {"runs": 1}
    assert (job.output / "side").read_text() == "run\n"
    assert len(list(job.output.glob("side-*"))) == 1


@pytest.mark.parametrize("times", [1, 2, 3])
@pytest.mark.parametrize("count", [1, 100])
def test_a_failure_that_does_not_repeat_skips_nothing(job, times, count):
    lines = numbers(count, [count // 2])
    job.give(lines)
    job.give(numbers(5), "more")
    tally = job.folder / "failures"
    tally.touch()
    job.script(
        "map.sh",
        f"""
        tee all | grep bad > /dev/null && [ $(wc -l < '{tally}') -lt {times} ] && echo >> '{tally}' && exit 1
        cat all
        """,
    )
    assert sorted(job.map("sh map.sh")) == sorted(lines + numbers(5))
    assert "MAP_SKIPPED_RECORDS" not in job.counters()


TOGETHER = "awk '/left/ { left = 1 } /right/ && left { exit 1 } { print }'"


def test_records_that_fail_only_together_fail_the_job_and_are_named(job):
    lines = numbers(1000)
    lines[100], lines[800] = "left", "right"
    places = job.give(lines)
    job.map(TOGETHER, *ONCE, status=1)
    assert (
        f"more than mapreduce.map.skip.maxrecords allows:\n    {places[100]}\n    {places[800]}" in job.stderr
    )


def test_maxrecords_above_1_skips_adjacent_records_that_fail_together_and_no_more(job):
    lines = numbers(1000, [20])
    lines[499], lines[501] = "left", "right"
    job.give(lines)
    job.script("map.awk", "/left/ { left = 1 } /bad/ || /right/ && left { exit 1 } { print }")
    assert job.map("awk -f map.awk", "-Dmapreduce.map.skip.maxrecords=50") == good(lines[:499] + lines[502:])
    assert job.counters()["MAP_SKIPPED_RECORDS"] == 4


@pytest.mark.parametrize("command", ["exit 1", "! read line"], ids=["always", "unless its input is empty"])
def test_a_command_that_fails_whatever_it_is_fed_is_run_only_a_few_times(job, command):
    job.give(numbers(60_000))
    runs = job.folder / "runs"
    job.map(f"sh -c 'echo >> \"{runs}\"; echo broken >&2; {command}'", *ONCE, status=1)
    assert len(runs.read_text()) <= 12
    assert "    broken\n  Skipping does not help: the mapper failed on every part" in job.stderr


def test_a_missing_command_fails_the_job(job):
    job.give(numbers(3))
    job.map("no-such-command", status=1)
    assert "There is no no-such-command" in job.stderr


def test_a_record_on_which_the_command_hangs(job):
    lines = numbers(16, [11])
    places = job.give(lines)
    mapper = "awk '/bad/ { system(\"sleep 1000\") } { print }'"
    assert job.map(mapper, "-Dmapreduce.task.timeout=2000", *ONCE) == good(lines)
    assert job.named() == [places[11]]
    assert "timed out after 2000 ms" in job.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["-mapper", "sh -c 'tee all | grep bad > /dev/full; [ $? = 1 ] && cat all'"],
            "No space left on device",
        ),
        (["-mapper", "sh -c 'grep -q bad && kill -9 $PPID; cat'"], "its worker ended with signal 9"),
        (["-mapper", "cat", "-combiner", PICKY], "the combiner"),
        (["-mapper", "cat", "-Dmapreduce.task.local-fs.write-limit.bytes=10"], "write-limit"),
    ],
    ids=["full disk", "killed worker", "combiner", "write limit"],
)
def test_other_failures_are_not_blamed_on_a_record(job, words, message):
    job.give(numbers(100, [50]))
    job.stream(*words, *ONCE, status=1)
    assert message in job.stderr
    assert not job.named()


def test_a_command_that_stops_reading_costs_no_records_however_many_may_be_skipped(job):
    job.give(numbers(30_000))
    words = ["-Dmapreduce.map.skip.maxrecords=1000000", "-Dfaro.skip.max.percent=100", *ONCE]
    job.map("head -n 1", *words, status=1)
    assert "of its input unread" in job.stderr
    assert "Skipping" not in job.stderr


def test_a_record_on_which_the_command_dies_by_a_signal_in_a_job_with_a_combiner(job):
    places = job.give([f"key\t{line}" for line in ["1"] * 40 + ["bad"] + ["1"] * 9])
    job.script("map.sh", "cat > all; grep -q bad all && kill -9 $$; cat all")
    add = "awk '{ sum += $2 } END { print $1 \"\\t\" sum }'"
    assert job.stream("-mapper", "sh map.sh", "-combiner", add, "-reducer", add) == ["key\t49"]
    assert job.named() == [places[40]]
    assert job.counters()["COMBINE_INPUT_RECORDS"] == 49


def test_damaged_input_fails_the_job(job):
    text = "\n".join(numbers(50_000, [5])).encode()
    (job.folder / "in/log.gz").write_bytes(gzip.compress(text)[:-100])
    job.map(PICKY, *ONCE, status=1)
    assert "log.gz" in job.stderr.splitlines()[-1]
    assert not job.named()


@pytest.mark.parametrize(
    ("count", "bad", "words", "is_allowed"),
    [
        (2, 1, [], True),
        (1, 1, [], False),
        (3, 2, [], False),
        (30, 10, [], True),
        (30, 11, [], False),
        (240, 12, [], True),
        (240, 13, [], False),
        (30, 15, ["-Dfaro.skip.max.percent=50"], True),
    ],
)
def test_the_share_of_bad_records(job, count, bad, words, is_allowed):
    lines = numbers(count, range(count - bad, count))
    job.give(lines)
    assert job.map(PICKY, *ONCE, *words, status=0 if is_allowed else 1) == (good(lines) if is_allowed else [])
    assert ("faro.skip.max.percent" in job.stderr) != is_allowed


def test_far_too_many_bad_records_are_not_all_searched_for(job):
    job.give(numbers(60_000, range(1, 60_000, 3)))
    runs = job.folder / "runs"
    job.map(f"sh -c 'echo >> \"{runs}\"; ! grep bad'", status=1)
    assert job.counters(JOB)["NUM_FAILED_MAPS"] == 1
    assert "More than 3000 of 60000 records are bad" in job.stderr
    assert len(runs.read_text()) < 150


def test_a_map_with_too_many_bad_records_may_be_tolerated(job):
    job.give(numbers(30))
    job.give(numbers(30, range(15, 30)), "worse")
    assert job.map(PICKY, "-Dmapreduce.map.failures.maxpercent=50") == numbers(30)
    assert "the output lacks the records of a task" in job.stderr


def test_a_file_may_hold_nothing_but_a_bad_record_unless_all_do(job):
    places = job.give(["bad"], "a")
    job.give(["bad"], "b")
    job.map(PICKY, status=1)
    assert "More than 1 of 2 records are bad" in job.stderr
    job.give(["1", "2"], "b")
    assert job.map(PICKY) == ["1", "2"]
    assert job.named() == places


def test_many_tiny_maps_that_skip_all_they_have_end_the_job_early(job):
    job.give([f"{n:03}" for n in range(200)])
    job.map("sh -c '! read line'", "-inputformat", "NLineInputFormat", status=1)
    assert "the mapper has failed on each of its first 11 records" in job.stderr


def test_tiny_bad_files_that_end_before_a_large_good_one_do_not_end_the_job(job):
    job.give(numbers(1000))
    for n in range(12):
        job.give(["bad"], f"junk-{n}")
    # The large file's mapper waits for the empty file's, which starts last.
    job.give([], "empty")
    job.script(
        "map.sh",
        f"""
        case $mapreduce_map_input_file in
          *empty) touch '{job.folder}/go' ;;
          *lines) until [ -e '{job.folder}/go' ]; do sleep 0.1; done ;;
        esac
        {PICKY}
        """,
    )
    assert job.map("sh map.sh", "-Dfaro.slots=2") == numbers(1000)
    assert job.counters()["MAP_SKIPPED_RECORDS"] == 12


def test_a_reducer_skips_whole_groups_and_their_keys_are_printed_safely(job):
    key = "bad \x1b[2J<b>"
    job.give([f"{n}\tx" for n in range(100)] + [f"{key}\t{n}" for n in range(3)] + ["50\tbad"])
    output = job.stream("-mapper", "cat", "-reducer", PICKY, "--report", "report.html")
    assert output == sorted(f"{n}\tx" for n in range(100) if n != 50)
    assert job.named() == ['reduce 0, key "50"', r'reduce 0, key "bad \x1b[2J<b>"']
    assert "<b>&" not in (job.folder / "report.html").read_text()
    assert job.saved() == ["50\tbad", "50\tx", *(f"{key}\t{n}" for n in range(3))]
    names = ["SKIPPED_GROUPS", "SKIPPED_RECORDS", "INPUT_GROUPS", "INPUT_RECORDS", "OUTPUT_RECORDS"]
    assert [job.counters()[f"REDUCE_{name}"] for name in names] == [2, 5, 99, 99, 99]


def test_input_and_groups_that_outgrow_memory_in_an_encrypted_job(job):
    filler = "x" * 1000
    lines = [f"{n % 3}\t{filler}" for n in range(9000)] + [f"3\t{filler * 3000}", "4\tlast"]
    lines[4000], lines[8002] = "bad", "1\tworse"
    job.give(lines)
    reducer = "awk '/worse/ { exit 1 } { n[$1]++ } END { for (k in n) print k, n[k] }'"
    output = job.stream(
        "-mapper", PICKY, "-reducer", reducer, "-Dmapreduce.job.encrypted-intermediate-data=true"
    )
    assert sorted(output) == ["0 3000", "2 3000", "3 1", "4 1"]
    assert job.counters()["REDUCE_SKIPPED_RECORDS"] == 2999


@pytest.mark.parametrize(("suffix", "pack"), [(".gz", gzip.compress), (".bz2", bz2.compress)])
def test_compressed_input(job, suffix, pack):
    lines = numbers(1000, [600])
    place = job.give(lines, "log" + suffix)[600]
    path = job.folder / f"in/log{suffix}"
    path.write_bytes(pack(path.read_bytes()))
    assert job.map(PICKY) == good(lines)
    assert job.named() == [place]


def test_a_file_from_windows_whose_name_looks_like_markup(job):
    path = job.folder / "in/<b>&.txt"
    path.write_bytes(b"\xef\xbb\xbfbad\r\n2\r\n\r\n4\r\n5\r\nbad")
    assert job.map(PICKY, "--report", "report.html") == ["2", "", "4", "5"]
    assert job.named() == [f"{path}, offset 0", f"{path}, offset 19"]
    assert job.saved() == ["0\tbad", "19\tbad"]
    assert "/&#60;b&#62;&#38;.txt, offset 19" in (job.folder / "report.html").read_text()


def test_a_combined_split_has_the_same_file_name_as_without_skipping(job):
    job.give(numbers(20), "a")
    job.give(numbers(20), "b")
    words = ["sh -c 'wc -l; echo $mapreduce_map_input_file'", "-Dmapreduce.job.inputformat.class=combinetext"]
    assert job.map(*words) == ["40", f"file:{job.folder}/in/a"]


def test_sorted_values_stay_sorted_when_a_group_is_skipped(job):
    job.give(["a\t3", "a\t1", "b\tbad", "b\t0", "c\t2", "c\t1"])
    output = job.stream("-mapper", "cat", "-reducer", PICKY, "-Dfaro.streaming.sort.values=true")
    assert output == ["a\t1", "a\t3", "c\t1", "c\t2"]


def test_key_value_input(job):
    lines = [f"key\t{line}" for line in numbers(100, [60])]
    places = job.give(lines)
    assert job.map(PICKY, "-inputformat", "KeyValueTextInputFormat") == good(lines)
    assert (job.named(), job.saved()) == ([places[60]], ["key\tbad 60"])


def test_sequence_file_input(job):
    lines = [f"key\t{line}" for line in numbers(1000, [600])]
    job.give(lines)
    words = ["-mapper", "cat", "-numReduceTasks", "0", "-outputformat", "SequenceFileOutputFormat"]
    faro("streaming", "-Dmapreduce.job.maps=1", "-input", "in", "-output", "made", *words, cwd=job.folder)
    path = (job.folder / "made/part-00000").rename(job.folder / "in/lines")
    assert job.map(PICKY, "-inputformat", "SequenceFileInputFormat") == good(lines)
    # A record starts with two lengths of four bytes.
    offset = path.read_bytes().index(b"\x03key\x07bad 600") - 8
    assert (job.named(), job.saved()) == ([f"{path}, offset {offset}"], ["key\tbad 600"])


def test_a_dealt_file_under_parallel(job):
    chance = random.Random(1)
    filler = [base64.b16encode(chance.randbytes(300)).decode() for _ in range(15_000)]
    bad = [0, 5000, 5500, 14_999]
    lines = [f"{line} {more}" for line, more in zip(numbers(15_000, bad), filler, strict=True)]
    places = job.give(lines, "log.gz")
    path = job.folder / "in/log.gz"
    path.write_bytes(gzip.compress(path.read_bytes(), 1))
    assert sorted(job.map(PICKY, "--parallel", "-Dfaro.slots=3")) == sorted(good(lines))
    assert job.counters(JOB)["TOTAL_LAUNCHED_MAPS"] == 3
    assert sorted(job.named()) == sorted(places[n] for n in bad)


def test_small_files_that_share_a_mapper_under_parallel(job):
    files = [numbers(20, [n] if n % 5 == 0 else []) for n in range(12)]
    places = [job.give(lines, f"{n:02}") for n, lines in enumerate(files)]
    job.give([], "empty")
    output = job.map(PICKY, "--parallel", "-Dfaro.slots=2")
    assert sorted(output) == sorted(line for lines in files for line in good(lines))
    assert job.counters(JOB)["TOTAL_LAUNCHED_MAPS"] <= 2
    assert sorted(job.named()) == [places[n][n] for n in (0, 5, 10)]


@pytest.mark.parametrize("folder", ["none", "else where/bad", "out/bad"])
def test_the_folder_for_skipped_records(job, folder):
    places = job.give(numbers(20, [0]))
    job.map(PICKY, f"-Dmapreduce.job.skip.outdir={folder}")
    assert job.named() == places[:1]
    assert not (job.output / "_logs").exists()
    if folder == "none":
        assert "saved in" not in job.stderr
        assert not (job.folder / "none").exists()
    else:
        assert f"saved in {job.folder / folder}\n" in job.stderr
        assert job.saved(job.folder / folder) == ["0\tbad 0"]


def test_a_file_in_place_of_that_folder_is_refused_before_any_task_runs(job):
    job.give(numbers(20))
    job.map(PICKY, "-Dmapreduce.job.skip.outdir=in/lines", status=2)
    assert "mapreduce.job.skip.outdir" in job.stderr


def test_overwrite_replaces_the_skipped_records_too(job):
    for bad in (0, 19):
        places = job.give(numbers(20, [bad]))
        job.map(PICKY, "--overwrite")
    assert job.saved() == [f"{places[19].split()[-1]}\tbad 19"]


def test_quiet_does_not_hide_what_was_skipped(job):
    places = job.give(numbers(20, [7]))
    job.map(PICKY, "--quiet")
    assert job.named() == [places[7]]


def test_output_on_stdout_claims_no_saved_records(job):
    places = job.give(numbers(3, [1]))
    words = ["-input", "in", "-output", "-", "-mapper", PICKY, "-numReduceTasks", "0"]
    result = faro("streaming", *job.asks, *words, cwd=job.folder)
    assert sorted(result.stdout.split()) == [b"0", b"2"]
    assert f"skipped 1 bad record of 3\n  {places[1]}\n" in result.stderr


@pytest.mark.parametrize(("start", "failed"), [(2, 2), (9, 3)])
def test_start_attempts_delays_skipping_until_the_last_attempt_at_most(job, start, failed):
    lines = numbers(20, [7])
    job.give(lines)
    assert job.map(PICKY, f"-Dmapreduce.task.skip.start.attempts={start}") == good(lines)
    assert job.counters(JOB)["NUM_FAILED_MAPS"] == failed


@pytest.mark.parametrize(
    ("words", "setting"),
    [
        (["-mapper", PICKY], "mapreduce.map.skip.maxrecords"),
        (["-mapper", PICKY, "-Dmapreduce.reduce.skip.maxgroups=1"], "mapreduce.map.skip.maxrecords"),
        (["-reducer", PICKY, "-Dmapreduce.map.skip.maxrecords=1"], "mapreduce.reduce.skip.maxgroups"),
        (["-mapper", "cat", "-combiner", PICKY], None),
        (["-mapper", "no-such-command"], None),
    ],
)
def test_nothing_is_skipped_unasked_and_the_message_gives_the_setting(job, words, setting):
    job.give(numbers(20, [7]))
    job.asks = []
    job.stream(*words, status=1)
    assert re.findall(r"-D (\S+)=1 skips them", job.stderr) == ([setting] if setting else [])
