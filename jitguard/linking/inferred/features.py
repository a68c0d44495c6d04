"""What the ranker knows of a candidate pair. Nothing here depends on the keys that the pair's own commit names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jitguard.linking.corpus import Corpus, Match
from jitguard.linking.inferred.candidates import CandidatePairs
from jitguard.linking.words import Indices, Values, paired_products, tf_idf
from jitguard.syntax.kinds import FileKind, kind_by_path

_ANCHORS = 4
"""The explicitly linked commits of an issue that a candidate is compared with."""
_NEIGHBOURS = 8
_ABSENT = -10.0


class Likeness(NamedTuple):
    """How alike two commits are, for each of some pairs of commits. Higher is more alike."""

    message: Values
    files: Values
    author: Values
    time: Values


class PairFeatures:
    """Computes the inputs of the model that ranks candidate pairs."""

    def __init__(self, corpus: Corpus, explicit: Sequence[Match], placed: Values) -> None:
        """`placed` marks the commits whose issue is known, or known to be none of the corpus's."""
        self._corpus, self._explicit, self._placed = corpus, explicit, placed
        (self._messages,), (self._paths,) = tf_idf(corpus.texts.messages), tf_idf(corpus.texts.paths)
        self._authors = np.unique([work.commit.author.name for work in corpus.works], return_inverse=True)[1]

    def is_explicit(self, pairs: CandidatePairs) -> Values:
        width = len(self._corpus.issues)
        return np.isin(pairs.commits * width + pairs.issues, [m.commit * width + m.issue for m in self._explicit])

    def rivals(self, pairs: CandidatePairs) -> Values:
        """Which pairs compete for their issue: a commit that belongs to another issue does not."""
        competes: Values = ~self._placed[pairs.commits] | self.is_explicit(pairs)
        return competes

    def of_pairs(self, pairs: CandidatePairs) -> Values:
        """The columns that stay the same whatever other candidates the commit has."""
        corpus, commits, issues = self._corpus, pairs.commits, pairs.issues
        waits = corpus.resolved[issues] - corpus.times[commits]
        rivals = self.rivals(pairs)
        best_rival = best_other(pairs.score, issues, rivals)
        columns = [
            *pairs.contested(),
            pairs.files_in_summary,
            pairs.numbered_file,
            pairs.cited,
            waits,
            corpus.resolved[issues] - corpus.author_times[commits],
            corpus.times[commits] - corpus.created[issues],
            np.searchsorted(corpus.times, corpus.resolved[issues], "right") - commits,
            corpus.fixed_bugs[issues],
            *(lead(column, issues, rivals) for column in (*pairs.contested(), -np.log1p(np.abs(waits)))),
            *self._likeness(commits, np.where(best_rival < 0, -1, commits[best_rival])),
            *self._likeness_to_linked(pairs),
            *(column[commits] for column in self._of_commits()),
        ]
        return np.column_stack([column.astype(np.float32) for column in columns])

    def _likeness(self, commits: Indices, others: Indices) -> Likeness:
        """Compares each of `commits` with its entry in `others`, which is -1 where there is none."""
        likeness = np.full((len(Likeness._fields), len(commits)), _ABSENT * 2, np.float32)
        present = np.flatnonzero((others >= 0) & (others != commits))
        one, other = commits[present], others[present]
        likeness[:, present] = Likeness(
            message=paired_products(self._messages, one, self._messages, other),
            files=paired_products(self._paths, one, self._paths, other),
            author=self._authors[one] == self._authors[other],
            time=-np.log1p(np.abs(self._corpus.times[one] - self._corpus.times[other])),
        )
        return Likeness(*likeness)

    def _likeness_to_linked(self, pairs: CandidatePairs) -> Likeness:
        """The greatest likeness of each pair's commit to the latest commits that name its issue."""
        anchors = np.full((len(self._corpus.issues), _ANCHORS), -1)
        for match in sorted(self._explicit):
            anchors[match.issue] = [match.commit, *anchors[match.issue, :-1]]
        return Likeness(*np.max([self._likeness(pairs.commits, slot[pairs.issues]) for slot in anchors.T], axis=0))

    def _of_commits(self) -> list[Values]:
        """A commit's shape, and how much it resembles neighbours that worked on no known issue, or on a bug."""
        works = self._corpus.works
        kinds = {path: kind_by_path(path) for path in {path for work in works for path in work.files}}
        shape = [
            [sum(kinds[path] is kind for path in work.files) for work in works]
            for kind in (FileKind.SOURCE, FileKind.TEST)
        ]
        everyone = np.arange(len(works))
        on_bug = np.isin(everyone, [m.commit for m in self._explicit if self._corpus.fixed_bugs[m.issue]])
        nearby = []
        for group in (np.flatnonzero(self._placed & ~on_bug), np.flatnonzero(on_bug)):
            before, after = np.searchsorted(group, everyone), np.searchsorted(group, everyone, "right")
            padded = np.append(group, [-1] * _NEIGHBOURS)
            best: NDArray[np.floating] = np.zeros((2, len(works)), np.float32)
            for step in range(_NEIGHBOURS // 2):
                for side in (before - 1 - step, after + step):
                    likeness = self._likeness(everyone, padded[side])
                    best = np.maximum(best, [likeness.message, likeness.files])
            nearby += list(best)
        sizes = [np.diff(matrix.indptr) for matrix in (self._messages, self._paths)]
        return [*map(np.array, shape), *sizes, *nearby, self._corpus.times]


def of_choices(pairs: CandidatePairs) -> Values:
    """How each pair stands among its commit's candidates."""
    everyone = np.ones(len(pairs.commits), np.bool_)
    return np.column_stack([lead(column, pairs.commits, everyone) for column in pairs.contested()])


def lead(values: Values, groups: Indices, eligible: Values) -> Values:
    """By how much each value exceeds the best other eligible one of its group."""
    others = best_other(values, groups, eligible)
    leads: Values = np.where(others < 0, -_ABSENT, values - values[others]).astype(np.float32)
    return leads


def best_other(values: Values, groups: Indices, eligible: Values) -> Indices:
    """For each row, the row of its group with the highest value among the eligible others, or -1."""
    rows = np.flatnonzero(eligible)
    ordered = np.append(rows[np.lexsort((-values[rows], groups[rows]))], [-1, -1])
    starts = np.searchsorted(groups[ordered[:-2]], groups)
    others = np.where(ordered[starts] == np.arange(len(values)), ordered[starts + 1], ordered[starts])
    return np.where((others >= 0) & (groups[others] == groups), others, -1)
