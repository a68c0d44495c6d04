"""The labelled rows that a model is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jitguard.features.kamei import DAY

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

Examples = tuple[Floats, Mask]
"""Rows, and which of them are buggy."""

NEVER = np.inf
MIN_BUGGY = 20
MIN_CLEAN = 20


class Waits(NamedTuple):
    """When each example was made, and when it was first fixed or `NEVER`, in turns."""

    turns: Integers
    fixed: Floats


@dataclass(frozen=True)
class Table:
    """Commits in time order, and their source files. A turn is a commit's place in the whole history's order."""

    oids: NDArray[np.str_]
    turns: Integers
    times: Integers
    churn: Integers
    changes: Floats
    """`CHANGE_FEATURES`, one row per commit."""
    fixed: Floats
    """The turn of the first fix that accuses each commit, or `NEVER`."""
    owners: Integers
    """For each file row, the index of its commit."""
    files: Floats
    """`FILE_FEATURES`, one row per file."""
    files_fixed: Floats

    def __len__(self) -> int:
        return len(self.oids)

    @property
    def buggy(self) -> Mask:
        return self.fixed < NEVER

    @property
    def buggy_files(self) -> Mask:
        return self.files_fixed < NEVER

    def change_examples(self) -> Examples:
        return self.changes, self.buggy

    def file_examples(self) -> Examples:
        return self.files, self.buggy_files

    def change_waits(self) -> Waits:
        return Waits(self.turns, self.fixed)

    def file_waits(self) -> Waits:
        return Waits(self.turns[self.owners], self.files_fixed)

    def rows(self, start: int, end: int) -> Table:
        first, last = np.searchsorted(self.owners, [start, end])
        per_commit = ("oids", "turns", "times", "churn", "changes", "fixed")
        return Table(
            **{name: getattr(self, name)[start:end] for name in per_commit},
            owners=self.owners[first:last] - start,
            files=self.files[first:last],
            files_fixed=self.files_fixed[first:last],
        )

    def known_before(self, index: int) -> Table:
        """The commits before row `index`, labelled only by the fixes that had been made by then."""
        earlier, turn = self.rows(0, index), self.turns[index]
        return replace(
            earlier,
            fixed=np.where(earlier.fixed < turn, earlier.fixed, NEVER),
            files_fixed=np.where(earlier.files_fixed < turn, earlier.files_fixed, NEVER),
        )

    def ripe(self, days: int) -> Table:
        """Without the commits too young to have shown their bugs."""
        return self.rows(0, ripe_count(self.times, days))


def ripe_count(times: Sequence[int] | Integers, days: int) -> int:
    """How many commits, of these ascending times, are ripe: old enough to have shown their bugs.

    Those of the last `days` are not, but they are at most the newest quarter, or a young project would have none.
    """
    if not len(times):
        return 0
    old_enough = int(np.searchsorted(times, times[-1] - days * DAY, side="right"))
    return max(old_enough, len(times) * 3 // 4)


def can_learn_from(table: Table) -> bool:
    return bool(table.buggy.sum() >= MIN_BUGGY and (~table.buggy).sum() >= MIN_CLEAN)


def quantiles(risks: Sequence[float] | Floats) -> list[float]:
    """The middles of a hundred equal slices."""
    return [round(float(value), 5) for value in np.quantile(risks, (np.arange(100) + 0.5) / 100)]
