"""What became of some commits: the later ones that fixed or reverted them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial

from jitguard.changes.records import CommitRecord
from jitguard.git.commits import Commit, find_commit, list_commits, read_commits
from jitguard.history.excerpt import excerpt
from jitguard.history.mined import Mined
from jitguard.history.mining import mine
from jitguard.history.store import History
from jitguard.history.update import catch_up
from jitguard.linking.corrections import with_pinned, without_vetoed
from jitguard.linking.links import Link, first_guess, message_links
from jitguard.linking.messages import MessageRules
from jitguard.linking.reverts import find_reverts, reverted_by
from jitguard.parallel import no_progress
from jitguard.project import Project
from jitguard.review.assessment import Sequel
from jitguard.szz.corrections import correct_labels
from jitguard.szz.graph import Origin, Question, StoredGraph
from jitguard.szz.labels import TraceSummary, find_bugs
from jitguard.szz.tracing import make_walker
from jitguard.szz.variants import ignored_revisions


def find_sequels(
    project: Project, store: History | None, ranked: Collection[str], base: str, tip: str
) -> dict[str, list[Sequel]]:
    """For the commits `ranked` of `base..tip`, their fixes and reverts up to `tip` or HEAD, oldest first."""
    repository = project.repository
    head = find_commit(repository, "HEAD")
    later = _from_any(ranked, list_commits(repository, head, [base])) if head else []
    lines = [later]
    if all(commit.oid != tip for commit in later):
        lines.append(_from_any(ranked, list_commits(repository, tip, [base])))
    found: dict[str, list[Sequel]] = defaultdict(list)
    for commits in filter(None, lines):
        past = store and catch_up(store, repository, commits[-1].oid, first_guess(project), None, lambda _: None)
        is_stored = bool(past and not past.stale)
        with nullcontext(store) if store and is_stored else excerpt(project, commits) as history:
            for oid, sequel in _sequels(Mined(project, history, commits, 0, no_progress), ranked, is_stored):
                if oid in ranked and sequel not in found[oid]:
                    found[oid].append(sequel)
    return dict(found)


def _from_any(starts: Collection[str], commits: Sequence[Commit]) -> list[Commit]:
    """Those of `commits`, parents first, that are among `starts` or descend from one."""
    kept: dict[str, Commit] = {}
    for commit in commits:
        if commit.oid in starts or not kept.keys().isdisjoint(commit.parents):
            kept[commit.oid] = commit
    return list(kept.values())


def _sequels(mined: Mined, ranked: Collection[str], is_stored: bool) -> Iterator[tuple[str, Sequel]]:
    """A fix or revert that was itself reverted no longer counts."""
    project, history = mined.project, mined.history
    subjects = {commit.oid: commit.subject for commit in mined.commits}
    reverts = find_reverts(project.repository, history, mined.commits)
    undone = _standing(reverted_by(history, reverts), mined.commits)
    yield from ((oid, Sequel("reverted", by, subjects[by])) for oid, found in undone.items() for by in found)

    links = [link for link in _fixes(mined, is_stored) if link.commit in subjects and link.commit not in undone]
    ignored = ignored_revisions(project.repository.files_at(mined.tip))
    walker = make_walker(project, _RecentGraph(mined), project.settings.train.szz, ignored)
    written = {lineage for oid in subjects if oid in ranked for lineage in _lineages(history, oid)}
    accusations = {
        oid: TraceSummary.of(walker.trace(oid)) if written & _lineages(history, oid) else TraceSummary({}, {}, False)
        for oid in {link.commit for link in links}
    }
    # A revert takes back a commit. It mends none of the lines that it happens to pass over.
    links = [link for link in links if link.commit not in reverts or reverts[link.commit].is_reapplication]
    bugs = find_bugs(history, links, accusations, partial(find_commit, project.repository))
    for bug in correct_labels(mined, bugs):
        if bug.fix in accusations and bug.fix != bug.introducer and bug.fix not in undone.get(bug.introducer, ()):
            yield bug.introducer, Sequel("fixed", bug.fix, subjects[bug.fix])


def _standing(reverts: Mapping[str, list[str]], commits: Sequence[Commit]) -> dict[str, list[str]]:
    """For each commit that is undone in the end, the reverts that still stand."""
    undone: dict[str, list[str]] = {}
    for commit in reversed(commits):
        if standing := [revert for revert in reverts.get(commit.oid, ()) if revert not in undone]:
            undone[commit.oid] = standing
    return undone


def _fixes(mined: Mined, is_stored: bool) -> list[Link]:
    """By their messages and, where there is a store, as `train` linked them, perhaps with a tracker."""
    history = mined.history
    worded = {
        link.commit: link for link in message_links(history, mined.commits, MessageRules(mined.project.settings.fixes))
    }
    links = []
    for commit in (commit for commit in mined.commits if not commit.is_merge):
        link = worded.get(commit.oid)
        if history.fixes[history.mined_number(commit.oid)]:
            links.append(link or Link(commit.oid, None, "stored", ""))
        # Between two trainings, the store does not know of a fix that only its merge declares.
        elif link and (not is_stored or link.method == "merge" or link.introducers):
            links.append(link)
    return with_pinned(mined, without_vetoed(mined, links), {})


def _lineages(history: History, oid: str) -> set[int]:
    return {revision.lineage for revision in history.graph.revisions_of(history.mined_number(oid))}


class _RecentGraph(StoredGraph):
    """Follows no line to a commit before the given ones, which saves most of the tracing."""

    def __init__(self, mined: Mined) -> None:
        super().__init__(mined.history)
        self._project = mined.project
        self._recent = {commit.oid for commit in mined.commits}
        self._older: dict[str, CommitRecord] = {}

    def origins(self, questions: Sequence[Question]) -> list[dict[int, Origin]]:
        answers = (self._origins(*question) if question.oid in self._recent else {} for question in questions)
        return [{line: place for line, place in places.items() if place.commit in self._recent} for places in answers]

    def mined(self, oid: str) -> CommitRecord:
        if oid in self._recent:
            return super().mined(oid)
        # A revert may name an older commit, which an excerpt lacks.
        if oid not in self._older:
            repository = self._project.repository
            (self._older[oid],) = mine(repository, self._project.settings.paths, read_commits(repository, [oid]))
        return self._older[oid]
