"""Assessments for a terminal. The hook imports this, so it uses no library."""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jitguard.findings.finding import Finding
from jitguard.review.assessment import Assessment, CommitRisk, FileRisk, LeftOut
from jitguard.terminal import printable, styled
from jitguard.wording import counted, multiple, percent, shortened

_FILES_IN_ONE_LINE = 3
_PLACES_WIDTH = 80
_NAMED_FILES = 3
_FINDINGS, _FINDINGS_IN_HOOK = 50, 5


class View(NamedTuple):
    """Where text is shown."""

    colour: bool = False
    folder: str = ""
    """The user's folder within the repository. Paths start there, so that a terminal or editor can open them."""

    def path(self, path: str) -> str:
        return printable(posixpath.relpath(f"/{path}", f"/{self.folder}") if self.folder else path)

    def dim(self, text: str) -> str:
        return styled(text, "dim", self.colour)


def hook_text(assessment: Assessment, view: View) -> str:
    """What the hook prints.

    Nothing for a skipped change, one line for an ordinary one, and detail for a risky one. Warnings always show.
    """
    doubts = _left_out([file for file in assessment.left_out if file.is_doubtful], view)
    is_high = assessment.level == "high" and not assessment.skipped
    findings = finding_lines(assessment.shown_findings, view, _FINDINGS_IN_HOOK)
    if assessment.skipped:
        lines = [_first_line(assessment, view), *findings]
        return "\n".join([*lines, *doubts, *_notes(assessment, view)]) if findings or doubts else ""
    if is_high or assessment.unread:
        lines = [_first_line(assessment, view), *findings, *_details(assessment, view, 5)]
    else:
        lines = [f"{_level(assessment, view)}  {_in_brief(assessment, view)}", *findings]
    return "\n".join([*lines, *doubts, *_notes(assessment, view)])


def assessment_text(assessment: Assessment, view: View, *, files: int = 20) -> str:
    lines = [_first_line(assessment, view), *finding_lines(assessment.findings, view, _FINDINGS)]
    lines += [
        view.dim(f"  accepted: {f.rule} at {view.path(f.path)}:{f.line}") for f in assessment.dismissed[:_FINDINGS]
    ]
    lines += [] if assessment.skipped else _details(assessment, view, files)
    named = [file for file in assessment.left_out if file.is_doubtful or assessment.skipped]
    lines += _left_out(named, view)
    if kinds := Counter(file.kind for file in assessment.left_out if not (file.is_doubtful or assessment.skipped)):
        lines.append(view.dim(f"  not scored: {', '.join(counted(n, f'{kind} file') for kind, n in kinds.items())}"))
    return "\n".join([*lines, *_notes(assessment, view)])


def finding_lines(findings: Sequence[Finding], view: View, most: int) -> list[str]:
    """Two lines for each finding: its rule and place, then what it says."""
    lines = []
    for finding in findings[:most]:
        style, mark = ("medium", "") if finding.severity == "warning" else ("dim", " (note)")
        rule = styled(finding.rule + mark, style, view.colour)
        lines += [f"  {rule}  {view.path(finding.path)}:{finding.line}", f"      {printable(finding.sentence)}"]
    if len(findings) > most:
        lines.append(f"  and {counted(len(findings) - most, 'more finding')}")
    return lines


def left_out_cause(file: LeftOut) -> str:
    return f"{file.cause}; if it is production code, name it in `paths.source`" if file.is_doubtful else file.cause


def headline(assessment: Assessment) -> str:
    if assessment.unread and not assessment.review_order:
        return "risk unknown: no changed source file could be read"
    # The scale has a hundred steps, so past its last one some commits may still be riskier.
    rank = f"riskier than {min(assessment.percentile, 99)}% of {printable(assessment.compared_with)}"
    if assessment.model == "starter":
        return f"{_figure(assessment)}, {rank} in other projects; `jitguard train` learns this one"
    return f"{percent(assessment.risk)} chance of needing a fix (typical here: {percent(assessment.base_rate)}), {rank}"


def risk_text(item: FileRisk | CommitRisk) -> str:
    return percent(item.risk) if item.multiple is None else multiple(item.multiple)


def fix_note(file: FileRisk) -> str:
    """The earlier fix that a reader of this file should know about."""
    history = file.history
    if history and history.of_lines:
        fix = history.of_lines[0]
        return f'at lines from fix {fix.commit[:7]} "{shortened(fix.subject, 50)}"'
    if history and history.latest:
        fix = history.latest
        times = {1: "once", 2: "twice"}.get(history.in_past_year, f"{history.in_past_year} times")
        return f'fixed {times} in a year, last {fix.commit[:7]} "{shortened(fix.subject, 40)}"'
    return ""


def riskiest_mark(place: int, file: FileRisk) -> str:
    """What follows the name of the riskiest file, unless the review order has it first anyway."""
    return " (riskiest)" if file.is_riskiest and place > 1 else ""


def _details(assessment: Assessment, view: View, files: int) -> list[str]:
    lines = [f"  {'' if n else 'why':<5} {printable(why)}" for n, why in enumerate(assessment.reasons)]
    if shown := assessment.first_files(files):
        places = _places(shown, view)
        width = max(map(len, [*places, "first  "]))
        lines.append(view.dim(f"  {'read first':<{width + 3}}  risk  lines"))
        for (number, file), place in zip(shown.items(), places, strict=True):
            row = f" {number:>2}  {place:<{width}}  {risk_text(file):>4}  {file.churn:>5}"
            lines.append(f"{row}   {printable(fix_note(file))}".rstrip())
        if more := len(assessment.review_order) - len(shown):
            lines.append(f"     and {counted(more, 'more file')}")
    return lines + _listed("could not read", [f"{view.path(file.path)}: {file.cause}" for file in assessment.unread])


def _first_line(assessment: Assessment, view: View) -> str:
    if assessment.skipped:
        return f"jitguard  nothing to score: {assessment.skipped}{_warned(assessment)}"
    return f"{_level(assessment, view)}  {headline(assessment)}{_warned(assessment)}"


def _in_brief(assessment: Assessment, view: View) -> str:
    if not assessment.review_order:
        return assessment.reasons[0] + _warned(assessment)
    figure, places = _figure(assessment) + _warned(assessment), _first_places(assessment, view)
    return (
        f"{figure}; read first: {places}" if assessment.writes_code else f"{figure}; {assessment.reasons[0]} ({places})"
    )


def _warned(assessment: Assessment) -> str:
    return f"; {counted(len(assessment.warnings), 'warning')}" if assessment.warnings else ""


def _left_out(files: Sequence[LeftOut], view: View) -> list[str]:
    doubtful_first = sorted(files, key=lambda file: not file.is_doubtful)
    return _listed("left out", [f"{view.path(file.path)}: {left_out_cause(file)}" for file in doubtful_first])


def _listed(verb: str, files: Sequence[str]) -> list[str]:
    more = [counted(len(files) - _NAMED_FILES, "more file")] if len(files) > _NAMED_FILES else []
    return [f"  {verb} {file}" for file in (*files[:_NAMED_FILES], *more)]


def _level(assessment: Assessment, view: View) -> str:
    level = assessment.level
    return f"jitguard  {styled(level.upper() if level == 'high' else level, level, view.colour)}"


def _figure(assessment: Assessment) -> str:
    if assessment.model == "starter":
        # The starter cannot know how often this project's commits need fixing.
        return f"{multiple(assessment.risk / assessment.base_rate)} the typical risk (starter model)"
    return f"{percent(assessment.risk)} risk (typical: {percent(assessment.base_rate)})"


def _first_places(assessment: Assessment, view: View) -> str:
    places = _places(assessment.first_files(_FILES_IN_ONE_LINE), view)
    while len(places) > 1 and len(", ".join(places)) > _PLACES_WIDTH:
        places = _places(assessment.first_files(len(places) - 1), view)
    more = len(assessment.review_order) - len(places)
    return ", ".join(places) + (f" and {more} more" if more else "")


def _places(files: Mapping[int, FileRisk], view: View) -> list[str]:
    return [
        view.path(file.path) + (f":{file.lines[0].line}" if file.lines else "") + riskiest_mark(number, file)
        for number, file in files.items()
    ]


def _notes(assessment: Assessment, view: View) -> list[str]:
    return [view.dim(f"  note: {printable(note)}") for note in assessment.notes]
