"""A file's small edits, and keys by which the code that they replaced can be recognised anywhere."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from jitguard.changes.edits import Carry
from jitguard.changes.reading import ChangedFile
from jitguard.changes.records import Fault, FileRecord
from jitguard.git.patch import Span
from jitguard.syntax.code import Code
from jitguard.syntax.passages import Passage, Tokens, is_name

KEY_TOKENS = 6
"""Tokens that a key stands for. Code with fewer is recognised together with its neighbours."""
LARGEST_FIX = 24
"""Lines of source that a commit adds and removes. In a larger one, few edits are the fix itself."""

_MOST_REMOVED, _MOST_ADDED = 3, 6
_LONGEST_RUN = 8
_REACH = 3
"""Lines in which a short excerpt looks for more tokens."""
_BEFORE_A_MEMBER = (b".", b"::")


class Excerpt(NamedTuple):
    """The tokens of whole lines that a small edit replaces, or that stand beside what it inserts."""

    tokens: Tokens
    lines: range


def small_edits(spans: Iterable[Span]) -> Iterator[Span]:
    """The hunks of a few lines. One that keeps its length is taken line by line."""
    for span in spans:
        if span.old_count == span.new_count <= _LONGEST_RUN:
            yield from (Span(span.old_start + line, 1, span.new_start + line, 1) for line in range(span.old_count))
        elif span.old_count <= _MOST_REMOVED and 0 < span.new_count <= _MOST_ADDED:
            yield span


def corrections(file: ChangedFile) -> Iterator[Span]:
    """The small edits of a source file that write code, and do not only move it, wrap it or import something."""
    if not (edits := file.edits) or not file.diff.old_blob:
        return
    written = {*edits.fresh_lines(), *(line for line, source in edits.sources.items() if source.carry >= Carry.RENAMED)}
    written -= edits.new.imports
    for span in small_edits(hunk.span for hunk in file.diff.hunks):
        if not written.isdisjoint(range(span.new_start, span.new_start + span.new_count)):
            yield span


def skeleton(tokens: Tokens) -> list[bytes]:
    """The tokens with all variables made the same. What is called, members, types and constants keep their names."""
    padded = [b"", b"", *tokens, b""]
    return [
        b"_"
        if token[0] >= 95
        and following != b"("
        and previous not in _BEFORE_A_MEMBER
        and (previous != b">" or earlier != b"-")
        and is_name(token)
        else token
        for earlier, previous, token, following in zip(padded, padded[1:], tokens, padded[3:], strict=False)
    ]


def excerpts(old: Code, span: Span) -> Iterator[Excerpt]:
    """What a copy must have for an edit to apply to it: the replaced lines, or either neighbour of inserted ones."""
    start, end = span.old_start, span.old_start + span.old_count
    if span.old_count and len(tokens := Passage(old, start, end).tokens) >= KEY_TOKENS:
        yield Excerpt(tokens, range(start, end))
        return
    above, below = Passage(old, start - _REACH, end), Passage(old, start, end + _REACH)
    if len(above.tokens) >= KEY_TOKENS:
        first = above.lines[-KEY_TOKENS]
        yield Excerpt(above.tokens[above.lines.index(first) :], range(first, end))
    if len(below.tokens) >= KEY_TOKENS:
        last = below.lines[KEY_TOKENS - 1]
        yield Excerpt(below.tokens[: below.lines.index(last) + below.lines.count(last)], range(start, last + 1))


def key_of(shape: Tokens) -> int:
    return crc32(b" ".join(shape))


def is_small(files: Sequence[ChangedFile]) -> bool:
    return sum(file.record.churn for file in files if file.edits) <= LARGEST_FIX


def records_with_faults(files: Sequence[ChangedFile]) -> list[FileRecord]:
    """A commit's records, with what it corrected if it is a fix. That is decided later, and can change."""
    if not is_small(files):
        return [file.record for file in files]
    return [file.record._replace(faults=tuple(_faults(file))) for file in files]


def _faults(file: ChangedFile) -> Iterator[Fault]:
    for span in corrections(file):
        assert file.edits
        for shape in (skeleton(excerpt.tokens) for excerpt in excerpts(file.edits.old.version, span)):
            yield Fault(key_of(shape[:KEY_TOKENS]), len(shape), key_of(shape), span.old_start)
