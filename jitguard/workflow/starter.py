"""Making a starter model from many repositories."""

import os
from collections.abc import Iterator

import numpy as np

from jitguard.features.lines import LINE_FEATURES, line_rows
from jitguard.features.rows import CHANGE_FEATURES, feature_rows
from jitguard.git.commits import Commit
from jitguard.git.diffs import commit_diffs
from jitguard.history.mining import mining_rules
from jitguard.history.records import read_edits
from jitguard.model.pooling import Contribution, Lines
from jitguard.parallel import Progress, no_progress
from jitguard.workflow.examples import build_table
from jitguard.workflow.labelling import Labels, label
from jitguard.workflow.linking import find_links
from jitguard.workflow.mined import Mined, mined_history
from jitguard.workflow.project import Project
from jitguard.workflow.ranges import SQUASHED, past_ranges

_LINE_COMMITS = 400
_RANGES = 200


def contribution(path: str | os.PathLike[str], progress: Progress = no_progress) -> Contribution:
    """Mine and label one repository, under its own settings."""
    with Project(path) as project, mined_history(project, "HEAD", progress) as mined:
        labels = label(mined, find_links(mined), project.settings.train.szz)
        table = build_table(mined, labels).ripe(project.settings.train.ripening_days)
        kind, ranges = past_ranges(mined)
        measured = [feature_rows(change, past, mined.rules) for change, past in ranges]
        range_rows = (
            table.changes[-_RANGES:] if kind == SQUASHED else np.array([rows.change for rows in measured if rows.files])
        )
        buggy = table.oids[table.buggy].tolist()
        sample = set(buggy[:: max(1, len(buggy) // _LINE_COMMITS)])
        lines = list(_labelled_lines(mined, labels, [c for c in mined.commits if c.oid in sample]))
    line_inputs = np.array([row for row, _ in lines], np.float32).reshape(-1, len(LINE_FEATURES))
    buggy_lines = Lines(line_inputs, np.array([is_buggy for _, is_buggy in lines], bool))
    return Contribution(table, len(labels.links), range_rows.reshape(-1, len(CHANGE_FEATURES)), buggy_lines)


def _labelled_lines(mined: Mined, labels: Labels, commits: list[Commit]) -> Iterator[tuple[list[float], bool]]:
    accused: dict[tuple[str, str], set[int]] = {}
    for bug in labels.bugs:
        for path, lines in bug.lines.items():
            accused.setdefault((bug.introducer, path), set()).update(lines)
    rules = mining_rules(mined.project.settings.paths)
    for commit, diffs in zip(commits, commit_diffs(mined.project.repository, commits), strict=True):
        for position, edits in read_edits(diffs, rules).items():
            if buggy := accused.get((commit.oid, diffs[position].path)):
                rows = line_rows(edits, is_new_file=not diffs[position].old_blob)
                if not buggy.isdisjoint(rows):
                    yield from ((row, line in buggy) for line, row in rows.items())
