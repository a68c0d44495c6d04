"""`dataset`: each change with its 14 metrics and its labels."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from jitguard.features.kamei import METRICS, kamei_metrics
from jitguard.history.mined import Mined
from jitguard.history.store import History
from jitguard.project import Project
from jitguard.szz.labelling import Labels
from jitguard.training.examples import is_too_large, ripe_commits, stored_change
from jitguard.training.selection import select_commits


def dataset_columns(labels: Sequence[Labels]) -> list[str]:
    by_variant = [f"buggy_{found.variant}" for found in labels]
    return ["commit", "author_time", "commit_time", "subject", *METRICS, "buggy", *by_variant, "ripe", "fixed_by"]


def dataset_rows(mined: Mined, labels: Sequence[Labels], *, szz_alone: bool = False) -> list[dict[str, Any]]:
    """One row per distinct change that is neither a merge, a bot's nor too large, oldest first.

    `buggy` and `fixed_by` follow the first of `labels`, with the causes that developers named unless `szz_alone`.
    A variant's own column never has those.
    """
    selection = select_commits(mined)
    metrics = commit_metrics(mined, [commit.oid for commit in selection.commits])
    fixes = {link.commit for link in labels[0].links}
    by_variant = [selection.bugs_by_commit(found.szz_bugs) for found in labels]
    bugs = by_variant[0] if szz_alone else selection.bugs_by_commit(labels[0].bugs)
    ripe = ripe_commits(mined, selection, labels[0].links)
    return [
        dict(
            zip(
                dataset_columns(labels),
                (
                    *(commit.oid, commit.author.time, commit.commit_time, commit.subject),
                    *(metrics[commit.oid] | {"fix": int(commit.oid in fixes)}).values(),
                    *(int(commit.oid in accused) for accused in (bugs, *by_variant)),
                    int(commit.oid in ripe),
                    " ".join(bug.fix for bug in bugs.get(commit.oid, ())),
                ),
                strict=True,
            )
        )
        for commit in selection.commits
        if commit.oid in metrics
    ]


def commit_metrics(mined: Mined, oids: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The 14 metrics of those commits that are not too large."""
    mailmap = mined.history.mailmap_text
    packed = mined.compute("metrics", _measurer, oids, depends_on=mailmap, stage="Measuring commits")
    return {oid: dict(zip(METRICS, json.loads(value), strict=True)) for oid, value in packed.items() if value}


def _measurer(project: Project, history: History) -> Callable[[str], bytes]:
    def measure(oid: str) -> bytes:
        change, past = stored_change(history, oid)
        return b"" if is_too_large(change) else json.dumps(list(kamei_metrics(change, past).values())).encode()

    return measure
