"""The link test: hide the issue keys of half the commits, and see which linker finds the fixes among them."""

import random
from typing import NamedTuple

from jitguard.linking.corpus import Corpus


class Question(NamedTuple):
    """`truth` gives each scored commit's bugs, which are none if it is no fix."""

    hidden: set[str]
    truth: dict[str, set[str]]


def pose(corpus: Corpus, seed: int) -> Question:
    first, last = corpus.created.min(), corpus.created.max()
    naming = [n for n, keys in enumerate(corpus.keys) if keys and first <= corpus.times[n] <= last]
    hidden = random.Random(seed).sample(naming, len(naming) // 2)
    return Question({corpus.works[n].commit.oid for n in hidden}, answers(corpus, hidden))


def answers(corpus: Corpus, commits: list[int]) -> dict[str, set[str]]:
    truth = {}
    for commit in commits:
        named = corpus.named(commit)
        bugs = {corpus.issues[n].key for n in named if corpus.fixed_bugs[n] and corpus.allows(commit, n)}
        if bugs or not named:
            truth[corpus.works[commit].commit.oid] = bugs
    return truth
