"""Writes results into a page of the manual, in the blocks that are marked for them.

A block starts with a line such as `<!-- tools/bench summary sort wordcount* -->`, which names its kind and
its rows, and ends with the line `<!-- end -->`.
"""

import re
from pathlib import Path

from benchmarks import table
from benchmarks.results import Results
from benchmarks.workspace import BenchError

BLOCK = re.compile(r"^(<!-- tools/bench (\w+)(.*) -->\n)(?s:.*?)^(<!-- end -->)$", re.MULTILINE)


def block(kind: str, results: Results) -> str:
    rows = results.rows.values()
    if kind == "machine":
        programs = " and ".join(dict.fromkeys(row.program for row in rows))
        return f"Measured with {programs} on {results.machine}.\n"
    if kind == "summary":
        return table.summary(rows)
    if kind == "details":
        return table.details(rows)
    raise BenchError(f"a block is of the kind machine, summary or details, not {kind}")


def filled(path: Path, results: Results) -> str:
    """The page's text, with each block written afresh."""
    try:
        text, blocks = BLOCK.subn(
            lambda found: f"{found[1]}\n{block(found[2], results.only(found[3].split()))}\n{found[4]}",
            path.read_text(),
        )
    except BenchError as error:
        raise BenchError(f"{path}: {error}") from error
    if blocks == 0:
        raise BenchError(f"{path} has no block that starts with <!-- tools/bench")
    return text
