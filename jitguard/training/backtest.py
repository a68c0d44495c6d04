"""Scores made forward in time, beside the score that needs no model: lines added."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from jitguard.model.orders import by_risk, oneway
from jitguard.training import measures
from jitguard.training.table import Floats, Integers, Mask


@dataclass(frozen=True)
class Backtest:
    """The latest ripe commits, oldest first, with a model's chances for them and what later became of them.

    The blend and the calibration are the model's own. Its local forest has learned from these commits, so one that
    knew only earlier commits and earlier fixes stands in for it.
    """

    oids: list[str]
    times: Integers
    buggy: Mask
    risks: Floats
    starter_risks: Floats
    lines_added: Floats
    """To production source files."""
    churn: Integers
    base_rate: float
    rows: Floats
    local_odds: Floats
    """From the forest that stands in for the model's local one."""
    forward_risks: Floats
    """With the blend and the calibration, too, decided before these commits."""
    shown: Floats
    """The share of each commit's chance that has had time to come true."""

    @property
    def due(self) -> Floats:
        """The chance that each commit has needed a fix by now."""
        return self.risks * self.shown

    def table(self) -> dict[str, dict[str, float]]:
        """The measures of the model, the starter and the baseline."""
        buggy = self.buggy
        # Size calls as many commits risky as the model does.
        size_threshold = float(np.quantile(self.lines_added, np.mean(self.risks <= self.base_rate)))
        starter_threshold = float(np.quantile(self.starter_risks, np.mean(self.risks <= self.base_rate)))
        columns = {
            "jitguard": (self.risks, self.base_rate),
            "starter": (self.starter_risks, starter_threshold),
            "lines_added": (self.lines_added, size_threshold),
        }
        table = {
            name: ranking_measures(buggy, scores, self.lines_added, self.churn, threshold)
            for name, (scores, threshold) in columns.items()
        }
        table["jitguard"]["calibration_error"] = measures.calibration_error(buggy, self.due)
        table["jitguard"]["forward_calibration_error"] = measures.calibration_error(
            buggy, self.forward_risks * self.shown
        )
        table["jitguard"]["mean_chance"] = float(self.risks.mean())
        table["jitguard"]["mean_chance_by_now"] = float(self.due.mean())
        return table


def ranking_measures(buggy: Mask, scores: Floats, sizes: Floats, churn: Integers, threshold: float) -> dict[str, float]:
    order = by_risk("cbs", scores.tolist(), churn.tolist(), threshold)
    return {
        "auc": measures.auc(buggy, scores),
        "auc_similar_size": measures.auc_within_sizes(buggy, scores, sizes),
        "caught_in_top_10": measures.caught_in_top(buggy, scores, 0.1),
        "caught_in_top_20": measures.caught_in_top(buggy, scores, 0.2),
        "recall_at_20": measures.recall_at_effort(buggy[order], churn[order]),
        "false_alarms": measures.false_alarms_before_first_hit(buggy[order]),
    }


def best_oneway_metric(
    candidates: Sequence[str], metrics: Sequence[Mapping[str, float | None]], buggy: Mask, churn: Integers
) -> str:
    """OneWay's training (Fu and Menzies 2017): the metric whose order has the best Recall@20%."""

    def recall(metric: str) -> float:
        order = oneway(metric, metrics)
        return measures.recall_at_effort(buggy[order], churn[order])

    return max(candidates, key=recall)
