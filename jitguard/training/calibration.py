"""From scores to chances, allowing for the fixes that have yet to come."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, xlogy

from jitguard.model.risk import Curve, Scorer
from jitguard.training.table import Floats, Integers, Mask, Waits

_FLATTEST = 0.05
_HORIZON = 0.9
"""A chance is that of a fix within the age which this share of the examples has yet to reach."""
_LEAST_SHOWN = 0.05
_HALF_LIFE = 0.4
"""Rates drift, so an example counts half when this share of all examples is newer."""


def calibrated(scorer: Scorer, odds: Floats, waits: Waits) -> Scorer:
    """The scorer with this history's chances. `odds` are its log-odds for the latest of the examples."""
    count, latest = len(waits.turns), slice(-len(odds), None)
    weights = (0.5 ** (np.arange(count)[::-1] / (_HALF_LIFE * count)))[latest]
    curve = fit_curve(odds, np.isfinite(waits.fixed[latest]), shown_shares(waits)[latest], weights)
    return scorer._replace(curve=curve, base_rate=float(np.average(apply_curve(curve, odds), weights=weights)))


def shown_shares(waits: Waits) -> Floats:
    """For each example, the share of its chance of a fix that has had time to show.

    It follows how long this history's fixes took to come (Kaplan and Meier 1958).

    >>> shown_shares(Waits(np.array([0, 1, 8, 9]), np.array([1, 7, np.inf, np.inf]))).round(2).tolist()
    [1.0, 1.0, 0.25, 0.25]
    """
    turns, fixed = waits
    is_fixed = np.isfinite(fixed)
    if not is_fixed.any():
        return np.ones(len(turns))
    ages = max(turns.max(), fixed[is_fixed].max()) + 1 - turns
    waited = np.where(is_fixed, fixed - turns, ages)
    delays, fixes = np.unique(waited[is_fixed], return_counts=True)
    still_waiting = len(waited) - np.searchsorted(np.sort(waited), delays)
    fixed_by = np.append(0, 1 - np.cumprod(1 - fixes / still_waiting))

    def within(age: Floats | Integers) -> Floats:
        return np.asarray(fixed_by[np.searchsorted(delays, age, side="right")])

    in_the_end = within(np.quantile(ages, [_HORIZON]))[0] or fixed_by[-1]
    shares: Floats = np.clip(within(ages) / in_the_end, _LEAST_SHOWN, 1)
    return shares


def fit_curve(odds: Floats, buggy: Mask, shown: Floats | float = 1.0, weights: Floats | float = 1.0) -> Curve:
    """Platt scaling, where only the share `shown` of each example's chance can have come true yet.

    A score that tells nothing gets a nearly flat curve, never a reversed one.
    """
    middle = odds.mean()

    def loss(line: Floats) -> float:
        slope, level = line
        so_far = np.clip(expit(slope * (odds - middle) + level) * shown, 1e-9, 1 - 1e-9)
        fit = np.sum(weights * (xlogy(buggy, so_far) + xlogy(~buggy, 1 - so_far)))
        # Half a buggy and half a clean example keep a one-class sample from giving certainty.
        return float(slope**2 / 2 - fit + (np.logaddexp(0, level) + np.logaddexp(0, -level)) / 2)

    slope, level = minimize(loss, [1.0, -1.0], bounds=[(_FLATTEST, None), (None, None)]).x
    return Curve(float(slope), float(level - slope * middle))


def apply_curve(curve: Curve, odds: Floats) -> Floats:
    risks: Floats = expit(curve.slope * odds + curve.intercept)
    return risks
