"""Each measure against an example small enough to work by hand."""

from math import isnan, sqrt

import numpy as np
import pytest
from sklearn import metrics

from jitguard.model.orders import cbs, cbs_plus, oneway
from jitguard.study.confusion import Confusion
from jitguard.study.kondo.effort import cost_effort, inspected_share, normalised_popt
from jitguard.training import measures


def test_auc_counts_a_tie_as_half():
    # The buggy 3 beats 1 and ties with 3; the buggy 2 beats 1 and loses to 3.
    assert measures.auc([1, 1, 0, 0], [3, 2, 3, 1]) == 2.5 / 4
    assert isnan(measures.auc([1, 1], [1, 2]))


def test_auc_within_sizes_compares_only_changes_of_a_size():
    buggy, sizes = [0, 0, 0, 1, 0, 1, 1, 1], [1, 1, 1, 1, 9, 9, 9, 9]
    assert measures.auc(buggy, sizes) == 0.75
    assert measures.auc_within_sizes(buggy, sizes, sizes, bins=2) == 0.5
    # Among the small, the bug wins its 3 pairs; among the large, one of 3 does.
    assert measures.auc_within_sizes(buggy, [1, 2, 3, 4, 7, 5, 6, 8], sizes, bins=2) == pytest.approx(4 / 6)


def test_caught_in_top_shares_out_a_tie_at_the_cut():
    # Two places: the 9, and a third of each 5, of which one is buggy.
    assert measures.caught_in_top([1, 1, 0, 0, 1], [9, 5, 5, 5, 1], 0.4) == pytest.approx((1 + 1 / 3) / 3)


def test_recall_at_20_leaves_out_the_change_that_crosses_the_line():
    assert measures.recall_at_effort([1, 0, 1, 1, 1], [0, 5, 15, 1, 79]) == 2 / 4


def test_ifa_counts_the_clean_changes_before_the_first_bug():
    assert [measures.false_alarms_before_first_hit(order) for order in ([0, 0, 1, 0], [1, 0], [0, 0])] == [2, 0, 2]


def test_calibration_error_weights_bins_by_size():
    # Three at 0.1 with no bug, one at 0.8 with one.
    assert measures.calibration_error([0, 0, 0, 1], [0.1, 0.1, 0.1, 0.8]) == pytest.approx((3 * 0.1 + 0.2) / 4)


def test_measures_of_calls():
    counts = Confusion.of([1, 1, 1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert counts == (3, 1, 2, 4)
    assert (counts.precision, counts.recall, counts.f1) == (3 / 4, 3 / 5, 2 / 3)
    assert (counts.false_positive_rate, counts.false_negative_rate) == (1 / 5, 2 / 5)
    assert counts.g_mean == pytest.approx(sqrt(3 / 5 * 4 / 5))
    assert counts.mcc == pytest.approx((3 * 4 - 1 * 2) / sqrt(4 * 5 * 5 * 6))


def test_measures_of_no_calls_are_zero():
    counts = Confusion.of([1, 0], [0, 0])
    assert (counts.precision, counts.f1, counts.g_mean, counts.mcc) == (0, 0, 0, 0)


def test_wasted_and_overall_effort():
    lines = Confusion.of([1, 0, 0, 1], [1, 1, 0, 0], lines=[10, 200, 3000, 40000])
    assert (lines.false_alarms, lines.alarms) == (200, 210)


def test_measures_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    buggy = random.random(300) < 0.3
    risks = (random.random(300) + 0.3 * buggy).round(1)
    counts = Confusion.of(buggy, risks >= 0.6)
    assert measures.auc(buggy, risks) == pytest.approx(metrics.roc_auc_score(buggy, risks))
    assert counts.f1 == pytest.approx(metrics.f1_score(buggy, risks >= 0.6))
    assert counts.mcc == pytest.approx(metrics.matthews_corrcoef(buggy, risks >= 0.6))


def test_pii_and_cost_effort_stop_at_the_budget():
    buggy, churn = [0, 1, 1, 0, 1], [400, 600, 1, 999, 5]
    assert (inspected_share(churn, 1000), cost_effort(buggy, churn, 1000)) == (2 / 5, 1 / 3)
    assert (inspected_share(churn, 2000), cost_effort(buggy, churn, 2000)) == (4 / 5, 2 / 3)


def test_normalised_popt():
    # In bugs times lines, the best order (1, 3, clean 6) covers 0.5 + 4.5 + 12 = 17, and its reverse 3.
    assert normalised_popt([1, 1, 0], [1, 3, 6]) == 1
    assert normalised_popt([0, 1, 1], [6, 3, 1]) == 0
    assert normalised_popt([1, 0, 1], [3, 6, 1]) == pytest.approx((1.5 + 6 + 1.5 - 3) / (17 - 3))
    assert isnan(normalised_popt([0, 0], [1, 2]))


def test_cbs_reads_risky_changes_first_and_small_before_large():
    risks, churn = [0.1, 0.9, 0.6, 0.4], [1, 40, 30, 2]
    assert cbs(risks, churn, 0.5) == [2, 1, 0, 3]
    assert cbs_plus(risks, churn, 0.5) == [1, 2, 3, 0]


def test_oneway_multiplies_lt_back_by_nf():
    rows = [{"lt": 10, "nf": 5, "age": 1}, {"lt": 20, "nf": 1, "age": 2}]
    assert (oneway("lt", rows), oneway("age", rows)) == ([1, 0], [0, 1])
