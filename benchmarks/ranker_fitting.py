"""Fitting the model of ranked SZZ: each fix is one choice among its candidates and "none of them"."""

from array import array
from collections.abc import Sequence
from operator import itemgetter
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.tree import DecisionTreeRegressor

from jitguard.forest import Forest
from jitguard.szz.ranked.features import CandidateFeatures
from jitguard.szz.ranked.model import RankerModel
from jitguard.training.growing import as_forest

Floats = NDArray[np.float64]

_FULL_PROJECT = 100
"""Projects with this many fixes weigh alike. One with fewer weighs less, or its few fixes would count too much."""
_PENALTY = 50.0
_RECENCY = ("age", "turn", "file_turn", "newer")
_RECENCY_PENALTY = 300.0
"""How soon bugs get fixed is what differs most between projects, so the model may not lean on it much."""
_TREES = 200
_LEARNING_RATE = 0.15
_LEAF_PENALTY = 30.0
_TREE = {"max_depth": 4, "max_features": 0.1, "min_samples_leaf": 20, "splitter": "random"}


class Example(NamedTuple):
    project: str
    """Repositories that share history are one project."""
    fix: str
    introducers: frozenset[str]
    candidates: dict[str, CandidateFeatures]


class _Choices:
    def __init__(self, examples: Sequence[Example], names: Sequence[str]) -> None:
        rows = list(map(itemgetter(*names), (row for example in examples for row in example.candidates.values())))
        self.inputs = np.sqrt(np.array(rows, np.float64))
        self.fixes = np.repeat(np.arange(len(examples)), [len(example.candidates) for example in examples])
        right = np.array([oid in example.introducers for example in examples for oid in example.candidates])
        self.targets = right / np.maximum(1, np.bincount(self.fixes, right))[self.fixes]
        _, projects, sizes = np.unique([e.project for e in examples], return_inverse=True, return_counts=True)
        weights = 1 / np.maximum(sizes, _FULL_PROJECT)[projects]
        self.fix_weights = weights / weights.mean()
        self.weights = self.fix_weights[self.fixes]

    def judge(self, scores: Floats) -> tuple[float, Floats]:
        """The log loss, and each candidate's chance."""
        odds = np.exp(scores)
        totals = 1 + np.bincount(self.fixes, odds, len(self.fix_weights))
        return self.fix_weights @ np.log(totals) - (self.weights * self.targets) @ scores, odds / totals[self.fixes]


def fit_ranker(examples: Sequence[Example]) -> RankerModel:
    """A linear model, then trees for what it misses: this carries over to other projects better than either."""
    names = list(next(row for example in examples for row in example.candidates.values()))
    choices = _Choices(examples, names)
    weights, bias = _fit_linear(choices, names)
    forest, scale, offset = _fit_trees(choices, names, choices.inputs @ weights + bias)
    return RankerModel(dict(zip(names, weights.round(5).tolist(), strict=True)), bias + offset, forest, scale)


def _fit_linear(choices: _Choices, names: Sequence[str]) -> tuple[Floats, float]:
    penalties = np.array([_RECENCY_PENALTY if name.startswith(_RECENCY) else _PENALTY for name in names])
    mean, spread = choices.inputs.mean(0), choices.inputs.std(0) + 1e-3
    inputs = (choices.inputs - mean) / spread

    def objective(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[:-1]
        loss, chances = choices.judge(inputs @ weights + parameters[-1])
        errors = choices.weights * (chances - choices.targets)
        return loss + float(penalties @ weights**2), np.append(errors @ inputs + 2 * penalties * weights, errors.sum())

    best = minimize(objective, np.zeros(len(mean) + 1), jac=True, method="L-BFGS-B", tol=1e-6).x
    return best[:-1] / spread, float(best[-1] - best[:-1] @ (mean / spread))


def _fit_trees(choices: _Choices, names: Sequence[str], scores: Floats) -> tuple[Forest, float, float]:
    """Newton boosting from `scores`. The trees add `offset + scale * forest.predict(row)`."""
    inputs = np.asfortranarray(choices.inputs, np.float32)
    trees, steps = [], []
    for seed in range(_TREES):
        _, chances = choices.judge(scores)
        errors = choices.weights * (choices.targets - chances)
        curvature = choices.weights * (chances * (1 - chances) + 1e-4)
        tree = DecisionTreeRegressor(random_state=seed, **_TREE).fit(inputs, errors / curvature, curvature)
        leaves = tree.apply(inputs)
        steps.append(_LEARNING_RATE * np.bincount(leaves, errors) / (np.bincount(leaves, curvature) + _LEAF_PENALTY))
        scores += steps[-1][leaves]
        trees.append(tree)
    values = np.concatenate(steps)
    low, width = float(values.min()), float(np.ptp(values))
    forest = as_forest(SimpleNamespace(estimators_=trees), names, names)
    return forest._replace(values=array("f", ((values - low) / width).tolist())), _TREES * width, _TREES * low
