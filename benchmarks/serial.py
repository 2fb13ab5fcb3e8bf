"""What part of a job more cores cannot shorten, from a run on one core."""

import json
from pathlib import Path

from benchmarks.processes import Usage

CORES = (16, 64)


def serial_extras(counters: Path, usage: Usage) -> dict[str, float]:
    """The serial seconds, and the speed-ups over one core that they allow by Amdahl's law.

    Serial are the time in which no task ran, the driver's CPU time, and a reduce that is the only one. The
    first two overlap, so the speed-ups err low.
    """
    job = json.loads(counters.read_text())["org.apache.hadoop.mapreduce.JobCounter"]
    reduces = job["MILLIS_REDUCES"] / 1000
    outside = usage.seconds - job["MILLIS_MAPS"] / 1000 - reduces
    serial = outside + usage.own_seconds + (reduces if job["TOTAL_LAUNCHED_REDUCES"] == 1 else 0)
    return {
        "s outside tasks": outside,
        "driver CPU s": usage.own_seconds,
        **{f"speed-up on {n} cores": usage.seconds / (serial + (usage.seconds - serial) / n) for n in CORES},
    }
