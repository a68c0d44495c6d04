"""Links that somebody wrote down: in a message, in the tracker, or in an issue's comments."""

from collections import defaultdict

from jitguard.issues.dates import DAY
from jitguard.linking.corpus import Corpus, Match
from jitguard.linking.references import cited_commits, commit_names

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
    by_name = defaultdict(list)
    for position, work in enumerate(corpus.works):
        for part in (work.commit, *work.merges):
            for name in (part.oid, *commit_names(part.oid, part.message)):
                by_name[name].append(position)
    for issue, record in enumerate(corpus.issues):
        if not record.is_fixed:
            continue
        for commit in (commit for oid in record.commits for commit in by_name.get(oid, ())):
            matches.setdefault((commit, issue), "closed by it, says the tracker")
        for commit in (commit for name in sorted(cited_commits(record)) for commit in by_name.get(name, ())):
            # Comments also cite the commit that caused a bug, and work on other issues.
            if not corpus.named(commit) and corpus.allows(commit, issue):
                matches.setdefault((commit, issue), "cited in its comments")
    return [Match(*pair, evidence) for pair, evidence in matches.items()]


def _is_near(corpus: Corpus, commit: int, issue: int) -> bool:
    written = min(corpus.author_times[commit], corpus.times[commit])
    return bool(corpus.created[issue] - _EARLY <= corpus.times[commit] and written <= corpus.resolved[issue] + _LATE)
