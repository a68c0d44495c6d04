"""Turning a labelled history into the rows that a model learns from."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from jitguard.features.rows import CHANGE_FEATURES, FILE_FEATURES, feature_rows
from jitguard.git.commits import Commit
from jitguard.history.past import Past
from jitguard.history.records import Change, as_change
from jitguard.history.store import History
from jitguard.linking.links import Link
from jitguard.model.table import NEVER, Table
from jitguard.syntax.kinds import PathRules
from jitguard.workflow.labelling import Labels, label
from jitguard.workflow.mined import Mined
from jitguard.workflow.project import Project
from jitguard.workflow.selection import Selection, select_commits

MAX_FILES = 100
MAX_LINES = 10_000
"""Larger changes are routine maintenance more often than not (Fan et al., section 3.1)."""
MAX_COMMITS = 10_000
"""Only the newest commits are learned from: older ones add time, and describe another project."""


def is_too_large(change: Change) -> bool:
    return len(change.files) > MAX_FILES or sum(f.added + f.deleted for f in change.files) > MAX_LINES


def stored_change(history: History, oid: str) -> tuple[Change, Past]:
    change = as_change(history.mined(history.mined_number(oid)))
    return change, Past(history, history.mined_number(change.parent) if change.parent else None)


def record_fixes(mined: Mined, links: Iterable[Link]) -> None:
    """Replace the first verdicts on which commits are fixes, as features will see them."""
    history = mined.history
    fixes = {link.commit for link in links}
    flags = history.fixes.tolist()
    for commit in mined.commits:
        flags[history.mined_number(commit.oid)] = commit.oid in fixes
    changed = [number for number, flag in enumerate(history.fixes) if flag != flags[number]]
    if changed:
        history.set_fixes(flags)
        history.database.drop_results_after("features", changed[0])


def labelled_table(mined: Mined, links: list[Link], variant: str, *, limit: int = MAX_COMMITS) -> tuple[Labels, Table]:
    """The newest `limit` commits. Fixes older than all of them can accuse none, and are not traced."""
    record_fixes(mined, links)
    selection = select_commits(mined)
    commits = selection.commits[-limit:]
    first_turn = selection.turns[commits[0].oid] if len(commits) == limit else 0
    labels = label(mined, [link for link in links if selection.turns[link.commit] >= first_turn], variant)
    return replace(labels, links=links), _table(mined, selection, commits, labels)


def _table(mined: Mined, selection: Selection, commits: list[Commit], labels: Labels) -> Table:
    packed = mined.compute(
        "features",
        _row_maker,
        [commit.oid for commit in commits],
        depends_on=(CHANGE_FEATURES, FILE_FEATURES, mined.history.database.note("mailmap")),
        stage="Measuring commits",
    )
    commits = [commit for commit in commits if packed[commit.oid]]
    values = [np.frombuffer(packed[commit.oid], np.float32) for commit in commits]
    head = 1 + len(CHANGE_FEATURES)
    changes = np.array([row[:head] for row in values], np.float32).reshape(-1, head)
    width = 1 + len(FILE_FEATURES)
    files = np.concatenate([np.empty(0, np.float32), *(row[head:] for row in values)]).reshape(-1, width)
    counts = [(len(row) - head) // width for row in values]
    starts = np.cumsum([0, *counts])

    fixed = np.full(len(commits), NEVER)
    files_fixed = np.full(len(files), NEVER)
    bugs = selection.bugs_by_commit(labels.bugs)
    for index, commit in enumerate(commits):
        if commit.oid not in bugs:
            continue
        fixed[index] = min(selection.turns[bug.fix] for bug in bugs[commit.oid])
        changed = mined.history.files(mined.history.mined_number(commit.oid))
        for row in range(starts[index], starts[index + 1]):
            path = changed[int(files[row, 0])].path
            turns = (selection.turns[bug.fix] for bug in bugs[commit.oid] if path in bug.lines)
            files_fixed[row] = min(turns, default=NEVER)
    return Table(
        oids=np.array([commit.oid for commit in commits], np.str_),
        turns=np.array([selection.turns[commit.oid] for commit in commits], np.int64),
        times=np.array([commit.commit_time for commit in commits], np.int64),
        churn=changes[:, 0].astype(np.int64),
        changes=changes[:, 1:],
        fixed=fixed,
        owners=np.repeat(np.arange(len(commits)), counts),
        files=files[:, 1:],
        files_fixed=files_fixed,
    )


def _row_maker(project: Project, history: History, rules: PathRules) -> Callable[[str], bytes]:
    def pack(oid: str) -> bytes:
        """The churn and the change's row, then each file's position and row; empty if it teaches nothing."""
        change, past = stored_change(history, oid)
        if is_too_large(change):
            return b""
        rows = feature_rows(change, past, rules)
        if not rows.files:
            return b""
        values = array("f", [sum(file.added + file.deleted for file in change.files), *rows.change])
        for position, row in rows.files.items():
            values.extend([position, *row])
        return values.tobytes()

    return pack
