"""Assessments and review orders for a terminal. The hook imports this, so it uses no library."""

from collections.abc import Sequence

from jitguard.output.terminal import percent, printable, styled
from jitguard.review.assessment import Assessment, CommitRisk, FileRisk
from jitguard.wording import counted, shortened

_FILES_IN_ONE_LINE = 3
_LOCATION_WIDTH = 56
_COMMON_NAMES = ("__init__", "index", "mod", "lib", "main", "utils", "util", "types", "models", "views")


def hook_text(assessment: Assessment, *, colour: bool = False) -> str:
    """Nothing for a skipped change, one line for an ordinary one, and detail for a risky one."""
    if assessment.skipped:
        return ""
    if assessment.level == "high" or assessment.unread:
        return assessment_text(assessment, colour=colour, files=5)
    order = assessment.review_order
    places = ", ".join(_location(file, _name(file.path)) for file in order[:_FILES_IN_ONE_LINE])
    more = f" and {len(order) - _FILES_IN_ONE_LINE} more" if len(order) > _FILES_IN_ONE_LINE else ""
    if not order:
        said = assessment.reasons[0]
    elif assessment.writes_code:
        said = f"{_figure(assessment)}; read first: {places}{more}"
    else:
        said = f"{_figure(assessment)}; {assessment.reasons[0]} ({places}{more})"
    return "\n".join([f"{_level(assessment, colour)}  {said}", *_notes(assessment, colour)])


def assessment_text(assessment: Assessment, *, colour: bool = False, files: int = 20) -> str:
    if assessment.skipped:
        return "\n".join([f"jitguard  nothing to score: {assessment.skipped}", *_notes(assessment, colour)])
    lines = [f"{_level(assessment, colour)}  {headline(assessment)}"]
    lines += [f"  {'' if n else 'why':<5} {printable(shortened(why, 110))}" for n, why in enumerate(assessment.reasons)]
    order = assessment.review_order
    if order:
        locations = [_location(file, _tail(file.path)) for file in order[:files]]
        width = max(map(len, [*locations, "first  "]))
        lines.append(styled(f"  {'read first':<{width + 3}}  risk  lines", "dim", colour))
        for place, (file, location) in enumerate(zip(order, locations, strict=False), 1):
            row = f" {place:>2}  {location:<{width}}  {risk_text(file):>4}  {file.churn:>5}"
            lines.append(f"{row}   {printable(fix_note(file))}".rstrip())
        if len(order) > files:
            lines.append(f"     and {counted(len(order) - files, 'more file')}")
    lines += [f"  could not read {printable(path)}: {cause}" for path, cause in assessment.unread[:3]]
    if len(assessment.unread) > 3:
        lines.append(f"  could not read {counted(len(assessment.unread) - 3, 'more file')}")
    return "\n".join([*lines, *_notes(assessment, colour)])


def headline(assessment: Assessment) -> str:
    if assessment.unread and not assessment.review_order:
        return "risk unknown: no changed source file could be read"
    rank = f"riskier than {assessment.percentile}% of {printable(assessment.compared_with)}"
    if assessment.model == "starter":
        return f"{_figure(assessment)}, {rank} in other projects; `jitguard train` learns this one"
    return f"{percent(assessment.risk)} chance of needing a fix (typical here: {percent(assessment.base_rate)}), {rank}"


def risk_text(item: FileRisk | CommitRisk) -> str:
    return percent(item.risk) if item.multiple is None else f"{item.multiple:.1f}x"


def fix_note(file: FileRisk) -> str:
    """The earlier fix that a reader of this file should know about."""
    history = file.history
    if history and history.of_lines:
        fix = history.of_lines[0]
        return f'lines from fix {fix.commit[:7]} "{shortened(fix.subject, 50)}"'
    if history and history.latest:
        fix = history.latest
        times = {1: "once", 2: "twice"}.get(history.in_past_year, f"{history.in_past_year} times")
        return f'fixed {times} in a year, last {fix.commit[:7]} "{shortened(fix.subject, 40)}"'
    return ""


def ranking_text(commits: Sequence[CommitRisk], *, colour: bool = False) -> str:
    if not commits:
        return "No commits to rank: the range holds none, or only merges."
    lines = [styled("       commit      risk   lines", "dim", colour)]
    for place, commit in enumerate(commits, 1):
        risk = styled(f"{risk_text(commit):>4}", "bold" if commit.is_risky else "dim", colour)
        subject = printable(shortened(commit.subject, 72))
        lines.append(
            f"{place:>4} {'*' if commit.is_risky else ' '} {commit.commit[:10]}  {risk}  {commit.churn:>6}  {subject}"
        )
    return "\n".join([*lines, styled("     * riskier than the typical commit", "dim", colour)])


def _level(assessment: Assessment, colour: bool) -> str:
    level = assessment.level
    return f"jitguard  {styled(level.upper() if level == 'high' else level, level, colour)}"


def _figure(assessment: Assessment) -> str:
    if assessment.model == "starter":
        # The starter cannot know how often this project's commits need fixing.
        return f"{assessment.risk / assessment.base_rate:.1f}x the typical risk (starter model)"
    return f"{percent(assessment.risk)} risk (typical: {percent(assessment.base_rate)})"


def _location(file: FileRisk, shown_path: str) -> str:
    if not file.lines:
        return printable(shown_path)
    _, _, first, last = file.lines[0]
    return f"{printable(shown_path)}:{first}" + (f"-{last}" if last > first else "")


def _name(path: str) -> str:
    """A file's name, with its directory where every package has a file of that name."""
    parts = path.split("/")
    return "/".join(parts[-2:] if parts[-1].partition(".")[0] in _COMMON_NAMES else parts[-1:])


def _tail(path: str) -> str:
    """The end of a long path, from a directory's start."""
    if len(path) <= _LOCATION_WIDTH:
        return path
    return ".../" + (path[-_LOCATION_WIDTH:].partition("/")[2] or path.rpartition("/")[2])


def _notes(assessment: Assessment, colour: bool) -> list[str]:
    return [styled(f"  note: {printable(note)}", "dim", colour) for note in assessment.notes]
