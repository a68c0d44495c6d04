"""How good a ranking or a probability is. Arrays hold one value per change."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def auc(buggy: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a buggy change outscores a clean one, a tie counting half. NaN for one class.

    >>> auc([0, 0, 1, 1], [1, 3, 2, 4])
    0.75
    """
    labels = np.asarray(buggy, bool)
    return float(placements(labels, scores).mean()) if labels.any() and not labels.all() else float("nan")


def placements(buggy: ArrayLike, scores: ArrayLike) -> NDArray[np.float64]:
    """For each buggy change, the share of clean ones that it outscores (DeLong et al. 1988)."""
    labels, values = np.asarray(buggy, bool), np.asarray(scores)
    clean = np.sort(values[~labels])
    below, not_above = clean.searchsorted(values[labels], "left"), clean.searchsorted(values[labels], "right")
    shares: NDArray[np.float64] = (below + not_above) / (2 * len(clean))
    return shares


def auc_within_sizes(buggy: ArrayLike, scores: ArrayLike, sizes: ArrayLike, *, bins: int = 10) -> float:
    """`auc` over the pairs of changes that lie in the same size decile: what a score knows beyond size."""
    labels, values, size = np.asarray(buggy, bool), np.asarray(scores), np.asarray(sizes)
    groups = np.searchsorted(np.quantile(size, np.arange(1, bins) / bins), size)
    members = [groups == group for group in np.unique(groups)]
    pairs = np.array([labels[member].sum() * (~labels[member]).sum() for member in members])
    aucs = np.array([auc(labels[member], values[member]) for member in members])
    return float(np.average(aucs[pairs > 0], weights=pairs[pairs > 0])) if pairs.any() else float("nan")


def caught_in_top(buggy: ArrayLike, scores: ArrayLike, share: float) -> float:
    """The share of buggy changes among the highest-scoring `share` of all. Ties at the cut count pro rata.

    >>> caught_in_top([1, 0, 0, 1], [9, 5, 3, 1], 0.25)
    0.5
    """
    labels, values = np.asarray(buggy, bool), np.asarray(scores)
    if not labels.any():
        return float("nan")
    places = share * len(values)
    cut = np.sort(values)[::-1][min(int(places), len(values) - 1)]
    above, tied = values > cut, values == cut
    return float((labels[above].sum() + (places - above.sum()) * labels[tied].mean()) / labels.sum())


def recall_at_effort(buggy: ArrayLike, churn: ArrayLike, share: float = 0.2) -> float:
    """Recall@20%: the share of buggy changes reached, in the given order, within `share` of all lines.

    The change that crosses the line is not reached (Fan et al., section 3.8).

    >>> recall_at_effort([1, 1, 0], [20, 1, 79])
    0.5
    """
    labels, lines = np.asarray(buggy, bool), np.asarray(churn)
    reached = np.cumsum(lines) <= share * lines.sum()
    return float(labels[reached].sum() / labels.sum()) if labels.any() else float("nan")


def false_alarms_before_first_hit(buggy: ArrayLike) -> int:
    """IFA: the clean changes that come before the first buggy one, in the given order."""
    labels = np.asarray(buggy, bool)
    return int(labels.argmax()) if labels.any() else len(labels)


def calibration_error(buggy: ArrayLike, risks: ArrayLike, *, bins: int = 10) -> float:
    """The mean gap between stated chance and observed rate, over bins of equal width, weighted by size.

    >>> calibration_error([1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5])
    0.25
    """
    stated = np.asarray(risks, float)
    groups = np.minimum((stated * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(groups, stated - np.asarray(buggy, float))).sum() / len(stated))
