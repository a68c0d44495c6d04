"""The tables of the store. Each row ends in a checksum, since SQLite does not notice a damaged value."""

from typing import NamedTuple

CACHE_VERSION = 4
"""Raise this whenever mining would store something else; older caches are then rebuilt."""


class CommitRow(NamedTuple):
    number: int
    oid: str
    parents: str
    name: str
    email: str
    author_time: int
    commit_time: int
    subject: str
    ancestry: bytes


class RevisionRow(NamedTuple):
    """A `Revision` with its file."""

    id: int
    key: int
    """A hash of the path, then the start of the blob's id."""
    lineage: int
    length: int
    replay: int
    previous: int
    other_sides: bytes
    path: bytes
    old_path: bytes
    """Empty unless the file was renamed."""
    blob: str
    old_blob: str
    content: int
    kind: int
    added: int
    deleted: int
    activated: int
    spans: bytes
    sources: bytes
    features: bytes


class CheckpointRow(NamedTuple):
    """The origins of all lines of a revision, compressed."""

    revision: int
    origins: bytes


class FaultRow(NamedTuple):
    """A `Fault` of a revision's previous version."""

    key: int
    revision: int
    line: int
    length: int
    digest: int


class ArrayRow(NamedTuple):
    """A piece of a named list of numbers."""

    name: bytes
    start: int
    numbers: bytes


class NoteRow(NamedTuple):
    """A named piece of text."""

    name: str
    value: str


class ResultRow(NamedTuple):
    """What a later stage computed for one commit, under the inputs that `signature` stands for."""

    kind: str
    oid: str
    signature: str
    value: bytes


StoredRow = CommitRow | RevisionRow | CheckpointRow | FaultRow | ArrayRow | NoteRow | ResultRow

TABLES: dict[type, str] = {
    CommitRow: "commits",
    RevisionRow: "revisions",
    CheckpointRow: "checkpoints",
    FaultRow: "faults",
    ArrayRow: "arrays",
    NoteRow: "notes",
    ResultRow: "results",
}

SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE commits (
    number INTEGER PRIMARY KEY, oid UNIQUE, parents, name, email, author_time, commit_time, subject, ancestry, checksum
);
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY, key, lineage, length, replay, previous, other_sides, path, old_path, blob, old_blob,
    content, kind, added, deleted, activated, spans, sources, features, checksum
);
CREATE INDEX revisions_by_key ON revisions (key);
CREATE INDEX revisions_not_text ON revisions (content) WHERE content != 0;
CREATE TABLE checkpoints (revision INTEGER PRIMARY KEY, origins, checksum);
CREATE TABLE faults (key, revision, line, length, digest, checksum, PRIMARY KEY (key, revision, line)) WITHOUT ROWID;
CREATE TABLE arrays (name, start, numbers, checksum, PRIMARY KEY (name, start));
CREATE TABLE notes (name PRIMARY KEY, value, checksum);
CREATE TABLE results (kind, oid, signature, value, checksum, PRIMARY KEY (kind, oid));
PRAGMA user_version = {CACHE_VERSION};
COMMIT;
"""
