"""Runs the faro program that was built."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FARO_BUILD", ROOT / "build/release"))
FARO = BUILD / "bin/faro"
SANITIZED = bool(os.environ.get("FARO_SANITIZED"))


def faro(*words, status=0, program=FARO, timeout=600 if SANITIZED else 120, **options):
    """Runs faro, checks its exit status, and returns the result: stdout as bytes, stderr as text."""
    command = [str(word) for word in (program, *words)]
    result = subprocess.run(command, capture_output=True, timeout=timeout, check=False, **options)
    result.stderr = result.stderr.decode(errors="replace")
    assert result.returncode == status, f"{command} gave {result.returncode}:\n{result.stderr}"
    return result


def preloading(library):
    """The environment in which a process first loads this library of the tests."""
    return os.environ | {
        "LD_PRELOAD": f"lib{library}.so:libnewer_calls.so",  # The loader would cut a path at its spaces.
        "LD_LIBRARY_PATH": str(BUILD / "tests"),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }


def defines(settings):
    """A dict of settings as -D words."""
    return [f"-D{key}={value}" for key, value in settings.items()]


def parts(folder):
    """The bytes of each part file, by name."""
    return {path.name: path.read_bytes() for path in sorted(Path(folder).glob("part-*"))}
