"""Runs faro's reduce side on a recording."""

from support.program import defines, faro
from support.servers import maps_file, secret_file, spill_key_words

THROUGH_DISK = {"mapreduce.reduce.shuffle.memory.limit.percent": 0, "mapreduce.task.io.sort.factor": 2}


def reading_words(recording, folder):
    """The settings and the key of a recording's job."""
    return [*defines(recording.settings), *spill_key_words(recording, folder)]


def recording_words(recording, partition, port, folder, secret=None):
    """The options of `faro fetch` and `faro reduce`."""
    words = ["--job", recording.job_id, "--partition", partition, *reading_words(recording, folder)]
    words += ["--secret-file", secret_file(folder, secret or recording.secret)]
    words += ["--maps", maps_file(folder, port, recording.maps)]
    return words


def assert_merges_as_hadoop(recording, port, folder, secret=None):
    """Every partition, in memory and through disk, with no failed fetch."""
    for partition in range(recording.reduces):
        words = recording_words(recording, partition, port, folder, secret)
        for settings in ({}, THROUGH_DISK):
            result = faro("fetch", *words, "--format", "hex", *defines(settings))
            recording.assert_merged(partition, result.stdout)
            assert "failed fetches: 0" in result.stderr
            assert "out of order" not in result.stderr
