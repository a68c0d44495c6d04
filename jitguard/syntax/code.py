"""Source text reduced to its code: comments gone, and each string turned into a digest of its content."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from jitguard.syntax.languages import BY_NAME, BYTE_ORDER_MARK, NOTEBOOK, PLAIN, Language, language_of
from jitguard.syntax.lexing.catalogue import mode_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.lexing.scanner import Scanner, Stretch
lazy from jitguard.syntax.lexing.notebooks import cells_of, kernel_of

SPACES = b" \t\r\f\v"
WORD = re.compile(rb"([A-Za-z_\x80-\xff][\w\x80-\xff]*)")
INLINE_TESTS = b"#[cfg(test)]\nmod tests {"

_LINE = attrgetter("line")
_RESUMABLE = frozenset("c cpp objective-c csharp java go rust python javascript typescript tsx".split())
"""Languages in which no token depends on a line that it does not touch."""
_MARKS = {Role.CODE: b"", Role.COMMENT: b"#", Role.STRING: b'"', Role.QUOTED: b'"', Role.MARKUP: b"<"}


class _Stop(NamedTuple):
    """The start of a line that has been reached, from which reading can go on."""

    line: int
    offset: int
    scanner: Scanner


class Rest(NamedTuple):
    """The start of a line at which no comment or string is open, so that reading can begin there."""

    line: int
    offset: int


class _Line(NamedTuple):
    code: bytes = b""
    mark: bytes = b""


class Code:
    """One version of a file, whose lines are read as they stand in it. Lines count from 0 and end with LF.

    Nothing is read until it is asked for, and asking in ascending order is fastest.
    """

    def __init__(self, text: bytes, language: Language) -> None:
        self.text = text
        self.language = language

    @classmethod
    def of(cls, path: str, text: bytes) -> Code:
        """A file in the language that its name or its first bytes show."""
        return cls(text, language_of(path, text) or PLAIN)

    def lines(self, start: int, end: int) -> list[bytes]:
        """The code of each line from `start` up to `end`, or up to the last line."""
        if self.language.name == NOTEBOOK.name:
            return [line.code for line in self._notebook[start:end]]
        if self._ends_lines_with_cr:
            code = code_of_file(self._plain_text.replace(b"\r", b"\n"), self.language)
            return [b"; ".join(line for line in code.split(b"\n") if line.strip()), b""][start:end]
        first = self._stop_at(start) if start < end else None
        if not first:
            return []
        text, scanner = self._plain_text, first.scanner.copy()
        offset = _offset_below(text, first.offset, end - start)
        limit = len(text) if offset is None else offset
        code = _reduced(text, scanner.read(first.offset, limit), first.offset, limit)
        if offset is not None:
            self._remember(_Stop(end, offset, scanner))
        return code.split(b"\n")[: end - start]

    def is_inline_test(self, line: int) -> bool:
        """Whether a line lies in the tests that end a Rust source file."""
        start = self.text.find(INLINE_TESTS) if self.language.name == "rust" else -1
        return start >= 0 and self.text.count(b"\n", 0, start) <= line

    def raw_line(self, line: int) -> bytes:
        """A line as it is written, without its ending; empty past the last."""
        start = _offset_below(self.text, 0, line)
        return b"" if start is None else self.text[start : self.text.find(b"\n", start) + 1 or None].rstrip(b"\r\n")

    def raw_lines_above(self, line: int) -> Iterator[bytes]:
        """The lines above one as they are written, nearest first. A notebook has none, being written as JSON."""
        stop = self._stop_at(line) if self.language.name != NOTEBOOK.name else None
        end = stop.offset - 1 if stop else -1
        while end >= 0:
            start = self._plain_text.rfind(b"\n", 0, end) + 1
            yield self._plain_text[start:end]
            end = start - 1

    def open_at(self, line: int) -> bytes:
        """What covers the start of a line: b"#" a comment, b'"' a string, b"<" markup, b"" nothing."""
        if self.language.name == NOTEBOOK.name:
            return self._notebook[line].mark if line < len(self._notebook) else b""
        stop = self._stop_at(line)
        return _MARKS[stop.scanner.role_at(stop.offset)] if stop else b""

    def rest_at(self, line: int) -> Rest | None:
        """None if something is open at that line, or if reading cannot begin midway in this language."""
        stop = self._stop_at(line) if self.language.name in _RESUMABLE else None
        return Rest(line, stop.offset) if stop and stop.scanner.is_at_rest(stop.offset) else None

    def resume_at(self, rests: Iterable[Rest]) -> None:
        """Take these as known, which spares reading the text above them."""
        mode = mode_of(self.language.name)
        for line, offset in rests:
            self._remember(_Stop(line, offset, Scanner(self._plain_text, mode, offset)))

    @cached_property
    def _plain_text(self) -> bytes:
        text = self.text.removeprefix(BYTE_ORDER_MARK)
        return text.replace(b"\r\n", b"\n") if b"\r" in text else text

    @cached_property
    def _ends_lines_with_cr(self) -> bool:
        """To git such a file is one line, but its first comment does not reach to its end."""
        return self._plain_text.find(b"\n") == len(self._plain_text) - 1 and b"\r" in self._plain_text

    @cached_property
    def _stops(self) -> list[_Stop]:
        text, name = self._plain_text, self.language.name
        # PHP without any tag is a piece of code, such as a signature.
        if name == "php" and b"<?" not in text and not text.lstrip().startswith(b"<"):
            name = "php-code"
        return [_Stop(0, 0, Scanner(text, mode_of(name)))]

    def _stop_at(self, line: int) -> _Stop | None:
        above = self._stops[bisect_right(self._stops, line, key=_LINE) - 1]
        if above.line == line:
            return above
        offset = _offset_below(self._plain_text, above.offset, line - above.line)
        if offset is None:
            return None
        stop = _Stop(line, offset, above.scanner.copy())
        stop.scanner.skip_to(offset)
        self._remember(stop)
        return stop

    def _remember(self, stop: _Stop) -> None:
        index = bisect_right(self._stops, stop.line, key=_LINE)
        if self._stops[index - 1].line != stop.line:
            self._stops.insert(index, stop)

    @cached_property
    def _notebook(self) -> list[_Line]:
        kernel = kernel_of(self.text)
        language = BY_NAME.get(kernel if kernel != NOTEBOOK.name else "", BY_NAME["python"])
        marks = [b""] * (self.text.count(b"\n") + 1)
        parts: dict[int, list[bytes]] = {}
        for cell in cells_of(self.text):
            if not cell.is_code:
                marks[cell.lines.start : cell.lines.stop] = [_MARKS[Role.COMMENT]] * len(cell.lines)
                continue
            source = Code(cell.source, language)
            for number, place in enumerate(cell.places):
                marks[place] = source.open_at(number)
                parts.setdefault(place, []).extend(filter(bytes.strip, source.lines(number, number + 1)))
        return [_Line(b"; ".join(parts.get(line, ())), mark) for line, mark in enumerate(marks)]


def code_of_file(text: bytes, language: Language) -> bytes:
    """The code of a whole file, on its original lines."""
    return b"\n".join(Code(text, language).lines(0, text.count(b"\n") + 1))


@cache
def compiled(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern)


def _offset_below(text: bytes, offset: int, lines: int) -> int | None:
    """The start of the line that lies some lines below an offset, if there is one."""
    stride = 32
    while lines > 4 and stride and offset < len(text):
        # Counting the breaks in a stretch is far faster than finding each.
        end = offset + lines * stride
        passed = text.count(b"\n", offset, end)
        if passed < lines:
            offset, lines = end, lines - passed
        else:
            stride //= 2
    for _ in range(lines):
        offset = text.find(b"\n", offset) + 1
        if not offset:
            return None
    return offset


def _reduced(text: bytes, stretches: Iterable[Stretch], first: int, limit: int) -> bytes:
    """The code of the text between two offsets. Neighbouring stretches of one string, or of markup, count as one."""
    pieces: list[bytes] = []
    run_start, run_role = first, Role.CODE
    for start, end, role in stretches:
        if role is run_role and role is not Role.QUOTED:
            continue
        if run_start < start:
            pieces.append(_reduce(text[run_start:start], run_role))
        run_start, run_role = max(start, first), role
        if role is Role.QUOTED:
            pieces.append(_reduce_quoted(text, start, end, first, limit))
            run_start, run_role = end, Role.CODE
    if run_start < limit:
        pieces.append(_reduce(text[run_start:limit], run_role))
    return b"".join(pieces)


def _reduce(text: bytes, role: Role) -> bytes:
    if role is Role.CODE:
        return text
    if role is Role.COMMENT:
        return b"\n" * text.count(b"\n")
    lines = text.split(b"\n")
    if role is Role.MARKUP:
        return b"\n".join(
            [line.replace(words, _digest(words), 1) if (words := line.strip()) else line for line in lines]
        )
    return b"\n".join([*map(_digest, lines[:-1]), lines[-1] and _digest(lines[-1])])


def _reduce_quoted(text: bytes, start: int, end: int, first: int, limit: int) -> bytes:
    """The digests of a string without its quotes, for its lines between `first` and `limit`."""
    quote = text[start : start + 1]
    quote *= 3 if text.startswith(quote * 3, start) else 1
    if not text.endswith(quote, start + len(quote), end):
        return _reduce(text[max(start, first) : min(end, limit)], Role.STRING)
    content = text[max(start + len(quote), first) : min(end - len(quote), limit)]
    if b"\\" in content:
        content = content.replace(b"\\'", b"'").replace(b'\\"', b'"')
    return b"\n".join(map(_digest, content.split(b"\n")))


def _digest(content: bytes) -> bytes:
    return b'"%d"' % crc32(content)
