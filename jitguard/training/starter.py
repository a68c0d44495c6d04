"""What one repository teaches a starter: its commits that needed a fix, beside others of the same time."""

import os
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jitguard.changes.reading import ChangedFile, ChangeReader
from jitguard.changes.records import ChangeRecord
from jitguard.features.lines import LINE_FEATURES, line_rows
from jitguard.features.rows import CHANGE_DIFF_FEATURES, FILE_DIFF_FEATURES, Rows, feature_rows
from jitguard.git.commits import Commit, read_commits
from jitguard.git.diffs import commit_diffs
from jitguard.history.mined import Mined
from jitguard.linking.linked import linked_history
from jitguard.parallel import Progress, no_progress
from jitguard.project import Project
from jitguard.training.causes import Causes, named_causes_only, traced_causes
from jitguard.training.examples import is_too_large
from jitguard.training.faults import FaultyLine, faulty_lines
from jitguard.training.pooling import Contribution
from jitguard.training.ranges import SQUASHED, past_ranges
from jitguard.training.smoothing import Group
from jitguard.training.table import Floats

_CAUSES = 600
_NEIGHBOURS_EACH, _FEWEST_NEIGHBOURS = 3, 500
_NEARBY = 300
"""Commits this close together have had as long to be fixed, under the same habits of naming causes."""
_RANGES = 200


class _Example(NamedTuple):
    """One commit with production code, as it was read."""

    oid: str
    files: list[ChangedFile]
    rows: Rows
    faulty: set[FaultyLine]


def contribution(
    path: str | os.PathLike[str], progress: Progress = no_progress, *, szz: str | None = None, named_only: bool = False
) -> Contribution:
    """Label one repository under its own settings, and read a sample of its commits."""
    with Project.open(path) as project:
        if named_only:
            return _contribution(project, named_causes_only(project), progress)
        with linked_history(project, progress=progress) as (mined, links):
            part = _contribution(project, traced_causes(mined, links, szz or project.settings.train.szz), progress)
            ranges = _range_rows(mined)
        return part._replace(ranges=part.typical[-_RANGES:] if ranges is None else ranges)


def _contribution(project: Project, causes: Causes, progress: Progress) -> Contribution:
    blamed, neighbours = _sample(causes)
    commits = [causes.commits[index] for index in sorted(blamed | neighbours)]
    is_typical = {causes.commits[index].oid for index in neighbours}
    rows, buggy, typical, files, lines = [], [], [], [], []
    for example in _read(project, commits, causes.fixes, progress):
        rows.append(example.rows.change)
        buggy.append(example.oid in causes.fixes)
        typical.append(example.oid in is_typical)
        # Where no line is known to be faulty, neither is the file.
        if example.faulty or not buggy[-1]:
            files.append(_file_group(example))
        if example.faulty:
            lines.append(_line_group(example))
    changes = Group(_matrix(rows, CHANGE_DIFF_FEATURES), np.array(buggy, bool))
    fixes = len({fix for commit in commits for fix in causes.fixes.get(commit.oid, ())})
    return Contribution(changes, files, lines, changes.rows[np.array(typical, bool)], changes.rows[:0], fixes)


def _sample(causes: Causes) -> tuple[set[int], set[int]]:
    """Indices of commits to blame, and of commits near them in time, whether or not those are to blame too."""
    chance, count = random.Random(0), len(causes.commits)
    blamed = [index for index, commit in enumerate(causes.commits) if commit.oid in causes.fixes]
    blamed = chance.sample(blamed, min(len(blamed), _CAUSES))
    draws = max(_FEWEST_NEIGHBOURS, _NEIGHBOURS_EACH * len(blamed)) if blamed else 0
    centres = chance.choices(blamed, k=draws)
    return set(blamed), {chance.randrange(max(0, at - _NEARBY), min(count, at + _NEARBY)) for at in centres}


def _read(
    project: Project, commits: list[Commit], fixes: dict[str, list[str]], progress: Progress
) -> Iterator[_Example]:
    repository = project.repository
    fixing = read_commits(repository, [fix for commit in commits for fix in fixes.get(commit.oid, ())])
    fixing = [fix for fix in fixing if not fix.is_merge]
    fix_diffs = dict(zip((fix.oid for fix in fixing), commit_diffs(repository, fixing), strict=True))
    reader = ChangeReader(repository, project.settings.paths)
    for done, (commit, diffs) in enumerate(zip(commits, commit_diffs(repository, commits), strict=True), 1):
        progress("Reading examples", done, len(commits))
        files = reader.commit(commit, diffs)
        record = ChangeRecord(commit.parent, commit.author, [file.record for file in files])
        rows = feature_rows(record, None)
        if rows.files and not is_too_large(record):
            fixed = [diff for fix in fixes.get(commit.oid, ()) for diff in fix_diffs.get(fix, ())]
            faulty = faulty_lines(reader.texts, [diffs[position] for position in rows.files], fixed)
            yield _Example(commit.oid, files, rows, faulty)


def _file_group(example: _Example) -> Group:
    paths = {path for path, _ in example.faulty}
    buggy = [example.files[position].path in paths for position in example.rows.files]
    return Group(_matrix(list(example.rows.files.values()), FILE_DIFF_FEATURES), np.array(buggy, bool))


def _line_group(example: _Example) -> Group:
    rows = {
        (file.path, line): row
        for file in example.files
        if file.edits
        for line, row in line_rows(
            file.edits, is_new_file=not file.diff.old_blob, change_lines=example.rows.new_lines
        ).items()
    }
    return Group(_matrix(list(rows.values()), LINE_FEATURES), np.array([at in example.faulty for at in rows], bool))


def _range_rows(mined: Mined) -> Floats | None:
    """Past pull requests as single changes; None where each was squashed into one commit."""
    kind, ranges = past_ranges(mined)
    measured = [feature_rows(change, None) for change, _ in ranges]
    return None if kind == SQUASHED else _matrix([rows.change for rows in measured if rows.files], CHANGE_DIFF_FEATURES)


def _matrix(rows: list[list[float]], layout: tuple[str, ...]) -> Floats:
    return np.array(rows, np.float32).reshape(-1, len(layout))
