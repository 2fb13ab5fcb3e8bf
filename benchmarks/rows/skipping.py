"""What it costs to ask for skipping, in a job that has no bad record."""

from contextlib import contextmanager

from benchmarks.row import Row
from benchmarks.rows.jobs import GB, STREAMING, Contenders, job_on
from benchmarks.workspace import Workspace

ASKS = ("-Dmapreduce.map.skip.maxrecords=1", "-Dmapreduce.reduce.skip.maxgroups=1")


@contextmanager
def streaming(workspace: Workspace) -> Contenders:
    job = job_on(workspace, "sort", GB)
    yield [job.faro(*STREAMING, *ASKS), job.faro(*STREAMING, name="faro by default")]


ROWS = [Row("streaming-skipping", "Streaming with cat and cat, 1 GB, with skipping turned on", streaming)]
