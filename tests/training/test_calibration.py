"""Stated chances on histories whose true chances are known."""

import numpy as np
import pytest
from scipy.special import expit

from jitguard.model.storage import load_starter
from jitguard.training.calibration import calibrated, fit_curve, shown_shares
from jitguard.training.table import NEVER, Waits


def test_chances_count_the_fixes_that_have_yet_to_come():
    chance, turns = np.random.default_rng(0), np.arange(8_000)
    odds = chance.normal(size=len(turns))
    true = expit(1.2 * odds - 1)
    fixed = turns + 1 + chance.exponential(2_000, len(turns)).round()
    fixed = np.where((chance.random(len(turns)) < true) & (fixed < len(turns)), fixed, NEVER)
    assert np.isfinite(fixed[4_000:]).mean() < 0.65 * true.mean()

    scorer = calibrated(load_starter().changes, odds, Waits(turns, fixed))
    assert scorer.base_rate == pytest.approx(true.mean(), abs=0.03)
    assert scorer.curve(1.0) == pytest.approx(expit(0.2), abs=0.06)


def test_without_fixes_nothing_is_pending_and_nothing_certain():
    assert shown_shares(Waits(np.arange(3), np.full(3, NEVER))).tolist() == [1, 1, 1]
    assert 0.001 < fit_curve(np.linspace(-1, 1, 50), np.zeros(50, bool))(0.0) < 0.05


def test_a_misleading_score_gets_a_flat_curve_not_a_reversed_one():
    odds = np.linspace(-1, 1, 200)
    curve = fit_curve(odds, odds < -0.5)
    assert curve(-1.0) < curve(1.0) == pytest.approx(0.25, abs=0.02)
