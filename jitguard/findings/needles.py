"""What to search the tree for, to find the lines that may be copies of those around an edit."""

from collections.abc import Iterable, Sequence
from posixpath import splitext
from typing import NamedTuple

from jitguard.git.patch import Span
from jitguard.syntax.code import SPACES, compiled
from jitguard.syntax.languages import language_of

_LONGEST = 80
_VARIABLE = rb"(?<![\w.])(?<!->)(?<!::)[a-z_]\w*+(?!\s*+\()"
_COMMENT = rb"(?:\s|^)(?://|#\s|/\*).*|^\s*+\*\s.*"


class Needle(NamedTuple):
    """A piece of a line to search for, and what a whole line must look like to be a copy."""

    text: bytes
    silhouette: bytes
    """Of the line that the text is from."""


def needle_for(lines: Sequence[bytes], span: Span, *, shortest: int = 9) -> Needle | None:
    """What to search for to find copies of an edit.

    From an old line of the edit or else a neighbour: the longest piece that holds no variable, or all of it.
    """
    start, end = span.old_start, span.old_start + span.old_count
    for number in (*range(start, end), end, start - 1, end + 1, start - 2):
        line = compiled(_COMMENT).sub(b"", lines[number]).strip() if 0 <= number < len(lines) else b""
        for pieces in (compiled(_VARIABLE).split(line), [line]):
            # git takes a backslash and an E for the end of a fixed string.
            text = max((part.strip() for piece in pieces for part in piece.split(b"\\")), key=len)
            if len(text) >= shortest:
                return Needle(_shortened(text), silhouette_of(line))
    return None


def _shortened(text: bytes) -> bytes:
    """Cut between two words, since a search finds no part of one."""
    return text if len(text) <= _LONGEST else compiled(rb"[A-Za-z0-9]*\Z").sub(b"", text[:_LONGEST]) or text


def silhouette_of(line: bytes) -> bytes:
    """A line as it is written, without its spaces, its comment and the names of its variables."""
    return compiled(_VARIABLE).sub(b"_", compiled(_COMMENT).sub(b"", line)).translate(None, SPACES)


def suffixes_like(paths: Iterable[str]) -> list[str]:
    """The endings of files in the languages of these. Empty, which stands for all files, if one has none."""
    suffixes = set()
    for path in paths:
        language = language_of(path)
        suffixes |= {splitext(path)[1], *(f".{suffix}" for suffix in (language.suffixes.split() if language else ()))}
    return [] if "" in suffixes else sorted(suffixes)
