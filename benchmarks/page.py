"""Writes results into a page of the manual, in the blocks that are marked for them.

A block starts with a line such as `<!-- tools/bench summary sort wordcount* -->`, which names its kind and
its rows, and ends with the line `<!-- end -->`.
"""

import fnmatch
import re
from pathlib import Path

from benchmarks import table
from benchmarks.results import Results, RowResult
from benchmarks.workspace import BenchError

BLOCK = re.compile(r"^(<!-- tools/bench (\w+)(.*) -->\n)(?s:.*?)^(<!-- end -->)$", re.MULTILINE)


def rows_named(patterns: list[str], results: Results) -> list[RowResult]:
    rows = []
    for pattern in patterns:
        names = fnmatch.filter(results.rows, pattern)
        if not names:
            raise BenchError(f"no row called {pattern} has been measured")
        rows += [results.rows[name] for name in names]
    return rows


def block(kind: str, patterns: list[str], results: Results) -> str:
    if kind == "machine":
        return f"Measured with {results.program} on {results.machine}.\n"
    if kind == "summary":
        return table.summary(rows_named(patterns, results))
    if kind == "details":
        return table.details(rows_named(patterns, results))
    raise BenchError(f"a block is of the kind machine, summary or details, not {kind}")


def filled(path: Path, results: Results) -> str:
    """The page's text, with each block written afresh."""
    try:
        text, blocks = BLOCK.subn(
            lambda found: f"{found[1]}\n{block(found[2], found[3].split(), results)}\n{found[4]}",
            path.read_text(),
        )
    except BenchError as error:
        raise BenchError(f"{path}: {error}") from error
    if blocks == 0:
        raise BenchError(f"{path} has no block that starts with <!-- tools/bench")
    return text
