"""The lines whose code a diff changes, which can be more than those whose text it changes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from jitguard.git.patch import Hunk, Span
from jitguard.syntax.code import Code


def code_spans(hunks: Sequence[Hunk], old: Code, new: Code) -> list[Span]:
    """The hunks, and the unchanged lines that go live or dead because a hunk opens or closes a comment or string."""
    spans = []
    for hunk, following in zip(hunks, [*hunks[1:], None], strict=False):
        spans.append(hunk.span)
        old_end, new_end = hunk.old_start + hunk.old_count, hunk.new_start + hunk.new_count
        if old.text and new.text and old.open_at(old_end) != new.open_at(new_end):
            length = (following.old_start if following else old.text.count(b"\n")) - old_end
            before, after = old.lines(old_end, old_end + length), new.lines(new_end, new_end + length)
            spans += [Span(old_end + start, count, new_end + start, count) for start, count in _runs(before, after)]
    return spans


def _runs(before: list[bytes], after: list[bytes]) -> Iterator[tuple[int, int]]:
    """The start and length of each run of lines that differ."""
    start = 0
    for differs, run in groupby(map(bytes.__ne__, before, after)):
        count = len(list(run))
        if differs:
            yield start, count
        start += count
