"""Source text reduced to its code: comments gone, and each string turned into a digest of its content."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from zlib import crc32

from jitguard.syntax.languages import Language

SPACES = b" \t\r\f\v"
WORD = re.compile(rb"([A-Za-z_\x80-\xff][\w\x80-\xff]*)")

_LONGEST_COMMENT = 400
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
_DEFINITION_STARTS = (b"def ", b"class ", b"async def ")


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


def code_of_lines(lines: Sequence[bytes], start: int, end: int, language: Language) -> list[bytes]:
    """The code of `lines[start:end]`, read from a line just above that no comment or docstring covers."""
    if start >= len(lines):
        return []
    if language.name == "python":
        first = definition_above(lines, start)
        above = b"\n".join(lines[first:start])
        if not any(above.count(quotes) % 2 for quotes in _TRIPLE_QUOTES):
            first = max(first, start - 1) if start and not _has_triple_quotes(lines[start - 1]) else first
        text = b"\n".join(lines[first:end])
        text += b"".join(quotes for quotes in _TRIPLE_QUOTES if text.count(quotes) % 2)
    elif language.has_star_comments:
        above = b"\n".join(lines[max(0, start - _LONGEST_COMMENT) : start + 1])[: -len(lines[start]) or None]
        opening = above.rfind(b"/*")
        first = start - above.count(b"\n", opening) if opening > above.rfind(b"*/") else start
        text = b"\n".join(lines[first:end])
    else:
        first = 0 if any(".*?" in pattern for pattern in language.comments + language.strings) else start
        text = b"\n".join(lines[first : end + (0 if first else _LONGEST_COMMENT)])
    return _stripper(language)(text).split(b"\n")[start - first : end - first]


def definition_above(lines: Sequence[bytes], line: int) -> int:
    """The nearest line, at or above `line`, that starts a Python function or class; else 0."""
    return next((n for n in range(line, 0, -1) if lines[n].lstrip().startswith(_DEFINITION_STARTS)), 0)


def _has_triple_quotes(line: bytes) -> bool:
    return _TRIPLE_QUOTES[0] in line or _TRIPLE_QUOTES[1] in line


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
