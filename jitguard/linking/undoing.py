"""Whether one commit undoes another, judged by their diffs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from jitguard.changes.records import FileRecord
from jitguard.git.patch import Content
from jitguard.syntax.kinds import FileKind

ReadLines = Callable[[str], list[bytes]]
"""Gives the lines of a blob."""


class Footprint(NamedTuple):
    """A file's change without its text."""

    old_path: str
    path: str
    deleted: int
    added: int

    def mirrored(self) -> Footprint:
        return Footprint(self.path, self.old_path, self.added, self.deleted)


class ShapeDigests(NamedTuple):
    """Stand-ins for the shapes of a commit and of its revert, since those of a long history would fill the memory."""

    own: int
    mirrored: int


class _EditText(NamedTuple):
    """The text of a file's change."""

    removed: Counter[bytes]
    added: Counter[bytes]
    neighbours: set[bytes]
    """The lines right before and after each hunk."""


def telling_files(files: Sequence[FileRecord]) -> list[FileRecord]:
    """A commit's source files or, if it has none, all its files. A revert often keeps a test or a changelog entry."""
    return [file for file in files if file.kind is FileKind.SOURCE] or list(files)


def shape_of(files: Iterable[FileRecord]) -> frozenset[Footprint]:
    return frozenset(Footprint(file.old_path, file.path, file.deleted, file.added) for file in files)


def mirrored(shape: Iterable[Footprint]) -> frozenset[Footprint]:
    """The shape that a revert of such a change has."""
    return frozenset(file.mirrored() for file in shape)


def shape_digests(files: Sequence[FileRecord]) -> ShapeDigests:
    """Of a commit's files. Equal digests only suggest equal shapes, which `undoes` compares itself."""
    telling = telling_files(files)
    return ShapeDigests(
        sum(_digest(file.old_path, file.path, file.deleted, file.added) for file in telling),
        sum(_digest(file.path, file.old_path, file.added, file.deleted) for file in telling),
    )


def _digest(*footprint: object) -> int:
    return crc32(ascii(footprint).encode())


def undoes(later: Sequence[FileRecord], earlier: Sequence[FileRecord], read: ReadLines) -> bool:
    """Whether `later` takes out what `earlier` put in, puts back what it took out, and does nothing else."""
    if not later or shape_of(later) != mirrored(shape_of(earlier)):
        return False
    by_path = {file.path: file for file in earlier}
    return all(_undoes_file(file, by_path[file.old_path], read) for file in later)


def _undoes_file(later: FileRecord, earlier: FileRecord, read: ReadLines) -> bool:
    if later.old_blob == earlier.blob:
        return later.blob == earlier.old_blob
    if later.content != Content.TEXT or earlier.content != Content.TEXT:
        return False
    # The file changed in between, so the lines have moved. Their neighbours tell that the place is the same.
    back, forth = _edit(later, read), _edit(earlier, read)
    if (back.removed, back.added) != (forth.added, forth.removed):
        return False
    return not (back.neighbours and forth.neighbours) or not back.neighbours.isdisjoint(forth.neighbours)


def _edit(file: FileRecord, read: ReadLines) -> _EditText:
    old, new = read(file.old_blob), read(file.blob)
    removed, added, neighbours = Counter[bytes](), Counter[bytes](), set[bytes]()
    for span in file.spans():
        end = span.old_start + span.old_count
        removed.update(old[span.old_start : end])
        added.update(new[span.new_start : span.new_start + span.new_count])
        neighbours.update(old[max(0, span.old_start - 1) : span.old_start], old[end : end + 1])
    return _EditText(removed, added, neighbours)
