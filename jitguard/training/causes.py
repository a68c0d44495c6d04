"""The commits of one repository that surely needed a fix, for a starter to learn from."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from jitguard.git.commits import Commit, list_commits, resolve
from jitguard.history.mined import Mined
from jitguard.linking.links import Link
from jitguard.linking.messages import MessageRules
from jitguard.linking.messages.introducers import all_accusations, named_introducers
from jitguard.project import Project
from jitguard.szz.labelling import label
from jitguard.training.selection import select_commits

_CONFIDENT = 0.5
_SMALL_FIX_LINES = 40
"""A larger fix changes much that was not wrong, so it is believed only if it names its cause."""
_COMMITS = 4_000


class Causes(NamedTuple):
    """A history's commits, and which of them are to blame for a fix."""

    commits: list[Commit]
    """Oldest first, without merges, bots' work, and those that are suspected but not surely to blame."""
    fixes: dict[str, list[str]]
    """By the commit that made them necessary."""


def named_causes_only(project: Project) -> Causes:
    """From the ids that fixes' messages blame. It needs no mining, so even a very long history takes seconds."""
    history = list_commits(project.repository, resolve(project.repository, "HEAD"))
    rules = MessageRules(project.settings.fixes)
    oids = sorted(commit.oid for commit in history)
    fixes, suspected = defaultdict(list), set()
    for commit in history:
        for accusation in all_accusations(commit.message):
            at = bisect_left(oids, accusation.name)
            meant = [oid for oid in oids[at : at + 2] if oid.startswith(accusation.name)]
            declared = named_introducers(commit.message)
            # A revert points to no line, and as often follows a change of plan as a bug.
            is_revert = declared and declared.method == "revert"
            if len(meant) == 1 and accusation.tells_of_fault and not is_revert and not commit.is_merge:
                fixes[meant[0]].append(commit.oid)
            else:
                suspected.update(meant)
    commits = [commit for commit in history if not commit.is_merge and not rules.is_bot_work(commit)]
    return _causes(sorted(commits, key=lambda commit: commit.commit_time), fixes, suspected)


def traced_causes(mined: Mined, links: list[Link], variant: str) -> Causes:
    """Among the newest commits: those that a fix names, and those to which SZZ confidently traces a small fix."""
    selection = select_commits(mined)
    commits = selection.commits[-_COMMITS:]
    first_turn = selection.turns[commits[0].oid] if commits else 0
    recent = [link for link in links if selection.turns[link.commit] >= first_turn]
    telling = [link for link in recent if link.introducers or _source_churn(mined, link.commit) <= _SMALL_FIX_LINES]
    bugs = selection.bugs_by_commit(label(mined, telling, variant).bugs)
    fixes = {oid: [bug.fix for bug in own if bug.confidence >= _CONFIDENT] for oid, own in bugs.items()}
    return _causes(commits, fixes, set(bugs))


def _causes(commits: list[Commit], fixes: dict[str, list[str]], suspected: set[str]) -> Causes:
    sure = {commit.oid: fixes[commit.oid] for commit in commits if fixes.get(commit.oid)}
    return Causes([commit for commit in commits if commit.oid in sure or commit.oid not in suspected], sure)


def _source_churn(mined: Mined, oid: str) -> int:
    files = mined.history.files(mined.history.mined_number(oid))
    return sum(file.added + file.deleted for file in files if file.packed_features)
