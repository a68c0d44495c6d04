"""jitguard from Python. Results are plain lists and dicts, which `pandas.DataFrame` takes as they are.

Every function reads the repository's settings, and raises `JitguardError` for a problem that the caller can fix.
"""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args

lazy from sklearn.ensemble import RandomForestClassifier

from jitguard.errors import JitguardError
from jitguard.features.kamei import METRICS
from jitguard.features.rows import CHANGE_FEATURES
from jitguard.findings.coverage import read_coverage
from jitguard.project import Project, ignored_settings
from jitguard.review.assessor import Assessor
from jitguard.review.documents import assessment_document
from jitguard.settings import VariantName
lazy from jitguard.history.mined import Mined
lazy from jitguard.linking.linked import Linking, linked_history
lazy from jitguard.linking.links import Link
lazy from jitguard.study import estimator as estimators
lazy from jitguard.szz import labelling
lazy from jitguard.training import train as training
lazy from jitguard.training.dataset import dataset_rows
lazy from jitguard.training.examples import labelled_table
lazy from jitguard.training.summary import training_document

__all__ = ["JitguardError", "assess", "estimator", "export_estimator", "features", "label", "train"]

PathName = str | os.PathLike[str]

_LOG = logging.getLogger("jitguard")


def label(
    repository: PathName = ".", *, rev: str = "HEAD", szz: str | None = None, issues: PathName | None = None
) -> list[dict[str, Any]]:
    """The rows of `jitguard dataset` without the metrics, oldest first. `fixed_by` is a list of commit ids.

    With `szz`, the labels are that variant's alone. Without, a cause that a developer named outranks SZZ.
    """
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        rows = dataset_rows(mined, [labelling.label(mined, links, variant)], szz_alone=szz is not None)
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
    An input that would share a metric's name starts with `model_`.
    """
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        labels, table = labelled_table(mined, links, variant, limit=len(mined.commits))
        rows = {row["commit"]: row for row in dataset_rows(mined, [labels], szz_alone=szz is not None)}
    return [
        {"commit": oid, "commit_time": rows[oid]["commit_time"]}
        | {name: bool(rows[oid][name]) for name in ("buggy", "ripe")}
        | {name: rows[oid][name] for name in METRICS}
        | dict(zip(map(estimators.input_column, CHANGE_FEATURES), values, strict=False))
        for oid, values in zip(table.oids.tolist(), table.changes.tolist(), strict=True)
    ]


def train(
    repository: PathName = ".", *, rev: str = "HEAD", szz: str | None = None, issues: PathName | None = None
) -> dict[str, Any]:
    """As `jitguard train --format json`: the model becomes the repository's, for `assess` and the hook."""
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        result = training.train(mined, links, variant=variant)
        earlier = training.keep(mined, result, is_chosen_revision=rev != "HEAD")
    return training_document(result, earlier)


def assess(
    repository: PathName = ".",
    change: str | None = None,
    *,
    model: PathName | None = None,
    worktree: bool = False,
    paths: PathName | Sequence[PathName] = (),
    coverage: PathName | None = None,
) -> dict[str, Any]:
    """As `jitguard check --format json`, for a commit, a range `A..B`, the work tree, or by default the staged change.

    `paths` start at `repository`, and limit the work tree to those files and folders.
    """
    model_path = None if model is None else os.path.expanduser(model)
    covered = None if coverage is None else read_coverage(os.path.expanduser(coverage))
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    with (
        _project(repository) as project,
        Assessor(project, model_path=model_path, coverage=covered) as assessor,
        assessor.changes.chosen(change, worktree=worktree, paths=names) as chosen,
    ):
        return assessment_document(assessor.assess(chosen))


def estimator(
    repository: PathName = ".", *, rev: str = "HEAD", szz: str | None = None, issues: PathName | None = None
) -> RandomForestClassifier:
    """The forest that `train` fits to this history's commits, before it is blended with the starter and calibrated.

    `feature_names_in_` lists its inputs, which are columns of `features`.
    """
    with _linked(repository, rev, szz, issues) as (mined, links, variant):
        return estimators.fitted_estimator(mined, links, variant)


def export_estimator(forest: RandomForestClassifier, file: PathName) -> None:
    """Write a forest for `joblib.load`."""
    estimators.export_estimator(forest, file)


def _project(repository: PathName) -> Project:
    path = os.path.expanduser(repository)
    if not os.path.isdir(path):
        raise JitguardError(f"there is no folder {path}", "Give the path of a git clone.")
    project = Project.open(path)
    for remark in ignored_settings(project.repository):
        _LOG.info(remark)
    return project


@contextmanager
def _linked(
    repository: PathName, rev: str, szz: str | None, issues: PathName | None
) -> Iterator[tuple[Mined, list[Link], str]]:
    if szz is not None and szz not in get_args(VariantName):
        raise JitguardError(f"unknown SZZ variant {szz!r}", f"Choose one of {', '.join(get_args(VariantName))}.")
    linking = Linking([] if issues is None else [os.path.expanduser(issues)])
    with _project(repository) as project, linked_history(project, rev, linking, _LOG.info) as (mined, links):
        yield mined, links, szz or project.settings.train.szz
