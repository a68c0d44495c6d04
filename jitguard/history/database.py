"""The SQLite file behind the mined history: its schema, its lock and its named arrays."""

import os
import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from jitguard.errors import JitguardError
from jitguard.git.repository import encode
from jitguard.history.ancestry import Numbers

CACHE_VERSION = 1
"""Raise this whenever mining would store something else; older caches are then rebuilt."""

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
CREATE TABLE checkpoints (revision INTEGER PRIMARY KEY, origins BLOB);
CREATE TABLE arrays (name BLOB PRIMARY KEY, numbers BLOB);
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
        self._grown: set[str] = set()
        # It is a cache: after a power cut, `train` rebuilds it.
        self.execute("PRAGMA synchronous = OFF")
        self.execute("PRAGMA cache_size = -32000")
        self.execute("BEGIN")

    @classmethod
    def open(cls, directory: str) -> "Database | None":
        """The existing store; None if there is none or another release made it."""
        path = _path(directory)
        if not os.path.exists(path):
            return None
        if os.access(directory, os.W_OK):
            connection = sqlite3.connect(path, timeout=0.05, isolation_level=None)
        else:
            from pathlib import Path

            # Without this, even a reader must create files beside the store.
            connection = sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True, isolation_level=None)
        try:
            if connection.execute("PRAGMA user_version").fetchone()[0] == CACHE_VERSION:
                return cls(connection)
        except sqlite3.Error:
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

    def refresh(self) -> None:
        """See what others have written, and drop what was not saved."""
        self._connection.rollback()
        self._arrays.clear()
        self._grown.clear()
        self.execute("BEGIN")

    def save(self) -> None:
        rows = ((encode(name), self._arrays[name].tobytes()) for name in self._grown)
        self.execute_many("REPLACE INTO arrays VALUES (?, ?)", rows)
        self._grown.clear()
        self.execute("COMMIT")
        self.execute("BEGIN")

    def array(self, name: str) -> Numbers:
        """A named list of numbers, empty if unknown. Read in one piece, long ones cost the hook little."""
        if name not in self._arrays:
            row = self.execute("SELECT numbers FROM arrays WHERE name = ?", (encode(name),)).fetchone()
            self._arrays[name] = array("q", row[0] if row else b"")
        return self._arrays[name]

    def append(self, name: str, number: int) -> None:
        self.array(name).append(number)
        self._grown.add(name)

    def set_array(self, name: str, numbers: Numbers) -> None:
        self._arrays[name] = numbers
        self._grown.add(name)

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
    with closing(sqlite3.connect(os.path.join(directory, "lock"), timeout=wait)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise Busy("another jitguard is updating this repository", "Try again when it ends.") from None
        yield


def _path(directory: str) -> str:
    return os.path.join(directory, "history.sqlite")
