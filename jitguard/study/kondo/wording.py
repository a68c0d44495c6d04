"""The study's summary and tables, numbered as in the paper."""

from collections.abc import Iterator

from jitguard.study.digest import Digest, Outlook, grid
from jitguard.study.results import StudyResult, grouped

_HEADINGS = {"auc": "AUC", "f1": "F1", "mcc": "MCC", "brier": "Brier", "ifa": "IFA", "popt": "Popt"}
_PLAIN_MEASURES = ("auc", "precision", "recall", "f1", "mcc", "brier")


def digest(result: StudyResult) -> Digest:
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
    return Digest("Missing issue links, after Kondo et al. 2022", summary, list(_views(result)))


def heading(measure: str) -> str:
    spelled = measure.replace("pii", "PII").replace("cost_effort", "CostEffort").replace("_at_", "@").replace("_", " ")
    return _HEADINGS.get(measure, spelled + ("%" if spelled.endswith("@20") else ""))


def _views(result: StudyResult) -> Iterator[Outlook]:
    measures = ("precision", "recall", "f1", "recovery_rate")
    for (percent,), rows in grouped(result["recovery"], "deleted").items():
        lines = [[row["linker"], *(_ranked(row[name], row[f"{name}_rank"]) for name in measures)] for row in rows]
        yield Outlook(
            f"Finding the fixes, {percent}% of links deleted (table 6)", ["linker", *map(heading, measures)], lines
        )
    if not result["prediction"]:
        return
    truth = [[heading(row["measure"]), _ranked(row["value"], None)] for row in result["all_links"]]
    yield Outlook("Prediction with all links", ["measure", "value"], truth)
    for title, is_plain in (("Prediction (table 7)", True), ("Effort-aware prediction", False)):
        yield grid(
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
