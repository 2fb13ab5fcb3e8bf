"""The contenders of rows that run a whole job, each with its best settings."""

import shlex
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import peers
from benchmarks.processes import Usage, timed
from benchmarks.row import Contender, Sample
from benchmarks.serial import serial_extras
from benchmarks.workspace import Workspace, emptied, output_of

Settings = Mapping[str, object]

COLD_PAUSE_SECONDS = 5
# A hot run this short is made twice, and the second counts: the first leaves the memory that it will reuse.
WARM_UP_SECONDS = 4
# A run that leaves its counters in this file has its serial part worked out.
COUNTERS = "counters.json"

JVM_FLAGS = ["-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"]
HADOOP_TUNING: Settings = {
    "io.file.buffer.size": 128 << 10,
    "mapreduce.job.reduces": 4,
    "mapreduce.input.fileinputformat.split.minsize": 1 << 30,  # One map for each file,
    "mapreduce.task.io.sort.mb": 256,  # which spills once.
    "mapreduce.map.sort.spill.percent": 0.99,
    "mapreduce.task.io.sort.factor": 100,
    "mapreduce.reduce.memory.totalbytes": 700 << 20,  # A reduce's input stays in memory.
    "mapreduce.reduce.input.buffer.percent": 1.0,
    "mapreduce.client.completion.pollinterval": 20,
    "mapreduce.client.progressmonitor.pollinterval": 20,
}
NO_QUOTING = "delim '\\t', quote '', escape '', header false"
# Starting Python and ClickHouse is left out of the time.
TIMED_QUERY = """
import pathlib, sys, time
from chdb.session import Session
session = Session()
session.query("SELECT 1")
start = time.perf_counter()
session.query(sys.argv[1])
pathlib.Path("seconds").write_text(str(time.perf_counter() - start))
"""


def defines(settings: Settings) -> list[str]:
    return [f"-D{key}={value}" for key, value in settings.items()]


def quoted(words: Sequence[object]) -> str:
    return f"`{shlex.join(map(str, words))}`"


@dataclass(frozen=True)
class Job:
    """One input, and the ways to process it. Each runs in a fresh folder that has `in`, and writes `out`."""

    workspace: Workspace
    input: Path
    # The tab-separated field, from 1, whose order the outputs must share. 0 for no order.
    ordered_field: int = 1

    def contender(
        self, name: str, settings: str, command: Sequence[object], checked: bool = True
    ) -> Contender:
        """A command that leaves a file `seconds` has timed itself, and that time counts."""
        folder = self.workspace.scratch / "job"
        digest = self.workspace.program("bench_digest")
        size = sum(path.stat().st_size for path in self.input.iterdir())

        def run_once() -> Usage:
            emptied(folder)
            (folder / "tmp").mkdir()
            (folder / "in").symlink_to(self.input)
            if self.workspace.cold:
                time.sleep(COLD_PAUSE_SECONDS)
            return timed(command, folder, {"TMPDIR": str(folder / "tmp")})

        def run() -> Sample:
            output_of("cksum", *self.input.iterdir())  # Brings the input into the page cache.
            usage = run_once()
            if usage.seconds < WARM_UP_SECONDS and not self.workspace.cold:
                usage = run_once()
            out = folder / "out"
            parts = sorted(out.glob("part-*")) if out.is_dir() else [out]
            own_time = folder / "seconds"
            cpu = usage.user_seconds + usage.system_seconds
            extras = {"CPU s/GB": cpu / size * 1e9} if size >= 1e8 else {}
            if (folder / COUNTERS).exists():
                extras |= serial_extras(folder / COUNTERS, usage)
            return Sample(
                float(own_time.read_text()) if own_time.exists() else usage.seconds,
                usage.user_seconds,
                usage.memory_mb,
                output_of(digest, self.ordered_field, *parts).strip() if checked else None,
                extras,
            )

        return Contender(name, settings, run)

    def faro(self, *words: object, name: str = "faro", prefix: Sequence[object] = ()) -> Contender:
        return self.contender(name, quoted([*prefix, "faro", *words]), [*prefix, self.workspace.faro, *words])

    def earlier_faro(self, program: Path, *words: object) -> Contender:
        version = output_of(program, "--version").strip()
        return self.contender("earlier faro", f"{version}, {quoted(['faro', *words])}", [program, *words])

    def hadoop(
        self, *words: object, tuning: Settings | None = None, flags: list[str] = JVM_FLAGS
    ) -> Contender:
        """`words` are those of Peer.java."""
        if not self.workspace.wants("Hadoop"):
            return self.contender("Hadoop", "left out", [])
        cores = len(self.workspace.cores)
        settings = {f"mapreduce.local.{kind}.tasks.maximum": cores for kind in ("map", "reduce")}
        options = defines({**settings, **HADOOP_TUNING, **(tuning or {})})
        support = peers.hadoop_support()
        scratch = self.workspace.scratch / "job/tmp"
        places = defines(
            {"hadoop.tmp.dir": scratch, "mapreduce.jobtracker.staging.root.dir": scratch / "staging"}
        )
        source = Path(__file__).with_name("Peer.java")
        command = support.java_command(source, *places, *options, *words, flags=flags)
        version = support.jars().name.split("-")[1]
        text = f"{version}, LocalJobRunner (no HTTP, no .crc files), {quoted([*flags, *options, *words])}"
        return self.contender("Hadoop", text, command)

    def gnu_sort(self, memory: str) -> Contender:
        command = ["sort", f"--parallel={len(self.workspace.cores)}", "-S", memory, "-T", "tmp", "-o", "out"]
        files = [f"in/{path.name}" for path in sorted(self.input.iterdir())]
        version = output_of("sort", "--version").splitlines()[0].split()[-1]
        return self.contender("GNU sort", f"{version}, `LC_ALL=C`, {quoted(command)}", [*command, *files])

    def pipeline(self) -> Contender:
        """What a Streaming job with `cat` and `cat` does, in a shell."""
        script = f"cat in/* | sort --parallel={len(self.workspace.cores)} -S 4G -T tmp | cat > out"
        return self.contender("pipeline", f"`LC_ALL=C`, `{script}`", ["sh", "-c", script])

    def plain_copy(self) -> Contender:
        """The limit of any shuffle through files: it writes each byte twice, and computes nothing."""
        twice = "dd if=in/$0 of=tmp/$0 bs=256K && dd if=tmp/$0 of=out/$0 bs=256K"
        script = f"mkdir out && ls in | xargs -n1 -P{len(self.workspace.cores)} sh -c '{twice}' && rm tmp/*"
        return self.contender("plain copy", f"`{script}`", ["sh", "-c", script], checked=False)

    def duckdb(self, columns: Sequence[str], query: str) -> Contender:
        """`query` reads the table `input`, whose columns are all text."""
        if not self.workspace.wants("DuckDB"):
            return self.contender("DuckDB", "left out", [])
        program = peers.duckdb(self.workspace)
        types = ", ".join(f"{column}: 'VARCHAR'" for column in columns)
        options = "delim='\\t', quote='', escape='', header=false, auto_detect=false"
        script = (
            f"SET threads={len(self.workspace.cores)}; "
            f"COPY (WITH input AS (FROM read_csv('in/*', {options}, columns={{{types}}})) {query}) "
            f"TO 'out' ({NO_QUOTING})"
        )
        version = output_of(program, "--version").split()[0]
        return self.contender("DuckDB", f"{version}, `{script}`", [program, "-c", script])

    def clickhouse(self, query: str) -> Contender:
        if not self.workspace.wants("ClickHouse"):
            return self.contender("ClickHouse", "left out", [])
        python = peers.python_with_clickhouse(self.workspace)
        threads = len(self.workspace.cores)
        script = f"INSERT INTO FUNCTION file('out', TSVRaw) {query} SETTINGS max_threads={threads}"
        version = output_of(python, "-c", "import chdb; print(chdb.engine_version)").strip()
        return self.contender("ClickHouse", f"{version}, `{script}`", [python, "-c", TIMED_QUERY, script])
