"""The assessment of one change: its risk, why, and where to look first."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from jitguard.features.kamei import Metrics
from jitguard.findings.finding import Finding
from jitguard.review.fix_history import FixHistory
from jitguard.review.lines import LineRisk
from jitguard.syntax.kinds import FileKind

Level = Literal["low", "medium", "high"]


class FileRisk(NamedTuple):
    path: str
    risk: float
    churn: int
    is_risky: bool
    """Above the base rate for files, so in the first group of the review order."""
    lines: Sequence[LineRisk]
    """The riskiest first; none for a file that only loses code or changes its layout."""
    history: FixHistory | None
    multiple: float | None = None
    """Of the base rate, where the model is a starter and so knows no more than that."""


class Unread(NamedTuple):
    """A source file that could not be scored."""

    path: str
    cause: str


class LeftOut(NamedTuple):
    """A changed file that is not production source."""

    path: str
    kind: FileKind
    cause: str
    is_doubtful: bool


class Assessment(NamedTuple):
    model: str
    skipped: str | None = None
    """Why there was nothing to score."""
    risk: float = 0.0
    base_rate: float = 0.0
    percentile: int = 0
    compared_with: str = "commits"
    level: Level = "low"
    stale: bool = False
    """Whether history that the score needed was missing."""
    metrics: Metrics | None = None
    reasons: Sequence[str] = ()
    review_order: Sequence[FileRisk] = ()
    unread: Sequence[Unread] = ()
    left_out: Sequence[LeftOut] = ()
    findings: Sequence[Finding] = ()
    """Warnings first."""
    dismissed: Sequence[Finding] = ()
    notes: Sequence[str] = ()
    writes_code: bool = False
    """False if the change only renames, moves, reformats or comments."""

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]


class CommitRisk(NamedTuple):
    commit: str
    subject: str
    risk: float
    churn: int
    is_risky: bool
    multiple: float | None = None
    """As in `FileRisk`."""
    reasons: Sequence[str] = ()
    findings: Sequence[Finding] = ()
