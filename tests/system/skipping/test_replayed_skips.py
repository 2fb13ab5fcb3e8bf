"""A replay of a job whose reducer fails on some groups."""

import os

import pytest
from support.program import faro, parts

REDUCER = "awk '/BAD/ { exit 3 } 1'"
SKIPPING = "-Dmapreduce.reduce.skip.maxgroups=1"


def record(job, bad, good, reduces, status=0):
    job.give([f"BAD{number}" for number in range(bad)] + [f"ok{number}" for number in range(good)])
    words = ["-Dfaro.record.dir=rec", "-mapper", "cat", "-reducer", REDUCER, "-numReduceTasks", reduces]
    job.stream(*words, status=status)


def replay(job, *words, status=0):
    words = ["replay", "rec", "--output", "again", "--reducer", REDUCER, *words]
    return faro(*words, status=status, cwd=job.folder).stderr


@pytest.mark.parametrize(("bad", "good", "reduces", "status"), [(16, 48, 4, 1), (1, 4, 7, 0)])
def test_a_replay_has_the_jobs_limit_on_bad_groups(job, bad, good, reduces, status):
    record(job, bad, good, reduces, status)
    said, again = replay(job, SKIPPING, status=status), job.folder / "again"
    if status == 0:
        assert "skipped 1 bad group of 5" in said
        assert parts(again) == parts(job.output)
        assert os.listdir(again / "_logs") == ["skip"]
    else:
        assert "More than 10 of 64 groups are bad" in said
        assert not again.exists()


def test_bad_groups_are_skipped_only_if_the_replay_is_asked_to(job):
    record(job, bad=1, good=100, reduces=3)
    replay(job, status=1)
    assert "skipped 1 bad group" in replay(job, SKIPPING)
    assert parts(job.folder / "again") == parts(job.output)
