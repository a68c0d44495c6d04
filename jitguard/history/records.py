"""What jitguard keeps of a change once its text has been read."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.git.commits import Author, Commit
from jitguard.git.patch import Content, FileDiff, Span
from jitguard.syntax.edits import Carry, FileEdits, Source
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.traits import file_traits


class MinedFile(NamedTuple):
    path: str
    old_path: str
    blob: str
    old_blob: str
    content: Content
    kind: FileKind
    added: int
    deleted: int
    activated: int
    """Lines that the diff does not show, but whose code changes: uncommented, or moved in from an unscored place."""
    packed_spans: bytes
    packed_sources: bytes
    packed_traits: bytes
    """Empty unless the file is source whose text was analysed."""

    @property
    def churn(self) -> int:
        """The lines that a reviewer has to read."""
        return self.added + self.deleted + self.activated if self.kind.is_written_here else 0

    def spans(self) -> list[Span]:
        return list(map(Span._make, unpack_rows(self.packed_spans, 4)))

    def sources(self) -> dict[int, Source]:
        """For each added line that carries a removed one, where it came from."""
        return {
            start + offset: Source(Carry(carry), file, old_start + offset)
            for start, count, carry, file, old_start in unpack_rows(self.packed_sources, 5)
            for offset in range(count)
        }

    def traits(self) -> Sequence[int]:
        """The values of `syntax.traits.TRAITS`."""
        return array("i", self.packed_traits)


class MinedCommit(NamedTuple):
    commit: Commit
    files: list[MinedFile]
    """For a merge: the files that differ from every parent, against the first."""
    other_sides: Sequence[list[MinedFile]] = ()
    """For a merge: each of `files` against the other parents."""


class ChangeRecord(NamedTuple):
    """What the model sees of a change."""

    parent: str | None
    author: Author
    files: list[MinedFile]


def as_change(mined: MinedCommit) -> ChangeRecord:
    commit = mined.commit
    return ChangeRecord(commit.parent, commit.author, mined.files)


def unpack_rows(packed: bytes, width: int) -> Iterator[tuple[int, ...]]:
    return zip(*[iter(array("i", packed))] * width, strict=True)


def summarise(diff: FileDiff, kind: FileKind, edits: FileEdits | None) -> MinedFile:
    added = sum(hunk.new_count for hunk in diff.hunks)
    return MinedFile(
        diff.path,
        diff.old_path,
        diff.blob,
        diff.old_blob,
        diff.content,
        kind,
        added=added,
        deleted=sum(hunk.old_count for hunk in diff.hunks),
        activated=max(0, sum(span.new_count for span in edits.hunks) - added) if edits else 0,
        packed_spans=array("i", [number for hunk in diff.hunks for number in hunk.span]).tobytes(),
        packed_sources=_pack_sources(edits.sources) if edits else b"",
        packed_traits=array("i", file_traits(edits)).tobytes() if edits else b"",
    )


def _pack_sources(sources: dict[int, Source]) -> bytes:
    """As runs of consecutive lines, since moves and reformats come in blocks."""
    runs = array("i")
    expected = None
    for line, (carry, file, old_line) in sorted(sources.items()):
        if (line, carry, file, old_line) == expected:
            runs[-4] += 1
        else:
            runs.extend((line, 1, carry, file, old_line))
        expected = (line + 1, carry, file, old_line + 1)
    return runs.tobytes()
