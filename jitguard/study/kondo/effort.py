"""What a review order finds for the lines read (Kondo et al. 2022, section 7.4). Arrays are in review order."""

import numpy as np
from numpy.typing import ArrayLike

from jitguard.training.table import Floats


def inspected_share(churn: ArrayLike, budget: float) -> float:
    """PII@L: the share of changes read within `budget` lines. The change that crosses the line is not read.

    >>> inspected_share([10, 10, 80, 5], 20)
    0.5
    """
    return float(np.mean(np.cumsum(np.asarray(churn)) <= budget))


def cost_effort(buggy: ArrayLike, churn: ArrayLike, budget: float) -> float:
    """CostEffort@L: the share of buggy changes found within `budget` lines. NaN if none is buggy.

    >>> cost_effort([0, 1, 1, 1], [10, 10, 80, 5], 100)
    0.6666666666666666
    """
    labels = np.asarray(buggy, bool)
    return float(np.mean((np.cumsum(np.asarray(churn)) <= budget)[labels])) if labels.any() else float("nan")


def normalised_popt(buggy: ArrayLike, churn: ArrayLike) -> float:
    """The area under the curve of bugs found against lines read: 1 for the best order, 0 for the worst.

    NaN where all orders are equally good.
    """
    labels, lines = np.asarray(buggy, float), np.asarray(churn, float)
    ideal = np.lexsort((lines, -labels))
    best, worst = _area(labels[ideal], lines[ideal]), _area(labels[ideal[::-1]], lines[ideal[::-1]])
    return (_area(labels, lines) - worst) / (best - worst) if best > worst else float("nan")


def _area(buggy: Floats, lines: Floats) -> float:
    return float(((np.cumsum(buggy) - buggy / 2) * lines).sum())
