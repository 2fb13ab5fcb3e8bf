"""A real HDFS gives the recorded answers, to which tests/system/stand_in holds faro's `hadoop fs`.

After a change to the commands, FARO_RECORD=1 records the answers again.
"""

import os
import subprocess
from base64 import b64decode, b64encode
from pathlib import Path

from support import cluster_site, fs_shell
from support.cluster import SHORT_LIVED, Namespaces
from support.hadoop import java_command


def run_on_hdfs(folder, local, commands):
    site = {
        "fs.defaultFS": fs_shell.NAME_NODE,
        "hadoop.tmp.dir": folder / "hdfs",
        "dfs.replication": 1,
        "dfs.namenode.safemode.extension": 0,
        # Each write that a client closes would otherwise wait 400 ms for its block's report.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 20,
        "dfs.client.block.write.locateFollowingBlock.retries": 15,
    }
    for name in ("core", "hdfs"):
        cluster_site.write_site(folder / f"conf/{name}-site.xml", site)
    for name in ("hdfs", "datanode", "static"):
        (folder / "conf/webapps" / name).mkdir(parents=True)
    command = java_command(
        Path(__file__).parent / "java/ShellOnHdfs.java",
        jar_set="cluster",
        flags=[*SHORT_LIVED, "-Xmx512m", "-Duser.timezone=GMT+9"],
        class_path=[folder / "conf"],
    )
    lines = "".join("\t".join([b64encode(stdin).decode(), *words]) + "\n" for _, words, stdin in commands)
    namespaces = Namespaces()
    try:
        output = subprocess.run(
            [*namespaces.client, *command],
            input=lines.encode(),
            stdout=subprocess.PIPE,
            cwd=local,
            env=os.environ | {"HADOOP_USER_NAME": fs_shell.USER, "LC_ALL": "C.UTF-8"},
            umask=0o022,
            timeout=900,
            check=True,
        ).stdout
    finally:
        namespaces.close()
    rows = [line.split(b"\t")[1:] for line in output.splitlines() if line.startswith(b"answer\t")]
    return [(int(status), b64decode(stdout), b64decode(stderr)) for status, stdout, stderr in rows]


def test_a_real_hdfs_gives_the_recorded_answers(tmp_path):
    local = tmp_path / "local"
    fs_shell.make_local_files(local)
    commands = list(fs_shell.commands(local))
    results = zip(commands, run_on_hdfs(tmp_path, local, commands), strict=True)
    answers = [fs_shell.answer(line, local, *result) for (line, _, _), result in results]
    answers.append(fs_shell.local_files(local))
    if os.environ.get("FARO_RECORD"):
        fs_shell.record(answers)
    assert answers == fs_shell.recorded()
