"""The earlier edits of some lines of a file, as `git log -L` would list them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush

from jitguard.git.patch import Span
from jitguard.history.annotation import FILE_BITS, UNKNOWN, AnnotationGraph, Revision
from jitguard.syntax.definitions.folding import merged


def edits_of_lines(graph: AnnotationGraph, revision: Revision, lines: Iterable[range]) -> Iterator[Revision]:
    """The revisions up to this one that wrote any of its `lines` or removed code between them, newest first.

    Lines are followed through renames, merges and moves. Lines that a hunk wrote stand for all that it replaced.
    """
    followed = {revision.id: list(lines)}
    pending = [-revision.id]

    def follow(previous: int, earlier: list[range]) -> None:
        if previous != UNKNOWN and earlier:
            if previous not in followed:
                heappush(pending, -previous)
            followed.setdefault(previous, []).extend(earlier)

    while pending:
        current = graph.revision(-heappop(pending))
        ranges = merged(followed.pop(current.id))
        is_edited = False
        for previous, numbers in current.sides():
            spans = list(map(Span._make, numbers))
            touches, earlier = _before(ranges, spans)
            is_edited |= touches
            follow(previous, earlier)
        if is_edited:
            yield current
            for run in current.file.carried_runs():
                shift = run.old_start - run.start
                overlaps = (range(max(r.start, run.start), min(r.stop, run.start + run.length)) for r in ranges)
                if moved := [range(part.start + shift, part.stop + shift) for part in overlaps if part]:
                    follow(graph.revision(current.commit << FILE_BITS | run.file).previous, moved)


def lines_before(ranges: Sequence[range], spans: Sequence[Span]) -> list[range]:
    """Where some lines were before some hunks."""
    _, earlier = _before(ranges, spans)
    return earlier


def _before(ranges: Sequence[range], spans: Sequence[Span]) -> tuple[bool, list[range]]:
    """Whether some hunks touch the ranges, and where those were before the hunks."""
    starts, ends = [span.new_start for span in spans], [span.new_start + span.new_count for span in spans]
    touches, earlier = False, []
    for lines in ranges:
        first, last = bisect_right(ends, lines.start), bisect_left(starts, lines.stop)
        touches |= first < last
        start = lines.start + _shift(spans, first)
        stop = lines.stop + _shift(spans, last)
        if first < last:
            start = spans[first].old_start if starts[first] <= lines.start else start
            stop = spans[last - 1].old_start + spans[last - 1].old_count if ends[last - 1] >= lines.stop else stop
        if start < stop:
            earlier.append(range(start, stop))
    return touches, earlier


def _shift(spans: Sequence[Span], count: int) -> int:
    """How much further down a line was before the first `count` hunks."""
    if not count:
        return 0
    last = spans[count - 1]
    return last.old_start + last.old_count - last.new_start - last.new_count
