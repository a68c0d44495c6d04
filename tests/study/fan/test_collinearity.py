import numpy as np

from jitguard.study.fan.collinearity import dropped_metrics

A, B, C, D, NOISE = np.random.default_rng(0).normal(size=(5, 500))


def test_of_two_correlated_metrics_the_earlier_stays():
    columns = {"a": A, "b": B, "falling": -np.exp(A), "flat": np.ones(500), "fix": np.zeros(500)}
    expected = {"falling": "correlated with a (1.00)", "flat": "constant", "fix": "constant"}
    assert dropped_metrics(columns, flag="fix") == expected


def test_the_flag_stays_only_if_it_is_independent():
    assert dropped_metrics({"a": A, "b": B, "fix": 1.0 * (NOISE > 0)}, flag="fix") == {}
    dependent = {"a": A, "b": B, "fix": 1.0 * (B + NOISE > 0)}
    assert dropped_metrics(dependent, flag="fix") == {"fix": "not independent of b"}


def test_a_sum_of_others_is_redundant_though_it_is_correlated_with_none():
    columns = {"a": A, "b": B, "c": C, "sum": A + B + C + 0.1 * D, "fix": 1.0 * (NOISE > 0)}
    assert dropped_metrics(columns, flag="fix") == {"sum": "redundant (R² 1.00)"}
