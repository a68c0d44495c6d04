"""A study's result as one HTML page: plots first, then its tables."""

from collections.abc import Iterator
from statistics import fmean

import numpy as np

from jitguard.output import html
from jitguard.output.study import digest, heading
from jitguard.output.terminal import printable
from jitguard.study.changes import VARIANTS
from jitguard.study.results import Result, Row, column, grouped

_CLASSIFIERS = {"rf": "random forest", "lr": "logistic regression", "nb": "naive Bayes"}
_PLOTTED_LINKERS = 5


def study_page(result: Result) -> str:
    title, summary, views = digest(result)
    plots = _szz_plots(result) if result["study"] == "szz" else _links_plots(result)
    return html.page(
        title,
        *(html.tag("p", line, class_="note") for line in (*summary, *result.get("notes", ()))),
        html.section("At a glance", html.columns(*plots)),
        *(html.section(v.title, html.table(v.header, v.rows, text_columns=v.text_columns)) for v in views),
    )


def _szz_plots(result: Result) -> Iterator[html.Html]:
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


def _dots(rows: list[Row], down: str, measure: str, axis: str, caption: str) -> html.Html:
    """A line of dots for each value of `down`, and a colour for each variant."""
    names = [name for (name,) in grouped(rows, down)]
    with html.drawing(height=1.3 + 0.22 * len(names)) as figure:
        axes = figure.subplots()
        groups = grouped(rows, "labels", down)
        for labels, offset in zip(VARIANTS, np.linspace(-0.2, 0.2, len(VARIANTS)), strict=True):
            means = [fmean(column(groups[labels, name], measure)) for name in names]
            axes.scatter(means, np.arange(len(names)) + offset, s=16, label=labels)
        axes.set_yticks(range(len(names)), list(map(printable, names)))
        axes.set(xlabel=axis, ylim=(len(names) - 0.5, -0.5))
        figure.legend(loc="outside upper center", ncols=4)
        return html.svg(figure, caption)


def _links_plots(result: Result) -> Iterator[html.Html]:
    for measure in ("f1", "recovery_rate"):
        yield _lines(result["recovery"], measure, heading(measure), "Finding the fixes: the best linkers.", sign=-1)
    for measure in ("auc", "f1"):
        if rows := [row for row in result["prediction"] if row["measure"] == measure and row["rank"]]:
            axis = f"distance in {heading(measure)}"
            yield _lines(rows, "difference", axis, "Prediction: the linkers nearest to having all links.", sign=1)


def _lines(rows: list[Row], measure: str, axis: str, caption: str, *, sign: int) -> html.Html:
    """The linkers with the lowest `sign` times `measure`, beside `ke`, which recovers nothing."""
    linkers = {linker: own for (linker,), own in grouped(rows, "linker").items()}
    ranked = sorted(linkers, key=lambda name: (name != "ke", sign * fmean(column(linkers[name], measure))))
    with html.drawing(height=3.5) as figure:
        axes = figure.subplots()
        for name in ranked[:_PLOTTED_LINKERS]:
            axes.plot(column(linkers[name], "deleted"), column(linkers[name], measure), marker="o", label=name)
        axes.set(xlabel="links deleted, %", ylabel=axis, xticks=sorted(set(column(rows, "deleted"))))
        figure.legend(loc="outside upper center", ncols=3)
        return html.svg(figure, caption)
