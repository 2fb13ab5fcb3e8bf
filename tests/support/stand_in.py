"""Runs lines of a shell script, as they would stand in one that was written for a cluster."""

from support.program import BUILD, faro

HOME = BUILD / "share/faro/hadoop"


def sh(script, status=0, **options):
    """Checks the exit status, and returns the result with stdout and stderr as text."""
    result = faro("-e", "-o", "pipefail", "-c", script, program="bash", status=status, **options)
    result.stdout = result.stdout.decode()
    return result
