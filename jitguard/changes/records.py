"""What jitguard keeps of a change once its text has been read."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.changes.edits import CarriedFrom, Carry, FileEdits
from jitguard.changes.features import edit_features
from jitguard.git.commits import Author, Commit
from jitguard.git.patch import Content, FileDiff, Span
from jitguard.syntax.kinds import FileKind


class CarriedRun(NamedTuple):
    """Consecutive added lines that carry consecutive removed ones."""

    start: int
    length: int
    carry: int
    file: int
    old_start: int


class Fault(NamedTuple):
    """Code that a small edit replaced, by hashes of its tokens without the names of variables."""

    key: int
    """Of its first few tokens."""
    length: int
    digest: int
    """Of all `length` tokens."""
    line: int
    """Where the edit starts in the old version."""


class FileRecord(NamedTuple):
    """One changed file without its text. Its arrays stay packed, as a history holds millions of them."""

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
    packed_features: bytes
    """Empty unless the file is source whose text was analysed."""
    faults: tuple[Fault, ...] = ()
    """Only on the way into the store, which keeps them in a table of their own."""

    @property
    def churn(self) -> int:
        """The lines that a reviewer has to read."""
        return self.added + self.deleted + self.activated if self.kind.is_written_here else 0

    def spans(self) -> list[Span]:
        return list(map(Span._make, unpack_rows(self.packed_spans, 4)))

    def carried_runs(self) -> list[CarriedRun]:
        return list(map(CarriedRun._make, unpack_rows(self.packed_sources, len(CarriedRun._fields))))

    def sources(self) -> dict[int, CarriedFrom]:
        """For each added line that carries a removed one, where it came from."""
        return {
            run.start + offset: CarriedFrom(Carry(run.carry), run.file, run.old_start + offset)
            for run in self.carried_runs()
            for offset in range(run.length)
        }

    def features(self) -> Sequence[int]:
        """The values of `EDIT_FEATURES`."""
        return array("i", self.packed_features)


class CommitRecord(NamedTuple):
    """A commit as the store keeps it."""

    commit: Commit
    files: list[FileRecord]
    """For a merge: the files that differ from every parent, against the first."""
    other_sides: Sequence[list[FileRecord]] = ()
    """For a merge: each of `files` against the other parents."""


class ChangeRecord(NamedTuple):
    """What the model sees of a change."""

    parent: str | None
    author: Author
    files: list[FileRecord]


def as_change(mined: CommitRecord) -> ChangeRecord:
    commit = mined.commit
    return ChangeRecord(commit.parent, commit.author, mined.files)


def unpack_rows(packed: bytes, width: int) -> Iterator[tuple[int, ...]]:
    return zip(*[iter(array("i", packed))] * width, strict=True)


def summarise(diff: FileDiff, kind: FileKind, edits: FileEdits | None) -> FileRecord:
    added = sum(hunk.new_count for hunk in diff.hunks)
    return FileRecord(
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
        packed_features=array("i", edit_features(edits)).tobytes() if edits else b"",
    )


def _pack_sources(sources: dict[int, CarriedFrom]) -> bytes:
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
