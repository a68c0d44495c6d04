"""Putting together what the tracker and the messages say."""

import re
from collections.abc import Sequence

from jitguard.issues.issue import Nature
from jitguard.linking.corpus import Corpus, Match
from jitguard.linking.links import Link

_BLAMES = r"(?i)regression|caused by|introduced|broke"
_FEWEST_KEYS = 20
_COVERAGE = 0.2


def combine(tracked: Sequence[Link], worded: Sequence[Link], features: set[str]) -> list[Link]:
    """The tracker's links, and those from messages whose commit it neither links nor takes for a feature."""
    introducers = {link.commit: link.introducers for link in worded}
    linked = {link.commit for link in tracked}
    return [
        *(link._replace(introducers=introducers.get(link.commit) or link.introducers) for link in tracked),
        # A message that names the culprit is sure of its bug.
        *(link for link in worded if link.commit not in linked and (link.introducers or link.commit not in features)),
    ]


def feature_commits(corpus: Corpus, matches: Sequence[Match]) -> set[str]:
    """The commits whose issues are all known not to be bugs."""
    natures = [[corpus.issues[issue].nature for issue in corpus.named(commit)] for commit in range(len(corpus.works))]
    for commit, issue, _ in matches:
        natures[commit].append(corpus.issues[issue].nature)
    left_out = _left_out_of_bug_list(corpus)
    return {
        work.commit.oid
        for work, keys, found in zip(corpus.works, corpus.keys, natures, strict=True)
        if (set(found) == {Nature.FEATURE} or (keys and not found and left_out.issuperset(keys)))
        # "Fix regression from AMQ-12" names the feature that it repairs.
        and not re.search(_BLAMES, work.commit.subject)
    }


def _left_out_of_bug_list(corpus: Corpus) -> set[str]:
    """An export of all bugs, and nothing else, shows that the keys between its own are no bugs."""
    if any(issue.nature is not Nature.BUG for issue in corpus.issues):
        return set()
    known = corpus.references.positions
    ranges: dict[str, list[int]] = {}
    for project, _, number in (key.rpartition("-") for key in known):
        if project and number.isdecimal():
            ranges.setdefault(project, []).append(int(number))
    named = {key.rpartition("-") for keys in corpus.keys for key in keys}
    left_out: set[str] = set()
    for project, numbers in ranges.items():
        span = range(min(numbers), max(numbers) + 1)
        within = {"".join(parts) for parts in named if parts[0] == project and int(parts[2]) in span}
        # A few hand-picked bugs say nothing about the rest.
        if len(within & known.keys()) >= max(_FEWEST_KEYS, _COVERAGE * len(within)):
            left_out |= within - known.keys()
    return left_out
