"""The past year's pull requests, judged as the gate would have judged them."""

from dataclasses import dataclass, replace

import numpy as np

from jitguard.features.kamei import YEAR
from jitguard.features.rows import CHANGE_FEATURES
from jitguard.git.commits import Commit
from jitguard.history.mined import Mined
from jitguard.model.choice import starter_of
from jitguard.model.risk import Model, Scale
from jitguard.training.backtest import Backtest
from jitguard.training.fitting import fit
from jitguard.training.measures import caught_in_top
from jitguard.training.ranges import as_changes, landings, mainline_of
from jitguard.training.table import Floats, Integers, Mask, Table, can_learn_from, quantiles
from jitguard.training.train import Training, range_scale

_MIN_MAINLINE, _MAX_MAINLINE = 150, 1_500
"""A quiet project's year is stretched until it holds something to count, and a busy one's is cut for speed."""
_MIN_CHANGES = 10


@dataclass(frozen=True)
class Replay:
    """What the gate would have seen. One entry per change to source code that landed from `start` to `end`."""

    kind: str
    model: str
    start: int
    end: int
    percentiles: Integers
    buggy: Mask
    """Whether a fix from outside the change accuses one of its commits."""
    lines_added: Floats

    def stopped(self, threshold: float) -> int:
        return int((self.percentiles > threshold).sum())

    def caught(self, threshold: float) -> int:
        return int(self.buggy[self.percentiles > threshold].sum())

    def caught_by_size(self, threshold: float) -> float:
        """What stopping as many changes, largest first, would have caught."""
        if not self.buggy.any():
            return 0.0
        share = self.stopped(threshold) / len(self.buggy)
        return caught_in_top(self.buggy, self.lines_added, share) * int(self.buggy.sum())


def replay_gate(mined: Mined, training: Training) -> Replay | None:
    """Score what landed in the last year; None if that is too little.

    The model and the scale are those that `train` would have made as the year began.
    """
    history, table = mined.history, training.table
    mainline = list(mainline_of(mined))
    end = mainline[0].commit_time
    in_year = sum(commit.commit_time > end - YEAR for commit in mainline)
    length = min(max(in_year, _MIN_MAINLINE), _MAX_MAINLINE, len(mainline) // 2)
    last_known = mainline[length]
    cut = int(np.searchsorted(table.times, last_known.commit_time, side="right"))
    if cut == len(table):
        return None
    model = _model_at(mined, last_known, table.known_before(cut), training.model.provenance.learner)

    seen = set(map(history.mined_number, table.oids[:cut].tolist()))
    fixes: dict[int, set[int]] = {}
    for bug in training.labels.bugs:
        fixes.setdefault(history.mined_number(bug.introducer), set()).add(history.mined_number(bug.fix))
    kind, spans = landings(history, mainline[:length], length)
    entries = []
    for (tip, _), (change, past) in zip(spans, as_changes(mined, spans), strict=True):
        own = set(history.ancestry(history.mined_number(tip)).without(past.ancestry))
        rows = model.rows(change, past)
        if rows.files and seen.isdisjoint(own):
            is_buggy = any(fixes.get(number, own) - own for number in own)
            percentile = model.range_scale.percentile(model.change_risk(rows))
            entries.append((percentile, is_buggy, rows.change[CHANGE_FEATURES.index("added")]))
    if len(entries) < _MIN_CHANGES:
        return None
    percentiles, buggy, sizes = map(np.array, zip(*entries, strict=True))
    return Replay(kind, model.kind, last_known.commit_time, end, percentiles, buggy, sizes)


def replay_backtest(backtest: Backtest) -> Replay:
    """The backtest's commits, ranked among themselves."""
    scale = Scale("commits", quantiles(backtest.risks))
    percentiles = np.array([scale.percentile(risk) for risk in backtest.risks])
    start, end = backtest.times[[0, -1]].tolist()
    return Replay(scale.kind, "trained", start, end, percentiles, backtest.buggy, backtest.lines_added)


def _model_at(mined: Mined, commit: Commit, known: Table, learner: str) -> Model:
    starter, days = starter_of(mined.project), mined.project.settings.train.ripening_days
    if not can_learn_from(known.ripe(days)):
        return starter
    model = fit(known, starter, days, learner).model
    then = replace(mined, commits=mined.commits[: mined.commits.index(commit) + 1])
    return model._replace(range_scale=range_scale(then, model))
