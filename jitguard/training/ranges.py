"""Past changes of several commits, to rank a pull request among its own kind."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from jitguard.changes.records import ChangeRecord, as_change
from jitguard.git.commits import Commit
from jitguard.history.mined import Mined
from jitguard.history.mining import mine
from jitguard.history.past import Past
from jitguard.history.store import History
from jitguard.linking.links import branch_commits

SQUASHED = "squashed commits"
_RECENT_COMMITS = 1_000
_SAMPLE = 250
_LONGEST_BRANCH = 100
"""A merge that brings in more is a sync between long-lived branches."""
_PUSH_SECONDS = 600
"""Commits of one author that were committed this close together landed as one series."""
_SQUASH_MARK = re.compile(r"\A.*\([#!]\d+\)\s*$|^(?:This closes|Closes) #\d+(?: from |$)", re.MULTILINE)


def past_ranges(mined: Mined) -> tuple[str, list[tuple[ChangeRecord, Past]]]:
    """How work lands in this repository, and recent landings with the history before each.

    Squashed commits are not listed, since the commit scale already describes them.
    """
    kind, spans = landings(mined.history, list(islice(mainline_of(mined), _RECENT_COMMITS)), _SAMPLE)
    return kind, [] if kind == SQUASHED else as_changes(mined, spans)


def mainline_of(mined: Mined) -> Iterator[Commit]:
    """The tip and its first parents, newest first."""
    wanted: tuple[str, ...] = (mined.tip,)
    for commit in reversed(mined.commits):
        if commit.oid in wanted:
            wanted = commit.parents[:1]
            yield commit


def landings(history: History, mainline: list[Commit], limit: int) -> tuple[str, list[tuple[str, str]]]:
    """How work lands on this stretch of the mainline, and the tip and base of the latest landings."""
    merges = [commit for commit in mainline if len(commit.parents) == 2]
    squashes = sum(bool(_SQUASH_MARK.search(commit.message)) for commit in mainline if not commit.is_merge)
    if max(len(merges), squashes) < len(mainline) / 4:
        return "runs of one author's commits", _runs(mainline)[:limit]
    if len(merges) > squashes:
        return "merged branches", _branches(history, merges[:limit])
    return SQUASHED, [(commit.oid, commit.parents[0]) for commit in mainline if len(commit.parents) == 1][:limit]


def as_changes(mined: Mined, spans: list[tuple[str, str]]) -> list[tuple[ChangeRecord, Past]]:
    """Each span as if it had been squashed into one commit. One that is a single commit is mined already."""
    history = mined.history
    tips = [history.commit(history.mined_number(tip)) for tip, _ in spans]
    wholes = [tip._replace(parents=(base,)) for tip, (_, base) in zip(tips, spans, strict=True)]
    longer = [whole for whole, tip in zip(wholes, tips, strict=True) if whole != tip]
    read = dict(zip(longer, mine(mined.project.repository, mined.project.settings.paths, longer), strict=True))
    return [
        (
            as_change(read.get(whole) or history.mined(history.mined_number(whole.oid))),
            Past(history, history.mined_number(whole.parents[0])),
        )
        for whole in wholes
    ]


def _branches(history: History, merges: list[Commit]) -> list[tuple[str, str]]:
    spans = []
    for merge in merges:
        branch = list(branch_commits(history, merge))
        if 0 < len(branch) <= _LONGEST_BRANCH:
            outside = {history.mined_number(p) for n in branch for p in history.commit(n).parents} - set(branch)
            if outside:
                spans.append((merge.parents[1], history.commit(max(outside)).oid))
    return spans


def _runs(mainline: list[Commit]) -> list[tuple[str, str]]:
    spans = []
    for _, own in groupby(mainline, key=lambda commit: None if commit.is_merge else commit.author.email):
        runs: list[list[Commit]] = []
        for commit in own:
            if runs and abs(runs[-1][-1].commit_time - commit.commit_time) <= _PUSH_SECONDS:
                runs[-1].append(commit)
            else:
                runs.append([commit])
        spans += [(run[0].oid, run[-1].parents[0]) for run in runs if len(run[-1].parents) == 1]
    return spans
