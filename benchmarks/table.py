"""Results as Markdown."""

import statistics
from collections.abc import Iterable, Sequence

from benchmarks.results import Entry, Results, RowResult
from benchmarks.row import Sample

HEADINGS = ["Work", "Contender", "Hot", "Ratio", "Target", "Cold", "Ratio", "User CPU s", "Peak MB", "Also"]


def figure(value: float) -> str:
    """Three significant digits, and no exponent."""
    return f"{value:,.0f}" if value >= 999.5 else f"{value:#.3g}".rstrip(".")


def spread(values: list[float], unit: str) -> str:
    if not values:
        return ""
    runs = f"{figure(min(values))}-{figure(max(values))}, {len(values)} runs" if len(values) > 1 else "1 run"
    return f"{figure(statistics.median(values))} {unit} ({runs})"


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{figure(ratio)}x"


def extra(label: str, samples: list[Sample], limit: float | None) -> str:
    value = statistics.median(one.extras[label] for one in samples if label in one.extras)
    verdict = "" if limit is None else f" (at most {limit:g}: {'met' if value <= limit else '**missed**'})"
    return f"{label} {figure(value)}{verdict}"


def peak_memory(entry: Entry) -> float:
    return max((sample.memory_mb or 0 for runs in entry.samples.values() for sample in runs), default=0)


def cells(row: RowResult, entry: Entry) -> list[str]:
    samples = entry.samples.get("hot") or entry.samples.get("cold") or []
    user = [sample.user_seconds for sample in samples if sample.user_seconds is not None]
    peak = peak_memory(entry)
    ratio = row.ratio(entry)
    is_first = entry is row.entries[0]

    target = ""
    if is_first and row.memory_limit_mb and peak:
        target = f"{row.memory_limit_mb:.0f} MB: {'met' if peak <= row.memory_limit_mb else '**missed**'}"
    elif entry.target and ratio:
        target = f"{entry.target:g}x: {'met' if ratio >= entry.target else '**missed**'}"
    extras = [
        extra(label, samples, row.extra_limits.get(label) if is_first else None)
        for label in (samples[0].extras if samples else [])
    ]
    return [
        row.title if is_first else "",
        entry.name,
        spread(entry.values("hot"), row.unit),
        times(ratio),
        target,
        spread(entry.values("cold"), row.unit),
        times(row.ratio(entry, "cold")),
        figure(statistics.median(user)) if user else "",
        figure(peak) if peak else "",
        ", ".join(extras),
    ]


def aligned(headings: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    """A table that also reads well in a terminal. Empty columns are left out."""
    columns = [
        [heading, "---", *(line[index].replace("|", "\\|") for line in body)]
        for index, heading in enumerate(headings)
        if any(line[index] for line in body)
    ]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*padded, strict=True))


def details(rows: Iterable[RowResult]) -> str:
    return aligned(HEADINGS, [cells(row, entry) for row in rows for entry in row.entries])


def summary(rows: Iterable[RowResult]) -> str:
    """One line for each row, with the closest peer first."""
    body = []
    for row in rows:
        ratios = sorted((ratio, entry.name) for entry in row.entries if (ratio := row.ratio(entry)))
        own = row.entries[0]
        body.append(
            [
                row.title[0].upper() + row.title[1:],
                f"{figure(statistics.median(own.values('hot')))} {row.unit}",
                ", ".join(f"{times(ratio)} {name}" for ratio, name in ratios),
                figure(peak) if (peak := peak_memory(own)) else "",
            ]
        )
    return aligned(["Work", "faro", "Times as fast as", "Peak MB"], body)


def figures(results: Results) -> str:
    return f"{results.machine}\n\n{details(results.rows.values())}"


def settings(results: Results) -> str:
    """What each contender was given."""
    rows: dict[tuple[str, str], list[str]] = {}
    for row in results.rows.values():
        for entry in row.entries:
            rows.setdefault((entry.name, entry.settings), []).append(row.name)
    lines = [f"- **{name}** ({', '.join(names)}): {text}\n" for (name, text), names in sorted(rows.items())]
    return "".join(lines)
