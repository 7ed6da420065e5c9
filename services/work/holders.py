"""Names the process that holds a job, and tells whether it has died."""

import os
import socket
from functools import cache
from pathlib import Path


def this_process() -> str:
    return f"{_place()}:{os.getpid()}"


def is_dead(holder: str) -> bool:
    """False for a process elsewhere, of which only its lease can tell."""
    place, _, pid = holder.rpartition(":")
    if place != _place() or os.name != "posix":
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _place() -> str:
    """Where process ids mean the same. Containers can share a host name and not their ids."""
    ids = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}/{ids.stat().st_ino if ids.exists() else 0}"
