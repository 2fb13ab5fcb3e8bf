"""stdin, named pipes and <(...) as input, stdout as output, and --quiet."""

import bz2
import gzip
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from support.program import FARO, faro, parts
from support.servers import wait_until

TEXT = b"to be or\nnot to be\n"
COUNTED = b"be\t2\nnot\t1\nor\t1\nto\t2\n"
MANY = b"".join(b"%06d\n" % number for number in range(100_000))


def shell(script, status=0):
    """Runs `script` in bash, where `faro` is the program."""
    return faro("-c", f'faro() {{ "$0" "$@"; }}; {script}', FARO, program="bash", status=status)


@pytest.mark.parametrize("name", ["-", "/dev/stdin", "/dev/fd/0"])
def test_stdin_is_an_input(name):
    faro("run", "wordcount", name, "out", input=TEXT)
    assert parts("out") == {"part-r-00000": COUNTED}


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_compressed_data_on_stdin_is_decompressed_from_a_pipe_and_from_a_file(compress):
    Path("packed").write_bytes(compress(TEXT))
    assert shell("cat packed | faro run wordcount - -; faro run wordcount - - < packed").stdout == COUNTED * 2


def test_raw_input_stays_compressed():
    packed = gzip.compress(b"a", mtime=0)
    words = ["streaming", "-Dfaro.input.raw=true", "-input", "-", "-output", "-", "-mapper", "wc -c"]
    assert sum(map(int, faro(*words, input=packed).stdout.split())) == len(packed) + 1


def test_a_file_on_stdin_is_read_from_where_the_shell_left_it_and_is_used_up():
    assert shell("{ read; faro run sort - -; } < in").stdout.split() == [b"not", b"to", b"be"]
    assert shell("{ faro run wordcount - -; cat; } < in").stdout == COUNTED


def test_a_socket_on_stdin_is_an_input():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(TEXT)
        ours.shutdown(socket.SHUT_WR)
        assert faro("run", "wordcount", "-", "-", stdin=theirs).stdout == COUNTED


@pytest.mark.parametrize("source", ["true |", "< /dev/null"])
def test_an_empty_stdin_gives_an_empty_output(source):
    assert shell(f"{source} faro run wordcount - -").stdout == b""


def test_a_closed_stdin_is_not_taken_for_an_empty_one():
    assert "stdin" in shell("faro run wordcount - out <&-", status=1).stderr
    assert not os.path.exists("out")


@pytest.mark.parametrize("output", [">(cat)", "fifo"])
def test_a_pipe_as_the_output_is_refused_with_the_remedy(output):
    os.mkfifo("fifo")
    assert "give - as the output" in shell(f"faro run wordcount in {output}", status=2).stderr


def test_pipes_and_files_mix():
    printed = shell("echo be | faro run wordcount <(echo or | gzip) in - <(echo to) -").stdout
    assert printed == b"be\t3\nnot\t1\nor\t2\nto\t3\n"


def test_pipes_that_one_program_feeds_are_read_side_by_side():
    Path("many").write_bytes(MANY)
    printed = shell("mkfifo a '_b [1]'; tee a '_b [1]' < many | faro run wordcount '_b [1]' a - -").stdout
    assert printed.split() == [word for line in MANY.split() for word in (line, b"3")]


def test_streaming_takes_pipes_in_a_comma_list():
    script = "mkfifo p; echo b > p & echo a | faro streaming -input p,-,in -output - -mapper 'cut -c1'"
    assert shell(script).stdout == b"a\t\nb\t\nn\t\nt\t\n"


@pytest.mark.parametrize("inputs", ["- -", "- /dev/stdin", "p ./p"])
def test_a_pipe_that_is_named_twice_is_refused(inputs):
    assert "is named twice" in shell(f"mkfifo p; cat in | faro run sort {inputs} out", status=2).stderr


def test_a_pipe_in_an_input_folder_is_refused_and_not_waited_for():
    assert "name it as an input" in shell("mkdir d; mkfifo d/p; faro run sort d out", status=2).stderr


def test_an_existing_output_is_refused_before_stdin_is_read():
    assert shell("mkdir out; cat in | { faro run sort - out; cat; }").stdout == TEXT


def test_a_map_that_is_tried_again_sees_all_its_input():
    Path("map.sh").write_text("case $mapreduce_task_attempt_id in *_0) head -5; exit 1;; esac; cat\n")
    result = faro("streaming", "-input", "-", "-output", "-", "-mapper", "sh map.sh", input=MANY)
    assert "attempt 1 failed" in result.stderr
    assert result.stdout.split() == MANY.split()


def test_stdout_gets_the_parts_in_order_and_nothing_else():
    words = ["run", "wordcount", "-Dmapreduce.job.reduces=12", "-"]
    faro(*words, "out", input=MANY[:7000])
    result = faro(*words, "-", input=MANY[:7000])
    assert result.stdout == b"".join(parts("out").values())
    assert result.stderr.endswith(": stdout\n")
    assert sorted(os.listdir()) == ["in", "out"]


def test_a_chain_prints_only_its_last_output():
    assert faro("run", "grep", "-", "-", "be|not", input=TEXT).stdout == b"2\tbe\n1\tnot\n"


def test_stdout_may_be_a_file_that_is_appended_to():
    shell("echo first > log; faro run wordcount in /dev/stdout >> log")
    assert Path("log").read_bytes() == b"first\n" + COUNTED


def test_a_failed_job_prints_nothing():
    reducer = "sh -c 'cat; exit $mapreduce_task_partition'"
    words = ["streaming", "-input", "in", "-output", "-", "-reducer", reducer, "-numReduceTasks", 2]
    assert faro(*words, "-Dmapreduce.reduce.maxattempts=1", status=1).stdout == b""


def test_a_side_file_that_stdout_would_lose_fails_the_command():
    mapper = "sh -c 'cat; echo x > ${mapreduce_task_output_dir#file:}/rejects'"
    result = faro("streaming", "-input", "in", "-output", "-", "-mapper", mapper, status=1)
    assert "the job wrote rejects beside its parts" in result.stderr
    assert result.stdout == b""


@pytest.mark.parametrize("words", ["--counters -", "--report /dev/stdout", "--counters log > log"])
def test_a_result_file_cannot_share_stdout(words):
    assert "the job's output goes to stdout" in shell(f"faro run sort in - {words}", status=2).stderr


def test_a_reader_that_leaves_ends_it_quietly():
    Path("many").write_bytes(MANY)
    result = shell("faro run --quiet wordcount many - | head -1; exit ${PIPESTATUS[0]}", status=1)
    assert (result.stdout, result.stderr) == (b"000000\t1\n", "")


def test_a_stdout_that_cannot_be_written_is_an_error():
    assert "No space left" in shell("faro run sort in - > /dev/full", status=1).stderr
    assert "not open for writing" in shell("faro run sort in - >&-", status=2).stderr


@pytest.mark.parametrize("waits_for", ["stdin", "stdout"])
def test_a_signal_ends_a_wait_for_a_pipe(waits_for, private_scratch):
    Path("many").write_bytes(MANY)
    words = [FARO, "run", "wordcount", "-" if waits_for == "stdin" else "many", "-"]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as job:
        if waits_for == "stdin":
            wait_until(lambda: list(private_scratch.glob("*/input-0/stdin")))
        else:
            job.stdout.read(1)
        job.send_signal(signal.SIGTERM)
        assert job.wait(60) == 1
        assert b"interrupted by SIGTERM" in job.stderr.read()


def test_quiet_prints_nothing_for_a_job_that_goes_well():
    assert faro("run", "grep", "in", "out", "be", "--quiet").stderr == ""
    assert faro("streaming", "--quiet", "-input", "in", "-output", "more", "-mapper", "cat").stderr == ""


def test_quiet_prints_warnings_and_errors():
    words = ["streaming", "--quiet", "-input", "in", "-output", "out", "-Dmapreduce.map.maxattempts=1"]
    failed = faro(*words, "-mapper", "false", status=1).stderr
    assert re.search(r"faro: map [01] failed", failed)  # They run at once, so either may fail first.
    assert "reduce 0%" not in failed
    tolerated = faro(*words, "-mapper", "false", "-Dmapreduce.map.failures.maxpercent=100").stderr
    assert "faro: warning: " in tolerated
    assert "Counters" not in tolerated
