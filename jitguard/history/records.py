"""What jitguard keeps of a change once its text has been read."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.git.commits import Author, Commit
from jitguard.git.patch import Content, FileDiff
from jitguard.syntax.edits import Carry, FileEdits, Source, match_edits
from jitguard.syntax.kinds import Kind, PathRules, says_generated
from jitguard.syntax.languages import PLAIN, language_of
from jitguard.syntax.traits import file_traits

MAX_ANALYSED_LINES = 50_000
"""Changed source lines per change whose text is analysed; further files are only counted."""
_MINIFIED_LINE_BYTES = 500
_BANNER_LINES = 30
"""The licence text that a minifier may leave."""


class Span(NamedTuple):
    """A hunk without its text. Lines count from 0."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


class MinedFile(NamedTuple):
    path: str
    old_path: str
    blob: str
    old_blob: str
    content: Content
    added: int
    deleted: int
    generated: bool
    """Whether the text shows that a program wrote it."""
    packed_spans: bytes
    packed_sources: bytes
    packed_traits: bytes
    """Empty unless the file is source whose text was analysed."""

    def as_generated(self) -> "MinedFile":
        return self._replace(generated=True, packed_traits=b"")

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


class Change(NamedTuple):
    """What is assessed: the index, a commit or a range."""

    parent: str | None
    author: Author
    files: list[MinedFile]


def as_change(mined: MinedCommit) -> Change:
    commit = mined.commit
    return Change(commit.parents[0] if commit.parents else None, commit.author, mined.files)


def unpack_rows(packed: bytes, width: int) -> Iterator[tuple[int, ...]]:
    return zip(*[iter(array("i", packed))] * width, strict=True)


def read_edits(diffs: Sequence[FileDiff], rules: PathRules) -> dict[int, FileEdits]:
    """The analysed text of a change's source files, by their position in it."""
    edits = {}
    allowance = MAX_ANALYSED_LINES
    for position, diff in enumerate(diffs):
        if diff.content == Content.TEXT and rules.kind(diff.path) is Kind.SOURCE:
            lines = sum(hunk.old_count + hunk.new_count for hunk in diff.hunks)
            if lines <= allowance and (not _looks_generated(diff) or rules.is_named_source(diff.path)):
                allowance -= lines
                edits[position] = FileEdits(position, diff.hunks, language_of(diff.path) or PLAIN)
    match_edits(list(edits.values()))
    return edits


def summarise(diffs: Sequence[FileDiff], edits: dict[int, FileEdits]) -> list[MinedFile]:
    files = []
    for position, diff in enumerate(diffs):
        spans = array("i", [number for hunk in diff.hunks for number in hunk[:4]])
        analysed = edits.get(position)
        files.append(
            MinedFile(
                *diff[:5],
                added=sum(spans[3::4]),
                deleted=sum(spans[1::4]),
                generated=analysed is None and _looks_generated(diff),
                packed_spans=spans.tobytes(),
                packed_sources=_pack_sources(analysed.sources) if analysed else b"",
                packed_traits=array("i", file_traits(analysed)).tobytes() if analysed else b"",
            )
        )
    return files


def _looks_generated(diff: FileDiff) -> bool:
    """Later versions inherit this verdict, so a long line of data in a written file must not earn it."""
    if not diff.hunks or (first := diff.hunks[0]).new_start >= 5:
        return False
    if says_generated(first.added):
        return True
    return _is_minified(first.added, first.new_count) and (
        not diff.old_blob or _is_minified(first.removed, first.old_count)
    )


def _is_minified(text: bytes, lines: int) -> bool:
    if len(text) <= _MINIFIED_LINE_BYTES * max(10, lines):
        return False
    ordinary = sum(len(line) <= _MINIFIED_LINE_BYTES for line in text.split(b"\n"))
    return ordinary < max(_BANNER_LINES, lines / 2)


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
