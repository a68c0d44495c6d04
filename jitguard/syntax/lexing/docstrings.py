"""Whether a Python string is a docstring: a statement of its own, not an argument or a value."""

from jitguard.syntax.lexing.rules import compile_pattern

_REACH = 200
"""Bytes looked at above a string. The bound keeps a long line of strings linear."""
_GOES_ON = r"[ \t]*+[^\s#;]|(?:\s++|#[^\n]*+)*+(?:[)\]},%+]|\.(?!\.))"


def docstring_start(text: bytes, start: int, end: int) -> int | None:
    """Where the string between two offsets starts, with its prefix, if it is a docstring."""
    above, newline, before = text[max(0, start - _REACH) : start].rpartition(b"\n")
    prefix = before.lstrip()
    if prefix not in (b"", b"r", b"R", b"u", b"U") or (start > _REACH and not newline):
        return None
    previous = above.rstrip().rpartition(b"\n")[2].strip()
    if text.startswith((b'"""', b"'''"), start):
        if b"#" not in previous and previous.endswith((b"(", b"[", b"{", b",", b"=", b"\\", b"+", b"%")):
            return None
    elif not (previous.startswith((b"def ", b"class ", b"async def ")) and previous.endswith(b":")):
        return None
    return None if compile_pattern(_GOES_ON).match(text, end) else start - len(prefix)
