"""Fails every call of a small job in turn. The slow tests do so for more jobs and kinds of fault."""

import pytest
from support.spoiled_jobs import ERROR, FULL_DISK, NO_RETRIES, STUTTER, Job, check_failed_calls, check_kills


@pytest.mark.parametrize("transport", ["http", "local"])
@pytest.mark.parametrize(("fault", "step"), [(ERROR, 1), (FULL_DISK, 11)], ids=["error", "full disk"])
def test_a_failed_call_ends_in_the_exact_result_or_a_clean_failure(fault, step, transport, tmp_path):
    check_failed_calls(Job(tmp_path, {"faro.shuffle.transport": transport}), fault, step)


def test_a_process_killed_at_a_call_leaves_the_exact_result_or_none(tmp_path):
    check_kills(Job(tmp_path, {}), step=11)


@pytest.mark.parametrize("streaming", [False, True])
def test_interrupted_and_short_transfers_cost_no_attempt(streaming, tmp_path):
    job = Job(tmp_path, NO_RETRIES, streaming)
    process, call = job.run(STUTTER, 0)
    assert (process.returncode, bool(call)) == (0, True), process.stderr
    job.take_result()
