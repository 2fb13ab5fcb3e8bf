"""Keeps cores from sleeping, since a virtual core that sleeps must queue for a busy host when it wakes."""

import contextlib
import struct
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def kept_awake(request: Path = Path("/dev/cpu_dma_latency")) -> Iterator[None]:
    """Asks Linux for a wake-up time of zero, so that an idle core polls, for as long as the file is open."""
    with request.open("r+b", buffering=0) as held:
        held.write(struct.pack("i", 0))
        yield
