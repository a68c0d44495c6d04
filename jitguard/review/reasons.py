"""The model's own contributions for a change, put as facts that its author can check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from jitguard.changes.change import Change
from jitguard.changes.edits import FileEdits
from jitguard.changes.reading import ChangedFile
from jitguard.features.rows import CHANGE_FEATURES, Rows
from jitguard.model.risk import Model
from jitguard.review import counts
from jitguard.review.assessment import FileRisk
from jitguard.syntax.kinds import FileKind, kind_by_path
from jitguard.wording import counted, shortened

MAX_REASONS = 4
_NOTICEABLE = 0.003
"""A topic that adds less to the forests' probability is not worth the reader's time."""


class _Facts(NamedTuple):
    values: Mapping[str, float]
    """The change's features, by name."""
    edits: Sequence[FileEdits]
    files: Sequence[FileRisk]


_Reason = Callable[[_Facts], str | None]


def _size(facts: _Facts) -> str | None:
    lines, files = facts.values["new_lines"], facts.values["code_files"]
    where = f" in {files:,.0f} files" if files > 1 else ""
    return f"{counted(lines, 'new line')} of production code{where}" if lines else None


def _branching(facts: _Facts) -> str | None:
    branches, loops = counts.gained(counts.conditions, facts.edits), counts.gained(counts.loops, facts.edits)
    parts = [counted(branches, "new branch", "new branches")] if branches >= 2 else []
    parts += [counted(loops, "new loop")] if loops >= 2 else []
    return " and ".join(parts) or None


def _rewritten_conditions(facts: _Facts) -> str | None:
    conditions = counts.rewritten(counts.conditions, facts.edits)
    return f"rewrites or removes {conditions:,} conditions" if conditions >= 2 else None


def _rewritten_fix(facts: _Facts) -> str | None:
    fix = next((fix for file in facts.files if file.history for fix in file.history.of_lines), None)
    return f'edits at lines from the fix {fix.commit[:7]} "{shortened(fix.subject, 64)}"' if fix else None


def _fixed_file(facts: _Facts) -> str | None:
    times, path = max(((file.history.in_past_year, file.path) for file in facts.files if file.history), default=(0, ""))
    return f"{path} was fixed {times} times in the past year" if times >= 2 else None


def _feature(name: str, least: int, text: str) -> _Reason:
    return lambda facts: text.format(f"{facts.values[name]:,.0f}") if facts.values[name] >= least else None


def _lines(least: int, does: str, pattern: bytes) -> _Reason:
    def reason(facts: _Facts) -> str | None:
        lines = counts.gained(counts.lines_with(pattern), facts.edits)
        return f"{lines:,} more lines {does}" if lines >= least else None

    return reason


# Features, and the reason that stands for them. Who wrote the code may inform the model, but is no reason to give.
_TOPICS: dict[str, _Reason] = {
    "new_lines inserted_lines added la tokens names novel_names characters calls members assignments commas "
    "longest_site depth strings bounds indexing arithmetic": _size,
    "branches loops exits logic comparisons": _branching,
    "max_depth": _feature("max_depth", 20, "new code is indented up to {} columns deep"),
    "sites spread code_files source_files nf nd ns entropy": _feature("sites", 4, "new code in {} separate places"),
    "errors": _lines(
        3,
        "raise or handle errors",
        rb"(?<![\w$])(?:try|catch|except|finally|throw|raise|rescue|panic)\b(?! *=)|\berr != nil",
    ),
    "concurrency": _lines(
        2,
        "use locks, threads or waiting",
        rb"\b(?:synchronized|await|[mM]utex|Thread|threading|atomic)\b|\b(?:pthread_|Atomic[A-Z])"
        rb"|(?:\b|_)(?:R?[lL]ock|R?[uU]nlock|sleep)\(",
    ),
    "resources": _lines(
        3,
        "open, close, allocate, free or copy something",
        rb"\b(?:f?open|f?close|Open|Close|free|malloc|calloc|realloc|memcpy|memmove) ?\(",
    ),
    "nulls": _lines(8, "use a null value", rb"\b(?:null|NULL|nil|None|nullptr|undefined)\b"),
    "dropped_branches": _rewritten_conditions,
    "dropped_lines dropped_characters deleted ld": _feature(
        "dropped_lines", 10, "rewrites or removes {} lines of code"
    ),
    "line_fix_share": _rewritten_fix,
    "fixes recent_fixes fix_rate": _fixed_file,
    "test_lines test_files": lambda facts: None if facts.values["test_files"] else "no test file changed",
}
_CARRIED = {
    "moved_lines": "moves",
    "renamed_lines": "renames on",
    "formatted_lines": "reformats",
    "indented_lines": "re-indents",
}


def reasons_for(change: Change, rows: Rows, model: Model, files: Sequence[FileRisk]) -> list[str]:
    """What raised the risk most, strongest first; or why a change that writes no code is not risky."""
    tests = [file for file in change.files if file.sorting.kind is FileKind.TEST]
    deleted = sum(not file.diff.blob for file in tests)
    deletion = f"deletes {counted(deleted, 'test file')}" if deleted else ""
    if not rows.files:
        if not tests or any(file.sorting.kind is FileKind.SOURCE and file.diff.blob for file in change.files):
            return []
        changed = "only tests changed" if len(tests) == len(change.files) else "tests changed, but no production code"
        if moved := sum(map(_was_production_code, tests)):
            changed = f"moves {counted(moved, 'file')} to the tests, and adds no production code"
        return [f"{changed}: {deletion}" if deletion else changed]
    values = dict(zip(CHANGE_FEATURES, rows.change, strict=False))
    facts = _Facts(values, [file.edits for file in change.files if file.edits], files)
    carried = [f"{verb} {counted(values[name], 'line')}" for name, verb in _CARRIED.items() if values[name]]
    if not rows.writes_code:
        where = " outside tests" if values["test_lines"] else ""
        reasons = [f"no new code{where}: only {', '.join([*carried, *_other_edits(change)])}"]
    else:
        reasons = list(islice(_raised(facts, model.changes.explain(rows.change)), MAX_REASONS))
        reasons = reasons or [_size(facts) or f"removes {counted(values['dropped_lines'], 'line')} of code"]
        if sum(values[name] for name in _CARRIED) > values["new_lines"] + values["dropped_lines"]:
            reasons.append(f"mostly not new code: {', '.join(carried)}")
    return [*reasons, deletion] if deletion else reasons


def _was_production_code(test: ChangedFile) -> bool:
    return kind_by_path(test.diff.old_path) is FileKind.SOURCE and kind_by_path(test.path) is FileKind.TEST


def _raised(facts: _Facts, contributions: Mapping[str, float]) -> Iterator[str]:
    weights = {topic: sum(contributions.get(name, 0.0) for name in topic.split()) for topic in _TOPICS}
    for topic in sorted(weights, key=weights.__getitem__, reverse=True):
        if weights[topic] > _NOTICEABLE and (reason := _TOPICS[topic](facts)):
            yield reason


def _other_edits(change: Change) -> list[str]:
    """What a change does to source files besides writing, dropping and carrying code."""
    done = set()
    for file in change.files:
        diff, edits = file.diff, file.edits
        if edits is None:
            continue
        if diff.path != diff.old_path:
            done.add("renames files")
        elif diff.blob == diff.old_blob:
            done.add("changes file modes")
        elif not diff.hunks:
            done.add("adds empty files" if diff.blob else "deletes empty files")
        if any(side.comments or side.keys for side in (edits.old, edits.new)):
            done.add("changes comments, imports or layout")
    return sorted(done)
