"""A file's edits token by token: exactly what went, what came, and what stands around."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jitguard.git.patch import Span
from jitguard.syntax.code import Code
from jitguard.syntax.passages import Passage, Tokens

CONTEXT_LINES = 8


class Rewrite(NamedTuple):
    """The tokens `old.tokens[old_start:old_end]` became `new.tokens[new_start:new_end]`. Either run may be empty."""

    old: Passage
    new: Passage
    old_start: int
    old_end: int
    new_start: int
    new_end: int

    def before(self, left: int = 0, right: int = 0) -> Tokens:
        """The tokens that went, with so many of those around them."""
        return self.old.tokens[max(0, self.old_start - left) : self.old_end + right]

    def after(self, left: int = 0, right: int = 0) -> Tokens:
        """The tokens that came, with so many of those around them."""
        return self.new.tokens[max(0, self.new_start - left) : self.new_end + right]

    @property
    def size(self) -> int:
        return self.old_end - self.old_start + self.new_end - self.new_start

    @property
    def old_line(self) -> int:
        return self.old.line_of(self.old_start)

    @property
    def new_line(self) -> int:
        return self.new.line_of(self.new_start)


def rewrites(spans: Iterable[Span], old: Code, new: Code, *, with_layout: bool = False) -> Iterator[Rewrite]:
    """One rewrite for each hunk that changes any token. `with_layout` is as for `Passage`."""
    for span in joined(spans, gap=1):
        before, after = surroundings(span, old, new, with_layout=with_layout)
        old_start, old_end = _within(before, span.old_start, span.old_count)
        new_start, new_end = _within(after, span.new_start, span.new_count)
        while old_start < old_end and new_start < new_end and before.tokens[old_start] == after.tokens[new_start]:
            old_start, new_start = old_start + 1, new_start + 1
        while old_start < old_end and new_start < new_end and before.tokens[old_end - 1] == after.tokens[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
        if old_start < old_end or new_start < new_end:
            yield Rewrite(before, after, old_start, old_end, new_start, new_end)


def surroundings(span: Span, old: Code, new: Code, *, with_layout: bool = False) -> tuple[Passage, Passage]:
    """A hunk with the lines around it, in the old version and in the new."""
    before, after = (
        Passage(code, start - CONTEXT_LINES, start + count + CONTEXT_LINES, with_layout=with_layout)
        for code, start, count in ((old, span.old_start, span.old_count), (new, span.new_start, span.new_count))
    )
    return before, after


def joined(spans: Iterable[Span], *, gap: int) -> list[Span]:
    """Hunks with at most `gap` unchanged lines between them, as one."""
    result: list[Span] = []
    for span in spans:
        if result and span.old_start - result[-1].old_start - result[-1].old_count <= gap:
            first = result.pop()
            old_count = span.old_start + span.old_count - first.old_start
            span = Span(first.old_start, old_count, first.new_start, span.new_start + span.new_count - first.new_start)
        result.append(span)
    return result


def _within(passage: Passage, start: int, count: int) -> tuple[int, int]:
    return bisect_left(passage.lines, start), bisect_left(passage.lines, start + count)
