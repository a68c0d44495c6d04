"""Between scikit-learn and `Forest`: growing one, and predicting many rows at once."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from joblib import parallel_config
from scipy.ndimage import uniform_filter1d
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from jitguard.features.rows import NEW_LINES
from jitguard.forest import LEAF, Forest
from jitguard.model.risk import FLOOR, size_allowance
from jitguard.training.table import Floats, Mask

SEED = 0
_PERIOD_ROWS = 400
_LEVEL_RATE = 0.25


def fit_estimator(
    inputs: Floats, buggy: Mask, *, weights: Floats | None = None, **options: Any
) -> RandomForestClassifier:
    # Threads, whichever joblib backend is active: a tree is too little work to send anywhere.
    with parallel_config(backend="threading"):
        return RandomForestClassifier(random_state=SEED, n_jobs=-1, **options).fit(inputs, buggy, weights)


def level_weights(buggy: Mask) -> Floats:
    """Weights, for rows in time order, that give every period the same share of buggy rows.

    Old commits have had longer to be fixed. Unweighted, a forest learns to tell the date instead of the risk.
    """
    rate = np.clip(uniform_filter1d(buggy.astype(float), _PERIOD_ROWS), 0.03, 0.8)
    weights: Floats = np.where(buggy, _LEVEL_RATE / rate, (1 - _LEVEL_RATE) / (1 - rate))
    return weights


def as_forest(
    estimator: RandomForestClassifier | RandomForestRegressor, layout: Sequence[str], features: Sequence[str]
) -> Forest:
    trees = [member.tree_ for member in estimator.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    columns = np.concatenate([np.maximum(tree.feature, LEAF) for tree in trees])
    rights = np.concatenate([tree.children_right + root for tree, root in zip(trees, roots, strict=True)])
    # A leaf points at the next node, which lets the loader check all nodes alike.
    rights = np.where(columns == LEAF, np.arange(1, len(columns) + 1), rights)
    return Forest(
        tuple(features),
        tuple(map(layout.index, features)),
        array("i", roots.tolist()),
        array("h", columns.tolist()),
        array("f", np.concatenate([tree.threshold for tree in trees]).tolist()),
        array("i", rights.tolist()),
        array("f", np.concatenate([tree.value[:, 0, -1] for tree in trees]).clip(0, 1).tolist()),
    )


def predict_many(forest: Forest, rows: Floats) -> Floats:
    """`Forest.predict` for each row."""
    inputs = np.ascontiguousarray(rows[:, forest.positions], np.float32).ravel()
    arrays = (forest.roots, forest.columns, forest.thresholds, forest.rights, forest.values)
    roots, columns, thresholds, rights, values = map(np.asarray, arrays)
    starts = np.arange(len(rows)) * len(forest.positions)
    total = np.zeros(len(rows))
    for root in roots:
        nodes = np.full(len(rows), root)
        walking = np.flatnonzero(columns[nodes] != LEAF)
        while len(walking):
            at = nodes[walking]
            at = np.where(inputs[starts[walking] + columns[at]] <= thresholds[at], at + 1, rights[at])
            nodes[walking] = at
            walking = walking[columns[at] != LEAF]
        total += values[nodes]
    return total / len(roots)


def log_odds(forest: Forest, rows: Floats) -> Floats:
    predicted = predict_many(forest, rows)
    odds: Floats = np.log((predicted + FLOOR) / (1 - predicted + FLOOR))
    return odds


def starter_odds(starter: Forest, rows: Floats) -> Floats:
    """The starter's part of `Scorer.risk`, for each row."""
    odds: Floats = log_odds(starter, rows) + np.array(list(map(size_allowance, rows[:, NEW_LINES].tolist())))
    return odds
