"""Counts of what a change adds, as a reader would make them in the diff.

The model's features are looser: to the forests, `else` is a branch and `map` is a loop.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from jitguard.changes.edits import FileEdits
from jitguard.changes.features import words_of
from jitguard.syntax.keywords import keyword_counts
from jitguard.syntax.languages import Language

Count = Callable[[list[bytes], Language], int]
"""How often something occurs in some lines of code."""

_CONDITIONS = b"if elif elsif elseif unless guard when case ifdef ifndef".split()
_LOOPS = b"for foreach while until loop".split()


def conditions(lines: list[bytes], language: Language) -> int:
    counts = _keywords(lines, language)
    # Where `when` marks the branches, `case` only opens the statement.
    opening = counts.get(b"case", 0) if counts.get(b"when") else 0
    return sum(counts.get(word, 0) for word in _CONDITIONS) - opening


def loops(lines: list[bytes], language: Language) -> int:
    counts = _keywords(lines, language)
    return sum(counts.get(word, 0) for word in _LOOPS)


def lines_with(pattern: bytes) -> Count:
    return lambda lines, language: sum(re.search(pattern, line) is not None for line in lines)


def gained(count: Count, files: Sequence[FileEdits]) -> int:
    """By how much the hunks raise a count. A rewritten line that had it before is no gain."""
    return sum(max(0, count(new, language) - count(old, language)) for old, new, language in _hunks(files) if new)


def rewritten(count: Count, files: Sequence[FileEdits]) -> int:
    """The count in the lines that the change rewrites or removes."""
    return sum(count(old, language) for old, _, language in _hunks(files) if old)


def _keywords(lines: list[bytes], language: Language) -> dict[bytes, int]:
    code = b"\n".join(lines)
    return keyword_counts(Counter(words_of(code)), code, language)


def _hunks(files: Sequence[FileEdits]) -> Iterator[tuple[list[bytes], list[bytes], Language]]:
    """The code that each hunk drops, and the code that it writes."""
    for file in files:
        dropped, fresh = set(file.dropped_lines()), set(file.fresh_lines())
        for removed, added in file.spans:
            old = [file.old.code[line] for line in removed if line in dropped]
            yield old, [file.new.code[line] for line in added if line in fresh], file.language
