"""What each rule would have said about recent commits, and what happened in those places afterwards."""

import time
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from jitguard.features.kamei import DAY
from jitguard.findings.finding import Finding
from jitguard.findings.rules import RULES
from jitguard.git.commits import Commit
from jitguard.history.mined import Mined
from jitguard.history.store import file_timeline
from jitguard.linking.reverts import find_reverts, reverted_by
from jitguard.review.assessor import Assessor
from jitguard.syntax.kinds import FileKind

FOLLOW_UP_DAYS = 30
_MOST_COMMITS = 300
_SECONDS = 20
_BATCH = 10
"""Commits between two looks at the clock."""
_EXAMPLES = 3


class Occurrence(NamedTuple):
    """A rule's first finding in one file of one commit."""

    commit: str
    finding: Finding
    follow_up: str | None
    """The commit that reverted it, or else the first that fixed that file soon after."""


class RuleRecord(NamedTuple):
    """What one rule would have said about the replayed commits."""

    rule: str
    says: str
    is_off: bool
    cases: list[Occurrence]
    """The latest first."""

    def commits(self, severity: str) -> int:
        return len({case.commit for case in self.cases if case.finding.severity == severity})

    @property
    def followed(self) -> int:
        return sum(case.follow_up is not None for case in self.cases)

    @property
    def examples(self) -> list[Occurrence]:
        """The latest, warnings first and one for each commit. What followed plays no part in the choice."""
        by_commit: dict[str, Occurrence] = {}
        for case in sorted(self.cases, key=lambda case: case.finding.severity != "warning"):
            by_commit.setdefault(case.commit, case)
        return list(by_commit.values())[:_EXAMPLES]


class ReplayedFindings(NamedTuple):
    """What all rules would have said about the latest commits."""

    commits: list[str]
    """The latest first."""
    ran_out_of_time: bool
    rules: list[RuleRecord]
    changed_files: list[bool]
    """For each source file that one of the commits changed, whether a fix or revert followed."""

    @property
    def warned(self) -> int:
        return len({case.commit for rule in self.rules for case in rule.cases if case.finding.severity == "warning"})


def replay_findings(mined: Mined, fixes: Collection[str], *, seconds: float = _SECONDS) -> ReplayedFindings:
    """Run the rules on the latest commits, each of which sees only its ancestors."""
    recent = [commit for commit in mined.commits if len(commit.parents) == 1][-_MOST_COMMITS:]
    found: dict[str, Sequence[Finding]] = {}
    end = time.monotonic() + seconds
    with Assessor(mined.project) as assessor:
        for base, tip in _stretches(recent):
            found |= {commit.commit: commit.findings for commit in assessor.rank(base, tip)}
            if time.monotonic() > end:
                break
    replayed = [commit for commit in reversed(recent) if commit.oid in found]
    replayed.sort(key=lambda commit: -commit.commit_time)
    follow_ups = _FollowUps(mined, fixes, recent)
    cases: dict[tuple[str, str, str], Occurrence] = {}
    changed_files = []
    for commit in replayed:
        for finding in found[commit.oid]:
            if (key := (finding.rule, commit.oid, finding.path)) not in cases:
                cases[key] = Occurrence(commit.oid, finding, follow_ups.at(commit, finding.path))
        files = mined.history.files(mined.history.mined_number(commit.oid))
        changed_files += [bool(follow_ups.at(commit, file.path)) for file in files if file.kind is FileKind.SOURCE]
    off = mined.project.settings.findings.off
    rules = [
        RuleRecord(name, rule.says, name in off, [case for case in cases.values() if case.finding.rule == name])
        for name, rule in RULES.items()
    ]
    return ReplayedFindings([commit.oid for commit in replayed], len(replayed) < len(recent), rules, changed_files)


def _stretches(commits: Sequence[Commit]) -> Iterator[tuple[str, str]]:
    """The base and tip of short chains, the latest first. A range across a merge could hold any number of commits."""
    pending = list(commits)
    while pending:
        chain = [pending.pop()]
        while pending and len(chain) < _BATCH and pending[-1].oid == chain[-1].parent:
            chain.append(pending.pop())
        yield chain[-1].parents[0], chain[0].oid


class _FollowUps:
    def __init__(self, mined: Mined, fixes: Collection[str], commits: Sequence[Commit]) -> None:
        self._history = history = mined.history
        self._fixes = {history.mined_number(commit.oid): commit for commit in mined.commits if commit.oid in fixes}
        self._reverts = reverted_by(history, find_reverts(mined.project.repository, history, commits))

    def at(self, commit: Commit, path: str) -> str | None:
        if reverts := self._reverts.get(commit.oid):
            return reverts[0]
        history = self._history
        number = history.mined_number(commit.oid)
        version = history.version(path, None, history.ancestry(number))
        for later in history.timeline(file_timeline(version.lineage)) if version else ():
            fix = self._fixes.get(later) if later > number else None
            if (
                fix
                and fix.commit_time - commit.commit_time <= FOLLOW_UP_DAYS * DAY
                and number in history.ancestry(later)
            ):
                return fix.oid
        return None
