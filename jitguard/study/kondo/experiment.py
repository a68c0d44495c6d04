"""`study links`: which linker makes up for missing links, and does prediction notice? (Kondo et al. 2022)"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from jitguard import __version__
from jitguard.errors import JitguardError
from jitguard.issues.issue import Issue
from jitguard.linking.corpus import Corpus
from jitguard.linking.fixes import corpus_of
from jitguard.linking.linked import mined_history
from jitguard.linking.linkers import PAPER_LINKERS
from jitguard.linking.references import without_cited_commits
from jitguard.parallel import Progress, no_progress
from jitguard.project import Project
from jitguard.study.kondo.online import Schedule
from jitguard.study.kondo.prediction import Timeline, predict_steps, prediction_measures, timeline_of
from jitguard.study.kondo.recovery import (
    COMBINATIONS,
    KEYLESS,
    deleted_fixes,
    find_fixes,
    parts_of,
    recovery_measures,
    united,
)
from jitguard.study.results import FORMAT_VERSION, StudyResult, StudyRow, column, grouped
from jitguard.study.resume import Job, fingerprint, results
from jitguard.study.statistics import scott_knott_esd
from jitguard.training.table import NEVER, Floats

_MIN_FIXES = 10
_PARTS = 4
"""Each prediction is split into this many jobs, so that even one keeps several cores busy."""
_USUALLY_PREDICTED = ("ke", "ke+tf", "ke+ts+ph+rf+svm", "default")


@dataclass(frozen=True)
class Design:
    """What the study varies, and how often it repeats each case."""

    percents: Sequence[int]
    """The shares of the explicit links to delete."""
    repetitions: int
    prediction_repetitions: int
    """The first so many repetitions go on to prediction."""
    linkers: Sequence[str]
    """Empty for the usual choice; `all` also takes every combination to prediction."""
    seed: int

    @property
    def recovering(self) -> list[str]:
        is_whole = not self.linkers or "all" in self.linkers
        usual = [*PAPER_LINKERS, *COMBINATIONS, "default"] if is_whole else []
        return list(dict.fromkeys([*usual, *self.predicting]))

    @property
    def predicting(self) -> list[str]:
        every = [*COMBINATIONS, "default"]
        chosen = [name for linker in self.linkers for name in (every if linker == "all" else [linker])]
        return list(dict.fromkeys(chosen or _USUALLY_PREDICTED))


class Trial(NamedTuple):
    """One repetition: the links that were hidden, and what each linker found without them."""

    percent: int
    repetition: int
    hidden: list[str]
    found: dict[str, list[str]]


def study_links(
    project: Project,
    revision: str,
    issues: Sequence[Issue],
    design: Design,
    folder: Path,
    progress: Progress = no_progress,
) -> StudyResult:
    """Run the study of Kondo et al.

    Medians over the repetitions. The truth is what keyword extraction finds with no link deleted.
    """
    parts = sorted({part for linker in design.recovering for part in parts_of(linker)})
    # The history stays locked only while it is read.
    with mined_history(project, revision, progress) as mined:
        tip, corpus = mined.tip, corpus_of(mined, list(map(without_cited_commits, issues)))
    fixes = set(find_fixes(corpus, ["ke"])["ke"])
    if len(fixes) < _MIN_FIXES:
        raise JitguardError(
            f"only {len(fixes)} commits name a fixed bug of these issues, and the study needs {_MIN_FIXES}",
            "Check that the issues are this repository's, and have types and resolution dates.",
        )
    trials = _trials(corpus, tip, fixes, parts, design, folder, progress)
    recovered = [
        {"deleted": trial.percent, "linker": linker}
        | recovery_measures(fixes, trial.hidden, united(trial.found, linker))
        for trial in trials
        for linker in design.recovering
    ]
    result = {
        "study": "links",
        "version": FORMAT_VERSION,
        "seed": design.seed,
        "repetitions": design.repetitions,
        "prediction_repetitions": min(design.repetitions, design.prediction_repetitions),
        "commit": tip,
        "commits": len(corpus.works),
        "fixed_bugs": int(corpus.fixed_bugs.sum()),
        "fixes": len(fixes),
        "recovery": list(_recovery(recovered)),
        "all_links": [],
        "prediction": [],
        "notes": [],
    }
    labellings = [
        (trial.percent, linker, united(trial.found, linker))
        for trial in trials
        if trial.repetition < design.prediction_repetitions
        for linker in design.predicting
    ]
    if not labellings:
        return result
    with mined_history(project, tip, progress) as mined:
        period = int(corpus.created[corpus.fixed_bugs].min()), int(corpus.resolved[corpus.fixed_bugs].max())
        timeline = timeline_of(mined, fixes.union(*(found for _, _, found in labellings)), *period)
    return result | _prediction(timeline, fixes, labellings, design.seed, folder, progress)


def _trials(
    corpus: Corpus, tip: str, fixes: set[str], parts: list[str], design: Design, folder: Path, progress: Progress
) -> list[Trial]:
    inputs = hashlib.sha256(ascii((__version__, tip, corpus.issues)).encode()).hexdigest()

    def job(parts: list[str], hidden: list[str]) -> Job:
        key = hashlib.sha256(ascii((inputs, parts, hidden)).encode()).hexdigest()[:20]
        return Job(f"links-{key}", partial(find_fixes, corpus, parts, hidden))

    once = [job([part], []) for part in parts if part in KEYLESS]
    keyed = [part for part in parts if part not in KEYLESS]
    draws = [
        (percent, repetition, deleted_fixes(fixes, percent, design.seed, repetition))
        for repetition in range(design.repetitions)
        for percent in design.percents
    ]
    found = results(
        [*once, *(job(keyed, hidden) for _, _, hidden in draws)], folder, stage="Linking", progress=progress
    )
    constant = {part: commits for one in found[: len(once)] for part, commits in one.items()}
    return [Trial(*draw, constant | own) for draw, own in zip(draws, found[len(once) :], strict=True)]


def _recovery(rows: list[StudyRow]) -> Iterator[StudyRow]:
    for (percent,), alike in grouped(rows, "deleted").items():
        linkers = {linker: trials for (linker,), trials in grouped(alike, "linker").items()}
        summary: dict[str, StudyRow] = {linker: {"deleted": percent, "linker": linker} for linker in linkers}
        for measure in ("precision", "recall", "f1", "recovery_rate"):
            samples = {linker: column(trials, measure) for linker, trials in linkers.items()}
            for linker, rank in scott_knott_esd(samples).items():
                summary[linker] |= {measure: median(samples[linker]), f"{measure}_rank": rank}
        yield from summary.values()


def _prediction(
    timeline: Timeline,
    fixes: set[str],
    labellings: list[tuple[int, str, set[str]]],
    seed: int,
    folder: Path,
    progress: Progress,
) -> StudyResult:
    """How far each labelling moves each measure from its value with all links."""
    days, fixed = timeline.days, timeline.fixed(fixes)
    schedule = Schedule.of(days, fixed)
    if not any((fixed[step.test] < NEVER).any() for step in schedule.walk(days, fixed)):
        note = "no prediction: online change classification needs two years or more, with bugs in the later half"
        return {"notes": [note]}

    labels = [fixed, *(timeline.fixed(found) for _, _, found in labellings)]
    jobs = [
        Job(
            f"prediction-{fingerprint((timeline.rows, days, own, schedule))}-{seed}-{part}",
            partial(predict_steps, timeline.rows, days, own, schedule, seed, range(part, schedule.steps, _PARTS)),
        )
        for own in labels
        for part in range(_PARTS)
    ]
    parts = iter(results(jobs, folder, stage="Predicting", progress=progress))

    def measure(own: Floats) -> StudyRow:
        tested, risks = map(np.array, zip(*sorted(chain(*islice(parts, _PARTS))), strict=True))
        return prediction_measures(own[tested] < NEVER, risks, timeline.churn[tested])

    truth, *others = map(measure, labels)
    rows = [
        {"deleted": percent, "linker": linker, "measure": name, "value": value}
        for (percent, linker, _), measures in zip(labellings, others, strict=True)
        for name, value in measures.items()
    ]
    return {
        "schedule": {"steps": schedule.steps, "training_days": schedule.training_days, "gap_days": schedule.gap},
        "all_links": [{"measure": name, "value": value} for name, value in truth.items()],
        "prediction": list(_differences(rows, truth)),
    }


def _differences(rows: list[StudyRow], truth: StudyRow) -> Iterator[StudyRow]:
    for (percent, measure), alike in grouped(rows, "deleted", "measure").items():
        values = {linker: column(trials, "value") for (linker,), trials in grouped(alike, "linker").items()}
        gaps = {
            linker: [abs(value - truth[measure]) for value in own]
            for linker, own in values.items()
            if None not in (truth[measure], *own)
        }
        ranks = scott_knott_esd(gaps, highest_first=False) if gaps else {}
        for linker, own in values.items():
            yield {
                "deleted": percent,
                "linker": linker,
                "measure": measure,
                "value": median(own) if linker in gaps else None,
                "difference": median(gaps[linker]) if linker in gaps else None,
                "rank": ranks.get(linker),
            }
