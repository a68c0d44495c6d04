"""Dropping the metrics that repeat others (Fan et al. 2019, section 3.4, after Harrell)."""

from collections.abc import Mapping

import numpy as np
from scipy.stats import chi2_contingency, rankdata
from scipy.stats.contingency import crosstab
from sklearn.linear_model import LinearRegression

from jitguard.study.statistics import SIGNIFICANCE
from jitguard.training.table import Floats

MAX_CORRELATION = 0.8
MAX_EXPLAINED = 0.9


def dropped_metrics(columns: Mapping[str, Floats], *, flag: str) -> dict[str, str]:
    """The metrics to leave out, each with its reason. Of two that agree, the earlier in `columns` stays.

    `flag` names the one yes-or-no metric, which is tested for independence instead of rank correlation.
    """
    dropped = {name: "constant" for name, values in columns.items() if np.ptp(values) == 0}

    def remaining() -> dict[str, Floats]:
        return {name: values for name, values in columns.items() if name not in dropped and name != flag}

    dropped |= correlated(remaining())
    if flag not in dropped and (other := first_dependent(columns[flag], remaining())):
        dropped[flag] = f"not independent of {other}"
    return dropped | redundant(remaining())


def correlated(columns: Mapping[str, Floats]) -> dict[str, str]:
    """The metrics whose Spearman correlation with an earlier one that stays is above 0.8, in either direction."""
    kept: list[str] = []
    dropped = {}
    ranks = {name: rankdata(values) for name, values in columns.items()}
    for name in columns:
        strengths = {other: abs(np.corrcoef(ranks[name], ranks[other])[0, 1]) for other in kept}
        closest = max(strengths, key=strengths.__getitem__, default=None)
        if closest and strengths[closest] > MAX_CORRELATION:
            dropped[name] = f"correlated with {closest} ({strengths[closest]:.2f})"
        else:
            kept.append(name)
    return dropped


def first_dependent(flag: Floats, columns: Mapping[str, Floats]) -> str | None:
    """The first metric of which a chi-squared test finds `flag` not to be independent."""
    for name, values in columns.items():
        # Deciles keep the expected counts large enough for the test to hold.
        deciles = np.searchsorted(np.quantile(values, np.arange(1, 10) / 10), values)
        if chi2_contingency(crosstab(flag, deciles).count).pvalue < SIGNIFICANCE:
            return name
    return None


def redundant(columns: Mapping[str, Floats]) -> dict[str, str]:
    """The metrics that splines of the others predict with an adjusted R² above 0.9, best predicted first."""
    splines = {name: _spline(values) for name, values in columns.items()}
    dropped = {}
    while len(splines) > 1:
        explained = {
            name: _adjusted_r2(np.hstack([basis for other, basis in splines.items() if other != name]), columns[name])
            for name in reversed(splines)
        }
        best = max(explained, key=lambda name: round(explained[name], 6))
        if explained[best] <= MAX_EXPLAINED:
            break
        dropped[best] = f"redundant (R² {explained[best]:.2f})"
        del splines[best]
    return dropped


def _spline(values: Floats) -> Floats:
    """Harrell's restricted cubic spline with three knots, as in R's `redun`; a line if the knots coincide."""
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9])
    if not low < middle < high:
        return values[:, None]
    first, second, third = (np.maximum(values - knot, 0) ** 3 for knot in (low, middle, high))
    return np.column_stack([values, first - (second * (high - low) - third * (middle - low)) / (high - middle)])


def _adjusted_r2(predictors: Floats, target: Floats) -> float:
    rows, terms = predictors.shape
    if rows <= terms + 1:
        return 0.0
    unexplained = 1 - LinearRegression().fit(predictors, target).score(predictors, target)
    return float(1 - unexplained * (rows - 1) / (rows - terms - 1))
