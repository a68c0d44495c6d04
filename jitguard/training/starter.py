"""Making a starter model from many repositories."""

import os
import random
from collections import Counter, defaultdict

import numpy as np

from jitguard.changes.reading import ChangeReader
from jitguard.features.lines import LINE_FEATURES, line_rows
from jitguard.features.rows import CHANGE_FEATURES, feature_rows
from jitguard.git.commits import read_commits
from jitguard.git.diffs import commit_diffs
from jitguard.history.mined import Mined
from jitguard.linking.linked import linked_history
from jitguard.parallel import Progress, no_progress
from jitguard.project import Project
from jitguard.szz.labelling import Labels
from jitguard.training.examples import labelled_table
from jitguard.training.pooling import Contribution, Lines
from jitguard.training.ranges import SQUASHED, past_ranges
from jitguard.training.table import Table

_LINE_COMMITS = 600
_LINE_COMMIT_CHURN = 1_500
_LINES_PER_CLASS = 8
_SMALL_FIX_LINES = 30
_RANGES = 200


def contribution(path: str | os.PathLike[str], progress: Progress = no_progress) -> Contribution:
    """Mine and label one repository, under its own settings."""
    with Project.open(path) as project, linked_history(project, progress=progress) as (mined, links):
        labels, table = labelled_table(mined, links, project.settings.train.szz)
        table = table.ripe(project.settings.train.ripening_days)
        kind, ranges = past_ranges(mined)
        measured = [feature_rows(change, past) for change, past in ranges]
        range_rows = (
            table.changes[-_RANGES:] if kind == SQUASHED else np.array([rows.change for rows in measured if rows.files])
        )
        lines = _labelled_lines(mined, labels, table)
    return Contribution(table, len(labels.accusations), range_rows.reshape(-1, len(CHANGE_FEATURES)), lines)


def _labelled_lines(mined: Mined, labels: Labels, table: Table) -> Lines:
    accused = _precisely_accused(labels)
    chance = random.Random(0)
    oids = [oid for oid in table.oids[table.churn < _LINE_COMMIT_CHURN].tolist() if oid in accused]
    commits = read_commits(mined.project.repository, chance.sample(oids, min(len(oids), _LINE_COMMITS)))
    reader = ChangeReader(mined.project.repository, mined.project.settings.paths)
    rows, buggy, weights = [], [], []
    for commit, diffs in zip(commits, commit_diffs(mined.project.repository, commits), strict=True):
        edits = {position: file.edits for position, file in enumerate(reader.commit(commit, diffs)) if file.edits}
        change_lines = sum(len(file.fresh_lines()) for file in edits.values())
        groups: dict[bool, list[list[float]]] = {True: [], False: []}
        for position, file in edits.items():
            diff = diffs[position]
            for line, row in line_rows(file, is_new_file=not diff.old_blob, change_lines=change_lines).items():
                groups[(diff.path, line) in accused[commit.oid]].append(row)
        for is_buggy, group in groups.items() if all(groups.values()) else ():
            sample = chance.sample(group, min(len(group), _LINES_PER_CLASS))
            rows += sample
            buggy += [is_buggy] * len(sample)
            weights += [1 / len(sample)] * len(sample)
    return Lines(np.array(rows, np.float32).reshape(-1, len(LINE_FEATURES)), np.array(buggy, bool), np.array(weights))


def _precisely_accused(labels: Labels) -> dict[str, set[tuple[str, int]]]:
    """The lines of each commit that a small fix removed. A large fix removes much that was not wrong."""
    sizes: Counter[str] = Counter()
    for bug in labels.bugs:
        sizes[bug.fix] += sum(map(len, bug.lines.values()))
    accused: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for bug in labels.bugs:
        if sizes[bug.fix] <= _SMALL_FIX_LINES:
            accused[bug.introducer].update((path, line) for path, lines in bug.lines.items() for line in lines)
    return dict(accused)
