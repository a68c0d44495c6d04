"""Fitting local forests, and deciding by a check forward in time how far to trust them over the starter."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from jitguard.features.rows import CHANGE_FEATURES, CHANGE_LAYOUT, FILE_FEATURES, PAPER_FEATURES, Rows
from jitguard.forest import Forest
from jitguard.model.risk import Model, Scale, Scorer
from jitguard.training.backtest import Backtest
from jitguard.training.calibration import apply_curve, calibrated, shown_shares
from jitguard.training.growing import (
    as_forest,
    fit_estimator,
    level_weights,
    log_odds,
    starter_odds,
)
from jitguard.training.measures import placements
from jitguard.training.table import Examples, Floats, Mask, Table, Waits, quantiles

_MIN_TO_JUDGE = 5
"""Buggy, and clean, examples that a fold needs before it is fitted on or scored."""
_TRUSTS = (0.25, 0.5, 0.75, 1.0)
_STANDARD_ERRORS = 1.5
"""By how much a blend must beat the starter, so that luck rarely replaces it with something worse."""
_SCALE_COMMITS = 1_500
_ROWS_PER_TREE = 2_500


class Recipe(NamedTuple):
    """How to fit one kind of local forest."""

    examples: Callable[[Table], Examples]
    waits: Callable[[Table], Waits]
    layout: tuple[str, ...]
    features: tuple[str, ...]
    as_published: bool = False
    """The paper's forest: fully grown, unweighted, and used without the starter."""

    def estimator(self, table: Table) -> RandomForestClassifier:
        rows, buggy = self.examples(table)
        inputs = rows[:, [self.layout.index(name) for name in self.features]]
        if self.as_published:
            return fit_estimator(inputs, buggy, n_estimators=100)
        per_tree = min(len(buggy), _ROWS_PER_TREE)
        options: dict[str, Any] = {"max_samples": per_tree, "min_samples_leaf": max(5, per_tree // 100)}
        return fit_estimator(inputs, buggy, weights=level_weights(buggy), n_estimators=40, **options)

    def forest(self, table: Table) -> Forest:
        return as_forest(self.estimator(table), self.layout, self.features)


_CHANGES = Recipe(Table.change_examples, Table.change_waits, CHANGE_LAYOUT, CHANGE_FEATURES)
_FILES = Recipe(Table.file_examples, Table.file_waits, FILE_FEATURES, FILE_FEATURES)
_PAPER = Recipe(Table.change_examples, Table.change_waits, CHANGE_LAYOUT, PAPER_FEATURES, as_published=True)


class Fitted(NamedTuple):
    """A fitted model, with its backtest."""

    model: Model
    backtest: Backtest | None


class _Fold(NamedTuple):
    """Log-odds for a stretch of history, from forests that knew only what came before it."""

    starter: Floats
    local: Floats
    buggy: Mask

    def blend(self, trust: float) -> Floats:
        return (1 - trust) * self.starter + trust * self.local


def local_estimator(table: Table) -> tuple[RandomForestClassifier, tuple[str, ...]]:
    """The local forest for commits as scikit-learn fits it, and the names of its inputs."""
    return _CHANGES.estimator(table), _CHANGES.features


def fit(table: Table, starter: Model, ripening_days: int, learner: str = "jitguard") -> Fitted:
    """The third and last quarters of the ripe commits are each scored from what preceded them.

    Both decide the trust. The backtest is the last quarter.
    """
    ripe = table.ripe(ripening_days)
    half, last_quarter = len(ripe) // 2, len(ripe) * 3 // 4
    for_changes = _PAPER if learner == "paper" else _CHANGES

    def folds(learner: Recipe, forest: Forest) -> list[_Fold]:
        stretches = ((half, last_quarter), (last_quarter, len(ripe)))
        return [_fold(learner, forest, ripe, start, end, ripening_days) for start, end in stretches]

    change_folds = folds(for_changes, starter.changes.starter)
    changes, odds = _decide(for_changes, starter.changes, change_folds, table, ripe)
    files, _ = _decide(_FILES, starter.files, folds(_FILES, starter.files.starter), table, ripe)
    scale = Scale("commits", quantiles(apply_curve(changes.curve, odds[-_SCALE_COMMITS:])))
    model = starter._replace(kind="trained", changes=changes, files=files, commit_scale=scale)

    third, last = change_folds
    if not _has_both(last.buggy):
        return Fitted(model, None)
    known = ripe.known_before(last_quarter)
    then, _ = _decide(for_changes, starter.changes, [third._replace(buggy=known.buggy[half:])], known)
    tested = ripe.rows(last_quarter, len(ripe))
    backtest = Backtest(
        tested.oids.tolist(),
        tested.times,
        tested.buggy,
        _stated(changes, tested.changes, last.local),
        apply_curve(starter.changes.curve, last.starter),
        tested.changes[:, CHANGE_LAYOUT.index("added")],
        tested.churn,
        changes.base_rate,
        tested.changes,
        last.local,
        _stated(then, tested.changes, last.local),
        shown_shares(table.change_waits())[last_quarter : len(ripe)],
    )
    return Fitted(model, backtest)


def backtest_of(model: Model, backtest: Backtest) -> Backtest:
    """The same test of another model, such as the one that an earlier `train` installed."""
    risks = _stated(model.changes, backtest.rows, backtest.local_odds)
    return replace(backtest, risks=risks, base_rate=model.changes.base_rate)


def _stated(scorer: Scorer, rows: Floats, local_odds: Floats) -> Floats:
    """`Model.change_risk` for each row, with `local_odds` in place of the local forest's."""
    odds = (1 - scorer.trust) * starter_odds(scorer.starter, rows) + scorer.trust * local_odds
    ceilings = [1.0 if Rows(row, {}).writes_code else scorer.base_rate / 2 for row in rows.tolist()]
    return np.minimum(apply_curve(scorer.curve, odds), ceilings)


def _fold(learner: Recipe, starter: Forest, ripe: Table, start: int, end: int, ripening_days: int) -> _Fold:
    known = ripe.known_before(start).ripe(ripening_days)
    rows, buggy = learner.examples(ripe.rows(start, end))
    odds = starter_odds(starter, rows)
    can_fit = _has_both(learner.examples(known)[1])
    return _Fold(odds, log_odds(learner.forest(known), rows) if can_fit else odds, buggy)


def _decide(
    learner: Recipe, starter: Scorer, folds: list[_Fold], table: Table, ripe: Table | None = None
) -> tuple[Scorer, Floats]:
    """The blend, calibrated on every example that it can score without having learned from it; and those scores.

    With `ripe`, a local forest that earns trust is fitted on it. Without, the folds must reach the table's end.
    """
    trust = 1.0 if learner.as_published else _trust([fold for fold in folds if _has_both(fold.buggy)])
    scorer = starter._replace(local=learner.forest(ripe) if trust and ripe is not None else None, trust=trust)
    odds = starter_odds(starter.starter, learner.examples(table)[0])
    if trust:
        stretches = [fold.blend(trust) for fold in folds]
        if scorer.local and ripe is not None:
            young = slice(len(learner.examples(ripe)[1]), None)
            stretches.append(
                (1 - trust) * odds[young] + trust * log_odds(scorer.local, learner.examples(table)[0][young])
            )
        odds = np.concatenate(stretches)
    return calibrated(scorer, odds, learner.waits(table)), odds


def _trust(folds: list[_Fold]) -> float:
    """The blend whose AUC most surely exceeds the starter's; 0 if none surely does."""
    if not folds:
        return 0.0

    def sure_gain(trust: float) -> float:
        gains = np.concatenate([placements(f.buggy, f.blend(trust)) - placements(f.buggy, f.starter) for f in folds])
        return float(gains.mean() - _STANDARD_ERRORS * gains.std(ddof=1) / np.sqrt(len(gains)))

    best = max(_TRUSTS, key=sure_gain)
    return best if sure_gain(best) > 0 else 0.0


def _has_both(buggy: Mask) -> bool:
    return bool(min(buggy.sum(), (~buggy).sum()) >= _MIN_TO_JUDGE)
