"""Finds the programs that faro is compared with, and installs those that are missing."""

import functools
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

from benchmarks.workspace import ROOT, BenchError, Workspace, output_of, say


def set_up(*words: str) -> None:
    """Calls a function of tools/setup.sh."""
    command = ["bash", "-ec", 'source tools/setup.sh; "$@"', "setup", *words]
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode != 0:
        raise BenchError(f"this step failed: {' '.join(words)}")


def need(program: str, package: str | None = None) -> str:
    """The path of a program from a Debian package, which by default has the same name."""
    search = os.environ["PATH"] + ":/usr/sbin"
    if not shutil.which(program, path=search):
        set_up("install_packages", package or program)
    if path := shutil.which(program, path=search):
        return path
    raise BenchError(f"{program} is not installed")


@functools.cache
def support(name: str) -> ModuleType:
    """A module of tests/support."""
    sys.path.append(str(ROOT / "tests"))
    return importlib.import_module(f"support.{name}")


@functools.cache
def hadoop_support() -> ModuleType:
    """tests/support/hadoop.py, which gets real Hadoop and runs it: java_command(), java_server(), ..."""
    need("javac", "default-jdk-headless")
    need("mvn", "maven")
    return support("hadoop")


def python_package(workspace: Workspace, package: str, pattern: str) -> Path:
    """The file that matches `pattern` in a virtual environment that holds only `package`."""
    environment = workspace.folder / package
    if not any(environment.glob(pattern)):
        say(f"  installing {package}")
        if not importlib.util.find_spec("ensurepip"):
            set_up("install_packages", "python3-venv")
        output_of(sys.executable, "-m", "venv", environment)
        output_of(environment / "bin/pip", "install", package)
    return next(environment.glob(pattern))


def duckdb(workspace: Workspace) -> Path:
    """DuckDB's own executable. The command that its wheel installs would start Python first."""
    program = python_package(workspace, "duckdb-cli", "lib/*/site-packages/duckdb_cli/duckdb")
    program.chmod(0o755)
    return program


def python_with_clickhouse(workspace: Workspace) -> Path:
    """A Python that has chdb, which is ClickHouse as a library, from its makers."""
    return python_package(workspace, "chdb", "lib/*/site-packages/chdb").parents[3] / "bin/python"
