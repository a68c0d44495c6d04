"""The commits of a range in the order to review them."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from math import ceil

lazy from joblib import cpu_count

from jitguard.changes.change import Change
from jitguard.git.blame import count_commits
from jitguard.git.commits import Commit
from jitguard.history.store import History
from jitguard.history.update import open_history
from jitguard.linking.linked import mined_history
from jitguard.model.orders import by_risk, oneway
from jitguard.model.risk import Model
from jitguard.parallel import Progress
from jitguard.project import Project
from jitguard.review.assessment import Assessment, CommitRisk
from jitguard.review.scoring import standing

_LEAST_BATCH = 50
"""Each batch reads the tree afresh, and fewer commits are not worth that."""
_LEAST_FOR_STORE = 10
_MINED_PER_RANKED, _ALWAYS_WORTH_STORE = 80, 150
"""Without a store, the rules read git's log for each commit, which costs as much as mining many commits."""


def history_for(project: Project, commits: int, tip: str, progress: Progress) -> History | None:
    """A new store, if ranking so many commits is quicker with one."""
    if commits < _LEAST_FOR_STORE or project.repository.is_shallow:
        return None
    if commits < _ALWAYS_WORTH_STORE and commits * _MINED_PER_RANKED < count_commits(project.repository, [tip], ()):
        return None
    # Where the repository cannot be written to, git still answers.
    with suppress(OSError, sqlite3.Error), mined_history(project, tip, progress):
        pass
    return open_history(project.repository)


def batch_size(commits: int) -> int:
    """How many commits one worker assesses at a time: all of them if there are few, or if there is one core."""
    if commits < 3 * _LEAST_BATCH:
        return commits

    cores: int = cpu_count()
    return commits if cores == 1 else max(_LEAST_BATCH, ceil(commits / (2 * cores)))


def commit_risk(commit: Commit, change: Change, assessment: Assessment, model: Model) -> CommitRisk:
    churn = sum(file.record.churn for file in change.files)
    is_risky, multiple = standing(model, model.changes, assessment.risk)
    return CommitRisk(commit.oid, commit.subject, assessment.risk, churn, is_risky, multiple, assessment)


def in_review_order(commits: Sequence[CommitRisk], model: Model, order: str) -> list[CommitRisk]:
    """The commits in the named order, but those without production code last."""
    if order == "oneway":
        indices = oneway(model.oneway, [commit.assessment.metrics or {} for commit in commits])
    else:
        risks, churns = [commit.risk for commit in commits], [commit.churn for commit in commits]
        indices = by_risk(order, risks, churns, model.changes.base_rate)
    return sorted((commits[index] for index in indices), key=lambda commit: not commit.changes_production_code)
