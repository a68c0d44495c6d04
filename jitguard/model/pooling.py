"""Fitting a starter model on many repositories, from the diff alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jitguard.features.lines import LINE_FEATURES
from jitguard.features.rows import CHANGE_DIFF_FEATURES, FILE_DIFF_FEATURES
from jitguard.model.forests import apply_curve, fit_curve, grow, log_odds, quantiles
from jitguard.model.risk import Model, Provenance, Scale, Scorer
from jitguard.model.table import Floats, Mask, Table


class Contribution(NamedTuple):
    """What one repository teaches."""

    table: Table
    fixes: int
    ranges: Floats
    """`CHANGE_FEATURES` of past pull requests."""
    lines: Floats
    """`LINE_FEATURES` of the new lines of buggy files."""
    buggy_lines: Mask


def fit_starter(parts: Sequence[Contribution]) -> Model:
    tables = [part.table for part in parts]
    changes = _scorer([t.changes for t in tables], [t.buggy for t in tables], CHANGE_DIFF_FEATURES)
    files = _scorer([t.files for t in tables], [t.buggy_files for t in tables], FILE_DIFF_FEATURES)
    lines = grow(
        np.concatenate([part.lines for part in parts]),
        np.concatenate([part.buggy_lines for part in parts]),
        LINE_FEATURES,
        LINE_FEATURES,
        n_estimators=20,
        min_samples_leaf=100,
    )

    def scale(kind: str, rows: Sequence[Floats]) -> Scale:
        return Scale(kind, quantiles(apply_curve(changes.curve, log_odds(changes.starter, np.concatenate(rows)))))

    provenance = Provenance(examples=sum(map(len, tables)), fixes=sum(part.fixes for part in parts))
    commit_scale = scale("commits", [table.changes for table in tables])
    range_scale = scale("pull requests", [part.ranges for part in parts])
    return Model("starter", changes, files, lines, commit_scale, range_scale, "nf", provenance)


def _scorer(rows: Sequence[Floats], buggy: Sequence[Mask], layout: Sequence[str]) -> Scorer:
    inputs, labels = np.concatenate(rows), np.concatenate(buggy)
    forest = grow(inputs, labels, layout, layout, n_estimators=40, min_samples_leaf=60)
    return Scorer(forest, None, 0.0, fit_curve(log_odds(forest, inputs), labels), float(labels.mean()))
