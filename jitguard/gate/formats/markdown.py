"""The gate's verdict as Markdown, for a job summary or a comment: one screen, findings first, and the rest folded."""

from collections.abc import Sequence

from jitguard.gate.formats.text import LISTED, explanation, title
from jitguard.gate.verdict import Verdict
from jitguard.review.assessment import CommitRisk, FileRisk
from jitguard.review.markdown import Hyperlinks, code, document, folded, risk, row
from jitguard.review.text import fix_note, headline, left_out_cause, riskiest_mark
from jitguard.wording import counted, shortened

_OPEN_FINDINGS, _OPEN_FILES = 5, 3
_SHORT_BYTES, _LONG_BYTES = 4_000, 12_000
"""For one list or table, so that all of them stay within the 65,536 characters of a GitHub comment."""
_FILES_HEADER = ("| | Read first | Risk | Lines | Earlier fixes |", "|--:|---|--:|--:|---|")
_COMMITS_HEADER = ("| | Commit | Risk | Lines | Subject |", "|--:|---|--:|--:|---|")


def markdown(verdict: Verdict) -> str:
    assessment = verdict.assessment
    links = Hyperlinks.within(assessment, verdict.host, verdict.head)
    failing = verdict.failing_findings
    leading = [*failing, *(finding for finding in assessment.warnings if finding not in failing)]
    findings = [*leading, *(finding for finding in assessment.shown_findings if finding not in leading)]
    accepted = [finding for finding in assessment.dismissed if finding not in failing]
    finding_items = [f"- {links.finding(finding)}" for finding in findings]
    open_findings = _fitting(finding_items[:_OPEN_FINDINGS], _SHORT_BYTES)
    open_files, more_files = _file_rows(verdict, links)
    commit_rows = [_commit_row(place, commit, links) for place, commit in enumerate(verdict.commits, 1)]
    left_out = sorted(assessment.left_out, key=lambda file: not file.is_doubtful)
    warned = f", {counted(len(assessment.warnings), 'warning')}" if assessment.warnings else ""
    return document(
        [
            f"### {title(verdict)}{warned}",
            "\n".join(open_findings),
            _folded("More findings", finding_items[len(open_findings) :], _LONG_BYTES),
            Hyperlinks().prose(explanation(verdict)),
            "" if assessment.skipped else _risk_paragraph(verdict, links),
            "\n".join([*_FILES_HEADER, *open_files]) if open_files else "",
            _folded("More files in review order", more_files, _LONG_BYTES, _FILES_HEADER),
            _folded("Could not be scored", [f"- {links.place(file.path)}: {file.cause}" for file in assessment.unread]),
            _folded("Commits in review order", commit_rows, _LONG_BYTES, _COMMITS_HEADER),
            _folded("Accepted in a comment", [f"- {links.finding(finding)}" for finding in accepted]),
            _folded("Left out", [f"- {links.place(f.path)}: {links.prose(left_out_cause(f))}" for f in left_out]),
            *(f"Note: {Hyperlinks().prose(note)}" for note in assessment.notes),
            f"<sub>{links.to_commit(verdict.head, 10)} against {links.to_commit(verdict.base, 10)}, "
            f"by the {assessment.model} model. A risk in bold is above the typical one.</sub>",
        ]
    )


def _risk_paragraph(verdict: Verdict, links: Hyperlinks) -> str:
    assessment = verdict.assessment
    reasons = "; ".join(links.prose(reason, assessment.cited) for reason in assessment.reasons)
    why = f" Why: {reasons}." if reasons else ""
    return f"**{assessment.level.capitalize()}**: {links.prose(headline(assessment))}.{why}"


def _file_rows(verdict: Verdict, links: Hyperlinks) -> tuple[list[str], list[str]]:
    """The rows to show and the rows to fold."""
    assessment = verdict.assessment
    rows = {
        place: _file_row(place, file, verdict.functions.get(file.path), links)
        for place, file in enumerate(assessment.review_order, 1)
    }
    room = len(_fitting([rows[place] for place in assessment.first_files(_OPEN_FILES)], _SHORT_BYTES))
    shown = [rows.pop(place) for place in assessment.first_files(room)]
    return shown, list(rows.values())


def _file_row(place: int, file: FileRisk, function: str | None, links: Hyperlinks) -> str:
    where = links.place(file.path, file.lines[0].line if file.lines else None)
    where += f" in {code(function)}" if function else ""
    where += riskiest_mark(place, file)
    return row(str(place), where, risk(file), f"{file.churn:,}", links.prose(fix_note(file), file.cited))


def _commit_row(place: int, commit: CommitRisk, links: Hyperlinks) -> str:
    subject = code(shortened(commit.subject, 100))
    return row(str(place), links.to_commit(commit.commit, 10), risk(commit), f"{commit.churn:,}", subject)


def _folded(heading: str, entries: Sequence[str], room: int = _SHORT_BYTES, header: Sequence[str] = ()) -> str:
    shown = _fitting(entries[:LISTED], room)
    more = ["", f"And {len(entries) - len(shown):,} more."] if len(entries) > len(shown) else []
    return folded(heading, len(entries), [*header, *shown, *more])


def _fitting(lines: Sequence[str], room: int) -> Sequence[str]:
    for count, line in enumerate(lines):
        room -= len(line.encode(errors="backslashreplace"))
        if room < 0:
            return lines[:count]
    return lines
