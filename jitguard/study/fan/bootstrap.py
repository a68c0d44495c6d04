"""One round of Fan et al.'s out-of-sample bootstrap (their figure 5), on one table."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.utils import resample

from jitguard.errors import JitguardError
from jitguard.model.orders import cbs
from jitguard.settings import PAPER_VARIANTS
from jitguard.study.confusion import Confusion
from jitguard.study.fan.changes import TRUTH, Prepared
from jitguard.study.fan.classifiers import CLASSIFIERS, Predictor
from jitguard.training.measures import auc, recall_at_effort
from jitguard.training.table import Floats, Integers, Mask

THRESHOLD = 0.5
_MAX_DRAWS = 1000

BootstrapScores = dict[str, list[dict[str, Any]]]
"""Rows of `models`, `effort` and `importance`."""


def run_round(table: Prepared, seed: int, number: int, with_importance: bool) -> BootstrapScores:
    """Train on each variant's labels and test on RA-SZZ's. The result depends only on the arguments."""
    random, shuffling = np.random.default_rng([seed, number]).spawn(2)
    train, test = out_of_sample(table, random)
    unseen, truth, churn = table.rows[test], table.labels[TRUTH][test], table.churn[test]
    found: BootstrapScores = {"models": [], "effort": [], "importance": []}
    for variant, balanced in product(PAPER_VARIANTS, (False, True)):
        labels = table.labels[variant]
        sample = undersampled(train, labels, random) if balanced else train
        for classifier, fit in CLASSIFIERS.items():
            predict = fit(table.rows[sample], labels[sample], random)
            risks = predict(unseen)
            model = {"labels": variant, "classifier": classifier}
            found["models"].append({**model, "balanced": balanced, **model_measures(truth, risks, churn)})
            if with_importance and not balanced:
                scores = permutation_importance(predict, unseen, truth, risks, shuffling)
                found["importance"].append({**model, **dict(zip(table.kept, scores, strict=True))})
            if balanced and classifier == "lr":
                orders = {
                    "cbs": test[cbs(risks.tolist(), churn.tolist(), THRESHOLD)],
                    "oneway": _oneway_order(table, labels, train),
                }
                found["effort"] += [
                    {"labels": variant, "order": name, "recall_at_20": _recall(table, table.labels[TRUTH], order)}
                    for name, order in orders.items()
                ]
    return found


def out_of_sample(table: Prepared, random: np.random.Generator) -> tuple[Integers, Integers]:
    """As many rows as the table has, drawn with replacement, and the rows never drawn.

    A draw that leaves either side with one class, which happens only in tiny tables, is made again.
    """
    size = len(table.rows)
    for _ in range(_MAX_DRAWS):
        train = random.integers(size, size=size)
        test = np.setdiff1d(np.arange(size), train)
        sides = [table.labels[TRUTH][test], *(labels[train] for labels in table.labels.values())]
        if all(side.any() and not side.all() for side in sides):
            return train, test
    raise JitguardError(f"{table.name} has too few buggy or clean changes to resample", "Use a longer history.")


def undersampled(train: Integers, labels: Mask, random: np.random.Generator) -> Integers:
    """The training rows of the rarer class, and as many of the other."""
    clean, buggy = train[~labels[train]], train[labels[train]]
    seed = int(random.integers(2**32))
    if len(buggy) < len(clean):
        clean = resample(clean, replace=False, n_samples=len(buggy), random_state=seed)
    else:
        buggy = resample(buggy, replace=False, n_samples=len(clean), random_state=seed)
    return np.concatenate([clean, buggy])


def model_measures(truth: Mask, risks: Floats, churn: Floats) -> dict[str, float]:
    called = risks >= THRESHOLD
    changes, lines = Confusion.of(truth, called), Confusion.of(truth, called, lines=churn)
    return {
        "auc": auc(truth, risks),
        "precision": changes.precision,
        "recall": changes.recall,
        "f1": changes.f1,
        "g_mean": changes.g_mean,
        "false_positives": changes.false_alarms,
        "false_negatives": changes.misses,
        "wasted_effort": lines.false_alarms,
        "overall_effort": lines.alarms,
    }


def permutation_importance(
    predict: Predictor, rows: Floats, truth: Mask, risks: Floats, random: np.random.Generator
) -> list[float]:
    """By how much the share of wrong calls grows when each column in turn is shuffled (section 3.7)."""
    width = rows.shape[1]
    # One call for all columns walks each tree while it is in the processor's cache.
    shuffled = np.tile(rows, (width, 1, 1))
    for column in range(width):
        shuffled[column, :, column] = random.permutation(rows[:, column])
    wrong = (predict(shuffled.reshape(-1, width)).reshape(width, -1) >= THRESHOLD) != truth
    growth: list[float] = (wrong.mean(axis=1) - np.mean((risks >= THRESHOLD) != truth)).tolist()
    return growth


def _oneway_order(table: Prepared, labels: Mask, train: Integers) -> Integers:
    """The rows left out, in the order that has the best Recall@20% on the rows drawn."""
    draws = np.bincount(train, minlength=len(labels))
    best = max(table.oneway_orders.values(), key=lambda order: _recall(table, labels, np.repeat(order, draws[order])))
    left_out: Integers = best[draws[best] == 0]
    return left_out


def _recall(table: Prepared, labels: Mask, order: Integers) -> float:
    return recall_at_effort(labels[order], table.churn[order])
