"""The charts on the study's HTML page."""

from collections.abc import Iterator
from statistics import fmean

from jitguard.report.figures import Chart, chart, drawing
from jitguard.study.kondo.wording import heading
from jitguard.study.results import StudyResult, StudyRow, column, grouped

_PLOTTED_LINKERS = 5


def charts(result: StudyResult) -> Iterator[Chart]:
    for measure in ("f1", "recovery_rate"):
        yield _lines(result["recovery"], measure, heading(measure), "Finding the fixes: the best linkers.", sign=-1)
    for measure in ("auc", "f1"):
        if rows := [row for row in result["prediction"] if row["measure"] == measure and row["rank"]]:
            axis = f"distance in {heading(measure)}"
            yield _lines(rows, "difference", axis, "Prediction: the linkers nearest to having all links.", sign=1)


def _lines(rows: list[StudyRow], measure: str, axis: str, caption: str, *, sign: int) -> Chart:
    """The linkers with the lowest `sign` times `measure`, beside `ke`, which recovers nothing."""
    linkers = {linker: own for (linker,), own in grouped(rows, "linker").items()}
    ranked = sorted(linkers, key=lambda name: (name != "ke", sign * fmean(column(linkers[name], measure))))
    with drawing(height=3.5) as figure:
        axes = figure.subplots()
        for name in ranked[:_PLOTTED_LINKERS]:
            axes.plot(column(linkers[name], "deleted"), column(linkers[name], measure), marker="o", label=name)
        axes.set(xlabel="links deleted, %", ylabel=axis, xticks=sorted(set(column(rows, "deleted"))))
        figure.legend(loc="outside upper center", ncols=3)
        return chart(figure, caption)
