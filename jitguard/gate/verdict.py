"""The gate's verdict on a pull request."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from jitguard.findings.finding import Finding
from jitguard.findings.rules import enforced
from jitguard.review.assessment import Assessment, CommitRisk
from jitguard.review.hosts import Host
from jitguard.settings import GateSettings

Outcome = Literal["passed", "accepted", "advisory", "failed"]


class Verdict(NamedTuple):
    """The gate's decision on a pull request, with all that its formats show."""

    base: str
    head: str
    assessment: Assessment
    commits: Sequence[CommitRisk]
    """In review order."""
    settings: GateSettings
    labels: Sequence[str] = ()
    host: Host | None = None
    functions: Mapping[str, str] = {}
    """By path, the function that holds the line to read first."""

    @property
    def is_above_threshold(self) -> bool:
        return not self.assessment.skipped and self.assessment.percentile > self.settings.fail_above

    @property
    def is_unproven(self) -> bool:
        """Whether some source was not scored. It could hold any risk, which matters unless no risk would fail."""
        return bool(self.assessment.unread) and self.settings.fail_above < 100

    @property
    def failing_findings(self) -> list[Finding]:
        """The findings of the rules in `fail_on`, including those that the change itself dismisses."""
        own = [finding for finding in self.assessment.dismissed if finding.dismissed_by == "change"]
        return enforced([*self.assessment.findings, *own], self.settings.fail_on)

    @property
    def outcome(self) -> Outcome:
        if not (self.is_above_threshold or self.is_unproven or self.failing_findings):
            return "passed"
        wanted = self.settings.accept_label.strip().casefold()
        if wanted and wanted in (label.strip().casefold() for label in self.labels):
            return "accepted"
        return "advisory" if self.settings.advisory else "failed"

    @property
    def passed(self) -> bool:
        return self.outcome != "failed"
