"""Kondo et al.'s linkers that look at keys, times and changed files (appendix A.1, A.2, A.6 and A.7)."""

from collections import Counter

import numpy as np

from jitguard.issues.dates import DAY
from jitguard.linking.corpus import Block, Corpus, Match
from jitguard.linking.words import Values

_TIME_FILTER_MINUTES = 10
_LONER_MINUTES = 30
_PHANTOM_SECONDS = 5 * DAY
_PHANTOM_OVERLAP = 0.66


def keyword_extraction(corpus: Corpus) -> list[Match]:
    return [
        Match(commit, issue, "named in the message")
        for commit in range(len(corpus.works))
        for issue in corpus.named(commit)
        if corpus.fixed_bugs[issue] and corpus.allows(commit, issue)
    ]


def time_filtering(corpus: Corpus) -> list[Match]:
    evidence = "resolved within {:.0f} minutes of the commit"
    return corpus.best_matches(lambda block: -_minutes_apart(corpus, block), -_TIME_FILTER_MINUTES, evidence)


def loners(corpus: Corpus) -> list[Match]:
    """An unlinked bug resolved just after exactly one unlinked commit, which has no other such bug."""
    explicit = keyword_extraction(corpus)
    linked = {match.commit for match in explicit}
    unlinked_bugs = corpus.fixed_bugs.copy()
    unlinked_bugs[[match.issue for match in explicit]] = False
    pairs = [
        (int(block.commits[row]), int(block.issues[column]))
        for block in corpus.blocks(unlinked_bugs)
        for row, column in np.argwhere(block.allowed & (_minutes_apart(corpus, block) < _LONER_MINUTES))
        if block.commits[row] not in linked
    ]
    commits, issues = Counter(commit for commit, _ in pairs), Counter(issue for _, issue in pairs)
    evidence = f"the only commit in the {_LONER_MINUTES} minutes before it was resolved"
    return [Match(commit, issue, evidence) for commit, issue in pairs if commits[commit] == issues[issue] == 1]


def phantoms(corpus: Corpus) -> list[Match]:
    """An unlinked commit that changes most of the files of a linked one, within days of it."""
    explicit = keyword_extraction(corpus)
    linked = {match.commit for match in explicit}
    found: dict[int, Match] = {}
    for known in explicit:
        work, time, issue = corpus.works[known.commit], corpus.times[known.commit], known.issue
        for commit in range(*np.searchsorted(corpus.times, [time - _PHANTOM_SECONDS, time + _PHANTOM_SECONDS + 1])):
            shared = len(work.files.keys() & corpus.works[commit].files.keys())
            is_phantom = shared and shared >= _PHANTOM_OVERLAP * len(work.files) and commit not in linked
            if is_phantom and corpus.allows(commit, issue):
                found.setdefault(commit, Match(commit, issue, f"changes the files of {work.commit.oid[:10]}"))
    return list(found.values())


def _minutes_apart(corpus: Corpus, block: Block) -> Values:
    seconds = corpus.resolved[block.issues] - corpus.times[block.commits, None]
    minutes: Values = np.abs(seconds) / 60
    return minutes
