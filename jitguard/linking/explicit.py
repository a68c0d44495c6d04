"""Links that somebody wrote down: in a message or in the tracker."""

from collections import defaultdict

from jitguard.issues.dates import DAY
from jitguard.linking.corpus import GRACE, Corpus, Match

_EARLY = DAY
_LATE = 7 * DAY
"""People file an issue once its fix is written, and close it before they push."""


def explicit_links(corpus: Corpus) -> list[Match]:
    """Commits with the fixed issues that they worked on, bugs or not."""
    matches = {
        (commit, issue): "named in the message"
        for commit in range(len(corpus.works))
        for issue in corpus.named(commit)
        if corpus.issues[issue].is_fixed and _is_near(corpus, commit, issue)
    }
    closed = defaultdict(list)
    for issue, record in enumerate(corpus.issues):
        for oid in record.commits if record.is_fixed else ():
            closed[oid].append(issue)
    for commit, work in enumerate(corpus.works):
        for issue in (issue for part in (work.commit, *work.merges) for issue in closed.get(part.oid, ())):
            matches.setdefault((commit, issue), "closed by it, says the tracker")
    return [Match(*pair, evidence) for pair, evidence in matches.items()]


def regressors(corpus: Corpus) -> dict[int, tuple[str, ...]]:
    """For each bug whose tracker says which issues caused it, the commits made for those before it was reported."""
    causes = {key for issue in corpus.issues for key in issue.regressed_by}
    if not causes:
        return {}
    work_on = defaultdict(set)
    for commit, keys in enumerate(corpus.keys):
        # Later keys are mostly mentions, as in "Bug 9: restore what bug 5 removed". The cause need not be exported.
        for key in keys[:1]:
            for name in (key, *(corpus.issues[issue].key for issue in corpus.references.positions.get(key, ()))):
                work_on[name].add(commit)
    positions = {work.commit.oid: commit for commit, work in enumerate(corpus.works)}
    for issue in corpus.issues:
        work_on[issue.key].update(positions[oid] for oid in issue.commits if oid in positions)
    return {
        bug: tuple(
            corpus.works[commit].commit.oid
            for commit in sorted(set().union(*(work_on[key] for key in issue.regressed_by)))
            if corpus.times[commit] <= issue.created + GRACE
        )
        for bug, issue in enumerate(corpus.issues)
        if issue.regressed_by
    }


def _is_near(corpus: Corpus, commit: int, issue: int) -> bool:
    written = min(corpus.author_times[commit], corpus.times[commit])
    return bool(corpus.created[issue] - _EARLY <= corpus.times[commit] and written <= corpus.resolved[issue] + _LATE)
