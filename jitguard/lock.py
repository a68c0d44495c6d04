"""One writer at a time for a folder of jitguard's state."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from jitguard.errors import JitguardError


class Busy(JitguardError):
    """Another process is writing there."""


@contextmanager
def write_lock(directory: str, *, wait: float) -> Iterator[None]:
    """Be the only writer. SQLite's own lock works on every platform and ends with its process."""
    os.makedirs(directory, exist_ok=True)
    path = os.path.join(directory, "lock")
    with closing(sqlite3.connect(path, timeout=0)) as lock:
        if os.path.getsize(path):
            # SQLite would refuse to lock a damaged file.
            os.truncate(path, 0)
        give_up = time.monotonic() + wait
        if not (held := _try_lock(lock)) and wait:
            print("jitguard: waiting for another jitguard that is updating this repository", file=sys.stderr)
        # SQLite's own waiting would not heed Ctrl-C.
        while not held:
            if time.monotonic() >= give_up:
                raise Busy("another jitguard is updating this repository", "Try again when it ends.")
            time.sleep(0.1)
            held = _try_lock(lock)
        yield


def _try_lock(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
