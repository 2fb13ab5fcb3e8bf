"""`hadoop fs` answers each command of tests/data/fs-shell as a real HDFS did."""

import os
import subprocess
from pathlib import Path

from support import fs_shell
from support.program import FARO


def test_each_command_gives_hdfss_output_errors_and_exit_code():
    local = Path.cwd()
    fs_shell.make_local_files(local)
    answers = []
    for line, words, stdin in fs_shell.commands(local):
        result = subprocess.run(
            [FARO, "hadoop", "fs", "-Dfaro.output.sync=false", "-fs", fs_shell.NAME_NODE, *words],
            input=stdin,
            capture_output=True,
            env=os.environ | {"TZ": "JST-9"},
            umask=0o022,
            check=False,
        )
        answers.append(fs_shell.answer(line, local, result.returncode, result.stdout, result.stderr))
    answers.append(fs_shell.local_files(local))
    pairs = zip(answers, fs_shell.recorded(), strict=True)
    differences = [f"faro: {ours}\nHDFS: {theirs}" for ours, theirs in pairs if ours != theirs]
    assert not differences, "\n\n".join(differences)
