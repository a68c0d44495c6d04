import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from jitguard.study.kondo.smotuned import quick_coefficients, smote, tuned_regression
from jitguard.training.measures import auc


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
    expected = LogisticRegression(tol=1e-8).fit(rows, buggy).coef_[0]
    assert quick_coefficients(rows, buggy) == pytest.approx(expected, abs=1e-3)


def test_tuned_regression_learns_a_rare_class():
    random = np.random.default_rng(0)
    rows = random.normal(size=(800, 4))
    buggy = rows[:, 0] + 0.3 * random.normal(size=800) > 1.4
    risks = tuned_regression(rows[:400], buggy[:400], random).predict_proba(rows[400:])[:, 1]
    assert auc(buggy[400:], risks) > 0.95
    assert np.mean(risks[buggy[400:]] > 0.5) > 0.8
