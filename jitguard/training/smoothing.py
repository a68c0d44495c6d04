"""Growing a forest from few and noisy labels.

Each input tells a little about faults, and a few thousand faults are too few for a tree to find that by splitting.
So a logistic regression first turns each label into a chance, and the forest is grown on those chances.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression

from jitguard.forest import Forest
from jitguard.model.risk import FLOOR
from jitguard.training.growing import SEED, as_forest
from jitguard.training.table import Floats, Mask

_DRAFTS, _DRAFT_TREES = 3, 16
_OVERSTATEMENT = 1.2


class Group(NamedTuple):
    """Rows that are to be ranked among themselves: a repository's commits, or a commit's files or lines."""

    rows: Floats
    buggy: Mask

    @property
    def has_both(self) -> bool:
        return bool(self.buggy.any() and not self.buggy.all())


class Growth(NamedTuple):
    """How to grow one of a starter's forests."""

    layout: tuple[str, ...]
    left_out: tuple[str, ...]
    penalty: float
    """On the regression's squared slopes, in units of one labelled fault."""
    rate: float
    """The chance that an average row gets."""
    trees: int
    leaves: int
    """Roughly, in each tree."""
    rows_each: int
    """The most rows of one group that the forest is grown on."""


def smoothed_forest(groups: Sequence[Group], weights: Sequence[float], growth: Growth) -> Forest:
    """A forest that ranks each group's buggy rows above its clean ones. `weights` has one value per group."""
    features = [name for name in growth.layout if name not in growth.left_out]
    columns = list(map(growth.layout.index, features))
    groups = [group._replace(rows=group.rows[:, columns]) for group in groups]
    chance = np.random.default_rng(SEED)
    rows = np.concatenate([chance.permutation(group.rows)[: growth.rows_each] for group in groups])
    scores = _damped(rows) @ _slopes(groups, weights, growth.penalty)
    wanted = scores - scores.mean() + logit(growth.rate)
    leaf = max(2, len(rows) // (5 * growth.leaves))
    estimator = RandomForestRegressor(min_samples_leaf=leaf, max_features=0.25, max_samples=0.5, random_state=SEED)
    # A forest follows the strongest input, size, and flattens the rest. So the targets overstate what drafts missed.
    targets = wanted
    for _ in range(_DRAFTS):
        draft = estimator.set_params(n_estimators=_DRAFT_TREES).fit(rows, expit(targets))
        targets = targets + _OVERSTATEMENT * (wanted - logit(draft.predict(rows).clip(FLOOR, 1 - FLOOR)))
    estimator.set_params(n_estimators=growth.trees).fit(rows, expit(targets))
    return as_forest(estimator, growth.layout, features)


def _slopes(groups: Sequence[Group], weights: Sequence[float], penalty: float) -> Floats:
    """What tells buggy rows from the clean ones of the same group. What all of a group's rows share cancels out."""
    inputs, shares, labels = [], [], []
    for (rows, buggy), weight in zip(groups, weights, strict=True):
        if Group(rows, buggy).has_both:
            share = np.where(buggy, 0.5 / buggy.sum(), 0.5 / (~buggy).sum())
            damped = _damped(rows)
            inputs.append(damped - share @ damped)
            shares.append(share * weight)
            labels.append(buggy)
    if not inputs:
        return np.zeros(groups[0].rows.shape[1])
    centred = np.concatenate(inputs)
    spread = np.concatenate([_damped(group.rows) for group in groups]).std(axis=0) + 1e-3
    regression = LogisticRegression(alpha=penalty, fit_intercept=False, max_iter=500)
    slopes: Floats = regression.fit(centred / spread, np.concatenate(labels), np.concatenate(shares)).coef_[0] / spread
    return slopes


def _damped(rows: Floats) -> Floats:
    """Counts grow by multiples, so their logarithms are compared."""
    damped: Floats = np.sign(rows) * np.log1p(np.abs(rows))
    return damped
