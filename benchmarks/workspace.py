"""The folders, programs and inputs that rows use."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class BenchError(Exception):
    """A row cannot be measured, or its result cannot be trusted."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def output_of(*words: object) -> str:
    """Runs a command to its end, and returns its stdout."""
    command = [str(word) for word in words]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        raise BenchError(f"{command[0]} gave {result.returncode}:\n{(result.stdout + result.stderr)[-3000:]}")
    return result.stdout


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


@dataclass
class Workspace:
    build: Path
    folder: Path
    cores: list[int]  # Every contender is confined to these.
    scale: float = 1  # Multiplies the sizes in the rows' titles.
    seed: int = 1
    quick: bool = False
    cold: bool = False  # Whether the runs now being made are cold ones.
    may_build: bool = True
    without: tuple[str, ...] = ()  # Peers to leave out, by the start of their names.
    portable: Path = ROOT / "build/portable/bin/faro"  # For the rows that compare the two builds.
    earlier: Path | None = None  # An earlier release's program, for the rows that compare with one.
    note: str = ""  # What the current row wants published beside its title.

    def wants(self, peer: str) -> bool:
        """A peer that is not wanted is never run, so it need not be installed."""
        return not peer.lower().startswith(tuple(name.lower() for name in self.without))

    @property
    def faro(self) -> Path:
        return self.build / "bin/faro"

    @property
    def scratch(self) -> Path:
        """Empty when a row starts, and removed when it ends."""
        return self.folder / "scratch"

    def program(self, target: str) -> Path:
        """Builds one of this project's programs."""
        path = self.build / "bin" / target
        if self.may_build or not path.exists():
            output_of("cmake", "--build", self.build, "--target", target)
        return path

    def generated(self, kind: str, size: float, files: int = 8, keep: bool = True) -> Path:
        """A folder of seeded input, of one of the kinds of data/generate.cpp. `size` is not scaled."""
        folder = (self.folder / "inputs" if keep else self.scratch) / f"{kind}-{size:.0f}-{files}-{self.seed}"
        if not folder.exists():
            say(f"  generating {size / 1e6:g} MB of {kind}")
            partial = emptied(folder.with_suffix(".partial"))
            output_of(self.program("bench_generate"), kind, partial, f"{size:.0f}", files, self.seed)
            # Write-back of the input later on would slow whichever contender was running.
            output_of("sync", *partial.iterdir())
            partial.rename(folder)
        return folder
