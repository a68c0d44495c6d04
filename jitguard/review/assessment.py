"""The assessment of one change: its risk, why, and where to look first."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from jitguard.features.kamei import Metrics
from jitguard.features.rows import kind_of
from jitguard.git.patch import Content
from jitguard.history.past import Past
from jitguard.history.records import Change
from jitguard.model.risk import Model, Scale, Scorer
from jitguard.review.fix_history import FixHistory, fix_history
from jitguard.review.lines import LineRisk, riskiest_lines
from jitguard.review.orders import by_risk
from jitguard.review.reasons import reasons_for
from jitguard.syntax.edits import FileEdits
from jitguard.syntax.kinds import Kind, PathRules

Level = Literal["low", "medium", "high"]

_HIGH_PERCENTILE = {"trained": 92, "starter": 95}
"""Above the 90th, so that "high" stays near one commit in ten when a project's commits grow."""
_UNREAD = {
    Content.TOO_LARGE: "over 4 MB",
    Content.MISSING: "missing from the repository",
    Content.BINARY: "not text",
    Content.TEXT: "past the change's first 50,000 lines",
}


class FileRisk(NamedTuple):
    path: str
    risk: float
    churn: int
    is_risky: bool
    """Above the base rate for files, so in the first group of the review order."""
    lines: Sequence[LineRisk]
    """The riskiest first; none for a file that only loses code or changes its layout."""
    history: FixHistory | None
    multiple: float | None = None
    """Of the base rate, where the model is a starter and so knows no more than that."""


class Assessment(NamedTuple):
    model: str
    skipped: str | None = None
    """Why there was nothing to score."""
    risk: float = 0.0
    base_rate: float = 0.0
    percentile: int = 0
    compared_with: str = "commits"
    level: Level = "low"
    stale: bool = False
    metrics: Metrics | None = None
    reasons: Sequence[str] = ()
    review_order: Sequence[FileRisk] = ()
    unread: Sequence[tuple[str, str]] = ()
    """Source files that could not be read, each with the cause."""
    notes: Sequence[str] = ()
    writes_code: bool = False
    """False if the change only renames, moves, reformats or comments."""


class CommitRisk(NamedTuple):
    commit: str
    subject: str
    risk: float
    churn: int
    is_risky: bool
    multiple: float | None = None
    """As in `FileRisk`."""


def assess(
    change: Change,
    edits: Mapping[int, FileEdits],
    past: Past | None,
    rules: PathRules,
    model: Model,
    scale: Scale,
    *,
    order: str = "cbs",
    detailed_files: int,
) -> Assessment:
    """Lines and earlier fixes are worked out for the first `detailed_files` of the review order."""
    kinds = [kind_of(file, rules, past) for file in change.files]
    unread = [
        (file.path, _UNREAD[file.content])
        for file, kind in zip(change.files, kinds, strict=True)
        if kind is Kind.SOURCE and not file.packed_traits and file.content in _UNREAD and file.blob
    ]
    rows = model.rows(change, past, rules)
    if not rows.files and not unread and Kind.TEST not in kinds:
        left_out = "; generated, minified and vendored files are left out" if Kind.GENERATED in kinds else ""
        return Assessment(model.kind, f"no source code changed{left_out}" if change.files else "nothing changed")

    risk, file_risks = model.score(rows)
    positions = list(file_risks)
    churn = [change.files[p].added + change.files[p].deleted for p in positions]
    files = []
    for place, index in enumerate(by_risk(order, list(file_risks.values()), churn, model.files.base_rate)):
        position, detailed = positions[index], place < detailed_files
        file, file_risk = change.files[position], file_risks[position]
        lines: Sequence[LineRisk] = ()
        if detailed:
            lines = riskiest_lines(
                edits[position],
                model.lines,
                is_new_file=not file.old_blob,
                change_lines=rows.new_lines,
                change_risk=risk,
            )
        history = fix_history(file, change.author.time, past) if detailed and past else None
        is_risky, multiple = standing(model, model.files, file_risk)
        files.append(FileRisk(file.path, file_risk, churn[index], is_risky, lines, history, multiple))

    percentile = scale.percentile(risk)
    level = level_of(model, risk, percentile)
    reasons = reasons_for(rows, model, files) if rows.files else [] if unread else ["only tests changed"]
    return Assessment(
        model.kind,
        risk=risk,
        base_rate=model.changes.base_rate,
        percentile=percentile,
        compared_with=scale.kind,
        level="medium" if unread and level == "low" else level,
        reasons=reasons,
        review_order=files,
        unread=unread,
        writes_code=bool(rows.files) and rows.writes_code,
    )


def standing(model: Model, scorer: Scorer, risk: float) -> tuple[bool, float | None]:
    """Whether a risk is above the base rate and, for a starter, by what factor."""
    return risk > scorer.base_rate, risk / scorer.base_rate if model.kind == "starter" else None


def level_of(model: Model, risk: float, percentile: int) -> Level:
    if risk <= model.changes.base_rate:
        return "low"
    return "high" if percentile >= _HIGH_PERCENTILE[model.kind] else "medium"
