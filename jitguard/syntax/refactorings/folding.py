"""Which parts of a file the parser must read, judged from indentation alone. The rest is folded away."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jitguard.syntax.code import compiled

_SMALL_FILE = 1_500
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


class Seam(NamedTuple):
    """The start of a line that lies between two declarations, at some depth of indentation."""

    depth: int
    offset: int
    line: int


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


def seams_of(text: bytes, pattern: bytes) -> list[Seam]:
    if len(text) < _SMALL_FILE:
        return []
    seams = []
    line = counted = 0
    for match in compiled(pattern).finditer(text):
        offset = match.end(2)
        line += text.count(b"\n", counted, offset)
        counted = offset
        seams.append(Seam(len(match[1] or b""), offset, line))
    return seams


def folds(seams: Sequence[Seam], kept: Sequence[range]) -> list[tuple[Seam, Seam]]:
    """The runs of whole declarations that hold no kept line. `kept` is in order, without overlaps.

    What lies between two seams of one depth, with no shallower seam between them, is such a run.
    """
    ends = [lines.stop for lines in kept]
    runs: list[tuple[Seam, Seam]] = []
    pending: list[Seam] = []
    for seam in seams:
        while pending and pending[-1].depth > seam.depth:
            pending.pop()
        if pending and pending[-1].depth == seam.depth:
            start = pending.pop()
            following = bisect_left(ends, start.line)
            if following == len(kept) or kept[following].start > seam.line:
                while runs and runs[-1][1].offset >= start.offset:
                    start = min(start, runs.pop()[0], key=lambda known: known.offset)
                runs.append((start, seam))
        pending.append(seam)
    return runs


def merged(ranges: Iterable[range]) -> list[range]:
    """In order, without overlaps."""
    result: list[range] = []
    for lines in sorted(ranges, key=lambda lines: lines.start):
        if result and lines.start <= result[-1].stop:
            lines = range(result[-1].start, max(result.pop().stop, lines.stop))
        result.append(lines)
    return result


def _depth(line: bytes) -> int:
    return len(line) - len(line.lstrip())
