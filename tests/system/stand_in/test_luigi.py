"""An unchanged Luigi runs a JobTask between HdfsTargets on the stand-in."""

import shutil
import sys
from pathlib import Path

import pytest
from support.program import faro
from support.stand_in import HOME, sh

pytest.importorskip("luigi")


@pytest.fixture(autouse=True)
def project(root, monkeypatch):
    shutil.copy(Path(__file__).parent / "luigi_workflow.py", ".")
    (jar,) = HOME.glob("share/hadoop/tools/lib/*.jar")
    Path("luigi.cfg").write_text(
        f"[hadoop]\nstreaming-jar={jar}\npython-executable='{sys.executable}'\n[retcode]\ntask_failed=1\n"
    )
    monkeypatch.setenv("PYTHONPATH", ".")


def luigi(*words, status=0):
    start = ["-m", "luigi", "--module", "luigi_workflow", "--local-scheduler"]
    return faro(*start, *words, program=sys.executable, status=status).stderr


def test_a_workflow_runs_and_is_not_run_again():
    assert "3 ran successfully" in luigi("Report")
    names = " ".join(f"hdfs:///data/counts/{name}" for name in ("_SUCCESS", "part-00000", "part-00001"))
    assert Path("report.txt").read_text() == f"be\t2\nnot\t1\nor\t1\nto\t2\n{names}\n3\n"
    assert sh("hdfs dfs -ls -C /data").stdout.split() == ["/data/counts", "/data/text.txt"]
    assert "Did not run any tasks" in luigi("CountWords")


def test_a_failed_job_fails_its_task_with_the_cause_and_leaves_no_output():
    assert "the mapper was told to fail" in luigi("CountWords", "--fails", status=1)
    assert sh("hdfs dfs -ls -C /data").stdout.split() == ["/data/text.txt"]
