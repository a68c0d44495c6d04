"""The mined history: commits, the annotation graph, and timelines of files, directories and authors."""

from array import array
from collections.abc import Iterable
from typing import Self
from zlib import crc32

from jitguard.changes.records import CommitRecord, FileRecord
from jitguard.errors import JitguardError
from jitguard.git.commits import Author, Commit
from jitguard.git.repository import encode
from jitguard.history.ancestry import Ancestry, Numbers
from jitguard.history.annotation import FILE_BITS, LINE_BITS, AnnotationGraph, Revision
from jitguard.history.database import Database
from jitguard.history.people import Mailmap
from jitguard.history.tables import CommitRow, FaultRow, ResultRow

_MAX_COMMITS = 1 << (63 - FILE_BITS - LINE_BITS)


def directory_of(path: str) -> str:
    return path.rpartition("/")[0]


def subsystems_of(files: Iterable[FileRecord]) -> set[str]:
    """First path components. Top-level files share one, and a rename counts both paths."""
    paths = {path for file in files for path in (file.path, file.old_path)}
    return {path.partition("/")[0] if "/" in path else "" for path in paths}


def file_timeline(lineage: int) -> str:
    return f"file:{lineage}"


def directory_timeline(directory: str) -> str:
    return f"directory:{directory}"


def author_timeline(person: int, subsystem: str | None = None) -> str:
    return f"author:{person}" if subsystem is None else f"author:{person}:{subsystem}"


class History:
    """Commits of any branch, numbered parents first. A timeline lists commit numbers, ascending."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._forget()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def refresh(self) -> None:
        self.database.refresh()
        self._forget()

    def _forget(self) -> None:
        self.graph = AnnotationGraph(self.database)
        self.tips = set(self.database.note("tips").split())
        self._mailmap = Mailmap(self.database.note("mailmap"))
        self._numbers: dict[str, int] = {}
        self._ancestries: dict[int, Ancestry] = {}
        self._fix_timelines: dict[str, Numbers] = {}

    def save(self) -> None:
        self.database.set_note("tips", " ".join(sorted(self.tips)))
        self.database.save()

    def __len__(self) -> int:
        return len(self.times)

    @property
    def times(self) -> Numbers:
        """Author dates, by commit number."""
        return self.database.array("times")

    @property
    def people(self) -> Numbers:
        return self.database.array("author-ids")

    @property
    def fixes(self) -> Numbers:
        """1 for a bug fix and 0 otherwise, by commit number."""
        return self.database.array("fixes")

    @property
    def identities(self) -> Numbers:
        """By commit number, a value that a commit shares only with its cherry-picks."""
        return self.database.array("identities")

    @property
    def mailmap_text(self) -> str:
        """The `.mailmap` by which the authors are grouped."""
        return self.database.note("mailmap")

    def person(self, author: Author) -> int:
        return _digest(self._mailmap.identity(author))

    def number(self, oid: str) -> int | None:
        if oid not in self._numbers:
            row = self.database.execute("SELECT number FROM commits WHERE oid = ?", (oid,)).fetchone()
            if row is None:
                return None
            (self._numbers[oid],) = row
        return self._numbers[oid]

    def mined_number(self, oid: str) -> int:
        """As `number`, for a commit that must be in the store."""
        number = self.number(oid)
        if number is None:
            raise KeyError(oid)
        return number

    def commit(self, number: int) -> Commit:
        """The stored header, whose message is the subject alone."""
        (row,) = self.database.select(CommitRow, "number = ?", number)
        author = Author(row.name, row.email, row.author_time)
        return Commit(row.oid, tuple(row.parents.split()), author, row.commit_time, row.subject)

    def files(self, number: int) -> list[FileRecord]:
        return [revision.file for revision in self.graph.revisions_of(number)]

    def mined(self, number: int) -> CommitRecord:
        return CommitRecord(self.commit(number), self.files(number))

    def parents(self) -> dict[str, tuple[str, ...]]:
        """Every stored commit's parents."""
        rows = self.database.execute("SELECT oid, parents, number FROM commits").fetchall()
        self._numbers.update((oid, number) for oid, _, number in rows)
        return {oid: tuple(parents.split()) for oid, parents, _ in rows}

    def landmarks(self) -> set[str]:
        """Commits behind which all is stored: the tips, and some older ones in case a rebase has removed those."""
        numbers = ",".join(str(len(self) - 4**power) for power in range(1, 10))
        rows = self.database.execute(f"SELECT oid FROM commits WHERE number IN ({numbers})")
        return self.tips | {oid for (oid,) in rows}

    def ancestry(self, number: int) -> Ancestry:
        """A commit and all that it reaches."""
        if number not in self._ancestries:
            (row,) = self.database.select(CommitRow, "number = ?", number)
            self._ancestries[number] = Ancestry(array("i", row.ancestry))
        return self._ancestries[number]

    def result(self, kind: str, oid: str) -> bytes | None:
        """What a later stage last computed for a commit."""
        return next((row.value for row in self.database.select(ResultRow, "kind = ? AND oid = ?", kind, oid)), None)

    def keep_results(self, kind: str, results: dict[str, bytes]) -> None:
        """Store what a later stage computed for some commits, by their ids."""
        self.database.set_results(kind, "", results)

    def timeline(self, name: str) -> Numbers:
        """The commits of a file, a directory or an author, on any branch."""
        return self.database.array(name)

    def fix_timeline(self, name: str) -> Numbers:
        """The bug fixes within a timeline."""
        if name not in self._fix_timelines:
            self._fix_timelines[name] = array("q", filter(self.fixes.__getitem__, self.timeline(name)))
        return self._fix_timelines[name]

    def fixed_faults(self, keys: Iterable[int], ancestry: Ancestry) -> list[FaultRow]:
        """The faults with any of these keys that a fix within `ancestry` replaced."""
        rows = self.database.select(FaultRow, f"key IN ({','.join(map(str, keys))})")
        return [row for row in rows if self.fixes[row.revision >> FILE_BITS] and row.revision >> FILE_BITS in ancestry]

    def version(self, path: str, blob: str | None, ancestry: Ancestry) -> Revision | None:
        """The revision, within `ancestry`, that last put `blob` (or anything) at `path`."""
        ids = sorted((i for i in self.graph.versions(path, blob) if i >> FILE_BITS in ancestry), reverse=True)
        latest: list[Revision] = []
        for revision_id in ids:
            if not any(revision_id >> FILE_BITS in self.ancestry(later.commit) for later in latest):
                revision = self.graph.revision(revision_id)
                if revision.file.path == path and blob in (None, revision.file.blob):
                    latest.append(revision)
        if len(latest) > 1:
            # Two branches made the same change: credit the one that made it first.
            headers = {revision.id: self.commit(revision.commit) for revision in latest}
            latest.sort(key=lambda revision: (headers[revision.id].commit_time, headers[revision.id].oid))
        return latest[0] if latest else None

    def add(self, mined: CommitRecord, *, is_fix: bool) -> None:
        """Record a commit whose parents are all recorded."""
        commit, number, database = mined.commit, len(self), self.database
        if number >= _MAX_COMMITS or len(mined.files) > 1 << FILE_BITS:
            raise JitguardError(
                f"{commit.oid[:10]} passes the limit of {_MAX_COMMITS:,} commits, or {1 << FILE_BITS:,} files in one",
                "Use --rev with an earlier commit.",
            )
        parents = [self.ancestry(n) for n in map(self.number, commit.parents) if n is not None]
        ancestry = self._ancestries[number] = Ancestry.of(number, parents)
        self._numbers[commit.oid] = number
        header = (commit.oid, " ".join(commit.parents), *commit.author, commit.commit_time, commit.subject)
        database.insert(CommitRow(number, *header, ancestry.bounds.tobytes()))
        self.tips.difference_update(commit.parents)
        self.tips.add(commit.oid)

        timelines = set()
        for position, file in enumerate(mined.files):
            diffs = [file, *mined.other_sides[position]] if commit.is_merge else [file]
            sides = [
                (self.version(diff.old_path, diff.old_blob, parent) if diff.old_blob else None, diff)
                for diff, parent in zip(diffs, parents or [Ancestry()], strict=True)
            ]
            timelines.add(file_timeline(self.graph.add(number, position, sides).lineage))
            timelines.add(directory_timeline(directory_of(file.path)))
            for fault in file.faults:
                revision_id = number << FILE_BITS | position
                database.insert(FaultRow(fault.key, revision_id, fault.line, fault.length, fault.digest))
        if not commit.is_merge:
            for name in timelines:
                database.append(name, number)
        database.append("times", commit.author.time)
        database.append("fixes", is_fix)
        touched = [(file.path, file.added, file.deleted, file.packed_features) for file in mined.files]
        database.append("identities", _digest(f"{commit.author}{commit.subject}{touched}"))
        self._credit(number, mined)
        self._fix_timelines.clear()

    def set_fixes(self, flags: Iterable[int]) -> None:
        self.database.set_array("fixes", array("q", flags))
        self._fix_timelines.clear()

    def use_mailmap(self, text: str) -> None:
        """Regroup the authors if `.mailmap` has changed, which needs no mining."""
        if text != self.database.note("mailmap"):
            self._mailmap = Mailmap(text)
            self.database.drop_arrays("author")
            self.database.set_note("mailmap", text)
            for number in range(len(self)):
                self._credit(number, self.mined(number))

    def _credit(self, number: int, mined: CommitRecord) -> None:
        person = self.person(mined.commit.author)
        self.database.append("author-ids", person)
        self.database.append(author_timeline(person), number)
        if not mined.commit.is_merge:
            for subsystem in subsystems_of(mined.files):
                self.database.append(author_timeline(person, subsystem), number)


def _digest(text: str) -> int:
    """63 bits, without the import time of hashlib."""
    raw = encode(text)
    return crc32(raw) << 31 ^ crc32(raw[::-1])
