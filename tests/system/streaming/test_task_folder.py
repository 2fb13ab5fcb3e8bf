"""A task sees what is shipped, and cannot touch the user's files or another attempt's."""

import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from support.program import FARO

ONE_AT_A_TIME = ["-Dfaro.slots=1", "-input", "more"]


def add_inputs(job, count):
    for number in range(count):
        job.write(f"more/{number}", "x\n")


def lines(output):
    return output.decode().replace("\t", "").splitlines()


def run_mounted(job, options, *words, status=0):
    """Runs the job with its scratch on a tmpfs that has these mount options."""
    if subprocess.run(["unshare", "-Urm", "true"], check=False).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = f'#!/bin/sh\nmount -t tmpfs -o {options} none "$TMPDIR" && exec "{FARO}" "$@"\n'
    inner = job.write("../mounted", script, 0o755)
    outer = job.write("../unshared", f'#!/bin/sh\nexec unshare -Urm "{inner}" "$@"\n', 0o755)
    return job.run("-Dmapreduce.map.maxattempts=1", *words, program=outer, status=status)


def test_a_task_sees_nothing_that_is_not_shipped(job):
    notes, thesis = job.write("tmp.txt", "notes\n"), job.write("work/thesis", "thesis\n")
    job.write("map.sh", "ls -A; cat > tmp.txt; rm -rf work/*\n")
    assert lines(job.run("-mapper", "./map.sh")) == ["map.sh"]
    assert (notes.read_text(), thesis.read_text()) == ("notes\n", "thesis\n")


def test_each_attempt_has_its_own_folder(job):
    add_inputs(job, 4)
    assert job.run("-input", "more", "-mapper", "sh -c 'echo x >> own; wc -l < own'") == b"1\t\n" * 5


@pytest.mark.parametrize(
    ("path", "mapper"),
    [
        ("words", "cat words"),
        ("a/b/words", "cat ./a//b/words"),
        ("../words", "cat ../words"),
        ("../lib/words", "sh -c 'cat<../lib/words|cat'"),
        ("words", "cat '../my job/words'"),
        ("words", "cat empty/../words"),
        ("my words", "cat 'my words'"),
        ("my dir/my words", """sh -c 'cat "my dir/my words" | cat'"""),
        ("my words", r"sh -c 'cat my\ words'"),
        ("it's", 'cat "it\'s"'),
        ("a,b:c%20+${x}#é", "cat a,b:c%20+${x}#é"),
        ("words", "dd if=words status=none"),
        ("words", "sh -c 'echo x | grep -fwords'"),
        ("words", "sh -c 'echo $(cat $PWD/words)'"),
        ("my words", """python3 -c "print(open('my words').read(), end='')\""""),
        ("data/a.txt", "sh -c 'cat data/*.txt'"),
        ("data/0.txt", "sh -c 'cat data/$mapreduce_task_partition.txt'"),
        ("data/deep/words", "grep -rh x data"),
        ("words", "sh -c 'cd empty && cat ../words'"),
    ],
)
def test_a_file_that_a_command_names_is_shipped_under_that_path(job, path, mapper):
    job.write(path, "x\n")
    (job.folder / "empty").mkdir()
    assert job.run("-mapper", mapper) == b"x\t\n"


def test_a_named_file_comes_alone_and_is_a_copy(job):
    files = [job.write(name, "mine\n") for name in ("src/a", "src/other", "../b")]
    job.write("src/run.sh", "echo x >> $1; echo x >> $2; cat $1 $2; ls src\n")
    assert lines(job.run("-mapper", "src/run.sh src/a ../b")) == ["a", "mine", "mine", "run.sh", "x", "x"]
    assert [file.read_text() for file in files] == ["mine\n"] * 3


def test_the_files_of_the_combiner_and_the_reducer_are_shipped_too(job):
    job.write("bin/pass.sh", "cat\n")
    job.write("bin/count.sh", "wc -l\n")
    assert job.run("-mapper", "cat", "-combiner", "bin/pass.sh", "-reducer", "sh bin/count.sh") == b"2\t\n"


def test_an_absolute_path_is_left_alone(job):
    log = job.write("log", "")
    assert job.run("-mapper", f"sh -c 'cat >> \"{log}\"; ls'") == b""
    assert log.read_text() == "b\t2\na\t1\n"


def test_a_name_of_files_wins_over_a_file_that_lies_there(job):
    job.write("words", "old\n")
    job.write("new", "new\n")
    assert job.run("-files", "new#words", "-mapper", "cat words") == b"new\t\n"


def test_a_word_that_names_the_start_folder_or_all_in_it_ships_nothing(job):
    job.write(".secret", "x\n")
    assert job.run("-mapper", "sh -c 'ls -A' . .. ./ '../my job' * .* [a-z]* out") == b""


def add_large_things(job):
    for name in ("logs/big", "model"):
        os.truncate(job.write(name, ""), 33 << 20)
    for number in range(1001):
        job.write(f"many/{number}", "")


def test_a_large_folder_that_a_bare_word_names_is_left_out_with_a_warning(job):
    add_large_things(job)
    assert set(lines(job.run("-mapper", "sh -c 'ls' logs many mo* in"))) == {"in"}
    for name in ("logs", "many", "mo*"):
        assert f"names {name}, which is not shipped" in job.stderr


@pytest.mark.parametrize(
    ("command", "expected"),
    [("wc -c < model", 33 << 20), ("cat logs/* | wc -c", 33 << 20), ("ls ./many | wc -l", 1001)],
)
def test_a_file_or_a_word_with_a_slash_is_shipped_at_any_size(job, command, expected):
    add_large_things(job)
    (job.folder / "many/.loop").symlink_to(".")
    os.truncate(job.folder / "in", 0)
    words = ["-input", "model", "-mapper", f"sh -c 'cat > /dev/null; {command}'", "-reducer", "uniq"]
    assert lines(job.run(*words)) == [str(expected)]


@pytest.mark.parametrize(("command", "word"), [("find logs", "logs"), ("cat mo*", "mo*")])
def test_a_pipeline_that_misses_what_was_left_out_fails(job, command, word):
    add_large_things(job)
    assert f"write ./{word} in the command" in job.fail("-mapper", f"sh -c '{command} | wc -l'")


def test_a_script_that_succeeds_without_a_file_of_the_start_folder_gets_a_warning(job):
    job.write("words", "")
    job.write("map.sh", "cat words | wc -l")
    job.run("-mapper", "sh map.sh")
    assert "Ship it with -files words" in job.stderr


@pytest.mark.parametrize(("given", "name"), [("a%41", "a%41"), ("b%20c", "b c"), ("5%", "5%")])
def test_a_percent_sign_is_an_escape_only_if_no_file_has_that_name(job, given, name):
    job.write(name, "")
    assert lines(job.run("-files", given, "-mapper", "ls")) == [name]


def test_a_link_to_the_systems_data_becomes_a_copy_and_one_to_a_program_stays(job):
    job.write("lib/own", "")
    (job.folder / "lib/data").symlink_to("/etc/passwd")
    (job.folder / "lib/program").symlink_to("/bin/sh")
    assert lines(job.run("-files", "lib", "-mapper", "find lib -type l")) == ["lib/program"]


@pytest.mark.parametrize(
    ("script", "missing", "remedy"),
    [
        ("cat words", "words", "-files words"),
        ("cat < 'my words'", "my words", "-files my words"),
        (". ./lib/common.sh", "lib/common.sh", "-files lib"),
        ("cat ../above", "../above", "name it in the command"),
        ("python3 -c 'open(\"words\")'", "words", "-files words"),
        ("python3 -c 'import helper'", "helper.py", "-files helper.py"),
        ('cat "$PWD/words"', "words", "-files words"),
    ],
)
def test_a_failure_on_a_file_of_the_start_folder_says_to_ship_it(job, script, missing, remedy):
    for name in ("words", "my words", "lib/common.sh", "../above", "helper.py"):
        job.write(name, "")
    job.write("map.sh", script)
    message = job.fail("-mapper", "sh map.sh")
    assert f"{missing} is there where the job was started" in message
    assert remedy in message


@pytest.mark.parametrize("script", ["1 / 0", "open('nowhere')"])
def test_another_failure_does_not_say_to_ship_anything(job, script):
    job.write("map.py", script)
    assert "shipped" not in job.fail("-mapper", "python3 map.py")


VANDAL = """
ls -AR | cksum; cat table d/a/x d/b/x d/gone d/link lib/x | cksum; stat -c %a d/mode d/a | cksum
test ! -e ../litter; touch ../litter
cp -p table before; echo 9 > table; touch -r before table
mv d/a d/c; mv d/b d/a; mv d/c d/b
rm d/gone; mkdir d/gone; touch d/new litter; ln -sf b/x d/link; echo more >> lib/x; chmod 500 d/mode d/a
"""


def ship_for_the_vandal(job):
    for name, content in {"a/x": "1\n", "b/x": "2\n", "gone": "3\n", "mode": "", "still": ""}.items():
        os.utime(job.write(f"tree/{name}", content), (0, 0))
    (job.folder / "tree/link").symlink_to("a/x")
    with tarfile.open(job.folder / "d.tgz", "w:gz") as archive:
        archive.add(job.folder / "tree", ".")
    job.write("table", "1\n")
    job.write("lib/x", "1\n")
    return ["-archives", "d.tgz#d", "-files", "table,lib", "-mapper", "sh -e map.sh", "-reducer", "NONE"]


@pytest.mark.parametrize("slots", [1, 3])
def test_no_attempt_sees_what_another_did_to_shipped_files(job, slots):
    add_inputs(job, 5)
    job.write("map.sh", VANDAL)
    seen = lines(job.run(*ship_for_the_vandal(job), "-input", "more", f"-Dfaro.slots={slots}"))
    assert seen == seen[:3] * 6
    assert (job.folder / "table").read_text() == (job.folder / "lib/x").read_text() == "1\n"


def test_a_retry_does_not_see_what_the_failed_attempt_wrote(job):
    job.write("table", "x\n")
    mapper = "sh -c 'cat table; echo y >> table; case $mapred_task_id in *_0) kill -9 $PPID; esac'"
    assert job.run("-mapper", mapper) == b"x\t\n"


def test_an_archive_is_unpacked_once_and_its_untouched_files_are_not_copied_again(job):
    add_inputs(job, 3)
    job.write("map.sh", f"stat -c '%i %z' d/still; rm -f '{job.folder}/d.tgz'; touch d/new")
    seen = lines(job.run(*ship_for_the_vandal(job), *ONE_AT_A_TIME))
    assert seen == seen[:1] * 4


def test_a_write_through_mmap_on_tmpfs_is_undone(job):
    add_inputs(job, 2)
    job.write("table", "1")
    job.write(
        "map.py",
        "import mmap\nf = open('table', 'r+b')\nm = mmap.mmap(f.fileno(), 0)\nprint(m[0])\nm[0] += 1",
    )
    assert lines(run_mounted(job, "rw", "-mapper", "python3 map.py table", *ONE_AT_A_TIME)) == ["49"] * 3


def test_links_in_a_shipped_folder_do_not_lead_back_to_the_users_files(job):
    notes, own = job.write("notes", "notes\n"), job.write("lib/own", "own\n")
    for name, target in {
        "a": notes,
        "b": "../notes",
        "c": own,
        "up": "..",
        "loop": "loop",
        "no": "../no",
    }.items():
        (job.folder / "lib" / name).symlink_to(target)
    job.write("map.sh", "cd lib; cat a b c; for f in a b c no up/notes; do echo x >> $f; done; true")
    assert lines(job.run("-files", "lib", "-mapper", "sh map.sh")) == ["notes", "notes", "own"]
    assert (notes.read_text(), own.read_text()) == ("notes\n", "own\n")
    assert not (job.folder / "no").exists()


def test_shipping_needs_no_flock(job):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    add_inputs(job, 3)
    job.write("map.sh", VANDAL)
    strace = f'strace -f -qq -o /dev/null -e trace=flock -e inject=flock:error=ENOLCK "{FARO}" "$@"'
    # LeakSanitizer cannot work in a process that is traced.
    program = job.write("../no-flock", f"#!/bin/sh\nLSAN_OPTIONS=detect_leaks=0 exec {strace}\n", 0o755)
    seen = lines(job.run(*ship_for_the_vandal(job), "-input", "more", "-Dfaro.slots=2", program=program))
    assert seen == seen[:3] * 4


@pytest.mark.parametrize(
    ("mapper", "status"),
    [("map.sh", 1), ("sh -c ./map.sh", 1), ("tac", 2), ("sh -c 'PATH=.:$PATH tac'", 2)],
)
def test_a_scratch_disk_that_is_mounted_noexec_is_named(job, mapper, status):
    job.write("map.sh", "#!/bin/sh\ncat\n")
    job.write("tac", "#!/bin/sh\ncat\n")
    run_mounted(job, "noexec", "-mapper", mapper, status=status)
    assert "mounted noexec" in job.stderr
    assert "mapreduce.cluster.local.dir" in job.stderr


def test_a_script_that_an_interpreter_reads_runs_from_a_noexec_disk(job):
    job.write("map.sh", "cat\n")
    assert run_mounted(job, "noexec", "-mapper", "sh map.sh") == b"a\t1\nb\t2\n"


def test_tmpdir_takes_a_socket_however_long_the_scratch_path_is_and_is_removed(job, private_scratch):
    scratch = private_scratch / ("long" * 40)
    job.write(
        "map.py",
        "import multiprocessing, os\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.Manager() as manager:\n"
        "        print(manager.list([os.path.realpath(os.environ['TMPDIR'])])[0])\n",
    )
    (folder,) = lines(job.run("-mapper", "python3 map.py", f"-Dmapreduce.cluster.local.dir={scratch}"))
    assert Path(folder).is_relative_to(scratch.resolve())
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    "words",
    [["-reducer", ""], ["-reducer", " \t"], ["-combiner", "", "-reducer", "cat"], ["-combiner", " "]],
)
def test_an_empty_reducer_or_combiner_means_none_given(job, words):
    assert job.run("-mapper", "cat", *words) == b"a\t1\nb\t2\n"
