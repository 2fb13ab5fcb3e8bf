import json
import re

import pytest
from support.program import faro, parts


class Job:
    """A job with skipping turned on, in a folder whose path has a space."""

    def __init__(self, folder):
        self.folder = folder
        self.output = folder / "out"
        self.stderr = ""
        self.asks = ["-Dmapreduce.map.skip.maxrecords=1", "-Dmapreduce.reduce.skip.maxgroups=1"]
        (folder / "in").mkdir(parents=True)

    def give(self, lines, name="lines"):
        """Writes an input file, and returns the place of each of its lines."""
        path = self.folder / "in" / name
        path.write_text("".join(f"{line}\n" for line in lines))
        places, offset = [], 0
        for line in lines:
            places.append(f"{path}, offset {offset}")
            offset += len(str(line).encode()) + 1
        return places

    def script(self, name, text):
        (self.folder / name).write_text(text)

    def start(self, *words, status=0, **options):
        """Returns the lines of the output."""
        words = [*words, "--counters", "counters.json"]
        self.stderr = faro(*words, status=status, cwd=self.folder, **options).stderr
        assert self.output.exists() == (status == 0)
        lines = b"".join(parts(self.output).values()).decode().splitlines()
        return [line.removesuffix("\t") for line in lines]

    def stream(self, *words, status=0):
        usual = ["-Dmapreduce.job.maps=1", "-input", "in", "-output", "out"]
        return self.start("streaming", *self.asks, *usual, *words, status=status)

    def map(self, mapper, *words, status=0):
        return self.stream("-mapper", mapper, "-numReduceTasks", "0", *words, status=status)

    def counters(self, group="org.apache.hadoop.mapreduce.TaskCounter"):
        return json.loads((self.folder / "counters.json").read_text()).get(group, {})

    def named(self):
        """The skipped records and groups that the job's last lines name."""
        return re.findall(r'^  (.*, offset \d+|reduce \d+, key ".*")$', self.stderr, re.MULTILINE)

    def saved(self, folder=None):
        """The saved records, each as its key, a tab and its value."""
        source, text = folder or self.output / "_logs/skip", self.folder / "saved"
        words = ["-inputformat", "SequenceFileAsTextInputFormat", "-numReduceTasks", "0"]
        faro("streaming", "-input", source, "-output", text, *words)
        return sorted(b"".join(parts(text).values()).decode().splitlines())


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path / "my job")
