"""Where a text holds a name, and whether each place is code, a string or a comment."""

from functools import cached_property

from jitguard.syntax.code import Code, compiled
from jitguard.syntax.languages import NOTEBOOK, PLAIN
from jitguard.syntax.lexing.catalogue import mode_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.lexing.scanner import Scanner

_BLOCK_COMMENTS = ((b"<!--", b"-->"), (b"{#", b"#}"), (b"{% comment", b"endcomment"), (b"/* ", b"*/"))
_LINE_COMMENT = rb"(?:^|\s)#(?!include|import|\{)|^\s*+(?:;|//|dnl )"
_LONGEST_COMMENT = 5_000


def offsets_of(name: bytes, text: bytes) -> list[int]:
    """Where a name stands whole, and not as a part of a longer word."""
    found = []
    offset = text.find(name)
    while offset >= 0:
        end = offset + len(name)
        joins_left = _is_word(text[offset - 1 : offset]) and _is_word(name[:1])
        if not joins_left and not (_is_word(text[end : end + 1]) and _is_word(name[-1:])):
            found.append(offset)
        offset = text.find(name, end)
    return found


def _is_word(character: bytes) -> bool:
    return character.isalnum() or character == b"_" or character >= b"\x80"


class Roles:
    """The role of any place in a file. Asking in ascending order is fastest."""

    def __init__(self, code: Code) -> None:
        self._text, self._language = code.text, code.language
        self._scanner: Scanner | None = None
        self._reached = 0

    def at(self, line: int, column: int) -> Role:
        """`CODE`, `STRING`, `COMMENT`, or `MARKUP`, which is also all else in a file of no known language."""
        start = self._starts[min(line, len(self._starts) - 1)]
        role = Role.MARKUP if self._language in (PLAIN, NOTEBOOK) else self._scanned(start, start + column)
        if role is Role.MARKUP and self._is_commented_out(start, start + column):
            return Role.COMMENT
        return role if role in (Role.CODE, Role.COMMENT, Role.MARKUP) else Role.STRING

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in compiled(rb"\n").finditer(self._text))]

    def _scanned(self, start: int, offset: int) -> Role:
        if not self._scanner or start < self._reached:
            self._scanner = Scanner(self._text, mode_of(self._language.name))
        self._scanner.skip_to(start)
        self._reached = start
        stretches = self._scanner.copy().read(start, self._text.find(b"\n", offset) + 1 or len(self._text))
        return next((stretch.role for stretch in stretches if stretch.start <= offset < stretch.end), Role.CODE)

    def _is_commented_out(self, start: int, offset: int) -> bool:
        above = self._text[max(0, offset - _LONGEST_COMMENT) : offset]
        is_in_block = any(above.rfind(opener) > above.rfind(closer) for opener, closer in _BLOCK_COMMENTS)
        return is_in_block or compiled(_LINE_COMMENT).search(self._text[start:offset]) is not None
