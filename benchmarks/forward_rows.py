"""All that the forward test needs of one repository, kept on disk so that trying a model takes seconds."""

import pickle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.forward_data import Candidate, Subject, candidates
from jitguard.features.rows import Rows, feature_rows
from jitguard.history.mined import Mined
from jitguard.issues.loading import load_issues
from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz.labelling import label
from jitguard.training.examples import labelled_table, stored_change
from jitguard.training.table import Mask, Table
from jitguard.training.train import with_paper_columns

_MIN_POSITIVES = 10


class Setup(NamedTuple):
    """What the rows depend on, apart from the repository and jitguard's own code."""

    marks: tuple[float, float]
    szz: str
    for_paper: bool
    issues: Path | None


class Stretch(NamedTuple):
    """What `train` knew at the first mark, and the commits from there to the second."""

    known: Table
    scored: list[Candidate]
    rows: list[Rows]
    accused: Mask
    """By jitguard's own labels at the last commit."""


def cached_stretch(clone: Path, subject: Subject, setup: Setup, cache: Path) -> Stretch | None:
    """None if too few of the scored commits are buggy."""
    words = (clone.name, setup.marks[0], setup.szz, "paper" * setup.for_paper, "issues" * bool(setup.issues))
    path = cache / f"{'-'.join(map(str, filter(None, words)))}.pickle"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with Project.open(clone) as project:
            path.write_bytes(pickle.dumps(_stretch(project, subject, setup)))
    stretch: Stretch | None = pickle.loads(path.read_bytes())
    return stretch


def _stretch(project: Project, subject: Subject, setup: Setup) -> Stretch | None:
    issues = load_issues(project, [setup.issues]) if setup.issues else []
    with mined_history(project, subject.head) as mined:
        commits = candidates(mined, subject)
        start, end = (int(len(commits) * mark) for mark in setup.marks)
        scored = commits[start:end]
        if sum(commit.buggy for commit in scored) < _MIN_POSITIVES:
            return None
        since = _time_of(mined, scored[0].oid)
        later = [link for link in find_links(mined, issues) if _time_of(mined, link.commit) >= since]
        accused = {bug.introducer for bug in label(mined, later, setup.szz).bugs}
    with mined_history(project, commits[start - 1].oid) as mined:
        _, known = labelled_table(mined, find_links(mined, issues, as_of_tip=True), setup.szz)
        known = with_paper_columns(mined, known) if setup.for_paper else known
        rows = [feature_rows(*stored_change(mined.history, c.oid), for_paper=setup.for_paper) for c in scored]
    return Stretch(known, scored, rows, np.array([commit.oid in accused for commit in scored]))


def _time_of(mined: Mined, oid: str) -> int:
    return mined.history.commit(mined.history.mined_number(oid)).commit_time
