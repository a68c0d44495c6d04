"""Turning a labelled history into the rows that a model learns from."""

from array import array
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from jitguard.changes.records import ChangeRecord, as_change
from jitguard.features.rows import CHANGE_FEATURES, FILE_FEATURES, feature_rows
from jitguard.git.commits import Commit
from jitguard.history.mined import Mined
from jitguard.history.past import Past
from jitguard.history.store import History
from jitguard.linking.links import Link
from jitguard.project import Project
from jitguard.szz.labelling import Labels, label
from jitguard.training.selection import Selection, select_commits
from jitguard.training.table import NEVER, Table, ripe_count

MAX_FILES = 100
MAX_LINES = 10_000
"""Larger changes are routine maintenance more often than not (Fan et al., section 3.1)."""
MAX_COMMITS = 10_000
"""Only the newest commits are learned from: older ones add time, and describe another project."""
_CHANGE_ROW = np.dtype([("churn", np.float32), ("features", np.float32, len(CHANGE_FEATURES))])
_FILE_ROW = np.dtype([("position", np.float32), ("features", np.float32, len(FILE_FEATURES))])


def is_too_large(change: ChangeRecord) -> bool:
    return len(change.files) > MAX_FILES or sum(f.added + f.deleted for f in change.files) > MAX_LINES


def stored_change(history: History, oid: str) -> tuple[ChangeRecord, Past]:
    change = as_change(history.mined(history.mined_number(oid)))
    return change, Past(history, history.mined_number(change.parent) if change.parent else None)


def labelled_table(mined: Mined, links: list[Link], variant: str, *, limit: int = MAX_COMMITS) -> tuple[Labels, Table]:
    """The newest `limit` commits. Fixes older than all of them can accuse none, and are not traced."""
    selection = select_commits(mined)
    commits = selection.commits[-limit:]
    first_turn = selection.turns[commits[0].oid] if len(commits) == limit else 0
    labels = label(mined, [link for link in links if selection.turns[link.commit] >= first_turn], variant)
    labels = replace(labels, links=links)
    return labels, _table(mined, selection, commits, labels)


def ripe_commits(mined: Mined, selection: Selection, links: list[Link]) -> set[str]:
    """The commits that are older than every example which `train` finds too young to learn from."""
    recent = selection.commits[-MAX_COMMITS:]
    packed = _measure(mined, recent, links)
    examples = [commit for commit in recent if packed[commit.oid]] or recent
    young = examples[ripe_count([c.commit_time for c in examples], mined.project.settings.train.ripening_days) :]
    end = selection.commits.index(young[0]) if young else None
    return {commit.oid for commit in selection.commits[:end]}


def _measure(mined: Mined, commits: list[Commit], links: list[Link]) -> dict[str, bytes]:
    """Each commit's packed rows, with `links` as the history's fixes."""
    mined.assume_fixes({link.commit for link in links})
    # A row counts the fixes before its commit.
    mined.forget_after_changed_fixes("features")
    return mined.compute(
        "features",
        _row_maker,
        [commit.oid for commit in commits],
        depends_on=(CHANGE_FEATURES, FILE_FEATURES, mined.history.mailmap_text),
        stage="Measuring commits",
    )


def _table(mined: Mined, selection: Selection, commits: list[Commit], labels: Labels) -> Table:
    packed = _measure(mined, commits, labels.links)
    commits = [commit for commit in commits if packed[commit.oid]]
    changes = np.frombuffer(b"".join(packed[commit.oid][: _CHANGE_ROW.itemsize] for commit in commits), _CHANGE_ROW)
    file_rows = [packed[commit.oid][_CHANGE_ROW.itemsize :] for commit in commits]
    files = np.frombuffer(b"".join(file_rows), _FILE_ROW)
    counts = [len(rows) // _FILE_ROW.itemsize for rows in file_rows]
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
            path = changed[int(files["position"][row])].path
            turns = (selection.turns[bug.fix] for bug in bugs[commit.oid] if path in bug.lines)
            files_fixed[row] = min(turns, default=NEVER)
    return Table(
        oids=np.array([commit.oid for commit in commits], np.str_),
        turns=np.array([selection.turns[commit.oid] for commit in commits], np.int64),
        times=np.array([commit.commit_time for commit in commits], np.int64),
        churn=changes["churn"].astype(np.int64),
        changes=changes["features"],
        fixed=fixed,
        owners=np.repeat(np.arange(len(commits)), counts),
        files=files["features"],
        files_fixed=files_fixed,
    )


def _row_maker(project: Project, history: History) -> Callable[[str], bytes]:
    def pack(oid: str) -> bytes:
        """A `_CHANGE_ROW`, then a `_FILE_ROW` for each source file; empty if the commit teaches nothing."""
        change, past = stored_change(history, oid)
        if is_too_large(change):
            return b""
        rows = feature_rows(change, past)
        if not rows.files:
            return b""
        values = array("f", [sum(file.churn for file in change.files), *rows.change])
        for position, row in rows.files.items():
            values.extend([position, *row])
        return values.tobytes()

    return pack
