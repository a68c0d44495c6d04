"""A study's result as a few titled tables, for the terminal and for Markdown; and whole, as CSV."""

import re
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from jitguard.output.tables import csv_text
from jitguard.output.terminal import printable
from jitguard.study.results import Result, Row, column, grouped

_MODEL_TABLES = (
    ("AUC (table 6)", "auc", False),
    ("AUC, undersampled (table 8)", "auc", True),
    ("F1, undersampled", "f1", True),
    ("G-mean, undersampled", "g_mean", True),
    ("Wasted effort in thousands of lines, undersampled (table 15)", "wasted_effort", True),
    ("Overall effort in thousands of lines, undersampled (table 15)", "overall_effort", True),
)
_HEADINGS = {"auc": "AUC", "f1": "F1", "mcc": "MCC", "brier": "Brier", "ifa": "IFA", "popt": "Popt"}
_PLAIN_MEASURES = ("auc", "precision", "recall", "f1", "mcc", "brier")


class View(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


class Digest(NamedTuple):
    title: str
    summary: list[str]
    views: list[View]


def digest(result: Result) -> Digest:
    if result["study"] == "szz":
        summary = [
            f"Means over {result['bootstraps']} out-of-sample bootstraps, seed {result['seed']}; tested on ra labels.",
            "Columns name a model (rf forest, lr logistic regression, nb naive Bayes) and the labels it learned from.",
            "* marks a model worse than ra's: Wilcoxon with Bonferroni, and a Cliff's delta that is not negligible.",
        ]
        return Digest("SZZ mislabelling, after Fan et al. 2019", summary, list(_szz_views(result)))
    summary = [
        f"{result['fixes']:,} of {result['commits']:,} commits name one of {result['fixed_bugs']:,} fixed bugs.",
        f"Medians over {result['repetitions']} repetitions, seed {result['seed']}; Scott-Knott ESD ranks in brackets.",
    ]
    if result["prediction"]:
        summary.append(
            "Prediction: {0} repetitions of {steps} steps, trained on {training_days} days with a gap of {gap_days}; "
            "jitguard's metrics stand in for Commit Guru's.".format(
                result["prediction_repetitions"], **result["schedule"]
            )
        )
    return Digest("Missing issue links, after Kondo et al. 2022", summary, list(_links_views(result)))


def study_text(result: Result) -> str:
    title, summary, views = digest(result)
    blocks = ["\n".join([title, *summary])]
    for view in views:
        rows = [list(map(printable, row)) for row in (view.header, *view.rows)]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines = [
            "  ".join(f"{cell:{'<' if n < view.text_columns else '>'}{widths[n]}}" for n, cell in enumerate(row))
            for row in rows
        ]
        blocks.append("\n".join([view.title, *(f"  {line}".rstrip() for line in lines)]))
    return "\n\n".join(blocks) + "\n"


def study_markdown(result: Result) -> str:
    title, summary, views = digest(result)
    blocks = [f"# {title}", " ".join(map(_literal, summary))]
    for view in views:
        rule = ["---" if n < view.text_columns else "--:" for n in range(len(view.header))]
        rows = [list(map(_literal, view.header)), rule, *(list(map(_literal, row)) for row in view.rows)]
        blocks += [f"## {view.title}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(blocks) + "\n"


def study_csv(result: Result) -> str:
    """Every table of the JSON document, one below the other. `section` says which a row belongs to."""
    tables = {name: rows for name, rows in result.items() if isinstance(rows, list) and name != "notes"}
    rows = [{"section": name, **row} for name, own in tables.items() for row in own]
    blank = dict.fromkeys(key for row in rows for key in row)
    return csv_text(list(blank), (blank | row for row in rows))


def heading(measure: str) -> str:
    spelled = measure.replace("pii", "PII").replace("cost_effort", "CostEffort").replace("_at_", "@").replace("_", " ")
    return _HEADINGS.get(measure, spelled + ("%" if spelled.endswith("@20") else ""))


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#:]", r"\\\g<0>", printable(text))


def _grid(title: str, rows: list[Row], down: Sequence[str], across: Sequence[str], cell: Callable[[Row], str]) -> View:
    """A row for each value of the keys `down`, and a column for each value of the keys `across`."""
    columns = list(grouped(rows, *across))
    lines = [
        [*map(str, names), *(" ".join(map(cell, grouped(own, *across).get(key, []))) for key in columns)]
        for names, own in grouped(rows, *down).items()
    ]
    return View(title, [*down, *(" ".join(map(str, key)) for key in columns)], lines, len(down))


def _szz_views(result: Result) -> Iterator[View]:
    yield View(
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
    yield View("Metrics left out", ["table", "metric", "reason"], dropped, 3)
    for title, measure, balanced in _MODEL_TABLES:
        models = [row for row in result["models"] if row["balanced"] is balanced]
        yield _scores(title, models, "classifier", measure, result["comparisons"])
    yield _scores("Recall@20% (table 17)", result["effort"], "order", "recall_at_20", result["comparisons"])
    if result["importance"]:
        yield from _importance_views(result)


def _scores(title: str, rows: list[Row], kind: str, measure: str, comparisons: list[Row]) -> View:
    def model(row: Row) -> tuple[Any, ...]:
        return tuple(map(row.get, ("table", "labels", kind, "balanced")))

    def cell(row: Row) -> str:
        number = f"{row[measure] / 1000:.1f}" if measure.endswith("effort") else f"{row[measure]:.3f}"
        return number + ("*" if model(row) in worse else " ")

    worse = {model(row) for row in comparisons if row["measure"] == measure and row["worse"]}
    rows = [row for alike in grouped(rows, kind).values() for row in alike]
    if len(grouped(rows, "table")) > 1:
        rows += [
            {"table": "(mean)", kind: name, "labels": labels, measure: fmean(column(own, measure))}
            for (name, labels), own in grouped(rows, kind, "labels").items()
        ]
    return _grid(title, rows, ["table"], [kind, "labels"], cell)


def _importance_views(result: Result) -> Iterator[View]:
    ranks = [row for alike in grouped(result["importance"], "classifier").values() for row in alike]
    title = f"Metrics that rank first, over {result['importance_bootstraps']} bootstraps"
    first = [row for row in ranks if row["rank"] == 1]
    yield _grid(title, first, ["table", "classifier"], ["labels"], lambda row: row["metric"])._replace(text_columns=6)
    counts = [
        dict(zip(("metric", "classifier", "labels"), key, strict=True), ranks=column(own, "rank"))
        for key, own in grouped(ranks, "metric", "classifier", "labels").items()
    ]
    yield _grid(
        "Tables in which a metric ranks first / in the top three (table 20)",
        counts,
        ["metric"],
        ["classifier", "labels"],
        lambda row: f"{row['ranks'].count(1)}/{sum(rank <= 3 for rank in row['ranks'])}",
    )
    yield _grid(
        "Mean rank shift against ra's model (table 19)",
        [row for alike in grouped(result["mean_rank_shifts"], "classifier").values() for row in alike],
        ["classifier", "rank"],
        ["labels"],
        lambda row: f"{row['shift']:.2f} (p {row['p_value']:.3f})",
    )


def _links_views(result: Result) -> Iterator[View]:
    measures = ("precision", "recall", "f1", "recovery_rate")
    for (percent,), rows in grouped(result["recovery"], "deleted").items():
        lines = [[row["linker"], *(_ranked(row[name], row[f"{name}_rank"]) for name in measures)] for row in rows]
        yield View(
            f"Finding the fixes, {percent}% of links deleted (table 6)", ["linker", *map(heading, measures)], lines
        )
    if not result["prediction"]:
        return
    truth = [[heading(row["measure"]), _ranked(row["value"], None)] for row in result["all_links"]]
    yield View("Prediction with all links", ["measure", "value"], truth)
    for title, is_plain in (("Prediction (table 7)", True), ("Effort-aware prediction", False)):
        yield _grid(
            f"{title}: distance from the result with all links",
            [
                row | {"deleted": f"{row['deleted']}%", "measure": heading(row["measure"])}
                for row in result["prediction"]
                if (row["measure"] in _PLAIN_MEASURES) is is_plain
            ],
            ["deleted", "linker"],
            ["measure"],
            lambda row: _ranked(row["difference"], row["rank"]),
        )


def _ranked(value: float | None, rank: int | None) -> str:
    return "-" if value is None else f"{value:.3f}" if rank is None else f"{value:.3f} {f'({rank})':>4}"
