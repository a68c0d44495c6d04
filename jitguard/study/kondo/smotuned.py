"""Logistic regression on rows resampled by SMOTUNED (Agrawal and Menzies 2018), both tuned on the training rows."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import OptimizeResult, differential_evolution
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from jitguard.training.measures import auc
from jitguard.training.table import Floats, Mask

MIN_PER_CLASS = 4
"""Enough to leave a neighbour for each row, and a row to validate on."""

_SIZES = (50, 100, 200, 400)
_BOUNDS = ((1, 20), (0, len(_SIZES) - 1), (0.1, 5))
"""Neighbours, the index of a size, and the power of the Minkowski distance."""
_MAX_GENERATIONS = 10
_SEARCHED_PENALTIES = 10
_MAX_NEWTON_STEPS = 20


def tuned_regression(rows: Floats, buggy: Mask, random: np.random.Generator) -> LogisticRegression:
    """Differential evolution picks SMOTE's settings, then a random search C (up to 10) and the penalty.

    Both go by the AUC on a third of the rows, which they do not learn from.
    """
    seed = int(random.integers(2**31))
    fitting, held_out = train_test_split(np.arange(len(rows)), test_size=1 / 3, stratify=buggy, random_state=seed)
    learnt, unseen = (rows[fitting], buggy[fitting]), rows[held_out]

    def loss(coefficients: Floats) -> float:
        return -auc(buggy[held_out], unseen @ coefficients)

    def resampled(rows: Floats, buggy: Mask, settings: Sequence[float]) -> tuple[Floats, Mask]:
        neighbours, size, power = settings
        return smote(rows, buggy, _SIZES[int(size)], int(neighbours), power, np.random.default_rng(seed))

    best = differential_evolution(
        lambda settings: loss(quick_coefficients(*resampled(*learnt, settings))),
        _BOUNDS,
        strategy="rand1bin",
        popsize=10,
        mutation=0.7,
        recombination=0.3,
        maxiter=_MAX_GENERATIONS,
        callback=_until_no_gain(),
        integrality=(True, True, False),
        polish=False,
        seed=seed,
    ).x
    sample = resampled(*learnt, best)
    penalties = [(10 * (1 - random.random()), int(random.choice((1, 2)))) for _ in range(_SEARCHED_PENALTIES)]
    strength, norm = min(penalties, key=lambda penalty: loss(_regression(*penalty).fit(*sample).coef_[0]))
    return _regression(strength, norm).fit(*resampled(rows, buggy, best))


def smote(
    rows: Floats, buggy: Mask, size: int, neighbours: int, power: float, random: np.random.Generator
) -> tuple[Floats, Mask]:
    """`size` rows of each class: a sample where there are more, and new rows between neighbours where fewer.

    imbalanced-learn's SMOTE would make the tuning five times as slow.
    """
    sides = []
    for own in (rows[~buggy], rows[buggy]):
        if len(own) >= size:
            sides.append(own[random.choice(len(own), size, replace=False)])
            continue
        seeds = random.integers(len(own), size=size - len(own))
        distinct, places = np.unique(seeds, return_inverse=True)
        narrow = own.astype(np.float32)
        distances = (np.abs(narrow[distinct, None] - narrow) ** np.float32(power)).sum(axis=2)
        distances[np.arange(len(distinct)), distinct] = np.inf
        partners = distances.argsort(axis=1)[places, random.integers(min(neighbours, len(own) - 1), size=len(seeds))]
        sides += [own, own[seeds] + random.random((len(seeds), 1)) * (own[partners] - own[seeds])]
    return np.concatenate(sides), np.repeat([False, True], size)


def quick_coefficients(rows: Floats, buggy: Mask) -> Floats:
    """Those of `_regression(1, 2)`, by Newton's method. On so few rows scikit-learn's checks outlast its fit."""
    inputs = np.column_stack([rows, np.ones(len(rows))])
    weights, penalty = np.zeros(inputs.shape[1]), np.diag([*np.ones(rows.shape[1]), 0])
    for _ in range(_MAX_NEWTON_STEPS):
        risks = expit(inputs @ weights)
        curvature = inputs.T * (risks * (1 - risks)) @ inputs + penalty
        step = np.linalg.solve(curvature, (buggy - risks) @ inputs - penalty @ weights)
        weights += step
        if np.abs(step).max() < 0.02:
            break
    return weights[:-1]


def _regression(strength: float, norm: int) -> LogisticRegression:
    return LogisticRegression(alpha=1 / strength, l1_ratio=2 - norm, solver="newton-cd-gram", tol=1e-3)


def _until_no_gain() -> Callable[[OptimizeResult], bool]:
    losses = [np.inf]

    def should_stop(intermediate_result: OptimizeResult) -> bool:
        losses.append(intermediate_result.fun)
        return bool(losses[-1] >= losses[-2])

    return should_stop
