"""Each test runs in an empty folder, with the stand-in first on PATH, and sees no real Hadoop."""

import os

import pytest
from support.stand_in import HOME


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    """What the stand-in takes for hdfs:///. Its user is ann."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in [name for name in os.environ if name.startswith("HADOOP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{HOME}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("HADOOP_USER_NAME", "ann")
    monkeypatch.setenv("FARO_HDFS_ROOT", str(tmp_path / "hdfs root"))
    (tmp_path / "hdfs root").mkdir()
    return tmp_path / "hdfs root"
