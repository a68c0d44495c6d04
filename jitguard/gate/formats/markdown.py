"""The gate's verdict as Markdown, for a job summary or a comment.

Text from the repository goes in code spans, where it makes no markup, link, mention or quick action.
"""

import re
from collections.abc import Sequence

from jitguard.findings.finding import Finding
from jitguard.gate.formats.text import LISTED, explanation, title
from jitguard.gate.verdict import Verdict
from jitguard.review.assessment import Assessment, CommitRisk, FileRisk
from jitguard.review.text import fix_note, headline, left_out_cause, risk_text
from jitguard.terminal import printable
from jitguard.wording import counted, shortened

_TABLE_BYTES = 9_000
"""Six tables and the rest stay within the 65,536 characters of a GitHub comment."""
_FINDINGS_HEADER = "| Rule | Place | Finding |\n|---|---|---|"
_OPEN_ROWS = 10
_WORD = re.compile(r'`[\w .-]+`[.,;]?(?!\S)|".*"$|\S+')
"""A command in backticks, a quoted subject, or a run of other characters."""
_PLAIN_WORD = re.compile(r"""`[\w .-]+`[.,;]?|[("]?(?:[^\W_]|'|-(?=[a-z])|[.,](?=\d)|[<>](?=\d)|%)+[)",.;:]*""")


def markdown(verdict: Verdict) -> str:
    assessment = verdict.assessment
    blocks = [f"### {title(verdict)}", _prose(explanation(verdict))]
    shows_notes = assessment.warnings or assessment.level == "high" or verdict.failing_findings
    blocks.append(_table("Findings", _FINDINGS_HEADER, _finding_rows(assessment.findings if shows_notes else ())))
    blocks.append(_table("Accepted in a comment", _FINDINGS_HEADER, _finding_rows(assessment.dismissed)))
    if not assessment.skipped:
        blocks.append(f"**{assessment.level.capitalize()}**: {_prose(headline(assessment))}")
        blocks.append("\n".join(f"- {_prose(reason)}" for reason in assessment.reasons))
    blocks += [
        _table("Could not be scored", "| File | Cause |\n|---|---|", _unread_rows(assessment)),
        _table(
            "Files in review order",
            "| | Read first | Risk | Lines | Earlier fixes |\n|--:|---|--:|--:|---|",
            [_file_row(place, file) for place, file in enumerate(assessment.review_order, 1)],
        ),
        _table(
            "Commits in review order",
            "| | Commit | Risk | Lines | Subject |\n|--:|---|--:|--:|---|",
            [_commit_row(place, commit) for place, commit in enumerate(verdict.commits, 1)],
        ),
        _table("Left out", "| File | Cause |\n|---|---|", _left_out_rows(assessment)),
        *(f"Note: {_prose(note)}" for note in assessment.notes),
        f"<sub>{verdict.head[:10]} against {verdict.base[:10]}, by the {assessment.model} model. "
        "A risk in bold is above the typical one.</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _finding_rows(findings: Sequence[Finding]) -> list[Sequence[str]]:
    return [(f"{f.rule} ({f.severity})", _code(f"{f.path}:{f.line}"), _prose(f.sentence)) for f in findings]


def _unread_rows(assessment: Assessment) -> list[Sequence[str]]:
    return [(_code(path), cause) for path, cause in assessment.unread]


def _left_out_rows(assessment: Assessment) -> list[Sequence[str]]:
    doubtful_first = sorted(assessment.left_out, key=lambda file: not file.is_doubtful)
    return [(_code(file.path), _prose(left_out_cause(file))) for file in doubtful_first]


def _file_row(place: int, file: FileRisk) -> Sequence[str]:
    lines = f":{file.lines[0].line}" if file.lines else ""
    return str(place), _code(file.path + lines), _risk(file), f"{file.churn:,}", _prose(fix_note(file))


def _commit_row(place: int, commit: CommitRisk) -> Sequence[str]:
    return str(place), commit.commit[:10], _risk(commit), f"{commit.churn:,}", _code(shortened(commit.subject, 100))


def _risk(item: FileRisk | CommitRisk) -> str:
    return f"**{risk_text(item)}**" if item.is_risky else risk_text(item)


def _table(heading: str, header: str, rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    lines, room = [], _TABLE_BYTES
    for row in rows[:LISTED]:
        # Renderers disagree on a backslash before an escaped pipe, so that pipe is spelled out.
        line = "| " + " | ".join(cell.replace("\\|", "\\\\x7c").replace("|", "\\|") for cell in row) + " |"
        room -= len(line.encode(errors="backslashreplace"))
        if room < 0:
            break
        lines.append(line)
    more = f"\n\nAnd {counted(len(rows) - len(lines), 'more', 'more')}." if len(rows) > len(lines) else ""
    opening = (
        "<details open>"
        if (len(rows) <= _OPEN_ROWS and heading != "Left out") or heading.startswith("Files")
        else "<details>"
    )
    body = "\n".join([header, *lines])
    return f"{opening}<summary>{heading} ({len(rows):,})</summary>\n\n{body}{more}\n\n</details>"


def _prose(text: str) -> str:
    """A sentence that may quote the repository: any word that could mean something to Markdown becomes code."""
    text = shortened(printable(text), 400)
    return _WORD.sub(lambda word: word[0] if _PLAIN_WORD.fullmatch(word[0]) else _code(word[0]), text)


def _code(text: str) -> str:
    text = shortened(printable(text), 400)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text.strip() else ""
