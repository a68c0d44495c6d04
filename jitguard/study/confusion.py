"""How good a yes-or-no call is. A measure whose denominator is zero is 0, as in scikit-learn."""

from math import sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike


class Confusion(NamedTuple):
    """Counts of items, or sums of their weights, by truth and by call.

    >>> Confusion.of([1, 1, 0, 0, 0], [1, 0, 1, 0, 0])
    Confusion(hits=1, false_alarms=1, misses=1, passes=2)
    """

    hits: int
    false_alarms: int
    misses: int
    passes: int

    @classmethod
    def of(cls, truth: ArrayLike, called: ArrayLike, *, lines: ArrayLike | None = None) -> Self:
        """Count some calls against the truth.

        With `lines`, `false_alarms` is the wasted effort and `alarms` the overall effort (Fan et al., 4.3).
        """
        cells = 2 * np.asarray(called, bool) + np.asarray(truth, bool)
        weights = None if lines is None else np.asarray(lines, float)
        passes, misses, false_alarms, hits = map(int, np.bincount(cells, weights, minlength=4))
        return cls(hits, false_alarms, misses, passes)

    @property
    def alarms(self) -> int:
        return self.hits + self.false_alarms

    @property
    def precision(self) -> float:
        return _share(self.hits, self.alarms)

    @property
    def recall(self) -> float:
        return _share(self.hits, self.hits + self.misses)

    @property
    def false_positive_rate(self) -> float:
        return _share(self.false_alarms, self.false_alarms + self.passes)

    @property
    def false_negative_rate(self) -> float:
        return _share(self.misses, self.hits + self.misses)

    @property
    def f1(self) -> float:
        return _share(2 * self.hits, 2 * self.hits + self.false_alarms + self.misses)

    @property
    def g_mean(self) -> float:
        """The geometric mean of the two classes' recalls."""
        return sqrt(self.recall * _share(self.passes, self.false_alarms + self.passes))

    @property
    def mcc(self) -> float:
        """Matthews' correlation between truth and call, from -1 to 1."""
        hits, false_alarms, misses, passes = self
        margins = (hits + false_alarms) * (hits + misses) * (passes + false_alarms) * (passes + misses)
        return _share(hits * passes - false_alarms * misses, sqrt(margins))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
