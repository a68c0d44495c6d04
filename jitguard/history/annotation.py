"""The annotation graph: every version of every file, and the origin of each of its lines."""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jitguard.changes.records import FileRecord, unpack_rows
from jitguard.git.patch import Content
from jitguard.git.repository import decode, encode
from jitguard.history.ancestry import Numbers
from jitguard.history.database import Database
from jitguard.history.tables import CheckpointRow, RevisionRow
from jitguard.syntax.kinds import FileKind

# An origin packs commit number, file position and line into one integer; a revision id is its top part.
FILE_BITS = 20
LINE_BITS = 22
UNKNOWN = -1
"""The origin of a line that was written while its file could not be read."""

_CHECKPOINT_EVERY = 24
"""Versions replayed, at most, to annotate a source file."""
_CACHED_LINES = 4_000_000
_CACHED_REVISIONS = 15_000
_CONTENTS = tuple(Content)
_KINDS = tuple(FileKind)
_READABLE = (Content.TEXT, Content.LINK)


class Revision(NamedTuple):
    """One version of one file."""

    id: int
    lineage: int
    """Shared by all versions of a file, across renames."""
    length: int
    replay: int
    """Versions to replay since the last checkpoint."""
    previous: int
    other_sides: bytes
    """For a merge, per further parent: the previous id, the number of spans, then the spans."""
    file: FileRecord

    @property
    def commit(self) -> int:
        return self.id >> FILE_BITS

    def sides(self) -> list[tuple[int, Iterable[Sequence[int]]]]:
        """Each previous version's id (`UNKNOWN` if none), with the spans that lead from it to this one."""
        sides: list[tuple[int, Iterable[Sequence[int]]]] = [(self.previous, unpack_rows(self.file.packed_spans, 4))]
        rest = array("q", self.other_sides)
        while rest:
            end = 2 + 4 * rest[1]
            sides.append((rest[0], [rest[start : start + 4] for start in range(2, end, 4)]))
            del rest[:end]
        return sides


def commit_of(origin: int) -> int:
    return origin >> (FILE_BITS + LINE_BITS)


def split_origin(origin: int) -> tuple[int, int]:
    """The revision id, and the line (from 0) in that revision."""
    return origin >> LINE_BITS, origin & ((1 << LINE_BITS) - 1)


class AnnotationGraph:
    """Every version of every file, and the origin of each of its lines."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._revisions: dict[int, Revision] = {}
        self._annotations: dict[int, Numbers] = {}
        self._cached_lines = 0

    def revision(self, revision_id: int) -> Revision:
        if revision_id not in self._revisions:
            (row,) = self._database.select(RevisionRow, "id = ?", revision_id)
            self._remember(_from_row(row))
        return self._revisions[revision_id]

    def revisions_of(self, commit: int) -> list[Revision]:
        rows = self._database.select(RevisionRow, "id >= ? AND id < ?", commit << FILE_BITS, (commit + 1) << FILE_BITS)
        return [self._remember(_from_row(row)) for row in rows]

    def versions(self, path: str, blob: str | None) -> list[int]:
        """The ids of the revisions that put `blob`, or anything, at `path`, on any branch.

        Keys are hashes, so the caller checks the revision that it picks.
        """
        rows = self._database.execute("SELECT id FROM revisions WHERE key BETWEEN ? AND ?", _keys(path, blob))
        return [revision_id for (revision_id,) in rows]

    def commits_by_size(self, path: str) -> dict[tuple[int, int], list[int]]:
        """The commits that may have changed a path, newest first, by the lines that they added and deleted there."""
        query = "SELECT id, added, deleted FROM revisions WHERE key BETWEEN ? AND ?"
        found: dict[tuple[int, int], list[int]] = {}
        for revision_id, added, deleted in sorted(self._database.execute(query, _keys(path, None)), reverse=True):
            found.setdefault((added, deleted), []).append(revision_id >> FILE_BITS)
        return found

    def count(self, content: Content) -> int:
        """The revisions that are not text for that reason."""
        query = "SELECT count(*) FROM revisions WHERE content != 0 AND content = ?"
        return int(self._database.execute(query, (int(content),)).fetchone()[0])

    def missing_blobs(self) -> list[set[str]]:
        """For each revision that a missing object left unread, the blobs that it needs."""
        query = "SELECT blob, old_blob FROM revisions WHERE content != 0 AND content = ?"
        return [set(row) - {""} for row in self._database.execute(query, (int(Content.MISSING),))]

    def add(self, commit: int, position: int, sides: Sequence[tuple[Revision | None, FileRecord]]) -> Revision:
        """Record a file of a commit, given its previous version and its diff for each parent."""
        revision_id = commit << FILE_BITS | position
        first, file = sides[0]
        earlier = [previous for previous, _ in sides if previous]
        others = array("q")
        for previous, side in sides[1:]:
            if previous and side.content in _READABLE:
                spans = array("i", side.packed_spans).tolist()
                others.extend([previous.id, len(spans) // 4, *spans])
        replay = 1 + sum(previous.replay for previous in earlier)
        is_checkpoint = replay > _CHECKPOINT_EVERY and bool(file.packed_features)
        revision = Revision(
            revision_id,
            earlier[0].lineage if earlier else revision_id,
            max(0, (first.length if first else 0) + file.added - file.deleted),
            0 if is_checkpoint else min(replay, 2 * _CHECKPOINT_EVERY),
            first.id if first else UNKNOWN,
            others.tobytes(),
            file,
        )
        self._database.insert(_to_row(revision))
        self._remember(revision)
        if is_checkpoint:
            packed = zlib.compress(self.annotate(revision_id).tobytes(), 1)
            self._database.insert(CheckpointRow(revision_id, packed))
            # The next replay of this file starts at the checkpoint.
            self._forget_annotations()
        return revision

    def annotate(self, revision_id: int) -> Numbers:
        """The origin of each line of a revision. Short, or `UNKNOWN`, where a version was unreadable."""
        if self._cached_lines > _CACHED_LINES:
            self._forget_annotations()
        known = self._annotations
        known[UNKNOWN] = array("q")
        pending = [revision_id]
        while pending:
            if pending[-1] in known:
                pending.pop()
                continue
            revision = self.revision(pending[-1])
            if revision.replay == 0 and (rows := self._database.select(CheckpointRow, "revision = ?", revision.id)):
                origins = array("q", zlib.decompress(rows[0].origins))
            elif revision.file.content not in _READABLE:
                origins = array("q")
            else:
                sides = revision.sides()
                if waiting := [previous for previous, _ in sides if previous not in known]:
                    pending += waiting
                    continue
                origins = _replay(revision.id, [(known[previous], spans) for previous, spans in sides])
            known[revision.id] = origins
            self._cached_lines += len(origins)
        return known[revision_id]

    def _forget_annotations(self) -> None:
        self._annotations.clear()
        self._cached_lines = 0

    def _remember(self, revision: Revision) -> Revision:
        if len(self._revisions) > _CACHED_REVISIONS:
            self._revisions.clear()
        self._revisions[revision.id] = revision
        return revision


def _replay(revision_id: int, sides: list[tuple[Numbers, Iterable[Sequence[int]]]]) -> Numbers:
    own = revision_id << LINE_BITS
    origins, *others = (_apply(own, before, spans) for before, spans in sides)
    for other in others:
        # As in `git blame`, a merge owns only the lines that no parent has.
        for line, origin in enumerate(origins[: len(other)]):
            if origin >= own:
                origins[line] = other[line]
    return origins


def _apply(own: int, before: Numbers, spans: Iterable[Sequence[int]]) -> Numbers:
    after = array("q")
    position = 0
    for old_start, old_count, new_start, new_count in spans:
        after += before[position:old_start]
        if len(after) < new_start:
            after.extend([UNKNOWN] * (new_start - len(after)))
        after.extend(range(own + new_start, own + new_start + new_count))
        position = old_start + old_count
    after += before[position:]
    return after


def _key(path: str, blob: str) -> int:
    return zlib.crc32(encode(path)) << 28 | int(blob[:7], 16)


def _keys(path: str, blob: str | None) -> tuple[int, int]:
    """The lowest and the highest key of that blob, or of any, at a path."""
    return _key(path, blob or "0"), _key(path, blob or "fffffff")


def _to_row(revision: Revision) -> RevisionRow:
    file = revision.file
    return RevisionRow(
        id=revision.id,
        key=_key(file.path, file.blob or "0"),
        lineage=revision.lineage,
        length=revision.length,
        replay=revision.replay,
        previous=revision.previous,
        other_sides=revision.other_sides,
        path=encode(file.path),
        old_path=b"" if file.old_path == file.path else encode(file.old_path),
        blob=file.blob,
        old_blob=file.old_blob,
        content=int(file.content),
        kind=_KINDS.index(file.kind),
        added=file.added,
        deleted=file.deleted,
        activated=file.activated,
        spans=file.packed_spans,
        sources=file.packed_sources,
        features=file.packed_features,
    )


def _from_row(row: RevisionRow) -> Revision:
    file = FileRecord(
        decode(row.path),
        decode(row.old_path or row.path),
        row.blob,
        row.old_blob,
        _CONTENTS[row.content],
        _KINDS[row.kind],
        row.added,
        row.deleted,
        row.activated,
        row.spans,
        row.sources,
        row.features,
    )
    return Revision(row.id, row.lineage, row.length, row.replay, row.previous, row.other_sides, file)
