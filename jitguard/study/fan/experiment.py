"""`study szz`: what do one SZZ variant's wrong labels cost a model? (Fan et al. 2019)"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from jitguard.features.kamei import METRICS
from jitguard.parallel import Progress, no_progress
from jitguard.settings import PAPER_VARIANTS
from jitguard.study.confusion import Confusion
from jitguard.study.fan.bootstrap import run_round
from jitguard.study.fan.changes import TRUTH, LabelledChanges, Prepared, prepare
from jitguard.study.results import FORMAT_VERSION, StudyResult, StudyRow, column, grouped
from jitguard.study.resume import Job, fingerprint, results
from jitguard.study.statistics import (
    SIGNIFICANCE,
    cliffs_delta,
    magnitude,
    rank_shift,
    scott_knott_esd,
    signed_rank_p,
)

_MODEL = ("table", "labels", "classifier", "balanced")
_ORDER = ("table", "labels", "order")
_COSTS = ("false_positives", "false_negatives", "wasted_effort", "overall_effort")
_TOP_RANKS = (1, 2, 3)


def study_szz(
    tables: Sequence[LabelledChanges],
    *,
    bootstraps: int,
    importance_bootstraps: int,
    seed: int,
    folder: Path,
    progress: Progress = no_progress,
) -> StudyResult:
    """Run the study of Fan et al.

    Means over the bootstraps; only the first `importance_bootstraps` measure the metrics' importance.
    """
    prepared = [prepare(table) for table in tables]
    keys = [
        fingerprint([*map(t.metrics.__getitem__, METRICS), *map(t.labels.__getitem__, PAPER_VARIANTS)]) for t in tables
    ]
    # Round by round, so that a study stopped early has covered every table equally.
    jobs = [
        Job(
            f"szz-{key}-{seed}-{number}{'-importance' if number < importance_bootstraps else ''}",
            partial(run_round, table, seed, number, number < importance_bootstraps),
        )
        for number in range(bootstraps)
        for key, table in zip(keys, prepared, strict=True)
    ]
    rounds = results(jobs, folder, stage="Bootstrapping", progress=progress)

    def rows(section: str) -> list[StudyRow]:
        named = zip(prepared * bootstraps, rounds, strict=True)
        return [{"table": table.name, **row} for table, found in named for row in found[section]]

    importance = list(_importance(rows("importance")))
    shifts = list(_rank_shifts(importance))
    return {
        "study": "szz",
        "version": FORMAT_VERSION,
        "seed": seed,
        "bootstraps": bootstraps,
        "importance_bootstraps": min(bootstraps, importance_bootstraps),
        "disagreement": [row for table in prepared for row in _disagreement(table)],
        "dropped": [{"table": t.name, "metric": m, "reason": why} for t in prepared for m, why in t.dropped.items()],
        "models": list(_means(rows("models"), _MODEL)),
        "effort": list(_means(rows("effort"), _ORDER)),
        "comparisons": [*_comparisons(rows("models"), _MODEL), *_comparisons(rows("effort"), _ORDER)],
        "importance": importance,
        "rank_shifts": shifts,
        "mean_rank_shifts": list(_mean_shifts(shifts)),
    }


def _disagreement(table: Prepared) -> Iterator[StudyRow]:
    for variant, labels in table.labels.items():
        counts = Confusion.of(table.labels[TRUTH], labels)
        yield {
            "table": table.name,
            "labels": variant,
            "changes": len(labels),
            "buggy": counts.alarms,
            "mislabelled": counts.false_alarms + counts.misses,
            "false_positives": counts.false_alarms,
            "false_positive_rate": counts.false_positive_rate,
            "false_negatives": counts.misses,
            "false_negative_rate": counts.false_negative_rate,
        }


def _means(rows: list[StudyRow], keys: tuple[str, ...]) -> Iterator[StudyRow]:
    for rounds in grouped(rows, *keys).values():
        yield {name: value if name in keys else fmean(column(rounds, name)) for name, value in rounds[0].items()}


def _comparisons(rows: list[StudyRow], keys: tuple[str, ...]) -> Iterator[StudyRow]:
    """Is each variant's model worse than RA-SZZ's, bootstrap for bootstrap?"""
    for alike in grouped(rows, *(key for key in keys if key != "labels")).values():
        variants = grouped(alike, "labels")
        baseline = variants.pop((TRUTH,))
        for rounds in variants.values():
            for measure in (name for name in rounds[0] if name not in keys):
                own, best = column(rounds, measure), column(baseline, measure)
                loss = np.subtract(own, best) * (1 if measure in _COSTS else -1)
                p_value, delta = signed_rank_p(loss, "greater", tests=len(variants)), cliffs_delta(own, best)
                yield {key: rounds[0][key] for key in keys} | {
                    "measure": measure,
                    "ratio": fmean(own) / fmean(best) if any(best) else None,
                    "p_value": p_value,
                    "cliffs_delta": delta,
                    "magnitude": magnitude(delta),
                    "worse": p_value < SIGNIFICANCE and magnitude(delta) != "negligible",
                }


def _importance(rows: list[StudyRow]) -> Iterator[StudyRow]:
    for (table, labels, classifier), rounds in grouped(rows, "table", "labels", "classifier").items():
        scores = {metric: column(rounds, metric) for metric in rounds[0] if metric in METRICS}
        model = {"table": table, "labels": labels, "classifier": classifier}
        for metric, rank in scott_knott_esd(scores).items():
            yield model | {"metric": metric, "importance": fmean(scores[metric]), "rank": rank}


def _rank_shifts(importance: list[StudyRow]) -> Iterator[StudyRow]:
    ranks = {
        model: {row["metric"]: row["rank"] for row in rows}
        for model, rows in grouped(importance, "table", "labels", "classifier").items()
    }
    for (table, labels, classifier), own in ranks.items():
        for rank in _TOP_RANKS if labels != TRUTH else ():
            shift = rank_shift(own, ranks[table, TRUTH, classifier], rank)
            yield {"table": table, "labels": labels, "classifier": classifier, "rank": rank, "shift": shift}


def _mean_shifts(shifts: list[StudyRow]) -> Iterator[StudyRow]:
    for (labels, classifier, rank), rows in grouped(shifts, "labels", "classifier", "rank").items():
        values = column(rows, "shift")
        model = {"labels": labels, "classifier": classifier, "rank": rank}
        yield model | {"shift": fmean(values), "p_value": signed_rank_p(values, "greater")}
