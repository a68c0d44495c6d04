"""`report`: the facts that its page shows. None is about a person."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from jitguard.history.mined import Mined
from jitguard.history.store import directory_of
from jitguard.linking.links import Link
from jitguard.model.choice import choose_model
from jitguard.report.replay import Replay, replay_gate
from jitguard.syntax.kinds import FileKind
from jitguard.training.train import Training, train

_PLACE_COMMITS = 2_000
"""Older commits describe code that has mostly been replaced."""
_EXPLAINED_COMMITS = 400


class HotSpot(NamedTuple):
    path: str
    commits: int
    buggy: int


class Headline(NamedTuple):
    subject: str
    time: int


@dataclass(frozen=True)
class Report:
    name: str
    tip: str
    fail_above: float
    training: Training
    replay: Replay | None
    places_since: int
    directories: list[HotSpot]
    files: list[HotSpot]
    """Both with the most buggy commits first, under today's paths."""
    contributions: list[dict[str, float]]
    """Each input's part in the risk of each recent commit."""
    headers: dict[str, Headline]
    has_other_fixes: bool
    """Whether the model in use learned from other fixes of this same history."""


def report(mined: Mined, links: list[Link], *, variant: str | None = None) -> Report:
    """Trains afresh, as the model in use was trained, and leaves that model and its scores as they are."""
    model = choose_model(mined.project)[0]
    if model.kind == "starter":
        return _facts(mined, train(mined, links, variant=variant), False)
    history, in_use = mined.history, model.provenance
    known_fixes = {c.oid for c in mined.commits if history.fixes[history.mined_number(c.oid)]}
    training = train(mined, links, variant=variant or in_use.szz, learner=in_use.learner)
    return _facts(mined, training, in_use.commit == mined.tip and known_fixes != {link.commit for link in links})


def _facts(mined: Mined, training: Training, has_other_fixes: bool) -> Report:
    project = mined.project
    recent = training.ripe.oids[-_PLACE_COMMITS:].tolist()
    directories, files = _places(mined, training, set(recent))
    headers = {commit.oid: Headline(commit.subject, commit.commit_time) for commit in mined.commits}
    folder = project.repository.common_dir.removesuffix(".git").rstrip(os.sep)
    return Report(
        name=os.path.basename(folder),
        tip=mined.tip,
        fail_above=project.settings.gate.fail_above,
        training=training,
        replay=replay_gate(mined, training),
        places_since=headers[recent[0] if recent else mined.tip].time,
        directories=directories,
        files=files,
        contributions=list(map(training.model.changes.explain, training.table.changes[-_EXPLAINED_COMMITS:].tolist())),
        headers=headers,
        has_other_fixes=has_other_fixes,
    )


def _places(mined: Mined, training: Training, counted: set[str]) -> tuple[list[HotSpot], list[HotSpot]]:
    history = mined.history
    accused = {(bug.introducer, path) for bug in training.labels.bugs for path in bug.lines}
    first = next((n for n, commit in enumerate(mined.commits) if commit.oid in counted), len(mined.commits))
    present = set(mined.project.repository.text("ls-tree", "-r", "-z", "--name-only", mined.tip).split("\0"))
    paths: dict[int, str] = {}
    edits = []
    for commit in mined.commits[first:]:
        for revision in history.graph.revisions_of(history.mined_number(commit.oid)):
            file = revision.file
            if file.path in present and file.kind is FileKind.SOURCE:
                paths[revision.lineage] = file.path
            if commit.oid in counted:
                edits.append((revision.lineage, commit.oid, (commit.oid, file.path) in accused))
    in_files = [(paths[lineage], oid, is_buggy) for lineage, oid, is_buggy in edits if lineage in paths]
    return _tally([(directory_of(path), oid, is_buggy) for path, oid, is_buggy in in_files]), _tally(in_files)


def _tally(edits: list[tuple[str, str, bool]]) -> list[HotSpot]:
    commits: dict[str, set[str]] = defaultdict(set)
    for path, oid, _ in edits:
        commits[path].add(oid)
    buggy = Counter(path for path, _, is_buggy in set(edits) if is_buggy)
    places = [HotSpot(path, len(commits[path]), count) for path, count in buggy.items()]
    return sorted(places, key=lambda place: (-place.buggy, place.commits, place.path))
