"""Whether repeated measurements differ, and by how much."""

from collections.abc import Mapping, Sequence
from math import pi
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import chi2, mannwhitneyu, wilcoxon

from jitguard.training.table import Floats

SIGNIFICANCE = 0.05
_NEGLIGIBLE_D = 0.2
_MAGNITUDES = ((0.147, "negligible"), (0.33, "small"), (0.474, "medium"))


def signed_rank_p(differences: ArrayLike, alternative: Literal["less", "greater"], *, tests: int = 1) -> float:
    """Wilcoxon's p-value that paired differences lie to one side of 0, Bonferroni-corrected for `tests`.

    >>> signed_rank_p([1, 2, 3, 4, 5], "greater", tests=2)
    0.0625
    """
    values = np.asarray(differences, float)
    values = values[values != 0]
    if not len(values):
        return 1.0
    # As in R. Left to choose, scipy enumerates every pattern of signs for small samples with ties.
    is_exact = len(values) < 50 and len(np.unique(np.abs(values))) == len(values)
    test = wilcoxon(values, alternative=alternative, correction=True, method="exact" if is_exact else "approx")
    return min(1.0, float(test.pvalue) * tests)


def cliffs_delta(first: Sequence[float], second: Sequence[float]) -> float:
    """The chance that a value of `first` is above one of `second`, less the chance that it is below.

    >>> cliffs_delta([2, 4], [1, 3])
    0.5
    """
    return float(2 * mannwhitneyu(first, second, method="asymptotic").statistic / (len(first) * len(second)) - 1)


def magnitude(delta: float) -> str:
    """The usual name of a Cliff's delta."""
    return next((name for limit, name in _MAGNITUDES if abs(delta) < limit), "large")


def scott_knott_esd[Name](samples: Mapping[Name, Sequence[float]], *, highest_first: bool = True) -> dict[Name, int]:
    """Ranks from 1, shared by samples that do not really differ (Tantithamthavorn et al. 2017 and 2018).

    Sorted by mean, a group is cut where its two parts differ most. The cut stands if Scott and Knott's test
    finds it significant and Cohen's d between the group's ends is at least 0.2. The samples are equally long;
    single values, which allow no test, rank by size.
    """
    names = sorted(samples, key=lambda name: float(np.mean(samples[name])), reverse=highest_first)
    sizes = _group_sizes(np.array([samples[name] for name in names], float))
    return dict(zip(names, (rank for rank, size in enumerate(sizes, 1) for _ in range(size)), strict=True))


def _group_sizes(samples: Floats) -> list[int]:
    count, repeats = samples.shape
    means = samples.mean(axis=1)
    if np.isclose(means[0], means[-1], rtol=1e-12, atol=0):
        return [count]
    centred, left = means - means.mean(), np.arange(1, count)
    between = np.cumsum(centred)[:-1] ** 2 * count / (left * (count - left))
    if repeats > 1:
        variances, freedom = samples.var(axis=1, ddof=1), count * (repeats - 1)
        spread = ((centred**2).sum() + freedom * variances.mean() / repeats) / (count + freedom)
        p_value = chi2.sf(pi / (2 * (pi - 2)) * between.max() / spread, count / (pi - 2))
        if p_value >= SIGNIFICANCE or abs(means[0] - means[-1]) < _NEGLIGIBLE_D * np.sqrt(variances[[0, -1]].mean()):
            return [count]
    cut = int(between.argmax()) + 1
    return _group_sizes(samples[:cut]) + _group_sizes(samples[cut:])


def rank_shift[Name](first: Mapping[Name, int], second: Mapping[Name, int], rank: int) -> float:
    """How far the items at `rank` in either ranking stand from it in the other, per item (Fan et al., eq. 3).

    >>> rank_shift({"a": 1, "b": 2}, {"a": 2, "b": 1}, 1)
    1.0
    """
    pairs = ((first, second), (second, first))
    return sum(abs(rank - other[name]) for one, other in pairs for name in one if one[name] == rank) / len(first)
