"""Putting an SZZ variant together, on the graph that answers soonest."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from jitguard.changes.records import CommitRecord
from jitguard.git.blame import count_commits
from jitguard.git.commits import Commit, find_commit
from jitguard.history.mining import mine
from jitguard.history.store import History
from jitguard.history.update import catch_up, is_outdated, open_history
from jitguard.linking.links import first_guess
from jitguard.linking.merge_fixes import fix_in_merge
from jitguard.linking.messages import MessageRules
from jitguard.parallel import Progress
from jitguard.project import Project
from jitguard.szz.graph import Graph
from jitguard.szz.ranked.model import RankerModel, load_ranker
from jitguard.szz.ranked.ranking import Ranker
from jitguard.szz.restored import Restorations
from jitguard.szz.variants import VARIANTS, Judge, ignored_revisions
from jitguard.szz.walk import Trace, Walker
lazy from jitguard.linking.linked import mined_history

# Rough CPU seconds; only their ratios matter.
_START_MINING = 0.5
_MINE_COMMIT = 1.5e-3
_START_BLAMING = 0.05
_BLAME_COMMIT = 2e-5
_RANKED_BLAMES = 4
_CATCH_UP_SECONDS = 600.0


class MergeFix(NamedTuple):
    """A merge commit, read as a change to one parent."""

    change: CommitRecord
    is_own: bool
    """Whether the change is only what the merge wrote itself."""


def make_walker(project: Project, graph: Graph, variant: str, ignored: frozenset[str]) -> Walker:
    """A variant's walker. Ranked SZZ follows its lines as RA-SZZ does. Only these two step through reverts."""
    name = "ra" if variant == "ranked" else variant
    restorations = Restorations(project.repository, graph) if name == "ra" else None
    return Walker(graph, Judge(project.repository, VARIANTS[name], ignored), restorations)


def merge_as_fix(project: Project, merge: Commit) -> MergeFix:
    """The fix that a merge made itself or, failing that, all that it brings to its first parent."""
    if own := fix_in_merge(project.repository, merge, MessageRules(project.settings.fixes)):
        return MergeFix(own, is_own=True)
    (whole,) = mine(project.repository, project.settings.paths, [merge._replace(parents=merge.parents[:1])])
    return MergeFix(whole, is_own=False)


def make_tracer(
    project: Project,
    graph: Graph,
    variant: str,
    ignored: frozenset[str],
    ranker: RankerModel | None = None,
) -> Callable[[str], Trace]:
    walker = make_walker(project, graph, variant, ignored)
    if variant == "ranked":
        return Ranker(walker, project.repository, (ranker or load_ranker()).chances, ignored).trace
    return walker.trace


def ignored_at_head(project: Project) -> frozenset[str]:
    return ignored_revisions(project.repository.files_at("HEAD"))


def current_history(project: Project) -> History | None:
    """The store, unless there is none or mining would now store something else."""
    history = open_history(project.repository)
    if history is not None and is_outdated(history, project.repository, project.settings.paths):
        history.close()
        return None
    return history


def history_for(project: Project, fixes: Sequence[str], variant: str, progress: Progress) -> History | None:
    """The store, if there is one, after mining up to these fixes where that costs less than `git blame` would."""
    repository, history = project.repository, current_history(project)
    missing = [oid for oid in fixes if history is None or history.number(oid) is None]
    blames = len(missing) * (_RANKED_BLAMES if variant == "ranked" else 1)
    if repository.is_shallow or not missing or (history is None and blames * _START_BLAMING < _START_MINING):
        return history
    head = find_commit(repository, "HEAD") or missing[0]
    if history is None:
        unmined = commits = count_commits(repository, [head, *missing], ())
    else:
        unmined = count_commits(repository, missing, history.tips)
        commits = len(history) + unmined
    if blames * (_START_BLAMING + commits * _BLAME_COMMIT) < unmined * _MINE_COMMIT:
        return history
    if history is None:
        # Where the repository cannot be written to, git still answers.
        with suppress(OSError, sqlite3.Error), mined_history(project, head, progress):
            pass
        history = open_history(repository)
    for oid in missing:
        if history is not None and history.number(oid) is None:
            catch_up(history, repository, oid, first_guess(project), _CATCH_UP_SECONDS, lambda _: None)
    return history
