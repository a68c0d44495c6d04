"""Source text reduced to its code: comments gone, and each string turned into a digest of its content."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from zlib import crc32

from jitguard.syntax.languages import PLAIN, Language, language_of

SPACES = b" \t\r\f\v"
WORD = re.compile(rb"([A-Za-z_\x80-\xff][\w\x80-\xff]*)")

_BACKTICK = ord("`")
_TRIPLE_QUOTES = (b'"""', b"'''")
_KEYWORD = (
    rb"(?:if|elif|else|for|while|in|is|not|and|or|as|from|import|def|class|return|yield|raise|assert|del|with"
    rb"|lambda|await|async|except|global|nonlocal|print|exec|match|case|type|cdef|cpdef|cimport)\b"
)
# Two plain words in a row, or a field such as ":param", cannot be Python.
_PROSE = (
    rb"(?m)^[ \t]*+(?::\w|@\w++(?::| \S)|>>> |(?:[-*] )?(?:\w++, )?(?!%b)[A-Za-z][\w.`-]*+ (?!%b)[A-Za-z`])[^\n]*+"
    % (_KEYWORD, _KEYWORD)
)
# The stars of a comment stand one column in. One that does not, and ends as code does, multiplies.
_STARRED = rb"(?:(?!\t*+(?:  )*+\* [^\n]*[;){]\r?(?:\n|\Z))[ \t]*+\*++(?:[ \t\r<@][^\n]*+)?(?:\n|\Z))++"


class Code:
    """One version of a file, whose lines are read as they stand in it. Lines count from 0 and end with LF."""

    def __init__(self, text: bytes, language: Language) -> None:
        self.text = text
        self.language = language

    @classmethod
    def of(cls, path: str, text: bytes) -> "Code":
        """A file in the language that its name or its first bytes show."""
        return cls(text, language_of(path, text) or PLAIN)

    def lines(self, start: int, end: int) -> list[bytes]:
        """The code of each line from `start` up to `end`."""
        return self._lines[start:end]

    def open_at(self, line: int) -> bytes:
        """A mark for the kind of comment or string that covers the start of a line; empty in plain code."""
        offset = sum(len(text) + 1 for text in self.text.split(b"\n")[:line])
        for match in re.finditer("|".join(self.language.comments + self.language.strings).encode(), self.text, re.S):
            if match.start() < offset < match.end():
                return match[0][:1]
        return b""

    @cached_property
    def _lines(self) -> list[bytes]:
        return code_of_file(self.text, self.language).split(b"\n")


def code_of_file(text: bytes, language: Language) -> bytes:
    """The code of a whole file, on its original lines."""
    return _stripper(language)(text)


def code_of_hunk(text: bytes, language: Language) -> bytes:
    """As `code_of_file`, for lines that may begin or end inside a comment or docstring."""
    if language.name == "python":
        code = _stripper(language)(_close_docstrings(text) if b'"""' in text else text)
        return compiled(_PROSE).sub(b"", code)
    if b"*" in text and language.has_star_comments:
        text = _open_comment(text)
    return _stripper(language)(text)


@cache
def compiled(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern)


@cache
def _stripper(language: Language) -> Callable[[bytes], bytes]:
    pattern = re.compile("|".join(language.comments + language.strings).encode(), re.DOTALL)
    quotes = b'"' if language.name == "basic" else b"\"'`"
    has_docstrings = language.name == "python"
    # Elsewhere 'a' and "a" are different types, or interpolate differently.
    quotes_are_alike = language.name in ("python", "javascript", "typescript", "tsx", "component", "lua")

    def replace(match: re.Match[bytes]) -> bytes:
        token = match[0]
        if token[0] not in quotes or (has_docstrings and token[:3] in _TRIPLE_QUOTES and _stands_alone(match)):
            return b"\n" * token.count(b"\n")
        plain = quotes_are_alike or (language.name in ("ruby", "php") and not re.search(rb"[\\$#]", token))
        content = token
        if plain and not (token[0] == _BACKTICK and b"${" in token):
            width = 3 if token[:3] in _TRIPLE_QUOTES else 1
            content = token[width:-width].replace(b"\\'", b"'").replace(b'\\"', b'"')
        if b"\n" in content:
            return b"\n".join(b'"%d"' % crc32(line.rstrip(b"\r")) for line in content.split(b"\n"))
        return b'"%d"' % crc32(content)

    return lambda text: pattern.sub(replace, text)


def _stands_alone(string: re.Match[bytes]) -> bool:
    """A docstring is a statement of its own, not an argument or a value."""
    text, start = string.string, string.start()
    line_start = text.rfind(b"\n", 0, start) + 1
    before = text[max(0, line_start - 80) : line_start].rstrip()
    if text[line_start:start].strip(b" \trRuU") or before.endswith((b"(", b"[", b",", b"=", b"\\")):
        return False
    return not text[string.end() : string.end() + 80].lstrip().startswith((b")", b"]", b",", b"%", b".", b"+"))


def _open_comment(text: bytes) -> bytes:
    """Blank the lines that continue a comment begun above the hunk."""
    end = text.find(b"*/")
    if end >= 0 and not text[end + 2 : end + 3].strip() and text.find(b"/*", 0, end + 1) < 0:
        return b"\n" * text.count(b"\n", 0, end) + text[end + 2 :]
    starred = compiled(_STARRED).match(text)
    return b"\n" * starred[0].count(b"\n") + text[starred.end() :] if starred else text


def _close_docstrings(text: bytes) -> bytes:
    """Supply the triple quotes that lie outside the hunk."""
    before, _, after = text.partition(b'"""')
    ends_its_line = not after.partition(b"\n")[0].strip()
    if before.strip(b" \t\r\nrf"):
        closes = not compiled(rb"(?:[:=(\[,]|\breturn)\s*+[rfbu]{0,2}\Z").search(before[-80:])
    else:
        closes = b'"""' not in after and bool(compiled(rb"\s*+(?:[\w.]++(?:\(| = )|%b)" % _KEYWORD).match(after))
    if ends_its_line and closes:
        text = b'"""' + text
    return text + b'"""' if text.count(b'"""') % 2 else text
