"""The text of mined changes, which the store does not keep, as lines and tokens."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

from jitguard.changes.records import FileRecord
from jitguard.git.patch import Span
from jitguard.git.repository import Repository

_NAME = re.compile(rb"[A-Za-z_]\w{2,}")
_TOKEN = re.compile(rb"\w+|[-+*/%&|^!<>=~]+")
_WORD = re.compile(rb"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_LONGEST_LINE = 400
_CONTEXT = 3
_COMMON = frozenset(
    b"and are bool break case char class const continue def elif else end false for from func function import "
    b"include int let mut new nil none not null private pub public return self static struct that the this true "
    b"try unsigned var void while with".split()
)


def names_in(text: bytes) -> set[bytes]:
    """Identifiers, and words in strings, that are not keywords of some language."""
    return {name for name in set(_NAME.findall(text)) if name.lower() not in _COMMON}


def tokens_in(line: bytes) -> set[bytes]:
    return set(_TOKEN.findall(line[:_LONGEST_LINE]))


def words_in(text: bytes) -> set[bytes]:
    """The stems of the words within names and prose, so that `maxRetries` meets "retries"."""
    return {word[:6] for word in {word.lower() for word in _WORD.findall(text)} - _COMMON}


def likeness(one: Set[object], other: Set[object]) -> float:
    """Jaccard's index."""
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0


def line_keys(lines: Iterable[bytes]) -> set[bytes]:
    """The lines without their spaces, if long enough to be telling."""
    return {key for key in (b"".join(line.split()) for line in lines) if len(key) > 5}


class Wording(NamedTuple):
    """What a change added and removed."""

    added_names: set[bytes]
    removed_names: set[bytes]
    added_lines: set[bytes]
    """As `line_keys`, without the lines that were only moved."""
    removed_lines: set[bytes]
    coined_names: set[bytes]
    """Added names that the file did not have before."""
    words: set[bytes]
    context: set[bytes]
    """The unchanged lines next to the hunks, as `line_keys`."""
    context_of_cuts: set[bytes]
    """The same for hunks that remove more than they add."""

    @classmethod
    def joined(cls, parts: Iterable[Wording]) -> Wording:
        whole = cls(*(set() for _ in cls._fields))
        for part in parts:
            for members, more in zip(whole, part, strict=True):
                members |= more
        return whole


class Blobs:
    """The lines and words of mined changes, read from git on demand."""

    def __init__(self, repository: Repository) -> None:
        self.blob = lru_cache(64)(lambda blob: (blob and repository.blob(blob)) or b"")
        self.lines = lru_cache(32)(self._lines)
        self.wording = lru_cache(2048)(self._wording)
        self.message = lru_cache(2048)(self._message)
        self.message_words = lru_cache(2048)(self._message_words)

    def _message(self, oid: str) -> bytes:
        return self.blob(oid).partition(b"\n\n")[2]

    def _message_words(self, oid: str) -> set[bytes]:
        return words_in(b" ".join(line for line in self.message(oid).split(b"\n")[:100] if b"@" not in line))

    def _lines(self, blob: str) -> list[bytes]:
        return self.blob(blob).split(b"\n")

    def _wording(self, file: FileRecord) -> Wording:
        old = self.lines(file.old_blob)
        new = self.lines(file.blob) if file.added else []
        spans = file.spans()
        removed = [line for start, count, _, _ in spans for line in old[start : start + count]]
        added = [line for _, _, start, count in spans for line in new[start : start + count]]
        before, after = line_keys(removed), line_keys(added)
        added_names, removed_names = names_in(b" ".join(added)), names_in(b" ".join(removed))
        brought = sorted(added_names - removed_names)
        text = self.blob(file.old_blob)
        # One search per name is quicker than reading the file's names, unless there are many.
        known = names_in(text) if len(brought) > 100 else {name for name in brought if name in text}

        def context(hunks: Iterable[Span]) -> set[bytes]:
            ranges = [(first, first + _CONTEXT) for s, n, _, _ in hunks for first in (max(0, s - _CONTEXT), s + n)]
            return line_keys(line for first, end in ranges for line in old[first:end])

        return Wording(
            added_names,
            removed_names,
            after - before,
            before - after,
            set(brought) - known,
            words_in(b" ".join(added_names | removed_names)),
            context(spans),
            context(span for span in spans if span.old_count > span.new_count),
        )
