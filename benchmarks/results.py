"""What was measured, and its JSON file."""

import dataclasses
import fnmatch
import json
import statistics
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.row import Sample
from benchmarks.workspace import BenchError

FORMAT_VERSION = 1


@dataclass
class Entry:
    """One contender's runs in one row."""

    name: str
    settings: str
    target: float | None
    samples: dict[str, list[Sample]] = field(default_factory=dict)  # By protocol.

    def values(self, protocol: str) -> list[float]:
        return [sample.value for sample in self.samples.get(protocol, [])]


@dataclass
class RowResult:
    name: str
    title: str
    unit: str
    higher_is_better: bool
    memory_limit_mb: float | None
    entries: list[Entry]
    extra_limits: dict[str, float] = field(default_factory=dict)
    program: str = ""  # What `faro --version` printed.

    def ratio(self, peer: Entry, protocol: str = "hot") -> float | None:
        """How many times better than `peer` the first contender is, by their medians."""
        first = self.entries[0]
        if peer is first or not first.values(protocol) or not peer.values(protocol):
            return None
        ratio = statistics.median(first.values(protocol)) / statistics.median(peer.values(protocol))
        return ratio if self.higher_is_better else 1 / ratio


@dataclass
class Results:
    machine: str
    rows: dict[str, RowResult] = field(default_factory=dict)

    def only(self, patterns: list[str]) -> "Results":
        """The rows that the patterns name, in the patterns' order. No pattern means every row."""
        chosen = Results(self.machine)
        for pattern in patterns or ["*"]:
            names = fnmatch.filter(self.rows, pattern)
            if patterns and not names:
                raise BenchError(f"no row called {pattern} has been measured")
            chosen.rows |= {name: self.rows[name] for name in names}
        return chosen

    def save(self, path: Path) -> None:
        partial = path.with_name(path.name + ".partial")
        partial.write_text(
            json.dumps({"version": FORMAT_VERSION, **dataclasses.asdict(self)}, indent=1) + "\n"
        )
        partial.replace(path)


def load(path: Path) -> Results:
    try:
        stored = json.loads(path.read_text())
        if stored["version"] != FORMAT_VERSION:
            raise ValueError(f"its version is {stored['version']}, not {FORMAT_VERSION}")
        results = Results(stored["machine"])
        for name, row in stored["rows"].items():
            for entry in row["entries"]:
                entry["samples"] = {
                    key: [Sample(**one) for one in runs] for key, runs in entry["samples"].items()
                }
            results.rows[name] = RowResult(**row | {"entries": [Entry(**entry) for entry in row["entries"]]})
    except (ValueError, KeyError, TypeError) as error:
        raise BenchError(f"{path} does not hold results of tools/bench: {error}") from error
    return results
