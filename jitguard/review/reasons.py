"""The model's own contributions for a change, put as facts that its author can check."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from jitguard.features.rows import CHANGE_FEATURES, Rows
from jitguard.model.risk import Model
from jitguard.wording import counted, shortened

if TYPE_CHECKING:
    from jitguard.review.assessment import FileRisk

Values = Mapping[str, float]
Files = Sequence["FileRisk"]

MAX_REASONS = 4
_NOTICEABLE = 0.003
"""A topic that adds less to the forests' probability is not worth the reader's time."""


def _size(v: Values, files: Files) -> str | None:
    where = f" in {v['code_files']:.0f} files" if v["code_files"] > 1 else ""
    return f"{counted(v['new_lines'], 'new line')} of production code{where}" if v["new_lines"] else None


def _branching(v: Values, files: Files) -> str | None:
    parts = [counted(v["branches"], "new branch", "new branches")] if v["branches"] >= 2 else []
    parts += [counted(v["loops"], "new loop")] if v["loops"] >= 2 else []
    return " and ".join(parts) or None


def _rewritten_fix(v: Values, files: Files) -> str | None:
    fix = next((fix for file in files if file.history for fix in file.history.of_lines), None)
    return f'touches lines from the fix {fix.commit[:7]} "{shortened(fix.subject, 64)}"' if fix else None


def _fixed_file(v: Values, files: Files) -> str | None:
    counts = [(file.history.in_past_year, file.path) for file in files if file.history]
    times, path = max(counts, default=(0, ""))
    return f"{path.rpartition('/')[2]} was fixed {times} times in the past year" if times >= 2 else None


def _when(name: str, least: int, text: str) -> Callable[[Values, Files], str | None]:
    return lambda v, files: text.format(f"{v[name]:,.0f}") if v[name] >= least else None


# Who wrote the code may inform the model, but is no reason to give.
_TOPICS: dict[str, Callable[[Values, Files], str | None]] = {
    "new_lines inserted_lines added la tokens names novel_names characters calls members assignments commas "
    "longest_site depth strings": _size,
    "branches loops exits logic comparisons": _branching,
    "max_depth": _when("max_depth", 20, "new code is indented up to {} columns deep"),
    "sites spread code_files source_files nf nd ns entropy": _when("sites", 4, "new code in {} separate places"),
    "errors": _when("errors", 3, "{} new uses of errors or exceptions"),
    "concurrency": _when("concurrency", 2, "{} new uses of locks, threads or waiting"),
    "resources": _when("resources", 3, "{} new uses of files, buffers or memory"),
    "bounds indexing arithmetic": _when("bounds", 8, "{} new uses of lengths, offsets or limits"),
    "nulls": _when("nulls", 8, "{} new uses of null values"),
    "dropped_branches": _when("dropped_branches", 2, "rewrites or removes {} conditions"),
    "dropped_lines dropped_characters deleted ld": _when("dropped_lines", 10, "rewrites or removes {} lines of code"),
    "line_fix_share": _rewritten_fix,
    "fixes recent_fixes fix_rate": _fixed_file,
    "test_lines test_files": lambda v, files: None if v["test_files"] else "no test changed",
}
_CARRIED = {
    "moved_lines": "moves",
    "renamed_lines": "renames on",
    "formatted_lines": "reformats",
    "indented_lines": "re-indents",
}


def reasons_for(rows: Rows, model: Model, files: Files) -> list[str]:
    """What raised the risk most, strongest first; or why a change that writes no code is not risky."""
    values = dict(zip(CHANGE_FEATURES, rows.change, strict=False))
    carried = [f"{verb} {counted(values[name], 'line')}" for name, verb in _CARRIED.items() if values[name]]
    if not rows.writes_code:
        renamed = "renames files" if not values["added"] + values["deleted"] else ""
        return [f"no new code: only {', '.join(carried) or renamed or 'comments, imports or layout'}"]
    parts = model.changes.explain(rows.change)
    weights = {topic: sum(parts.get(name, 0.0) for name in topic.split()) for topic in _TOPICS}
    raised = [topic for topic in sorted(weights, key=weights.__getitem__, reverse=True) if weights[topic] > _NOTICEABLE]
    reasons = [text for topic in raised if (text := _TOPICS[topic](values, files))][:MAX_REASONS]
    if sum(values[name] for name in _CARRIED) > values["new_lines"] + values["dropped_lines"]:
        reasons.append(f"mostly not new code: {', '.join(carried)}")
    return reasons or [_size(values, files) or f"only removes code ({counted(values['dropped_lines'], 'line')})"]
