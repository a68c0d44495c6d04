"""Past changes of several commits, to rank a pull request among its own kind."""

import re
from itertools import groupby

from jitguard.git.commits import Commit
from jitguard.history.mining import mine
from jitguard.history.past import Past
from jitguard.history.records import Change, as_change
from jitguard.history.store import History
from jitguard.linking.links import branch_commits
from jitguard.workflow.mined import Mined

SQUASHED = "squashed commits"
_RECENT_COMMITS = 1_000
_SAMPLE = 250
_LONGEST_BRANCH = 100
"""A merge that brings in more is a sync between long-lived branches."""
_PUSH_SECONDS = 600
"""Commits of one author that were committed this close together landed as one series."""
_SQUASH_MARK = re.compile(r"\A.*\([#!]\d+\)\s*$|^(?:This closes|Closes) #\d+(?: from |$)", re.MULTILINE)


def past_ranges(mined: Mined) -> tuple[str, list[tuple[Change, Past]]]:
    """How work lands in this repository, and recent landings with the history before each.

    Squashed commits are not listed, since the commit scale already describes them.
    """
    by_oid = {commit.oid: commit for commit in mined.commits}
    mainline = [mined.commits[-1]]
    while len(mainline) < _RECENT_COMMITS and mainline[-1].parents:
        mainline.append(by_oid[mainline[-1].parents[0]])
    merges = [commit for commit in mainline if len(commit.parents) == 2]
    squashes = sum(bool(_SQUASH_MARK.search(commit.message)) for commit in mainline if not commit.is_merge)
    if max(len(merges), squashes) < len(mainline) / 4:
        kind, spans = "runs of one author's commits", _runs(mainline)
    elif len(merges) > squashes:
        kind, spans = "merged branches", _branches(mined.history, merges)
    else:
        return SQUASHED, []
    history = mined.history
    # Each range is read as if it had been squashed into one commit.
    wholes = [by_oid[tip]._replace(parents=(base,)) for tip, base in spans[:_SAMPLE]]
    return kind, [
        (as_change(whole), Past(history, history.mined_number(whole.commit.parents[0])))
        for whole in mine(mined.project.repository, mined.project.settings.paths, wholes)
    ]


def _branches(history: History, merges: list[Commit]) -> list[tuple[str, str]]:
    spans = []
    for merge in merges[:_SAMPLE]:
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
