"""Is the model any good here, and are its chances calibrated? Both from the backtest alone."""

from math import isnan

import numpy as np
from matplotlib.ticker import PercentFormatter
from scipy.stats import binomtest

from jitguard.evaluation import measures
from jitguard.evaluation.backtest import Backtest
from jitguard.output.html import BLUE, GREY, ORANGE, Html, columns, drawing, join, svg, table, tag
from jitguard.output.report.wording import caution, day, note
from jitguard.output.terminal import percent

_MEASURES = {
    "auc": "AUC (0.5 is chance)",
    "auc_similar_size": "AUC among commits of similar size",
    "caught_in_top_10": "Buggy commits in the riskiest 10%",
    "caught_in_top_20": "Buggy commits in the riskiest 20%",
    "recall_at_20": "Found by reading 20% of the lines",
}
_RESAMPLES = 300
_COMMITS_PER_BIN = 60


def accuracy(backtest: Backtest) -> Html:
    scores = backtest.table()
    rows = [
        [title, *(_figure(measure, scores[name][measure]) for name in ("jitguard", "starter", "lines_added"))]
        for measure, title in _MEASURES.items()
    ]
    gain = scores["jitguard"]["auc"] - scores["lines_added"]["auc"]
    low, high = _gain_interval(backtest)
    answer = "better than" if low > 0 else "worse than" if high < 0 else "about as well as"
    buggy = int(backtest.buggy.sum())
    return join(
        tag(
            "p",
            tag("b", f"It ranks commits {answer} counting added lines."),
            f" The difference in AUC is {gain:+.3f} (95% interval: {low:+.3f} to {high:+.3f}).",
        ),
        columns(
            _gains_chart(backtest),
            join(
                table(["", "jitguard", "Starter", "Size"], rows),
                note(
                    f"Tested on {len(backtest.oids):,} commits from {day(backtest.times[0])} to "
                    f"{day(backtest.times[-1])}, of which {buggy:,} later needed a fix. The model knew only earlier "
                    "commits and earlier fixes. Starter is the model before training, and size is lines added."
                    f"{caution(buggy)}"
                ),
            ),
        ),
    )


def calibration(backtest: Backtest) -> Html:
    order = np.argsort(backtest.risks, kind="stable")
    groups = np.array_split(order, int(np.clip(len(order) // _COMMITS_PER_BIN, 2, 8)))
    stated = np.array([backtest.risks[group].mean() for group in groups])
    observed = np.array([backtest.buggy[group].mean() for group in groups])
    bounds = np.array([_interval(int(backtest.buggy[group].sum()), len(group)) for group in groups]).T
    with drawing() as figure:
        axes = figure.subplots()
        top = min(1.0, 1.05 * max(stated.max(), bounds.max()))
        axes.plot([0, top], [0, top], color=GREY, linestyle=":", label="perfect")
        axes.vlines(stated, *bounds, color=BLUE, alpha=0.35, linewidth=3)
        axes.plot(stated, observed, "o-", color=BLUE, markersize=4, label="jitguard")
        axes.set(xlabel="stated chance", ylabel="needed a fix", xlim=(0, top), ylim=(0, top))
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.legend(loc="upper left")
        chart = svg(figure, "The same commits, in equal groups by stated chance. Bars are 95% intervals.")
    mean, rate = float(backtest.risks.mean()), float(backtest.buggy.mean())
    low, high = _interval(int(backtest.buggy.sum()), len(order))
    answer = "ran high" if mean > high else "ran low" if mean < low else "were right on average"
    error = measures.calibration_error(backtest.buggy, backtest.risks)
    rows = [
        [f"{percent(backtest.risks[g[0]])} to {percent(backtest.risks[g[-1]])}", f"{len(g):,}", percent(s), percent(o)]
        for g, s, o in zip(groups, stated, observed, strict=True)
    ]
    return join(
        tag(
            "p",
            tag("b", f"The stated chances {answer}."),
            f" The model said {percent(mean)} overall, and {percent(rate)} have needed a fix so far. The mean gap is "
            f"{100 * error:.1f} points.",
            " Part of it may be bugs that are yet to be found." if mean > high else "",
        ),
        columns(chart, table(["Stated chance", "Commits", "Mean stated", "Needed a fix"], rows)),
    )


def _figure(measure: str, value: float) -> str:
    return "-" if isnan(value) else f"{value:.3f}" if measure.startswith("auc") else percent(value)


def _interval(successes: int, trials: int) -> tuple[float, float]:
    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return float(low), float(high)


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


def _gains_chart(backtest: Backtest) -> Html:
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
        return svg(figure, "A higher curve finds more for the same number of reviews.")
