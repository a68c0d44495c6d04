"""`train`: mine, label, fit, backtest and save."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from importlib import import_module
from threading import Thread
from typing import Literal

import numpy as np

from jitguard.features.rows import paper_columns
from jitguard.git.commits import find_commit
from jitguard.git.patch import Content
from jitguard.history.mined import Mined
from jitguard.linking.kept import keep_links
from jitguard.linking.links import Link
from jitguard.model.choice import starter_of, trained_model_path
from jitguard.model.orders import ONEWAY_METRICS
from jitguard.model.risk import Model, Provenance, Scale
from jitguard.model.storage import BadModel, load_model, save_model
from jitguard.parallel import release_workers
from jitguard.szz.labelling import Labels
from jitguard.training.backtest import Backtest, best_oneway_metric
from jitguard.training.dataset import commit_metrics
from jitguard.training.examples import labelled_table
from jitguard.training.ranges import SQUASHED, past_ranges
from jitguard.training.table import Table, can_learn_from, quantiles
lazy from jitguard.training.fitting import fit

_MIN_RANGES = 30
_ONEWAY_COMMITS = 500
_FIXES_WORTH_OVERLAP = 200
_COMMITS_WITH_MEMORY_TO_SPARE = 10_000

EarlierModel = Literal["replaced", "kept", "set aside"] | None
"""What `train` did with the trained model that the repository had; None if it had none that could be read."""


@dataclass(frozen=True)
class Training:
    """What `train` found. `model` is the starter if there was too little to learn from."""

    model: Model
    commits: int
    newly_mined: int
    labels: Labels
    table: Table
    ripe: Table
    """The part of `table` that is old enough to learn from."""
    backtest: Backtest | None
    unread_files: int

    @property
    def files_by_variant(self) -> dict[str, int]:
        return dict(Counter(v for found in self.labels.accusations.values() for v in found.variants.values()))

    @property
    def bounded_fixes(self) -> int:
        return sum(found.bounded for found in self.labels.accusations.values())


def train(mined: Mined, links: list[Link], *, variant: str | None = None, learner: str | None = None) -> Training:
    """Fit a model without saving it."""
    settings = mined.project.settings.train
    if len(links) >= _FIXES_WORTH_OVERLAP and len(mined.commits) <= _COMMITS_WITH_MEMORY_TO_SPARE:
        # It takes a second, in which this process would only wait for its workers.
        Thread(target=import_module, args=["sklearn.ensemble"]).start()
    labels, table = labelled_table(mined, links, variant or settings.szz)
    learner = learner or settings.learner
    if learner == "paper" and len(table):
        table = with_paper_columns(mined, table)
    ripe = table.ripe(settings.ripening_days)
    model, backtest = starter_of(mined.project), None
    if can_learn_from(ripe):
        oneway = _oneway_metric(mined, ripe)
        mined.progress("Fitting", 0, 1)
        # The workers and scikit-learn each take 100 MB or more, so on a long history they take turns.
        release_workers()

        fitted = fit(table, model, settings.ripening_days, learner)
        model, backtest = fitted.model, fitted.backtest
        tip = mined.commits[-1]
        model = model._replace(
            range_scale=range_scale(mined, model),
            oneway=oneway,
            provenance=Provenance(
                tip.oid,
                tip.commit_time,
                len(mined.commits),
                len(ripe),
                len(labels.accusations),
                labels.variant,
                learner,
            ),
        )
        mined.progress("Fitting", 1, 1)
    unread = mined.history.graph.count(Content.MISSING) + mined.history.graph.count(Content.TOO_LARGE)
    return Training(model, len(mined.commits), mined.newly_mined, labels, table, ripe, backtest, unread)


def with_paper_columns(mined: Mined, table: Table) -> Table:
    metrics = commit_metrics(mined, table.oids.tolist())
    return replace(table, changes=np.hstack([table.changes, [paper_columns(metrics[oid]) for oid in table.oids]]))


def keep(mined: Mined, training: Training, *, is_chosen_revision: bool = False) -> EarlierModel:
    """Make the result this repository's model, unless the one in use is better founded.

    All branches and worktrees share one model, so a short branch must not take it away. If the user
    chose the revision, a model that knows commits beyond it always goes.
    """
    path = trained_model_path(mined.project)
    try:
        earlier = load_model(path).provenance
    except BadModel:
        earlier = None
    is_trained = training.model.kind == "trained"
    if earlier:
        knows_more = all(commit.oid != earlier.commit for commit in mined.commits)
        is_better = not is_trained or _is_from_longer_branch(mined, earlier)
        if is_better and not (is_chosen_revision and knows_more):
            return "kept"
    if is_trained:
        save_model(training.model, path)
    elif os.path.exists(path):
        os.replace(path, f"{path}.previous")
    keep_links(mined.history, training.labels.links)
    mined.keep_fixes()
    if earlier is None:
        return None
    return "replaced" if is_trained else "set aside"


def _is_from_longer_branch(mined: Mined, model: Provenance) -> bool:
    """Whether a model learned from over twice this history, on a branch that still exists."""
    repository = mined.project.repository
    if model.history_commits <= 2 * len(mined.commits) or not find_commit(repository, model.commit):
        return False
    return bool(repository.text("for-each-ref", f"--contains={model.commit}", "refs/heads/", "refs/remotes/"))


def range_scale(mined: Mined, model: Model) -> Scale:
    kind, ranges = past_ranges(mined)
    if kind == SQUASHED:
        return model.commit_scale._replace(kind=kind)
    measured = [model.rows(change, past) for change, past in ranges]
    risks = [model.change_risk(rows) for rows in measured if rows.files]
    return Scale(kind, quantiles(risks)) if len(risks) >= _MIN_RANGES else model.commit_scale


def _oneway_metric(mined: Mined, ripe: Table) -> str:
    latest = ripe.rows(max(0, len(ripe) - _ONEWAY_COMMITS), len(ripe))
    metrics = list(commit_metrics(mined, latest.oids.tolist()).values())
    # A change under review cannot be known as a fix yet.
    candidates = [metric for metric in ONEWAY_METRICS if metric != "fix"]
    return best_oneway_metric(candidates, metrics, latest.buggy, latest.churn)
