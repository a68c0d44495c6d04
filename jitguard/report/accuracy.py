"""Is the model any good here, and are its chances calibrated? Both from the backtest alone."""

from typing import NamedTuple

import numpy as np
from matplotlib.ticker import PercentFormatter
from scipy.stats import binomtest

from jitguard.report.figures import BLUE, GREY, ORANGE, Chart, chart, drawing
from jitguard.training import measures
from jitguard.training.backtest import Backtest
from jitguard.training.table import Floats, Mask

_RESAMPLES = 300
_COMMITS_PER_BIN = 60


class Accuracy(NamedTuple):
    """The backtest's scores, with the 95% interval of the model's gain in AUC over size."""

    scores: dict[str, dict[str, float]]
    low: float
    high: float
    chart: Chart


class Group(NamedTuple):
    """Some commits' stated chances, and the share of them that needed a fix, with its 95% interval."""

    risks: Floats
    observed: float
    low: float
    high: float


class Calibration(NamedTuple):
    """How well the backtest's stated chances, as far as they are due by now, agree with what happened."""

    overall: Group
    groups: list[Group]
    error: float
    chart: Chart


def accuracy(backtest: Backtest) -> Accuracy:
    return Accuracy(backtest.table(), *_gain_interval(backtest), _gains_chart(backtest))


def calibration(backtest: Backtest) -> Calibration:
    risks, buggy = backtest.due, backtest.buggy
    bins = np.array_split(np.argsort(risks, kind="stable"), int(np.clip(len(risks) // _COMMITS_PER_BIN, 2, 8)))
    groups = [_group(risks[rows], buggy[rows]) for rows in bins]
    error = measures.calibration_error(buggy, risks)
    return Calibration(_group(risks, buggy), groups, error, _calibration_chart(groups))


def _group(risks: Floats, buggy: Mask) -> Group:
    interval = binomtest(int(buggy.sum()), len(buggy)).proportion_ci(method="wilson")
    return Group(risks, float(buggy.mean()), interval.low, interval.high)


def _calibration_chart(groups: list[Group]) -> Chart:
    stated, highs = [float(group.risks.mean()) for group in groups], [group.high for group in groups]
    with drawing() as figure:
        axes = figure.subplots()
        top = min(1.0, 1.05 * max(*stated, *highs))
        axes.plot([0, top], [0, top], color=GREY, linestyle=":", label="perfect")
        axes.vlines(stated, [group.low for group in groups], highs, color=BLUE, alpha=0.35, linewidth=3)
        axes.plot(stated, [group.observed for group in groups], "o-", color=BLUE, markersize=4, label="jitguard")
        axes.set(xlabel="stated chance, by now", ylabel="needed a fix", xlim=(0, top), ylim=(0, top))
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.legend(loc="upper left")
        return chart(figure, "The same commits, in equal groups by stated chance. Bars are 95% intervals.")


def _gain_interval(backtest: Backtest) -> tuple[float, float]:
    """A paired bootstrap of the model's AUC less that of size."""
    count = len(backtest.buggy)
    gains = [
        measures.auc(backtest.buggy[drawn], backtest.risks[drawn])
        - measures.auc(backtest.buggy[drawn], backtest.lines_added[drawn])
        for drawn in np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
    ]
    low, high = np.nanquantile(gains, [0.025, 0.975])
    return float(low), float(high)


def _gains_chart(backtest: Backtest) -> Chart:
    shares = np.linspace(0, 1, 51)
    with drawing(5.2, 2.9) as figure:
        axes = figure.subplots()
        for name, scores, colour in (("jitguard", backtest.risks, BLUE), ("size alone", backtest.lines_added, ORANGE)):
            caught = [measures.caught_in_top(backtest.buggy, scores, share) for share in shares]
            axes.plot(shares, caught, color=colour, linewidth=2, label=name, zorder=3 if colour == BLUE else 2)
        axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="chance")
        axes.set(xlabel="commits reviewed, riskiest first", ylabel="buggy commits found", xlim=(0, 1), ylim=(0, 1.02))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower right")
        return chart(figure, "A higher curve finds more for the same number of reviews.")
