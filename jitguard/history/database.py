"""The SQLite file behind the mined history: its checked rows and its named arrays."""

import marshal
import os
import sqlite3
from array import array
from contextlib import suppress
from typing import Any
from zlib import crc32
lazy from pathlib import Path

from jitguard.git.repository import encode
from jitguard.history.ancestry import Numbers
from jitguard.history.tables import CACHE_VERSION, SCHEMA, TABLES, ArrayRow, NoteRow, ResultRow, StoredRow

_ARRAY_PIECE = 2048
"""Numbers per row, so that adding a commit to a long history rewrites little."""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    """One consistent snapshot of the store, until `save` or `refresh`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.execute = connection.execute
        self._arrays: dict[str, Numbers] = {}
        self._changed_from: dict[str, int] = {}
        # It is a cache: after a power cut, `train` rebuilds it.
        self.execute("PRAGMA synchronous = OFF")
        self.execute("PRAGMA cache_size = -8000")
        self.execute("BEGIN")

    @classmethod
    def open(cls, directory: str, *, wait: float = 30.0, frozen: bool = False) -> Database | None:
        """The existing store; None if there is none, it is damaged, or another release made it.

        `frozen` promises that nobody writes it meanwhile, and then needs no lock or shared memory.
        """
        path = _path(directory)
        if not os.path.exists(path):
            return None
        if frozen or not os.access(directory, os.W_OK):
            # Without this, even a reader must create files beside the store.
            connection = sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True, isolation_level=None)
        else:
            connection = sqlite3.connect(path, timeout=wait, isolation_level=None)
        try:
            if connection.execute("PRAGMA user_version").fetchone()[0] == CACHE_VERSION:
                # Every reader starts with these.
                database = cls(connection)
                database.select(NoteRow)
                return database
        except sqlite3.Error as error:
            # An error without a code is about a value.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGED:
                connection.close()
                raise
        connection.close()
        return None

    @classmethod
    def create(cls, directory: str) -> Database:
        """An empty store in place of any other. The caller holds the write lock."""
        for suffix in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                os.remove(_path(directory) + suffix)
        connection = sqlite3.connect(_path(directory), isolation_level=None)
        connection.executescript(SCHEMA)
        return cls(connection)

    def close(self) -> None:
        self._connection.close()

    def is_whole(self) -> bool:
        """Check every page and value, which takes too long for the hook."""
        try:
            if self.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return False
            return all(all(map(_is_intact, self.execute(f"SELECT * FROM {table}"))) for table in TABLES.values())
        except sqlite3.DatabaseError, UnicodeDecodeError:
            return False

    def insert(self, row: StoredRow) -> None:
        """Add a row, in place of any with the same key."""
        self.execute(f"REPLACE INTO {TABLES[type(row)]} VALUES ({'?,' * len(row)}?)", (*row, _checksum(tuple(row))))

    def select[Row: StoredRow](self, shape: type[Row], where: str = "1", *values: object) -> list[Row]:
        """The rows of `shape`'s table that meet a condition in SQL."""
        rows = self.execute(f"SELECT * FROM {TABLES[shape]} WHERE {where}", values).fetchall()
        if not all(map(_is_intact, rows)):
            raise sqlite3.DatabaseError("a stored value is damaged")
        return [tuple.__new__(shape, row[:-1]) for row in rows]

    def refresh(self) -> None:
        """See what others have written, and drop what was not saved."""
        self._connection.rollback()
        self._arrays.clear()
        self._changed_from.clear()
        self.execute("BEGIN")

    def save(self) -> None:
        for name, first in self._changed_from.items():
            numbers = self._arrays[name]
            for start in range(first - first % _ARRAY_PIECE, len(numbers), _ARRAY_PIECE):
                self.insert(ArrayRow(encode(name), start, numbers[start : start + _ARRAY_PIECE].tobytes()))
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
            rows = self.select(ArrayRow, "name = ? ORDER BY start", encode(name))
            self._arrays[name] = array("q", b"".join([row.numbers for row in rows]))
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
        return "".join(row.value for row in self.select(NoteRow, "name = ?", name))

    def set_note(self, name: str, value: str) -> None:
        self.insert(NoteRow(name, value))

    def results(self, kind: str, signature: str) -> dict[str, bytes]:
        """Per-commit results of later stages, if they were computed under the same `signature`."""
        return {row.oid: row.value for row in self.select(ResultRow, "kind = ? AND signature = ?", kind, signature)}

    def set_results(self, kind: str, signature: str, values: dict[str, bytes]) -> None:
        for oid, value in values.items():
            self.insert(ResultRow(kind, oid, signature, value))

    def drop_results_after(self, kind: str, number: int) -> None:
        later = "SELECT oid FROM commits WHERE number > ?"
        self.execute(f"DELETE FROM results WHERE kind = ? AND oid IN ({later})", (kind, number))


def _checksum(values: tuple[Any, ...]) -> int:
    # Later versions of marshal write equal values differently, by whether they are shared.
    return crc32(marshal.dumps(values, 2))


def _is_intact(stored: tuple[Any, ...]) -> bool:
    return bool(_checksum(stored[:-1]) == stored[-1])


def _path(directory: str) -> str:
    return os.path.join(directory, "history.sqlite")
