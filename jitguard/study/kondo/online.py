"""Online change classification (Tan et al. 2015), with the parameters of Kondo et al. 2022, section 5.8."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jitguard.training.table import Floats, Mask

START_GAP = 30
UNIT = 30
END_GAP = 365


class Round(NamedTuple):
    """The rows that one step of a schedule trains and tests on."""

    train: Mask
    known_buggy: Mask
    """The changes whose first fix came before the test interval."""
    test: Mask


class Schedule(NamedTuple):
    """When to train and test, as time moves on.

    Each step trains on `steps` units, waits `gap` days for their bugs to show, and tests on one unit.
    """

    gap: int
    steps: int

    @classmethod
    def of(cls, days: Floats, fixed: Floats) -> Schedule:
        """From each change's day, counted from the first, and the day of its first fix (infinite for none).

        The gap is the median wait for a fix. A history that is too short gets no steps.
        """
        waits = (fixed - days)[np.isfinite(fixed)]
        if not len(waits):
            return cls(0, 0)
        gap = max(0, int(np.median(waits)))
        return cls(gap, max(0, int(((days.max() - START_GAP - END_GAP) / 2 - gap) // UNIT)))

    @property
    def training_days(self) -> int:
        return self.steps * UNIT

    def walk(self, days: Floats, fixed: Floats) -> Iterator[Round]:
        for step in range(self.steps):
            start = START_GAP + step * UNIT
            test_start = start + self.training_days + self.gap
            train = (start <= days) & (days < start + self.training_days)
            yield Round(train, fixed < test_start, (test_start <= days) & (days < test_start + UNIT))
