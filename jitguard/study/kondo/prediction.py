"""Kondo et al.'s defect prediction, run once on the labels that one set of fixes gives (sections 5.4 to 5.8)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import isnan

import numpy as np
from sklearn import config_context
from sklearn.metrics import brier_score_loss
from sklearn.preprocessing import StandardScaler

from jitguard.features.kamei import DAY, METRICS
from jitguard.history.mined import Mined
from jitguard.linking.messages import MessageRules
from jitguard.model.orders import cbs_plus
from jitguard.study.confusion import Confusion
from jitguard.study.kondo.effort import cost_effort, inspected_share, normalised_popt
from jitguard.study.kondo.online import Schedule
from jitguard.study.kondo.smotuned import MIN_PER_CLASS, tuned_regression
from jitguard.study.kondo.tokens import is_code, token_introducers
from jitguard.training.dataset import commit_metrics
from jitguard.training.measures import auc, false_alarms_before_first_hit
from jitguard.training.selection import select_commits
from jitguard.training.table import NEVER, Floats, Mask

THRESHOLD = 0.5


@dataclass(frozen=True)
class Timeline:
    """The commits that change code, with what each possible fix accuses."""

    rows: Floats
    churn: Floats
    days: Floats
    """Author dates, counted from the first."""
    accusations: dict[str, tuple[float, list[int]]]
    """For each fix, its day and the rows that it blames."""

    def fixed(self, fixes: Iterable[str]) -> Floats:
        """The day of the first of `fixes` to accuse each row, or `NEVER`."""
        first = np.full(len(self.rows), NEVER)
        for day, accused in map(self.accusations.__getitem__, fixes):
            first[accused] = np.minimum(first[accused], day)
        return first


def timeline_of(mined: Mined, fixes: Iterable[str], since: int, until: int) -> Timeline:
    """The timeline of a history. Only the commits between two times, outside which the issues say nothing."""
    history, selection = mined.history, select_commits(mined)
    covered = [commit for commit in selection.commits if since <= commit.author.time <= until]
    code = [c for c in covered if any(map(is_code, history.files(history.mined_number(c.oid))))]
    metrics = commit_metrics(mined, [commit.oid for commit in code])
    commits = [commit for commit in code if commit.oid in metrics]
    # Commit Guru reads `fix` from the message, so it is the same whichever links are known.
    says_fix = [MessageRules(mined.project.settings.fixes).evidence(commit.message) is not None for commit in commits]
    raw = {name: np.array([metrics[commit.oid][name] for commit in commits], float) for name in METRICS}
    start = min((commit.author.time for commit in commits), default=0)
    days = {commit.oid: (commit.author.time - start) / DAY for commit in mined.commits}
    places = {commit.oid: place for place, commit in enumerate(commits)}
    places |= {copy: places[original] for copy, original in selection.originals.items() if original in places}
    return Timeline(
        normalised(raw | {"fix": np.array(says_fix, float)}),
        raw["la"] + raw["ld"],
        np.array([days[commit.oid] for commit in commits]),
        {
            fix: (days[fix], [places[oid] for oid in accused if oid in places])
            for fix, accused in token_introducers(mined, fixes).items()
        },
    )


def normalised(raw: Mapping[str, Floats]) -> Floats:
    """The metrics as the paper prepares them.

    Section 5.6: without nd and rexp, la and ld over lt, lt over nf (nuc already is), and fix last.
    """
    ratios = {"la": "lt", "ld": "lt", "lt": "nf"}
    columns = {**raw, **{name: raw[name] / np.where(raw[by] != 0, raw[by], 1) for name, by in ratios.items()}}
    return np.column_stack([*(columns[name] for name in METRICS if name not in ("nd", "rexp", "fix")), raw["fix"]])


def predict_steps(
    rows: Floats, days: Floats, fixed: Floats, schedule: Schedule, seed: int, numbers: range
) -> list[tuple[int, float]]:
    """Each row that these steps of the schedule test, with its risk."""
    found: list[tuple[int, float]] = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for number, (train, known_buggy, test) in enumerate(schedule.walk(days, fixed)):
            if number in numbers and test.any():
                # Every labelling draws the same numbers, so that only its labels set it apart.
                risks = _risks(rows, train, known_buggy[train], test, np.random.default_rng([seed, number]))
                found += zip(np.flatnonzero(test).tolist(), risks.tolist(), strict=True)
    return found


def prediction_measures(buggy: Mask, risks: Floats, churn: Floats) -> dict[str, float | None]:
    """The paper's measures of some predictions.

    The effort-aware measures read the changes in CBS+ order. What cannot be measured is None.
    """
    counts = Confusion.of(buggy, risks >= THRESHOLD)
    order = cbs_plus(risks.tolist(), churn.tolist(), THRESHOLD)
    found, lines = buggy[order], churn[order]
    budgets = {"20": 0.2 * float(churn.sum()), "1000": 1000, "2000": 2000}
    measures = {
        "auc": auc(buggy, risks),
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "mcc": counts.mcc,
        "brier": float(brier_score_loss(buggy, risks, pos_label=True)),
        "ifa": false_alarms_before_first_hit(found),
        **{f"pii_at_{name}": inspected_share(lines, budget) for name, budget in budgets.items()},
        **{f"cost_effort_at_{name}": cost_effort(found, lines, budget) for name, budget in budgets.items()},
        "popt": normalised_popt(found, lines),
    }
    return {name: None if isnan(value) else value for name, value in measures.items()}


def _risks(rows: Floats, train: Mask, buggy: Mask, test: Mask, random: np.random.Generator) -> Floats:
    if min(buggy.sum(), (~buggy).sum()) < MIN_PER_CLASS:
        return np.full(test.sum(), buggy.sum() / max(1, len(buggy)))
    scaled = rows.copy()
    scaled[:, :-1] = StandardScaler().fit(rows[train, :-1]).transform(rows[:, :-1])
    risks: Floats = tuned_regression(scaled[train], buggy, random).predict_proba(scaled[test])[:, 1]
    return risks
