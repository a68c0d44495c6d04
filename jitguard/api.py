"""jitguard from Python. Results are plain lists and dicts, which `pandas.DataFrame` takes as they are.

Every function reads the repository's settings, and raises `JitguardError` for a problem that the caller can fix.
"""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

import joblib
import numpy as np
from sklearn.ensemble import RandomForestClassifier

from jitguard.errors import JitguardError
from jitguard.features.kamei import METRICS
from jitguard.features.rows import CHANGE_FEATURES
from jitguard.files import replace_file
from jitguard.git.commits import resolve_range
from jitguard.linking.links import Link
from jitguard.model.fitting import MIN_BUGGY, MIN_CLEAN, can_learn_from, local_estimator
from jitguard.output.documents import assessment_document
from jitguard.output.training import training_document
from jitguard.parallel import Progress, no_progress
from jitguard.settings import Variant
from jitguard.workflow import labelling, training
from jitguard.workflow.assessing import Assessor
from jitguard.workflow.dataset import dataset_rows
from jitguard.workflow.examples import build_table
from jitguard.workflow.linking import find_links
from jitguard.workflow.mined import Mined, mined_history
from jitguard.workflow.project import Project

__all__ = ["JitguardError", "assess", "estimator", "export_estimator", "features", "label", "train"]

PathName = str | os.PathLike[str]


def label(
    repository: PathName = ".", *, rev: str = "HEAD", szz: str | None = None, issues: PathName | None = None
) -> list[dict[str, Any]]:
    """The rows of `jitguard dataset` without the metrics, oldest first. `fixed_by` is a list of commit ids."""
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        rows = dataset_rows(mined, [labelling.label(mined, links, variant)])
    return [
        {name: row[name] for name in ("commit", "author_time", "commit_time", "subject")}
        | {"fix": bool(row["fix"]), "buggy": bool(row["buggy"]), "ripe": bool(row["ripe"])}
        | {"fixed_by": row["fixed_by"].split()}
        for row in rows
    ]


def features(
    repository: PathName = ".", *, rev: str = "HEAD", szz: str | None = None, issues: PathName | None = None
) -> list[dict[str, Any]]:
    """A row for each commit that changes source code, oldest first.

    It holds `commit`, `commit_time`, `buggy`, `ripe`, the 14 metrics of Kamei et al. and the estimator's inputs.
    """
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        labels = labelling.label(mined, links, variant)
        table = build_table(mined, labels, limit=len(mined.commits))
        rows = {row["commit"]: row for row in dataset_rows(mined, [labels])}
    return [
        {"commit": oid, "commit_time": rows[oid]["commit_time"]}
        | {name: bool(rows[oid][name]) for name in ("buggy", "ripe")}
        | {name: rows[oid][name] for name in METRICS}
        | dict(zip(CHANGE_FEATURES, values, strict=False))
        for oid, values in zip(table.oids.tolist(), table.changes.tolist(), strict=True)
    ]


def train(
    repository: PathName = ".", *, rev: str = "HEAD", szz: str | None = None, issues: PathName | None = None
) -> dict[str, Any]:
    """As `jitguard train --format json`: the model becomes the repository's, for `assess` and the hook."""
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        result = training.train(mined, links, variant=variant)
        training.keep(mined, result)
    return training_document(result)


def assess(repository: PathName = ".", change: str | None = None, *, model: PathName | None = None) -> dict[str, Any]:
    """As `jitguard check --format json`, for a commit, a range `A..B`, or by default the staged change."""
    path = None if model is None else os.path.expanduser(model)
    with _project(repository) as project, Assessor(project, model_path=path) as assessor:
        if change is None:
            return assessment_document(assessor.staged())
        if ".." in change:
            return assessment_document(assessor.range(*resolve_range(project.repository, change)))
        return assessment_document(assessor.commit(change))


def estimator(
    repository: PathName = ".",
    *,
    rev: str = "HEAD",
    szz: str | None = None,
    issues: PathName | None = None,
    progress: Progress = no_progress,
) -> RandomForestClassifier:
    """The forest that `train` fits to this history's commits, before it is blended with the starter and calibrated.

    `feature_names_in_` lists its inputs, which are columns of `features`.
    """
    with _linked(repository, rev, szz, issues, progress) as (mined, links, variant):
        table = build_table(mined, labelling.label(mined, links, variant))
        ripe = table.ripe(mined.project.settings.train.ripening_days)
    if not can_learn_from(ripe):
        raise JitguardError(
            f"{ripe.buggy.sum()} of {len(ripe)} commits are buggy; a forest needs {MIN_BUGGY}, and {MIN_CLEAN} clean",
            "Check with `jitguard links` that the fixes are found.",
        )
    forest, names = local_estimator(ripe)
    forest.feature_names_in_ = np.array(names, object)
    return forest


def export_estimator(forest: RandomForestClassifier, file: PathName) -> None:
    """Write a file for `joblib.load`, which needs scikit-learn but not jitguard. jitguard itself never reads it."""
    stream = io.BytesIO()
    joblib.dump(forest, stream, compress=3)
    replace_file(os.path.expanduser(file), stream.getvalue())


def _project(repository: PathName) -> Project:
    path = os.path.expanduser(repository)
    if not os.path.isdir(path):
        raise JitguardError(f"there is no folder {path}", "Give the path of a git clone.")
    return Project(path)


@contextmanager
def _linked(
    repository: PathName, rev: str, szz: str | None, issues: PathName | None, progress: Progress = no_progress
) -> Iterator[tuple[Mined, list[Link], str]]:
    if szz is not None and szz not in get_args(Variant):
        raise JitguardError(f"unknown SZZ variant {szz!r}", f"Choose one of {', '.join(get_args(Variant))}.")
    with _project(repository) as project, mined_history(project, rev, progress) as mined:
        yield mined, find_links(mined), szz or project.settings.train.szz
