"""`report`: the facts that its page shows. None is about a person."""

import os
from dataclasses import dataclass, replace
from typing import NamedTuple

from jitguard.history.mined import Mined
from jitguard.linking.links import Link
from jitguard.model.choice import choose_model
from jitguard.report.findings import ReplayedFindings, replay_findings
from jitguard.report.hot_spots import HotSpots, hot_spots
from jitguard.report.replay import Replay, replay_gate
from jitguard.training.fitting import backtest_of
from jitguard.training.train import Training, train

_EXPLAINED_COMMITS = 400


class Headline(NamedTuple):
    """A commit's subject and date."""

    subject: str
    time: int


@dataclass(frozen=True)
class Report:
    """All that the report's page shows."""

    name: str
    tip: str
    fail_above: float
    training: Training
    replay: Replay | None
    findings: ReplayedFindings
    hot_spots: HotSpots
    contributions: list[dict[str, float]]
    """Each input's part in the risk of each recent commit."""
    headers: dict[str, Headline]
    is_installed: bool
    """Whether `training.model` is in use. If not, the starter is, and this is what `train` would install."""
    has_other_fixes: bool
    """Whether the model in use learned from other fixes of this same history."""


def report(mined: Mined, links: list[Link], *, variant: str | None = None) -> Report:
    """Gather the report's facts.

    Tests the trained model in use or, if there is none, the one that `train` would install. It installs nothing.
    """
    model = choose_model(mined.project)[0]
    if model.kind == "starter":
        training = train(mined, links, variant=variant)
        return _facts(mined, training, is_installed=training.model.kind == "starter", has_other_fixes=False)
    history, in_use = mined.history, model.provenance
    known_fixes = {c.oid for c in mined.commits if history.fixes[history.mined_number(c.oid)]}
    training = train(mined, links, variant=variant or in_use.szz, learner=in_use.learner)
    training = replace(training, model=model, backtest=training.backtest and backtest_of(model, training.backtest))
    has_other_fixes = in_use.commit == mined.tip and known_fixes != {link.commit for link in links}
    return _facts(mined, training, is_installed=True, has_other_fixes=has_other_fixes)


def _facts(mined: Mined, training: Training, *, is_installed: bool, has_other_fixes: bool) -> Report:
    project = mined.project
    fixes = {link.commit for link in training.labels.links}
    headers = {commit.oid: Headline(commit.subject, commit.commit_time) for commit in mined.commits}
    folder = project.repository.common_dir.removesuffix(".git").rstrip(os.sep)
    return Report(
        name=os.path.basename(folder),
        tip=mined.tip,
        fail_above=project.settings.gate.fail_above,
        training=training,
        replay=replay_gate(mined, training),
        findings=replay_findings(mined, fixes),
        hot_spots=hot_spots(mined, fixes),
        contributions=list(map(training.model.changes.explain, training.table.changes[-_EXPLAINED_COMMITS:].tolist())),
        headers=headers,
        is_installed=is_installed,
        has_other_fixes=has_other_fixes,
    )
