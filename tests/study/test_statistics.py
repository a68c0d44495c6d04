import numpy as np
import pytest

from jitguard.study.statistics import cliffs_delta, magnitude, rank_shift, scott_knott_esd, signed_rank_p


def test_signed_rank_test_counts_sign_patterns():
    # Of 32 patterns, 3 have negative ranks that sum to 2 or less.
    assert signed_rank_p([1, -2, 3, 4, 5, 0], "greater") == pytest.approx(3 / 32)
    assert signed_rank_p([-1, 2, -3, -4, -5], "less") == pytest.approx(3 / 32)


def test_bonferroni_multiplies_up_to_one():
    assert signed_rank_p([1, -2, 3, 4, 5], "greater", tests=3) == pytest.approx(9 / 32)
    assert signed_rank_p([-1, -2], "greater", tests=3) == signed_rank_p([0, 0], "greater") == 1


def test_cliffs_delta():
    # Of 9 pairs, 6 are above, 1 below and 2 tied.
    assert cliffs_delta([2, 3, 4], [1, 2, 3]) == pytest.approx(5 / 9)
    assert cliffs_delta([1, 1], [1, 1]) == 0
    assert list(map(magnitude, (0.1, -0.147, 0.4, -0.5))) == ["negligible", "small", "medium", "large"]


def around(means, repeats):
    """Samples with a standard deviation near 1."""
    return {name: (mean + np.tile([-1, 1], repeats // 2)).tolist() for name, mean in means.items()}


def test_scott_knott_groups_what_lies_close():
    samples = around({"c": 5.1, "a": 10, "d": 5, "b": 10.05, "e": 0}, 100)
    assert scott_knott_esd(samples) == {"a": 1, "b": 1, "c": 2, "d": 2, "e": 3}
    assert scott_knott_esd(samples, highest_first=False) == {"e": 1, "c": 2, "d": 2, "a": 3, "b": 3}


def test_scott_knott_needs_both_an_effect_and_significance():
    assert scott_knott_esd(around({"a": 0.15, "b": 0}, 10_000)) == {"a": 1, "b": 1}
    assert scott_knott_esd(around({"a": 0.25, "b": 0}, 10_000)) == {"a": 1, "b": 2}
    assert scott_knott_esd(around({"a": 0.5, "b": 0}, 4)) == {"a": 1, "b": 1}


def test_scott_knott_on_samples_without_spread():
    assert scott_knott_esd({"a": [0.1] * 10, "b": [0.7] * 10, "c": [0.1] * 10}) == {"b": 1, "a": 2, "c": 2}
    assert scott_knott_esd({"a": [1], "b": [3], "c": [1]}) == {"b": 1, "a": 2, "c": 2}


def test_rank_shift():
    first, second = {"nf": 1, "la": 2, "lt": 3, "age": 4}, {"nf": 1, "la": 4, "lt": 2, "age": 3}
    # At rank 2, la moves by 2 and lt by 1.
    assert [rank_shift(first, second, rank) for rank in (1, 2, 3)] == [0, 3 / 4, 2 / 4]
