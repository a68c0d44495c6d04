"""The charts on the study's HTML page."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from jitguard.report.figures import Chart, chart, drawing
from jitguard.settings import PAPER_VARIANTS
from jitguard.study.results import StudyResult, StudyRow, column, grouped
from jitguard.terminal import printable

_CLASSIFIERS = {"rf": "random forest", "lr": "logistic regression", "nb": "naive Bayes"}


def charts(result: StudyResult) -> Iterator[Chart]:
    wrong = [row | {"share": row["mislabelled"] / row["changes"]} for row in result["disagreement"]]
    yield _dots(wrong, "table", "share", "share of changes", "Changes that a variant labels otherwise than ra does.")
    for classifier, name in _CLASSIFIERS.items():
        models = [row for row in result["models"] if row["classifier"] == classifier and not row["balanced"]]
        yield _dots(models, "table", "auc", "AUC", f"The {name}, by the labels that it learned from.")
    cbs = [row for row in result["effort"] if row["order"] == "cbs"]
    yield _dots(cbs, "table", "recall_at_20", "Recall@20%", "CBS, by the labels that it learned from.")
    if forests := [row for row in result["importance"] if row["classifier"] == "rf"]:
        metrics = sorted(grouped(forests, "metric").values(), key=lambda own: -fmean(column(own, "importance")))
        forests = [row for own in metrics for row in own]
        caption = "Permutation importance in the random forest, averaged over the tables that keep the metric."
        yield _dots(forests, "metric", "importance", "rise in the share of wrong calls", caption)


def _dots(rows: list[StudyRow], down: str, measure: str, axis: str, caption: str) -> Chart:
    """A line of dots for each value of `down`, and a colour for each variant."""
    names = [name for (name,) in grouped(rows, down)]
    with drawing(height=1.3 + 0.22 * len(names)) as figure:
        axes = figure.subplots()
        groups = grouped(rows, "labels", down)
        for labels, offset in zip(PAPER_VARIANTS, np.linspace(-0.2, 0.2, len(PAPER_VARIANTS)), strict=True):
            means = [fmean(column(groups[labels, name], measure)) for name in names]
            axes.scatter(means, np.arange(len(names)) + offset, s=16, label=labels)
        axes.set_yticks(range(len(names)), list(map(printable, names)))
        axes.set(xlabel=axis, ylim=(len(names) - 0.5, -0.5))
        figure.legend(loc="outside upper center", ncols=4)
        return chart(figure, caption)
