"""Charts of where bugs come from, and of what drives risk."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from jitguard.features.rows import CHANGE_FEATURES
from jitguard.report.figures import BLUE, GREY, Chart, chart, drawing
from jitguard.report.wording import moment
from jitguard.training.table import Table

_MAX_PERIODS = 48
_SIZES = {"0": 0, "1-3": 1, "4-10": 4, "11-30": 11, "31-100": 31, "101-300": 101, "over 300": 301}
_TOPICS = {
    "amount of new code": "new_lines inserted_lines added la tokens names novel_names characters longest_site",
    "branches and loops": "branches loops exits logic comparisons depth max_depth",
    "calls and assignments": "calls members assignments commas state",
    "errors, nulls and resources": "errors nulls resources concurrency",
    "sizes and arithmetic": "bounds indexing arithmetic",
    "spread over files and places": "sites spread code_files source_files nf nd ns entropy",
    "code rewritten or removed": "dropped_lines dropped_characters dropped_branches deleted ld is_removed",
    "code moved or reformatted": "moved_lines renamed_lines formatted_lines indented_lines similar_lines",
    "tests, docs and comments": "test_lines test_files docs_lines other_lines comment_lines",
    "earlier fixes nearby": "fixes recent_fixes fix_rate directory_fix_rate line_fix_share",
    "age and activity of the code": "length changes recent_changes idle_days directory_changes line_age_days "
    "line_origins lt age nuc is_new",
    "familiarity with the code": "authors ownership line_ownership experience ndev exp rexp sexp",
}
_TOPIC_OF = {name: topic for topic, names in _TOPICS.items() for name in names.split()}


def trend_chart(commits: Table, ripe: Table) -> Chart:
    dates = list(map(moment, commits.times.tolist()))
    months = np.array([12 * date.year + date.month - 1 for date in dates])
    # One commit with a wrong date should not stretch the axis.
    first, last = np.quantile(months, [0.002, 0.998], method="nearest")
    step = next((step for step in (1, 3, 6) if (last - first) // step < _MAX_PERIODS), 12)
    periods, index = np.unique(months.clip(first, last) // step, return_inverse=True)
    totals, buggy = np.bincount(index), np.bincount(index, commits.buggy)
    years, width = (periods + 0.5) * step / 12, 0.85 * step / 12
    with drawing(10.6, 2.5) as figure:
        counts, rates = figure.subplots(1, 2, sharex=True)
        counts.bar(years, totals, width, color="#cfd7e0", label="all")
        counts.bar(years, buggy, width, color=BLUE, label="later needed a fix")
        counts.set_ylabel("commits to source code")
        counts.legend(ncols=2, loc="lower left", bbox_to_anchor=(0, 0.98), borderpad=0)
        rates.plot(years, buggy / totals, "o-", color=BLUE, markersize=3)
        rates.set(ylabel="later needed a fix", ylim=(0, None))
        rates.yaxis.set_major_formatter(PercentFormatter(1, 0))
        if len(ripe) < len(commits):
            rates.axvspan(months[len(ripe)].clip(first, last) / 12, years[-1] + width / 2, color=GREY, alpha=0.2, lw=0)
        rates.xaxis.set_major_locator(MaxNLocator(7, integer=bool(last - first >= 24)))
        rates.xaxis.set_major_formatter(lambda year, _: f"{year:.0f}" if last - first >= 24 else _month(year))
        period = {1: "month", 3: "quarter", 6: "half year", 12: "year"}[step]
        return chart(
            figure,
            f"By {period}. Recent commits have had less time to show their bugs, so a fall at the end is not yet "
            "progress. Those in the shaded part are too young to learn from.",
        )


def _month(year: float) -> str:
    return f"{int(year)}-{int(year % 1 * 12) + 1:02}"


def topic_chart(contributions: Sequence[Mapping[str, float]]) -> Chart:
    weights: dict[str, float] = defaultdict(float)
    for parts in contributions:
        by_topic: dict[str, float] = defaultdict(float)
        for name, part in parts.items():
            by_topic[_TOPIC_OF.get(name, "other features of the code")] += part
        for topic, part in by_topic.items():
            weights[topic] += abs(part)
    total = sum(weights.values()) or 1.0
    topics = sorted((topic for topic in weights if weights[topic] / total >= 0.005), key=weights.__getitem__)
    with drawing() as figure:
        axes = figure.subplots()
        bars = axes.barh(topics, [weights[topic] / total for topic in topics], color=BLUE, height=0.7)
        axes.bar_label(bars, fmt="{:.0%}", padding=3)
        axes.margins(x=0.12)
        axes.grid(False)
        axes.xaxis.set_visible(False)
        axes.spines["bottom"].set_visible(False)
        return chart(
            figure,
            f"Each topic's share in moving the scores of the latest {len(contributions):,} commits, up or down. "
            "It shows what the model leans on, not what causes bugs.",
        )


def size_chart(ripe: Table) -> Chart:
    bins = np.searchsorted(list(_SIZES.values()), ripe.changes[:, CHANGE_FEATURES.index("new_lines")], "right") - 1
    totals, buggy = np.bincount(bins), np.bincount(bins, ripe.buggy)
    filled = np.flatnonzero(totals)
    with drawing() as figure:
        axes = figure.subplots()
        names = [f"{list(_SIZES)[index]}\n({totals[index]:,})" for index in filled]
        axes.bar_label(axes.bar(names, buggy[filled] / totals[filled], color=BLUE, width=0.7), fmt="{:.0%}", padding=2)
        axes.set(xlabel="new lines of production code (commits)", ylabel="later needed a fix")
        axes.margins(y=0.1)
        axes.xaxis.grid(False)
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        return chart(figure, "What happened in this history, by the size of the commit. No model is involved.")
