"""`blame`: which commits introduced what some fixes repaired. It needs no training."""

from collections.abc import Sequence
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.commits import Commit, read_commits, resolve
from jitguard.history.update import open_history
from jitguard.szz.graph import BlameGraph, Graph, StoredGraph
from jitguard.szz.variants import VARIANTS, Judge, ignored_revisions
from jitguard.szz.walk import Trace, Walker
from jitguard.workflow.project import Project


class Blame(NamedTuple):
    traces: list[Trace]
    commits: dict[str, Commit]
    """The headers of all commits that the traces mention."""


def blame(project: Project, revisions: Sequence[str], variant: str) -> Blame:
    repository = project.repository
    fixes = read_commits(repository, [resolve(repository, revision) for revision in revisions])
    for fix in fixes:
        if fix.is_merge:
            raise JitguardError(f"{fix.oid[:10]} is a merge", "Name the commits of its branch that made the fix.")
    judge = Judge(repository, VARIANTS[variant], ignored_revisions(project.reader("HEAD")))
    history = open_history(repository)
    is_mined = history is not None and all(history.number(fix.oid) is not None for fix in fixes)
    graph: Graph = StoredGraph(history) if history and is_mined else BlameGraph(repository, project.settings.paths)
    walker = Walker(graph, judge, project.path_rules("HEAD"))
    traces = [walker.trace(fix.oid) for fix in fixes]
    mentioned = {trace.fix for trace in traces}
    for line in (line for trace in traces for line in trace.lines):
        mentioned |= {line.origin.commit, *(step.commit for step in line.stepped_over)}
    return Blame(traces, {commit.oid: commit for commit in read_commits(repository, mentioned)})
