"""Putting an SZZ variant together, on the graph that answers soonest."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress

from jitguard.git.blame import count_commits
from jitguard.git.commits import find_commit
from jitguard.history.store import History
from jitguard.history.update import catch_up, is_outdated, open_history
from jitguard.model.ranker import RankerModel, load_ranker
from jitguard.parallel import Progress
from jitguard.syntax.kinds import PathRules
from jitguard.szz.graph import Graph
from jitguard.szz.ranking import Ranker
from jitguard.szz.variants import VARIANTS, Judge
from jitguard.szz.walk import Trace, Walker
from jitguard.workflow.mined import mined_history
from jitguard.workflow.project import Project

# Rough CPU seconds; only their ratios matter.
_START_MINING = 0.5
_MINE_COMMIT = 1.5e-3
_START_BLAMING = 0.05
_BLAME_COMMIT = 2e-5
_RANKED_BLAMES = 4
_CATCH_UP_SECONDS = 600.0


def make_walker(project: Project, graph: Graph, variant: str, rules: PathRules, ignored: frozenset[str]) -> Walker:
    """Ranked SZZ follows its lines as RA-SZZ does."""
    return Walker(graph, Judge(project.repository, VARIANTS["ra" if variant == "ranked" else variant], ignored), rules)


def make_tracer(
    project: Project,
    graph: Graph,
    variant: str,
    rules: PathRules,
    ignored: frozenset[str],
    ranker: RankerModel | None = None,
) -> Callable[[str], Trace]:
    walker = make_walker(project, graph, variant, rules, ignored)
    if variant == "ranked":
        return Ranker(walker, project.repository, (ranker or load_ranker()).chances, ignored).trace
    return walker.trace


def history_for(project: Project, fixes: Sequence[str], variant: str, progress: Progress) -> History | None:
    """The store, if there is one, after mining up to these fixes where that costs less than `git blame` would."""
    repository, paths = project.repository, project.settings.paths
    history = open_history(repository)
    if history is not None and is_outdated(history, repository, paths):
        history.database.close()
        history = None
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
            catch_up(history, repository, paths, oid, project.looks_like_fix, _CATCH_UP_SECONDS)
    return history
