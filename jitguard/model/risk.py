"""The risk model: the starter's forests, local ones blended in, and calibration on top."""

from bisect import bisect_left
from collections.abc import Sequence
from math import exp, log
from typing import Literal, NamedTuple

from jitguard.changes.records import ChangeRecord
from jitguard.features.rows import CHANGE_FEATURES, NEW_LINES, Rows, feature_rows
from jitguard.forest import Forest
from jitguard.history.past import Past

FLOOR = 0.002
"""Forests can say exactly 0 or 1, whose log-odds are infinite."""
_TAIL_LINES, _TAIL_SLOPE = 300, 0.3


def logit(probability: float) -> float:
    return log((probability + FLOOR) / (1 - probability + FLOOR))


def size_allowance(new_lines: float) -> float:
    """Log-odds added to the starter's for very large changes.

    A forest's answer stops growing where its examples thin out, which would rank 20,000 new lines below 500.
    """
    return _TAIL_SLOPE * log(max(1.0, new_lines / _TAIL_LINES))


class Curve(NamedTuple):
    """Platt scaling, from a score's log-odds to a probability."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, log_odds: float) -> float:
        return 1 / (1 + exp(-max(-30.0, min(30.0, self.slope * log_odds + self.intercept))))


class Scorer(NamedTuple):
    """The chance that one kind of thing, a commit or a file, will need a fix."""

    starter: Forest
    local: Forest | None
    trust: float
    """The local forest's share of the log-odds."""
    curve: Curve
    base_rate: float

    def risk(self, row: Sequence[float]) -> float:
        odds = sum(share * logit(forest.predict(row)) for forest, share in self._blend())
        return self.curve(odds + (1 - self.trust) * size_allowance(row[NEW_LINES]))

    def explain(self, row: Sequence[float]) -> dict[str, float]:
        parts: dict[str, float] = {}
        for forest, share in self._blend():
            for name, part in forest.explain(row).items():
                parts[name] = parts.get(name, 0.0) + share * part
        return parts

    def _blend(self) -> list[tuple[Forest, float]]:
        shares = ((self.starter, 1 - self.trust), (self.local, self.trust))
        return [(forest, share) for forest, share in shares if forest and share]


class Scale(NamedTuple):
    """The risks of past changes of one kind, to rank a new one among."""

    kind: str
    """Such as "commits" or "merged branches"."""
    risks: Sequence[float]
    """Evenly spaced quantiles, ascending."""

    def percentile(self, risk: float) -> int:
        """The share, from 0 to 100, of those changes that were less risky."""
        return 100 * bisect_left(self.risks, risk) // len(self.risks)


class Provenance(NamedTuple):
    """What a model learned from. It names no one."""

    commit: str = ""
    commit_time: int = 0
    history_commits: int = 0
    examples: int = 0
    fixes: int = 0
    szz: str = "ra"
    learner: str = "jitguard"


class Model(NamedTuple):
    """All that scores a change: the forests for commits, files and lines, and the scales to rank it on."""

    kind: Literal["starter", "trained"]
    changes: Scorer
    files: Scorer
    lines: Forest
    """Tells the buggy new lines of a buggy change from its clean ones."""
    commit_scale: Scale
    range_scale: Scale
    oneway: str
    """The metric that the OneWay order sorts by."""
    provenance: Provenance

    @property
    def needs_history(self) -> bool:
        return self.changes.trust > 0 or self.files.trust > 0

    def rows(self, change: ChangeRecord, past: Past | None) -> Rows:
        """The inputs of this model. `past` may be None unless it `needs_history`."""
        uses_metrics = self.changes.local is not None and max(self.changes.local.positions) >= len(CHANGE_FEATURES)
        return feature_rows(change, past, for_paper=uses_metrics)

    def score(self, rows: Rows) -> tuple[float, dict[int, float]]:
        """The risk of a change, and of its files by position. No file is riskier than the whole."""
        risk = self.change_risk(rows)
        return risk, {position: min(risk, self.files.risk(row)) for position, row in rows.files.items()}

    def change_risk(self, rows: Rows) -> float:
        if not rows.files:
            return 0.0
        risk = self.changes.risk(rows.change)
        # Thousands of moved or reformatted lines resemble nothing that the forests have seen.
        return risk if rows.writes_code else min(risk, self.changes.base_rate / 2)
