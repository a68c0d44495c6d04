"""The heads of functions and blocks, judged from the text alone.

Training asks this of every fix, where a parse of each file would take longer than all the rest.
"""

from collections.abc import Callable, Iterator, Sequence

from jitguard.syntax.code import compiled

_LONGEST_FUNCTION = 1_500
_LONGEST_HEAD = 400
_TYPE_HEAD = rb"[ \t]*+[\w ]*\b(?:class|struct|interface|enum|trait|impl|module)\b(?![^(:]*\([^:]*$)"
_BLOCK_HEAD = rb"[ \t]*+(?:if|elif|else|for|while|try|except|finally|with)\b[^#]*:\s*+$"
_CONTROL = (
    rb"(?:if|else|elif|elsif|for|foreach|while|switch|case|catch|return|new|throw|do|try|synchronized \(|using|lock)\b"
)
_HEAD = (
    rb"[ \t]*+(?:(?:[\w()]++ ){0,4}?(?:def|class|fn|func|function|struct|interface|enum|trait|impl|module|type) "
    rb"|(?![/*#])[^=(]*+[=:] *+(?:async )?(?:function\b|[^;]*=> *\{?\s*$)"
    rb"|(?!%b)(?:[\w<>\[\],.?:*&~@]++ ++)++[*&]*+[\w:~]++ ?\([^;]*+$"
    rb"|(?!%b)[\w:~]++ ?\([^;]*\{\s*$)"
    rb"|[\w:~]++ ?\([^;]*+$"
) % (_CONTROL, _CONTROL)
_KEYWORD_HEAD = rb"[ \t]*+(?:async |private )?(?:def|class|module) "
_UNINDENTED = rb"\s*(?:#|\w+:\s*$)"


def is_head(line: bytes, *, braces: bool) -> bool:
    """Whether a line may start a function or type."""
    return compiled(_HEAD if braces else _KEYWORD_HEAD).match(line[:_LONGEST_HEAD]) is not None


def head_above(lines: Sequence[bytes], line: int, *, braces: bool) -> int | None:
    """The first line of the function that seems to hold a line; None where the line belongs to none."""
    depth = _depth(lines[line]) + (lines[line].strip() in (b"}", b"};", b"end", b"{"))
    pattern = compiled(_HEAD if braces else _KEYWORD_HEAD)
    for head in range(line, max(-1, line - _LONGEST_FUNCTION if depth else line - 1), -1):
        text = lines[head]
        if (text[:depth].strip() or head == line) and pattern.match(text[:_LONGEST_HEAD]):
            return None if compiled(_TYPE_HEAD).match(text[:_LONGEST_HEAD]) else head
        # Past the statement that opens a block, an earlier nested function no longer holds the line.
        if not braces and text[:depth].strip() and compiled(_BLOCK_HEAD).match(text) and not (depth := _depth(text)):
            break
    return None


def function_from(lines: Sequence[bytes], head: int, *, braces: bool) -> range:
    depth = _depth(lines[head]) + 1
    limit = min(len(lines), head + _LONGEST_FUNCTION)
    for end in range(head + 1, limit):
        if (start := lines[end][:depth].strip()) and (start == b"}" if braces else is_head(lines[end], braces=False)):
            return range(head, end + braces)
    return range(head, limit)


def heads_above(
    code: Sequence[bytes], line: int, depth: int, is_code: Callable[[int], bool], *, braces: bool
) -> Iterator[int]:
    """The heads of the blocks around code at some `width` below `line`, innermost first."""
    for head in range(min(line, len(code)) - 1, max(-1, line - _LONGEST_FUNCTION), -1):
        if depth == 0:
            return
        text = code[head]
        is_further_out = width(text) < depth and is_code(head) and not text.lstrip().startswith(b")")
        if is_further_out and not (braces and is_unindented(text)):
            depth = width(text)
            yield head


def opens_function(head: bytes) -> bool:
    """Whether the head of a block is a function's, in any language."""
    return bool(compiled(rb"\(|\b(?:def|function|sub|subroutine)\b").search(head)) and not compiled(
        rb"\W*(?:if|else|elif|elsif|for|foreach|while|do|switch|case|try|catch|except|with|match|when)\b"
    ).match(head)


def is_unindented(line: bytes) -> bool:
    """True for labels and preprocessor lines, whose indentation says nothing."""
    return compiled(_UNINDENTED).match(line) is not None


def width(line: bytes) -> int:
    """A line's indentation, in columns."""
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _depth(line: bytes) -> int:
    return len(line) - len(line.lstrip())
