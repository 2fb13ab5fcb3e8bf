"""Runs lines of a shell script, as they would stand in one that was written for a cluster."""

import os

from support.program import BUILD, faro

HOME = BUILD / "share/faro/hadoop"


def sh(script, status=0, **options):
    """Checks the exit status, and returns the result with stdout and stderr as text."""
    result = faro("-e", "-o", "pipefail", "-c", script, program="bash", status=status, **options)
    result.stdout = result.stdout.decode()
    return result


NIGHTLY = """
hdfs dfsadmin -safemode wait > /dev/null
echo b a b | hdfs dfs -put - in
hadoop jar "$HADOOP_HOME"/share/hadoop/tools/lib/hadoop-streaming-*.jar -input in -output 1 -mapper cat
mapred --config "$HADOOP_HOME/etc/hadoop" streaming -input 1 -output 2 -mapper cat
yarn jar "$HADOOP_HOME"/share/hadoop/mapreduce/hadoop-mapreduce-examples-*.jar wordcount 2 3
hadoop fs -test -e 3/_SUCCESS
hadoop fs -getmerge 3 counts
cat counts
"""


def assert_is_whole(prefix, folder):
    """The stand-in of an install has all its files, any user may use them, and a script starts no JVM."""
    home = prefix / "share/faro/hadoop"
    version = faro("version", program=prefix / "bin/faro-hadoop").stdout.split()[1].decode()
    modes = {
        str(path.relative_to(home)): path.stat().st_mode & 0o755 for path in home.rglob("*") if path.is_file()
    }
    assert modes == {
        **{f"bin/{name}": 0o755 for name in ("hadoop", "hdfs", "mapred", "yarn")},
        "etc/hadoop/core-site.xml": 0o644,
        "hadoop-streaming.jar": 0o644,
        f"share/hadoop/tools/lib/hadoop-streaming-{version}.jar": 0o644,
        f"share/hadoop/mapreduce/hadoop-mapreduce-examples-{version}.jar": 0o644,
    }
    java = folder / "jdk/bin/java"
    java.parent.mkdir(parents=True)
    java.write_text('#!/bin/sh\ntouch "$0.started"\nexit 1\n')
    java.chmod(0o755)
    environment = {
        "PATH": f"{home}/bin:{java.parent}:{os.environ['PATH']}",
        "HADOOP_HOME": str(home),
        "JAVA_HOME": str(folder / "jdk"),
        "HOME": str(folder / "my home"),
    }
    assert sh(NIGHTLY, cwd=folder, env=environment).stdout == "a\t1\nb\t2\n"
    assert list(java.parent.iterdir()) == [java]
