"""Which hadoop command a job takes for Hadoop's client. The ones here only record that they were run."""

import os
import shutil
from pathlib import Path

import pytest
from support.program import BUILD, faro

STAND_IN = BUILD / "share/faro/hadoop"
ON_YARN = "-Dmapreduce.framework.name=yarn"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_text("a\n")
    Path("faro-yarn.jar").touch()
    client = tmp_path / "real/bin/hadoop"
    client.parent.mkdir(parents=True)
    client.write_text(f'#!/bin/sh\necho "${{HADOOP_HOME-unset}}" >>"{tmp_path}/ran"\nexit 7\n')
    client.chmod(0o755)


def count_words(*words, path, home=None, status=2):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HADOOP_")}
    environment["PATH"] = ":".join(str(Path(folder).absolute()) for folder in path)
    if home:
        environment["HADOOP_HOME"] = str(home)
    jar = "-Dfaro.yarn.jar=faro-yarn.jar"
    return faro("run", "wordcount", *words, jar, env=environment, status=status).stderr


def test_a_job_with_only_local_paths_starts_no_client():
    count_words("in", f"file://{Path.cwd()}/out", path=["real/bin"], status=0)
    count_words("out", "hdfs:///out", "-Dfaro.hdfs.root=root", path=["real/bin"], status=0)
    assert not Path("ran").exists()


@pytest.mark.parametrize("words", [["hdfs:///in", "out"], ["in", "viewfs:///out"], ["in", "out", ON_YARN]])
def test_with_no_client_the_message_says_what_to_install(words):
    said = count_words(*words, path=[STAND_IN / "bin"], home=STAND_IN)
    assert "needs Hadoop's client, but none is installed" in said
    assert "Install Hadoop and Java" in said
    assert ("faro.hdfs.root" in said) == ("hdfs:///in" in words)
    assert not Path("out").exists()


def stand_ins():
    """Folders whose hadoop is a stand-in: the build's, a link, a copy, and another installation's."""
    folders = [Path(name) for name in ("link", "program-link", "copy", "other/share/faro/hadoop/bin")]
    for folder in folders:
        folder.mkdir(parents=True)
    Path("link/hadoop").symlink_to(STAND_IN / "bin/hadoop")
    Path("program-link/hadoop").symlink_to(BUILD / "bin/faro-hadoop")
    shutil.copy(BUILD / "bin/faro-hadoop", "copy/hadoop")
    shutil.copy("/bin/false", "other/share/faro/hadoop/bin/hadoop")
    return [STAND_IN / "bin", *folders]


@pytest.mark.parametrize("words", [["hdfs:///in", "out"], ["in", "out", ON_YARN]])
def test_a_real_client_is_found_behind_the_stand_ins_and_is_not_given_their_home(words):
    said = count_words(*words, path=[*stand_ins(), "real/bin"], home=STAND_IN)
    assert "real/bin/hadoop jar` ended with exit code 7" in said
    assert Path("ran").read_text() == "unset\n"


def test_a_real_hadoop_home_comes_before_the_path():
    home = Path("real").absolute()
    count_words("hdfs:///in", "out", path=[STAND_IN / "bin"], home=home)
    assert Path("ran").read_text() == f"{home}\n"


def test_the_setting_cannot_name_the_stand_in():
    said = count_words("hdfs:///in", "out", f"-Dfaro.yarn.hadoop={STAND_IN}/bin/hadoop", path=["real/bin"])
    assert "that is faro's stand-in" in said
    assert not Path("ran").exists()
