"""The gate's verdict as text and JSON, and the remarks that the other formats place on changed lines."""

from typing import NamedTuple

from jitguard.documents import Document, to_json
from jitguard.gate.verdict import Verdict
from jitguard.review.documents import assessment_document, commit_documents
from jitguard.review.text import View, assessment_text, fix_note, ranking_text, risk_text
from jitguard.terminal import printable, styled
from jitguard.wording import counted, percent, shortened

LISTED = 50
"""Files and commits in a format for people. JSON has them all."""
RISKY_FILE, UNREAD_FILE = "risky-change", "unread-source"

_TITLES = {"passed": "passed", "accepted": "risk accepted", "advisory": "would fail", "failed": "failed"}
_STYLES = {"passed": "low", "accepted": "medium", "advisory": "medium", "failed": "high"}
_FILES_WHEN_NONE_IS_RISKY = 3


class Remark(NamedTuple):
    rule: str
    path: str
    first: int
    last: int
    message: str


def title(verdict: Verdict) -> str:
    return f"jitguard gate: {_TITLES[verdict.outcome]}"


def explanation(verdict: Verdict) -> str:
    """Why the outcome is what it is, and what would change it."""
    assessment, settings = verdict.assessment, verdict.settings
    if assessment.skipped:
        return f"Nothing to score: {assessment.skipped}."
    sentences = []
    if assessment.review_order or not assessment.unread:
        side = "above" if verdict.is_above_threshold else "within"
        sentences.append(f"Risk percentile {assessment.percentile} is {side} the limit of {settings.fail_above:g}.")
    if assessment.unread:
        sentences.append(f"{counted(len(assessment.unread), 'source file')} could not be scored.")
    if verdict.outcome == "accepted":
        sentences.append(f'The label "{settings.accept_label}" accepts the risk.')
    elif verdict.outcome == "advisory":
        sentences.append("The gate is advisory, so it does not fail.")
    elif verdict.outcome == "failed":
        remedy = "Split the change"
        if not verdict.is_above_threshold:
            remedy = "List generated files under `paths.exclude` on the base branch"
        label = settings.accept_label
        sentences.append(remedy + (f', or review it and add the label "{label}".' if label else "."))
    return " ".join(sentences)


def remarks(verdict: Verdict) -> list[Remark]:
    """Unread files, then the riskiest added lines of each risky file, in review order."""
    assessment = verdict.assessment
    found = [Remark(UNREAD_FILE, path, 1, 1, f"Not scored: {cause}.") for path, cause in assessment.unread]
    located = [(place, file) for place, file in enumerate(assessment.review_order, 1) if file.lines]
    risky = [(place, file) for place, file in located if file.is_risky]
    if not risky and verdict.is_above_threshold:
        risky = located[:_FILES_WHEN_NONE_IS_RISKY]
    for place, file in risky:
        line, note = file.lines[0], fix_note(file)
        if file.multiple is None:
            risk = f"{percent(file.risk)} chance that this file's change needs a fix"
        else:
            risk = f"{risk_text(file)} the typical risk of a file's change (starter model)"
        message = (
            f"Review order {place} of {len(assessment.review_order)}: {risk}. "
            f"Start at line {line.line}.{f' Earlier: {note}.' if note else ''}"
        )
        found.append(Remark(RISKY_FILE, file.path, line.first, line.last, printable(message)))
    return found


def verdict_text(verdict: Verdict, *, colour: bool = False, heading: str = "") -> str:
    parts = [assessment_text(verdict.assessment, View(colour), files=LISTED)]
    if verdict.commits:
        more = len(verdict.commits) - LISTED
        rest = f"\n     and {counted(more, 'more commit')}" if more > 0 else ""
        parts.append(ranking_text(verdict.commits[:LISTED], colour=colour) + rest)
    heading = styled(heading or title(verdict), _STYLES[verdict.outcome], colour)
    parts.append(f"{heading}. {printable(shortened(explanation(verdict), 500))}")
    return "\n\n".join(parts) + "\n"


def verdict_document(verdict: Verdict) -> Document:
    return {
        "passed": verdict.passed,
        "outcome": verdict.outcome,
        "fail_above": verdict.settings.fail_above,
        "advisory": verdict.settings.advisory,
        "accepted_by_label": verdict.settings.accept_label if verdict.outcome == "accepted" else None,
        "base": verdict.base,
        "head": verdict.head,
        **assessment_document(verdict.assessment),
        "commits": commit_documents(verdict.commits),
    }


def log_safe_json(document: object) -> str:
    """The same values, spelled so that a CI runner finds no command in them."""
    return to_json(document).replace("##", "#\\u0023") + "\n"
