"""Tracing fixes to the commits that made them necessary."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from jitguard.git.commits import find_commit, read_commits
from jitguard.history.mined import Mined
from jitguard.history.store import History
from jitguard.linking.links import Link
from jitguard.project import Project
from jitguard.szz.corrections import correct_labels
from jitguard.szz.graph import BlameGraph, StoredGraph
from jitguard.szz.labels import Bug, TraceSummary, find_bugs, traced_bugs
from jitguard.szz.ranked.model import load_ranker
from jitguard.szz.tracing import make_tracer, merge_as_fix
from jitguard.szz.variants import ignored_revisions


@dataclass(frozen=True)
class Labels:
    """A history's fixes, and the commits that each one accuses."""

    variant: str
    links: list[Link]
    accusations: dict[str, TraceSummary]
    bugs: list[Bug]
    """What `train` learns from: a named cause where there is one, and otherwise SZZ's."""
    szz_bugs: list[Bug]
    """The variant's own answers, as its paper defines them."""


def label(mined: Mined, links: list[Link], variant: str) -> Labels:
    ignored = ignored_revisions(mined.project.repository.files_at(mined.tip))
    packed = mined.compute(
        f"szz-{variant}",
        partial(_tracer, variant, ignored),
        list(dict.fromkeys(link.commit for link in links)),
        depends_on=(sorted(ignored), load_ranker() if variant == "ranked" else None),
        stage="Tracing fixes",
    )
    accusations = {oid: TraceSummary.unpack(value) for oid, value in packed.items()}
    bugs = find_bugs(mined.history, links, accusations, partial(find_commit, mined.project.repository), mined.commits)
    szz_bugs = traced_bugs(mined.history, links, accusations)
    return Labels(variant, links, accusations, correct_labels(mined, bugs), correct_labels(mined, szz_bugs))


def _tracer(variant: str, ignored: frozenset[str], project: Project, history: History) -> Callable[[str], bytes]:
    from_store = make_tracer(project, StoredGraph(history), variant, ignored)

    def accusations(oid: str) -> bytes:
        trace = from_store
        if history.commit(history.mined_number(oid)).is_merge:
            # The store reads a merge only against its first parent.
            (merge,) = read_commits(project.repository, [oid])
            change = merge_as_fix(project, merge).change
            graph = BlameGraph(project.repository, project.settings.paths, merge=change)
            trace = make_tracer(project, graph, variant, ignored)
        return TraceSummary.of(trace(oid)).pack()

    return accusations
