"""Fitting a starter model on many repositories, from the diff alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jitguard.features.lines import LINE_FEATURES
from jitguard.features.rows import CHANGE_DIFF_FEATURES, FILE_DIFF_FEATURES
from jitguard.forest import Forest
from jitguard.model.risk import Model, Provenance, Scale, Scorer
from jitguard.training.calibration import apply_curve, fit_curve
from jitguard.training.growing import starter_odds
from jitguard.training.smoothing import Group, Growth, smoothed_forest
from jitguard.training.table import MIN_BUGGY, MIN_CLEAN, Floats, quantiles

_LEFT_OUT = ("docs_lines", "other_lines", "state", "indented_lines", "is_header", "ns", "nd", "nf", "entropy")
"""Inputs that tell a project's habits, layout and language more than they tell risk."""
_CHANGES = Growth(CHANGE_DIFF_FEATURES, _LEFT_OUT, penalty=300, rate=0.25, trees=48, leaves=150, rows_each=1_200)
_FILES = Growth(FILE_DIFF_FEATURES, _LEFT_OUT, penalty=60, rate=0.15, trees=24, leaves=130, rows_each=4)
_LINES = Growth(LINE_FEATURES, (), penalty=20, rate=0.5, trees=32, leaves=300, rows_each=30)
"""Lines are rated at even odds, as `review/lines.py` expects."""
_TYPICAL_EACH = 400


class Contribution(NamedTuple):
    """What one repository teaches. Rows hold only what the diff shows."""

    changes: Group
    files: list[Group]
    """Of each commit that is clean or has a known faulty line."""
    lines: list[Group]
    """The new lines of each commit that has a known faulty line."""
    typical: Floats
    """Commits that were drawn without regard to their label."""
    ranges: Floats
    """Past pull requests, if the history was mined."""
    fixes: int

    @property
    def is_enough(self) -> bool:
        buggy = self.changes.buggy
        return bool(self.lines and buggy.sum() >= MIN_BUGGY and (~buggy).sum() >= MIN_CLEAN)


def fit_starter(parts: Sequence[Contribution]) -> Model:
    causes = np.array([part.changes.buggy.sum() for part in parts])
    # By the square root, one project with very many causes does not drown the rest.
    weights = np.sqrt(causes) * causes.sum() / np.sqrt(causes).sum()
    per_cause = weights / causes

    def within_commits(groups: Sequence[list[Group]], growth: Growth) -> Forest:
        shares = np.repeat(per_cause, list(map(len, groups))).tolist()
        return smoothed_forest([group for own in groups for group in own], shares, growth)

    commit_groups = [part.changes for part in parts]
    typical = np.concatenate([part.typical[-_TYPICAL_EACH:] for part in parts])
    changes = _calibrated(smoothed_forest(commit_groups, weights.tolist(), _CHANGES), commit_groups)
    changes = changes._replace(base_rate=float(_risks(changes, typical).mean()))
    file_groups = [part.files for part in parts]
    files = _calibrated(within_commits(file_groups, _FILES), [group for own in file_groups for group in own])
    lines = within_commits([part.lines for part in parts], _LINES)

    commit_scale = Scale("commits", quantiles(_risks(changes, typical)))
    ranges = np.concatenate([part.ranges for part in parts])
    range_scale = Scale("pull requests", quantiles(_risks(changes, ranges))) if len(ranges) else commit_scale
    examples = sum(len(group.rows) for group in commit_groups)
    provenance = Provenance(examples=examples, fixes=sum(part.fixes for part in parts))
    return Model("starter", changes, files, lines, commit_scale, range_scale, "nf", provenance)


def _calibrated(forest: Forest, groups: Sequence[Group]) -> Scorer:
    rows, buggy = (np.concatenate(column) for column in zip(*groups, strict=True))
    base_rate = float((buggy.sum() + 0.5) / (len(buggy) + 1))
    return Scorer(forest, None, 0.0, fit_curve(starter_odds(forest, rows), buggy), base_rate)


def _risks(scorer: Scorer, rows: Floats) -> Floats:
    return apply_curve(scorer.curve, starter_odds(scorer.starter, rows))
