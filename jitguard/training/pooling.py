"""Fitting a starter model on many repositories, from the diff alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from jitguard.features.lines import LINE_FEATURES
from jitguard.features.rows import CHANGE_DIFF_FEATURES, FILE_DIFF_FEATURES
from jitguard.forest import Forest
from jitguard.model.risk import Model, Provenance, Scale, Scorer
from jitguard.training.growing import SEED, apply_curve, as_forest, fit_curve, grow, level_weights, starter_odds
from jitguard.training.table import Examples, Floats, Integers, Mask, Table, quantiles

_COMMITS_EACH = 4_000
_FILES_EACH = 5_000
"""No repository gives more rows than these, so that none dominates."""
_HOUSE_STYLE = ("indented_lines", "is_header", "state", "depth", "max_depth", "ns", "nd", "docs_lines", "other_lines")
"""Inputs that tell a project's language and layout more than they tell risk."""
_RAW_SIZES = ("added", "deleted", "ld", "nf", "entropy", "is_removed")


class Lines(NamedTuple):
    """Buggy and clean new lines of buggy commits."""

    rows: Floats
    """`LINE_FEATURES`."""
    buggy: Mask
    weights: Floats
    """Each commit's buggy lines weigh 1 together, and so do its clean ones."""


class Contribution(NamedTuple):
    """What one repository teaches."""

    table: Table
    fixes: int
    ranges: Floats
    """`CHANGE_FEATURES` of past pull requests."""
    lines: Lines


def fit_starter(parts: Sequence[Contribution]) -> Model:
    tables = [part.table for part in parts]
    changes = _scorer([table.change_examples() for table in tables], CHANGE_DIFF_FEATURES, _COMMITS_EACH, trees=60)
    files = _scorer([table.file_examples() for table in tables], FILE_DIFF_FEATURES, _FILES_EACH, trees=24)

    def scale(kind: str, rows: Sequence[Floats]) -> Scale:
        return Scale(kind, quantiles(apply_curve(changes.curve, starter_odds(changes.starter, np.concatenate(rows)))))

    commit_scale = scale("commits", [table.changes[_sample(len(table), 1_000)] for table in tables])
    ranges = [part.ranges for part in parts if len(part.ranges)]
    range_scale = scale("pull requests", ranges) if ranges else commit_scale
    provenance = Provenance(examples=sum(map(len, tables)), fixes=sum(part.fixes for part in parts))
    lines = _fit_lines([part.lines for part in parts])
    return Model("starter", changes, files, lines, commit_scale, range_scale, "nf", provenance)


def _fit_lines(parts: Sequence[Lines]) -> Forest:
    rows, buggy, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    # The signal is faint, and random cuts average it better than best cuts do.
    estimator = ExtraTreesClassifier(
        48, min_samples_leaf=max(5, len(buggy) // 500), max_features=0.3, random_state=SEED, n_jobs=-1
    )
    return as_forest(estimator.fit(rows, buggy, weights), LINE_FEATURES, LINE_FEATURES)


def _scorer(examples: Sequence[Examples], layout: Sequence[str], each: int, *, trees: int) -> Scorer:
    samples = [_sample(len(buggy), each) for _, buggy in examples]
    rows = np.concatenate([rows[sample] for (rows, _), sample in zip(examples, samples, strict=True)])
    buggy = np.concatenate([buggy[sample] for (_, buggy), sample in zip(examples, samples, strict=True)])
    weights = np.concatenate([level_weights(b)[sample] for (_, b), sample in zip(examples, samples, strict=True)])
    features = [name for name in layout if name not in _HOUSE_STYLE + _RAW_SIZES]
    forest = grow(
        rows,
        buggy,
        layout,
        features,
        weights=weights,
        n_estimators=trees,
        min_samples_leaf=max(5, len(buggy) // 900),
        max_samples=0.3,
        max_features=0.2,
    )
    return Scorer(forest, None, 0.0, fit_curve(starter_odds(forest, rows), buggy), float(buggy.mean()))


def _sample(count: int, most: int) -> Integers:
    return np.sort(np.random.default_rng(SEED).permutation(count)[:most])
