"""The commands of docs/debugging.md run as they are written."""

import os
import re
import shlex
import shutil
import subprocess

from support.cluster_site import JAR, require_yarn_build
from support.hadoop import EXAMPLES, java_command, local_runner
from support.program import FARO, ROOT, parts
from support.recordings import Recording


def test_jobs_of_faros_and_of_hadoops_are_recorded_and_replayed(tmp_path):
    require_yarn_build()
    shutil.copytree(Recording("wordcount").folder / "input", tmp_path / "input")
    recipe = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/debugging.md").read_text(), re.DOTALL))
    # The jars come without Hadoop's shell scripts.
    java = shlex.join(java_command(EXAMPLES, class_path=[JAR]))
    setup = f'hadoop() {{ {java} "$3" {shlex.join(local_runner(tmp_path / "hadoop"))} "${{@:4}}"; }}\n'
    env = {**os.environ, "PATH": f"{FARO.parent}:{os.environ['PATH']}"}
    command = ["bash", "-e", "-c", setup + recipe]
    said = subprocess.run(
        command, cwd=tmp_path, env=env, check=True, timeout=300, stdout=subprocess.PIPE
    ).stdout
    assert b"the job failed" in said and b"The heaviest keys" in said

    def counts(lines):
        totals = {}
        for word, count in (line.split(b"\t") for line in lines.splitlines()):
            totals[word] = totals.get(word, 0) + int(count)
        return totals

    hadoops = counts((tmp_path / "java-counts/part-r-00001").read_bytes())
    assert counts(parts(tmp_path / "counts")["part-00001"]) == hadoops != {}
    assert counts((tmp_path / "fed.txt").read_bytes()) == hadoops
    assert counts((tmp_path / "fed-bare.txt").read_bytes()) == hadoops
