"""The assessment of one change: its risk, why, and where to look first."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from jitguard.features.kamei import Metrics
from jitguard.findings.finding import Finding
from jitguard.review.fix_history import FixHistory
from jitguard.review.lines import LineRisk
from jitguard.syntax.kinds import FileKind

Level = Literal["low", "medium", "high"]


class FileRisk(NamedTuple):
    """One source file of an assessment."""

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
    is_riskiest: bool = False
    """True of one file in a change."""

    @property
    def cited(self) -> list[str]:
        """The earlier fixes that a sentence about this file may name."""
        fixes = [*self.history.of_lines, self.history.latest] if self.history else []
        return [fix.commit for fix in fixes if fix]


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
    """The finished result for one change: its risk, reasons, findings and review order."""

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
    deleted: Mapping[str, str] = {}
    """For each path that the change takes away, the commit that still has it."""

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def shown_findings(self) -> Sequence[Finding]:
        """What a format that is read in passing shows: notes only beside a warning or a high risk."""
        return self.findings if self.warnings or (self.level == "high" and not self.skipped) else ()

    def first_files(self, most: int) -> dict[int, FileRisk]:
        """The files to show where only `most` fit, by their place in the review order, from 1.

        The riskiest file is always one of them: if it comes later, it takes the last seat.
        """
        places = dict(enumerate(self.review_order, 1))
        chosen = sorted(places, key=lambda place: not places[place].is_riskiest)[:most]
        return {place: places[place] for place in sorted(chosen)}

    @property
    def cited(self) -> list[str]:
        """The earlier fixes that the reasons may name."""
        return [oid for file in self.review_order for oid in file.cited]


class Sequel(NamedTuple):
    """A later commit that fixed or reverted another."""

    verb: Literal["fixed", "reverted"]
    commit: str
    subject: str


class CommitRisk(NamedTuple):
    """One commit of a ranked range."""

    commit: str
    subject: str
    risk: float
    churn: int
    is_risky: bool
    multiple: float | None = None
    """As in `FileRisk`."""
    assessment: Assessment = Assessment("starter")
    """As from `check`, but without the files' riskiest lines."""
    sequels: Sequence[Sequel] = ()
    """A commit without any is still open."""

    @property
    def reasons(self) -> Sequence[str]:
        return [self.assessment.skipped] if self.assessment.skipped else self.assessment.reasons

    @property
    def findings(self) -> Sequence[Finding]:
        return self.assessment.findings

    @property
    def changes_production_code(self) -> bool:
        return bool(self.assessment.review_order or self.assessment.unread)

    @property
    def has_warnings(self) -> bool:
        return bool(self.assessment.warnings)
