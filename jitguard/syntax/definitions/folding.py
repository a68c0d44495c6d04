"""Which parts of a file the parser must read, judged from indentation alone. The rest is folded away."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jitguard.syntax.code import compiled

_SMALL_FILE = 1_500


class Seam(NamedTuple):
    """The start of a line that lies between two declarations, at some depth of indentation."""

    depth: int
    offset: int
    line: int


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
    """Some ranges in order, with those that overlap joined."""
    result: list[range] = []
    for lines in sorted(ranges, key=lambda lines: lines.start):
        if result and lines.start <= result[-1].stop:
            lines = range(result[-1].start, max(result.pop().stop, lines.stop))
        result.append(lines)
    return result
