"""A reader that moves forward through a text and says what each stretch of it is."""

# Pygments and tree-sitter are not used here: both read a whole file token by token, at about 0.5 and 8 MB/s.
# Skipping, as here, runs at over 100 MB/s in most languages, and training needs only
# a few lines from each version of every file.

import re
from collections.abc import Iterator
from typing import NamedTuple

from jitguard.syntax.lexing.docstrings import docstring_start
from jitguard.syntax.lexing.rules import Mode, Role, compile_pattern


class Stretch(NamedTuple):
    """A part of a text that has one role."""

    start: int
    end: int
    role: Role


class _Nesting(NamedTuple):
    mode: Mode
    outer: _Nesting | None


class Scanner:
    """A place in a text, with all that is open there. It is only ever sent to the start of a line, or to the end."""

    __slots__ = ("_heredoc", "_nesting", "_position", "_text", "_token")

    def __init__(self, text: bytes, mode: Mode, position: int = 0) -> None:
        """Nothing may be open at `position`."""
        self._text = text
        self._position = position
        self._nesting = _Nesting(mode, None)
        self._token = Stretch(0, 0, Role.CODE)
        """The last one read, which may reach past the line that was asked for."""
        self._heredoc: Stretch | None = None
        """The bodies of the heredocs opened on the current line."""

    def copy(self) -> Scanner:
        other = Scanner.__new__(Scanner)
        other._text, other._position, other._nesting = self._text, self._position, self._nesting
        other._token, other._heredoc = self._token, self._heredoc
        return other

    def skip_to(self, offset: int) -> None:
        while self._position < offset:
            if not self._heredoc:
                skipped = self._nesting.mode.skip.match(self._text, self._position, offset)
                assert skipped
                self._position = skipped.end()
            if self._position < offset:
                self._step(offset)

    def is_at_rest(self, offset: int) -> bool:
        """Whether nothing is open at the offset at which the scanner has arrived."""
        # A comment that is never closed ends with the text, but would take in whatever is added.
        is_between_tokens = self._position == offset < len(self._text)
        return is_between_tokens and self._nesting.outer is None and not self._heredoc

    def role_at(self, offset: int) -> Role:
        """What covers the offset at which the scanner has arrived."""
        if self._token.end > offset:
            return self._token.role
        return Role.STRING if self._heredoc else self._nesting.mode.role

    def read(self, start: int, end: int) -> Iterator[Stretch]:
        """The stretches from `start`, where the scanner has arrived. The first and last may reach outside."""
        if self._token.end > start:
            yield self._token
        while self._position < end:
            position, role = self._position, self._nesting.mode.role
            found = self._step(end)
            gap_end = self._token.start if found else self._position
            if position < gap_end:
                yield Stretch(position, gap_end, role)
            if found:
                yield self._token

    def _step(self, limit: int) -> bool:
        """Move past the next token that starts before `limit`; if there is none, move to `limit`."""
        text, mode, heredoc = self._text, self._nesting.mode, self._heredoc
        if heredoc and self._position == heredoc.start:
            self._token, self._position, self._heredoc = heredoc, heredoc.end, None
            return True
        limit = heredoc.start if heredoc else limit
        match = mode.token.search(text, self._position, limit)
        if not match:
            self._position = limit
            return False
        start = match.start()
        if not heredoc and limit < len(text):
            # The limit may have cut the token short.
            match = mode.token.match(text, start) or match
        rule = mode.token_rules[(match.lastindex or 0) - 1]
        if rule.whole:
            match = compile_pattern(rule.whole).match(text, start, limit if heredoc else len(text)) or match
        end, role = match.end(), rule.role
        if role is Role.MAYBE_DOCSTRING:
            opening = docstring_start(text, start, end)
            start, role = (start, Role.QUOTED) if opening is None else (opening, Role.COMMENT)
        elif role is Role.HEREDOC or role is Role.INLINE_HEREDOC:
            self._open_heredoc(match[0].lstrip(b"<-~ \t").strip(b"\\'\"`"), end, role)
            role = Role.STRING
        if rule.leaves:
            self._nesting = self._nesting.outer or self._nesting
        if rule.enters:
            self._nesting = _Nesting(rule.enters, self._nesting)
        self._token, self._position = Stretch(start, end, role), end
        return True

    def _open_heredoc(self, name: bytes, opener_end: int, role: Role) -> None:
        text, earlier = self._text, self._heredoc
        start = _line_end(text, earlier.end if earlier else opener_end) + 1
        if start >= len(text):
            return
        end = start - 1
        while (found := text.find(name, end + 1)) >= 0:
            end = _line_end(text, found)
            after = text[found + len(name) : end]
            closes = not after.strip() or (role is Role.INLINE_HEREDOC and not re.match(rb"\w", after))
            if closes and not text[text.rfind(b"\n", 0, found) + 1 : found].strip():
                break
        self._heredoc = Stretch(
            earlier.start if earlier else start, found + len(name) if found >= 0 else len(text), Role.STRING
        )


def _line_end(text: bytes, offset: int) -> int:
    end = text.find(b"\n", offset)
    return end if end >= 0 else len(text)
