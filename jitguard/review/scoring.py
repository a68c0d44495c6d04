"""The parts of an assessment that come from the model: the level, and the files in review order."""

from collections.abc import Sequence

from jitguard.changes.change import Change
from jitguard.features.rows import Rows
from jitguard.git.patch import Content
from jitguard.history.past import Past
from jitguard.model.orders import by_risk, riskiest_first
from jitguard.model.risk import Model, Scorer
from jitguard.review.assessment import FileRisk, LeftOut, Level, Unread
from jitguard.review.fix_history import fix_history
from jitguard.review.lines import LineRisk, riskiest_lines
from jitguard.syntax.kinds import FileKind
from jitguard.wording import multiple, percent

_HIGH_PERCENTILE = {"trained": 92, "starter": 95}
"""Above the 90th, so that "high" stays near one commit in ten when a project's commits grow."""
_UNREAD = {
    Content.TOO_LARGE: "over 4 MB",
    Content.MISSING: "missing from the repository",
    Content.BINARY: "not text",
    Content.LINK: "a link to a file that is not source",
    Content.TEXT: "past the change's first 50,000 new lines",
}


def unread_files(change: Change) -> list[Unread]:
    return [
        Unread(file.path, _UNREAD[file.diff.content])
        for file in change.files
        if file.sorting.kind is FileKind.SOURCE and not file.edits and file.diff.blob
    ]


def left_out_files(change: Change) -> list[LeftOut]:
    return [
        LeftOut(file.path, file.sorting.kind, file.sorting.cause, file.sorting.is_doubtful and bool(file.diff.blob))
        for file in change.files
        if file.sorting.kind is not FileKind.SOURCE
    ]


def review_order(
    change: Change, rows: Rows, past: Past | None, model: Model, *, order: str, detailed: int
) -> list[FileRisk]:
    """The source files in review order. Only the first `detailed` and the riskiest get lines and earlier fixes."""
    risk, risks = model.score(rows)
    files = [change.files[position] for position in risks]
    file_risks, churn = list(risks.values()), [file.record.churn for file in files]
    riskiest = riskiest_first(file_risks, churn)[:1]
    ordered = []
    for place, index in enumerate(by_risk(order, file_risks, churn, model.files.base_rate)):
        file, is_riskiest = files[index], index in riskiest
        is_detailed = place < detailed or (is_riskiest and detailed > 0)
        lines: Sequence[LineRisk] = ()
        if is_detailed and file.edits:
            lines = riskiest_lines(
                file.edits,
                model.lines,
                is_new_file=not file.diff.old_blob,
                change_lines=rows.new_lines,
                change_risk=risk,
            )
        history = fix_history(file.record, change.author.time, past) if is_detailed and past else None
        is_risky, times = standing(model, model.files, file_risks[index])
        ordered.append(
            FileRisk(file.path, file_risks[index], churn[index], is_risky, lines, history, times, is_riskiest)
        )
    return ordered


def standing(model: Model, scorer: Scorer, risk: float) -> tuple[bool, float | None]:
    """Whether a risk is above the base rate and, for a starter, by what factor."""
    return risk > scorer.base_rate, risk / scorer.base_rate if model.kind == "starter" else None


def level_of(model: Model, risk: float, percentile: int) -> Level:
    """A risk that prints like the typical one is low, so that the level never contradicts the figures beside it."""
    typical = model.changes.base_rate
    looks_typical = (
        multiple(risk / typical) == multiple(1) if model.kind == "starter" else percent(risk) == percent(typical)
    )
    if risk <= typical or looks_typical:
        return "low"
    return "high" if percentile >= _HIGH_PERCENTILE[model.kind] else "medium"
