"""What the formats for CI platforms attach to lines: findings, unread files and the riskiest lines."""

from hashlib import sha256
from typing import Literal, NamedTuple

from jitguard.findings.finding import Finding
from jitguard.findings.rules import RULES, Rule
from jitguard.gate.verdict import Outcome, Verdict
from jitguard.git.repository import encode
from jitguard.review.assessment import FileRisk
from jitguard.review.text import fix_note, risk_text, riskiest_mark
from jitguard.terminal import printable
from jitguard.wording import percent

RemarkWeight = Literal["note", "warning", "error"]

_RISKY_FILE, _UNREAD_FILE = "risky-change", "unread-source"
REMARK_RULES = {
    _RISKY_FILE: Rule(
        "This file's change resembles past changes that later needed a fix.",
        "Review these lines first. The risk is an estimate from history: no defect was found in them.",
    ),
    _UNREAD_FILE: Rule(
        "This source file is binary, too large, or a link to other text.",
        "Review the file. If a program writes it, list it under paths.exclude on the base branch.",
    ),
    **RULES,
}
_WEIGHTS: dict[Outcome, RemarkWeight] = {
    "passed": "note",
    "accepted": "warning",
    "advisory": "warning",
    "failed": "error",
}
_FILES_WHEN_NONE_IS_RISKY = 3


class Remark(NamedTuple):
    """A message that a CI platform shows at some lines of a file."""

    rule: str
    weight: RemarkWeight
    path: str
    first: int
    last: int
    message: str
    fingerprint: str
    """The same after a rebase or a further push."""


def remarks(verdict: Verdict) -> list[Remark]:
    """Findings, unread files, then the riskiest added lines of each risky file, starting with the riskiest file."""
    assessment = verdict.assessment
    failing = set(verdict.failing_findings)
    shown = failing.union(assessment.shown_findings)
    findings = [finding for finding in (*assessment.findings, *assessment.dismissed) if finding in shown]
    found = [_of_finding(f, "error" if f in failing and not verdict.passed else f.severity) for f in findings]
    weight = _WEIGHTS[verdict.outcome] if verdict.is_above_threshold or verdict.is_unproven else "note"
    found += [
        Remark(
            _UNREAD_FILE, weight, file.path, 1, 1, f"Not scored: {file.cause}.", _once_per_file(_UNREAD_FILE, file.path)
        )
        for file in assessment.unread
    ]
    located = [(place, file) for place, file in enumerate(assessment.review_order, 1) if file.lines]
    # Platforms show only the first few remarks.
    located.sort(key=lambda pair: not pair[1].is_riskiest)
    risky = [(place, file) for place, file in located if file.is_risky]
    if not risky and verdict.is_above_threshold:
        risky = located[:_FILES_WHEN_NONE_IS_RISKY]
    count = len(assessment.review_order)
    return found + [_of_file(file, f"{place} of {count}{riskiest_mark(place, file)}", weight) for place, file in risky]


def _of_finding(finding: Finding, weight: RemarkWeight) -> Remark:
    accepted = " This change accepts it in a comment." if finding.dismissed_by else ""
    message = printable(f"{finding.sentence[:1].upper()}{finding.sentence[1:]}.{accepted}")
    return Remark(finding.rule, weight, finding.path, finding.line, finding.line, message, finding.fingerprint)


def _of_file(file: FileRisk, place: str, weight: RemarkWeight) -> Remark:
    line, note = file.lines[0], fix_note(file)
    if file.multiple is None:
        risk = f"{percent(file.risk)} chance that this file's change needs a fix"
    else:
        risk = f"{risk_text(file)} the typical risk of a file's change (starter model)"
    message = f"Review order {place}: {risk}. Start at line {line.line}.{f' Earlier: {note}.' if note else ''}"
    fingerprint = _once_per_file(_RISKY_FILE, file.path)
    return Remark(_RISKY_FILE, weight, file.path, line.first, line.last, printable(message), fingerprint)


def _once_per_file(rule: str, path: str) -> str:
    return sha256(encode(f"{rule}:{path}")).hexdigest()
