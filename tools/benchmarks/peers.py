"""Finds the programs that faro is compared with, and installs those that are missing."""

import functools
import importlib.util
import os
import shutil
import sys
from pathlib import Path
from types import ModuleType

from benchmarks.workspace import ROOT, BenchError, Workspace, output_of, say


def install(*packages: str) -> None:
    if not shutil.which("apt-get"):
        raise BenchError(f"install what Debian calls {' and '.join(packages)}")
    say(f"  installing {' '.join(packages)}")
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    output_of(*apt, "update")
    output_of(*apt, "install", "-y", "--no-install-recommends", *packages)


def need(program: str, package: str | None = None) -> str:
    """The path of a program from a Debian package, which by default has the same name."""
    search = os.environ["PATH"] + ":/usr/sbin"
    if not shutil.which(program, path=search):
        install(package or program)
    return shutil.which(program, path=search) or program


@functools.cache
def hadoop_support() -> ModuleType:
    """tests/support/hadoop.py, which gets real Hadoop and runs it: java_command(), java_server(), ..."""
    need("javac", "default-jdk-headless")
    need("mvn", "maven")
    sys.path.append(str(ROOT / "tests"))
    return importlib.import_module("support.hadoop")


def duckdb(workspace: Workspace) -> Path:
    """DuckDB's own executable. The command that its wheel installs would start Python first."""
    environment = workspace.folder / "duckdb"
    pattern = "lib/*/site-packages/duckdb_cli/duckdb"
    if not any(environment.glob(pattern)):
        say("  installing duckdb-cli")
        if not importlib.util.find_spec("ensurepip"):
            install("python3-venv")
        output_of(sys.executable, "-m", "venv", environment)
        output_of(environment / "bin/pip", "install", "duckdb-cli")
    program = next(environment.glob(pattern))
    program.chmod(0o755)
    return program
