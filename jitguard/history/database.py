"""The SQLite file behind the mined history: its schema, its lock and its named arrays."""

import os
import sqlite3
import sys
import time
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from jitguard.errors import JitguardError
from jitguard.git.repository import encode
from jitguard.history.ancestry import Numbers

CACHE_VERSION = 2
"""Raise this whenever mining would store something else; older caches are then rebuilt."""

_ARRAY_PIECE = 2048
"""Numbers per row, so that adding a commit to a long history rewrites little."""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE commits (
    number INTEGER PRIMARY KEY, oid TEXT UNIQUE, parents TEXT, name TEXT, email TEXT,
    author_time INTEGER, commit_time INTEGER, subject TEXT, ancestry BLOB
);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY, key INTEGER, lineage INTEGER, length INTEGER, replay INTEGER,
    inherited_mark INTEGER, previous INTEGER, other_sides BLOB,
    path BLOB, old_path BLOB, blob TEXT, old_blob TEXT, content INTEGER, added INTEGER, deleted INTEGER,
    generated INTEGER, spans BLOB, sources BLOB, traits BLOB
);
CREATE INDEX revisions_by_key ON revisions (key);
CREATE INDEX revisions_not_text ON revisions (content) WHERE content != 0;
CREATE TABLE checkpoints (revision INTEGER PRIMARY KEY, origins BLOB);
CREATE TABLE arrays (name BLOB, start INTEGER, numbers BLOB, PRIMARY KEY (name, start));
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE results (kind TEXT, oid TEXT, signature TEXT, value BLOB, PRIMARY KEY (kind, oid));
PRAGMA user_version = {CACHE_VERSION};
COMMIT;
"""


class Busy(JitguardError):
    """Another process is writing the history."""


class Database:
    """One consistent snapshot of the store, until `save` or `refresh`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.execute = connection.execute
        self.execute_many = connection.executemany
        self._arrays: dict[str, Numbers] = {}
        self._changed_from: dict[str, int] = {}
        # It is a cache: after a power cut, `train` rebuilds it.
        self.execute("PRAGMA synchronous = OFF")
        self.execute("PRAGMA cache_size = -32000")
        self.execute("BEGIN")

    @classmethod
    def open(cls, directory: str, *, wait: float = 30.0, frozen: bool = False) -> "Database | None":
        """The existing store; None if there is none, it is damaged, or another release made it.

        `frozen` promises that nobody writes it meanwhile, and then needs no lock or shared memory.
        """
        path = _path(directory)
        if not os.path.exists(path):
            return None
        if frozen or not os.access(directory, os.W_OK):
            from pathlib import Path

            # Without this, even a reader must create files beside the store.
            connection = sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True, isolation_level=None)
        else:
            connection = sqlite3.connect(path, timeout=wait, isolation_level=None)
        try:
            if connection.execute("PRAGMA user_version").fetchone()[0] == CACHE_VERSION:
                # Every reader starts with these.
                connection.execute("SELECT * FROM notes").fetchall()
                return cls(connection)
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                connection.close()
                raise
        connection.close()
        return None

    @classmethod
    def create(cls, directory: str) -> "Database":
        """An empty store in place of any other. The caller holds the write lock."""
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                os.remove(_path(directory) + suffix)
        connection = sqlite3.connect(_path(directory), isolation_level=None)
        connection.executescript(_SCHEMA)
        return cls(connection)

    def close(self) -> None:
        self._connection.close()

    def is_whole(self) -> bool:
        """Check every page, which takes too long for the hook."""
        try:
            return bool(self.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            return False

    def refresh(self) -> None:
        """See what others have written, and drop what was not saved."""
        self._connection.rollback()
        self._arrays.clear()
        self._changed_from.clear()
        self.execute("BEGIN")

    def save(self) -> None:
        rows = (
            (encode(name), start, self._arrays[name][start : start + _ARRAY_PIECE].tobytes())
            for name, first in self._changed_from.items()
            for start in range(first - first % _ARRAY_PIECE, len(self._arrays[name]), _ARRAY_PIECE)
        )
        self.execute_many("REPLACE INTO arrays VALUES (?, ?, ?)", rows)
        self._changed_from.clear()
        self.execute("COMMIT")
        self.execute("BEGIN")

    def freeze(self) -> bool:
        """Move all that is saved into the one main file. False if a reader of an older state prevents it."""
        self.execute("COMMIT")
        _, logged, moved = self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        self.execute("BEGIN")
        return bool(logged == moved >= 0)

    def array(self, name: str) -> Numbers:
        """A named list of numbers, empty if unknown. Read in large pieces, long ones cost the hook little."""
        if name not in self._arrays:
            rows = self.execute("SELECT numbers FROM arrays WHERE name = ? ORDER BY start", (encode(name),))
            self._arrays[name] = array("q", b"".join([row[0] for row in rows]))
        return self._arrays[name]

    def append(self, name: str, number: int) -> None:
        numbers = self.array(name)
        self._changed_from.setdefault(name, len(numbers))
        numbers.append(number)

    def set_array(self, name: str, numbers: Numbers) -> None:
        self.execute("DELETE FROM arrays WHERE name = ?", (encode(name),))
        self._arrays[name] = numbers
        self._changed_from[name] = 0

    def drop_arrays(self, prefix: str) -> None:
        self.save()
        self.execute("DELETE FROM arrays WHERE substr(name, 1, ?) = ?", (len(prefix), encode(prefix)))
        self._arrays.clear()

    def note(self, name: str) -> str:
        row = self.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_note(self, name: str, value: str) -> None:
        self.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))

    def results(self, kind: str, signature: str) -> dict[str, bytes]:
        """Per-commit results of later stages, if they were computed under the same `signature`."""
        query = "SELECT oid, value FROM results WHERE kind = ? AND signature = ?"
        return dict(self.execute(query, (kind, signature)))

    def set_results(self, kind: str, signature: str, values: dict[str, bytes]) -> None:
        rows = ((kind, oid, signature, value) for oid, value in values.items())
        self.execute_many("REPLACE INTO results VALUES (?, ?, ?, ?)", rows)

    def drop_results_after(self, kind: str, number: int) -> None:
        later = "SELECT oid FROM commits WHERE number > ?"
        self.execute(f"DELETE FROM results WHERE kind = ? AND oid IN ({later})", (kind, number))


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


def _path(directory: str) -> str:
    return os.path.join(directory, "history.sqlite")
