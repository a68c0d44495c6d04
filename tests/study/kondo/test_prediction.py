import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from jitguard.evaluation.measures import auc
from jitguard.evaluation.online import Schedule
from jitguard.features.kamei import METRICS
from jitguard.study.kondo.prediction import normalised, predict_steps, prediction_measures
from jitguard.study.kondo.recovery import recovery_measures
from jitguard.study.kondo.smotuned import quick_coefficients, smote, tuned_regression


def test_recovery_measures_on_the_papers_example():
    # Section 5.5.1: three true fixes, and a linker that finds one of them and one clean commit.
    found = recovery_measures({"a", "b", "c"}, ["a", "b"], {"a", "x"})
    assert found == {"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5, "recovery_rate": 1 / 2}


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


def test_smote_fills_in_between_nearest_neighbours():
    rows = np.array([0.0, 1, 100, 101, *range(500, 600)])[:, None]
    sample, buggy = smote(rows, rows[:, 0] < 500, 50, 1, 0.5, np.random.default_rng(0))
    made, clean = sample[buggy, 0], sample[~buggy, 0]
    assert len(set(made)) == len(set(clean)) == 50
    assert ((made >= 0) & (made <= 1) | (made >= 100) & (made <= 101)).all()
    assert set(clean) <= set(range(500, 600))


def test_quick_coefficients_are_scikit_learns():
    random = np.random.default_rng(0)
    rows = random.standard_t(2, size=(200, 5))
    buggy = rows[:, 0] - rows[:, 1] + random.normal(size=200) > 1
    expected = LogisticRegression(solver="liblinear", tol=1e-8).fit(rows, buggy).coef_[0]
    assert quick_coefficients(rows, buggy) == pytest.approx(expected, abs=1e-3)


def test_tuned_regression_learns_a_rare_class():
    random = np.random.default_rng(0)
    rows = random.normal(size=(800, 4))
    buggy = rows[:, 0] + 0.3 * random.normal(size=800) > 1.4
    risks = tuned_regression(rows[:400], buggy[:400], random).predict_proba(rows[400:])[:, 1]
    assert auc(buggy[400:], risks) > 0.95
    assert np.mean(risks[buggy[400:]] > 0.5) > 0.8


def test_a_step_knows_no_later_fix():
    days, rows = np.arange(400.0), np.random.default_rng(0).normal(size=(400, 3))
    known = np.where(rows[:, 0] > 0.5, days + 5, np.inf)

    def risks(fixed):
        return predict_steps(rows, days, fixed, Schedule(gap=10, steps=4), 0, range(1))

    assert [row for row, _ in risks(known)] == list(range(160, 190))
    assert risks(np.minimum(known, 160)) == risks(known) != risks(np.where(rows[:, 1] > 1, 159, known))
