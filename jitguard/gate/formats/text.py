"""The gate's verdict as text and JSON."""

from jitguard.documents import Document, to_json
from jitguard.gate.verdict import Verdict
from jitguard.review.documents import assessment_document, commit_documents
from jitguard.review.ranking_formats import commit_table
from jitguard.review.text import View, assessment_text
from jitguard.terminal import printable, styled
from jitguard.wording import counted, listed, shortened

LISTED = 50
"""Files and commits in a format for people. JSON has them all."""

_TITLES = {"passed": "passed", "accepted": "risk accepted", "advisory": "would fail", "failed": "failed"}
_STYLES = {"passed": "low", "accepted": "medium", "advisory": "medium", "failed": "high"}


def title(verdict: Verdict) -> str:
    return f"jitguard gate: {_TITLES[verdict.outcome]}"


def explanation(verdict: Verdict) -> str:
    """Why the outcome is what it is, and what would change it."""
    assessment, settings = verdict.assessment, verdict.settings
    sentences = []
    if assessment.skipped:
        sentences.append(f"Nothing to score: {assessment.skipped}.")
    elif assessment.review_order or not assessment.unread:
        side = "above" if verdict.is_above_threshold else "within"
        sentences.append(f"Risk percentile {assessment.percentile} is {side} the limit of {settings.fail_above:g}.")
    if assessment.unread:
        sentences.append(f"{counted(len(assessment.unread), 'source file')} could not be scored.")
    if failing := verdict.failing_findings:
        rules = listed(sorted({finding.rule for finding in failing}))
        sentences.append(f"`gate.fail_on` names {rules}, with {counted(len(failing), 'finding')}.")
        if any(finding.dismissed_by for finding in failing):
            sentences.append("A comment that the change itself adds does not accept a finding here.")
    if verdict.outcome == "accepted":
        sentences.append(f'The label "{settings.accept_label}" accepts the risk.')
    elif verdict.outcome == "advisory":
        sentences.append("The gate is advisory, so it does not fail.")
    elif verdict.outcome == "failed":
        remedy = "Split the change"
        if verdict.failing_findings:
            remedy = "Correct what was found"
        elif not verdict.is_above_threshold:
            remedy = "List generated files under `paths.exclude` on the base branch"
        label = settings.accept_label
        sentences.append(remedy + (f', or review it and add the label "{label}".' if label else "."))
    return " ".join(sentences)


def verdict_text(verdict: Verdict, *, colour: bool = False, heading: str = "") -> str:
    parts = [assessment_text(verdict.assessment, View(colour), files=LISTED)]
    if verdict.commits:
        more = len(verdict.commits) - LISTED
        rest = f"\n     and {counted(more, 'more commit')}" if more > 0 else ""
        parts.append(commit_table(verdict.commits[:LISTED], View(colour)) + rest)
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
