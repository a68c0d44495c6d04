import numpy as np
import pytest

from jitguard.features.kamei import METRICS
from jitguard.study.kondo.online import Schedule
from jitguard.study.kondo.prediction import normalised, predict_steps, prediction_measures


def test_normalisation():
    raw = {name: np.array([float(value)]) for name, value in zip(METRICS, range(1, 15), strict=True)}
    assert normalised(raw).tolist() == [[1, 3, 4, 5 / 7, 6 / 7, 7 / 3, 9, 10, 11, 12, 14, 8]]


def test_prediction_measures():
    # CBS+ reads the false alarm of 100 lines, the bug of 900, the bug of 1,000, then the rest.
    buggy, risks = np.array([True, False, True, False]), np.array([0.9, 0.6, 0.4, 0.1])
    assert prediction_measures(buggy, risks, np.array([900, 100, 1000, 3000])) == pytest.approx(
        {"auc": 3 / 4, "precision": 1 / 2, "recall": 1 / 2, "f1": 1 / 2, "mcc": 0, "ifa": 1}
        | {"brier": (0.01 + 0.36 + 0.36 + 0.01) / 4}
        | {"pii_at_20": 2 / 4, "pii_at_1000": 2 / 4, "pii_at_2000": 3 / 4}
        | {"cost_effort_at_20": 1 / 2, "cost_effort_at_1000": 1 / 2, "cost_effort_at_2000": 1}
        | {"popt": (7950 - 1850) / (8150 - 1850)}
    )


def test_a_step_knows_no_later_fix():
    days, rows = np.arange(400.0), np.random.default_rng(0).normal(size=(400, 3))
    known = np.where(rows[:, 0] > 0.5, days + 5, np.inf)

    def risks(fixed):
        return predict_steps(rows, days, fixed, Schedule(gap=10, steps=4), 0, range(1))

    assert [row for row, _ in risks(known)] == list(range(160, 190))
    assert risks(np.minimum(known, 160)) == risks(known) != risks(np.where(rows[:, 1] > 1, 159, known))
