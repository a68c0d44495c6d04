"""Sets of commits as ranges of their numbers.

Commits are numbered parents first, so a commit's ancestors form few ranges, and "only what came
before" is a few binary searches however the history branched.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

type Numbers = "array[int]"


class Ancestry:
    """A set of commits, kept as ranges of their numbers."""

    __slots__ = ("bounds",)

    def __init__(self, bounds: Iterable[int] = ()) -> None:
        self.bounds = array("i", bounds)
        """Start, end, start, end...; each end is exclusive."""

    @classmethod
    def of(cls, number: int, parents: Iterable[Ancestry]) -> Ancestry:
        """A commit and everything that its parents reach."""
        bounds: list[int] = []
        for start, end in sorted([(number, number + 1), *(r for parent in parents for r in parent.ranges())]):
            if bounds and start <= bounds[-1]:
                bounds[-1] = max(bounds[-1], end)
            else:
                bounds += (start, end)
        return cls(bounds)

    def ranges(self) -> Iterator[tuple[int, int]]:
        return zip(self.bounds[::2], self.bounds[1::2], strict=True)

    def __contains__(self, number: int) -> bool:
        return bisect_right(self.bounds, number) % 2 == 1

    def __len__(self) -> int:
        return sum(self.bounds[1::2]) - sum(self.bounds[::2])

    def select(self, numbers: Numbers) -> Numbers:
        """The members among ascending `numbers`."""
        selected = numbers[:0]
        for start, end in self.ranges():
            selected += numbers[bisect_left(numbers, start) : bisect_left(numbers, end)]
        return selected

    def count(self, numbers: Numbers) -> int:
        return sum(bisect_left(numbers, end) - bisect_left(numbers, start) for start, end in self.ranges())

    def without(self, other: Ancestry) -> Iterator[int]:
        """The members that `other` lacks, ascending."""
        edges = sorted({*self.bounds, *other.bounds})
        for start, end in zip(edges, edges[1:], strict=False):  # noqa: RUF007
            if start in self and start not in other:
                yield from range(start, end)
