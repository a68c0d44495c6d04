"""The study's summary and tables, numbered as in the paper."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from jitguard.study.digest import Digest, Outlook, grid
from jitguard.study.results import StudyResult, StudyRow, column, grouped

_MODEL_TABLES = (
    ("AUC (table 6)", "auc", False),
    ("AUC, undersampled (table 8)", "auc", True),
    ("F1, undersampled", "f1", True),
    ("G-mean, undersampled", "g_mean", True),
    ("Wasted effort in thousands of lines, undersampled (table 15)", "wasted_effort", True),
    ("Overall effort in thousands of lines, undersampled (table 15)", "overall_effort", True),
)


def digest(result: StudyResult) -> Digest:
    summary = [
        f"Means over {result['bootstraps']} out-of-sample bootstraps, seed {result['seed']}; tested on ra labels.",
        "Columns name a model (rf forest, lr logistic regression, nb naive Bayes) and the labels it learned from.",
        "* marks a model worse than ra's: Wilcoxon with Bonferroni, and a Cliff's delta that is not negligible.",
    ]
    return Digest("SZZ mislabelling, after Fan et al. 2019", summary, list(_views(result)))


def _views(result: StudyResult) -> Iterator[Outlook]:
    yield Outlook(
        "Labels against ra's (tables 3 and 4)",
        ["table", "labels", "changes", "buggy", "mislabelled", "false positives", "false negatives"],
        [
            [
                *(row["table"], row["labels"]),
                *(f"{row[name]:,}" for name in ("changes", "buggy", "mislabelled")),
                *(f"{row[f'{name}s']:,} {row[f'{name}_rate']:4.0%}" for name in ("false_positive", "false_negative")),
            ]
            for row in result["disagreement"]
        ],
        2,
    )
    dropped = [[row["table"], row["metric"], row["reason"]] for row in result["dropped"]]
    yield Outlook("Metrics left out", ["table", "metric", "reason"], dropped, 3)
    for title, measure, balanced in _MODEL_TABLES:
        models = [row for row in result["models"] if row["balanced"] is balanced]
        yield _scores(title, models, "classifier", measure, result["comparisons"])
    yield _scores("Recall@20% (table 17)", result["effort"], "order", "recall_at_20", result["comparisons"])
    if result["importance"]:
        yield from _importance_views(result)


def _scores(title: str, rows: list[StudyRow], kind: str, measure: str, comparisons: list[StudyRow]) -> Outlook:
    def model(row: StudyRow) -> tuple[Any, ...]:
        return tuple(map(row.get, ("table", "labels", kind, "balanced")))

    def cell(row: StudyRow) -> str:
        number = f"{row[measure] / 1000:.1f}" if measure.endswith("effort") else f"{row[measure]:.3f}"
        return number + ("*" if model(row) in worse else " ")

    worse = {model(row) for row in comparisons if row["measure"] == measure and row["worse"]}
    rows = [row for alike in grouped(rows, kind).values() for row in alike]
    if len(grouped(rows, "table")) > 1:
        rows += [
            {"table": "(mean)", kind: name, "labels": labels, measure: fmean(column(own, measure))}
            for (name, labels), own in grouped(rows, kind, "labels").items()
        ]
    return grid(title, rows, ["table"], [kind, "labels"], cell)


def _importance_views(result: StudyResult) -> Iterator[Outlook]:
    ranks = [row for alike in grouped(result["importance"], "classifier").values() for row in alike]
    title = f"Metrics that rank first, over {result['importance_bootstraps']} bootstraps"
    first = [row for row in ranks if row["rank"] == 1]
    yield grid(title, first, ["table", "classifier"], ["labels"], lambda row: row["metric"])._replace(text_columns=6)
    counts = [
        dict(zip(("metric", "classifier", "labels"), key, strict=True), ranks=column(own, "rank"))
        for key, own in grouped(ranks, "metric", "classifier", "labels").items()
    ]
    yield grid(
        "Tables in which a metric ranks first / in the top three (table 20)",
        counts,
        ["metric"],
        ["classifier", "labels"],
        lambda row: f"{row['ranks'].count(1)}/{sum(rank <= 3 for rank in row['ranks'])}",
    )
    yield grid(
        "Mean rank shift against ra's model (table 19)",
        [row for alike in grouped(result["mean_rank_shifts"], "classifier").values() for row in alike],
        ["classifier", "rank"],
        ["labels"],
        lambda row: f"{row['shift']:.2f} (p {row['p_value']:.3f})",
    )
