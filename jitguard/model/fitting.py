"""Fitting local forests, and deciding by a check forward in time how far to trust them."""

from dataclasses import dataclass

from jitguard.evaluation.backtest import Backtest
from jitguard.features.rows import CHANGE_FEATURES
from jitguard.model.forests import apply_curve, fit_curve, grow, log_odds, quantiles
from jitguard.model.risk import Model, Scale, Scorer
from jitguard.model.table import Table

MIN_BUGGY = 20
MIN_CLEAN = 20


@dataclass(frozen=True)
class Fitted:
    model: Model
    backtest: Backtest | None


def can_learn_from(table: Table) -> bool:
    return bool(table.buggy.sum() >= MIN_BUGGY and (~table.buggy).sum() >= MIN_CLEAN)


def fit(table: Table, starter: Model, ripening_days: int) -> Fitted:
    ripe = table.ripe(ripening_days)
    cut = len(ripe) * 7 // 10
    later = ripe.rows(cut, len(ripe))
    local = grow(ripe.changes, ripe.buggy, CHANGE_FEATURES, CHANGE_FEATURES, n_estimators=50, min_samples_leaf=20)
    odds = log_odds(starter.changes.starter, ripe.changes)
    curve = fit_curve(odds, ripe.buggy)
    changes = Scorer(starter.changes.starter, local, 0.01, curve, float(ripe.buggy.mean()))
    risks = apply_curve(curve, odds)
    model = starter._replace(kind="trained", changes=changes, commit_scale=Scale("commits", quantiles(risks)))
    size = later.changes[:, CHANGE_FEATURES.index("added")]
    backtest = Backtest(
        later.oids.tolist(), later.times, later.buggy, risks[cut:], risks[cut:], size, later.churn, changes.base_rate
    )
    return Fitted(model, backtest)
