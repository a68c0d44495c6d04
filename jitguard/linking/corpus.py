"""The commits and issues that a linker works on."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jitguard.git.commits import Commit
from jitguard.issues.issue import Issue
from jitguard.linking.links import merge_description
from jitguard.linking.references import References
from jitguard.linking.words import Indices, Matrix, Values, Vocabulary, incidence

GRACE = 60
"""Seconds by which a commit may miss an issue's lifetime, since exports give whole minutes."""
_COMMITS_AT_ONCE = 128
_MAX_CHARACTERS = 8000
_MAX_FILES = 200
_BOILERPLATE = re.compile(r"(?im)^ *(?:git-svn-id|[\w-]+-by|change-id|author|reviewers?):.*|\(cherry picked from.*")


class Work(NamedTuple):
    """A commit that is no merge."""

    commit: Commit
    files: Mapping[str, str]
    """Each changed path with its new blob's id, which is empty if it was deleted."""
    merges: Sequence[Commit] = ()
    """The merge of a short branch that brought it in, whose message speaks for it too."""


class Match(NamedTuple):
    """A commit and an issue, by their positions in the corpus."""

    commit: int
    issue: int
    evidence: str


class Block(NamedTuple):
    """Some commits that are close in time, with the issues that were open around then."""

    commits: Indices
    issues: Indices
    allowed: Values
    """For each commit and issue, whether the commit lies within the issue's lifetime."""


class CorpusTexts:
    """Word counts, made on first use. They never hold a key, so corpora that differ only in keys share them."""

    def __init__(self, works: Sequence[Work], issues: Sequence[Issue], references: References) -> None:
        self._works, self._issues, self._references = works, issues, references
        self.vocabulary = Vocabulary()

    @cached_property
    def messages(self) -> Matrix:
        messages = (_BOILERPLATE.sub("", work.commit.message[:_MAX_CHARACTERS]) for work in self._works)
        return self.vocabulary.count(map(self._references.without_keys, messages))

    @cached_property
    def file_names(self) -> Matrix:
        names = ([path.rpartition("/")[2].partition(".")[0] for path in work.files] for work in self._works)
        return self.vocabulary.count(" ".join(row[:_MAX_FILES]) for row in names)

    @cached_property
    def paths(self) -> Matrix:
        """A column for each path, and 1 where the commit changed it."""
        return incidence(work.files for work in self._works)[0]

    @cached_property
    def summaries(self) -> Matrix:
        return self.vocabulary.count(issue.summary for issue in self._issues)

    @cached_property
    def discussions(self) -> Matrix:
        """Descriptions and comments. Of long comments the last count, as they tell how it was fixed."""
        return self.vocabulary.count(
            f"{issue.description} {' '.join(issue.comments)[-_MAX_CHARACTERS:]}" for issue in self._issues
        )


class Corpus:
    """The commits and issues to link.

    `works` are ordered by commit date. `read_blob` serves only the linkers that read files.
    """

    def __init__(
        self, works: Sequence[Work], issues: Sequence[Issue], read_blob: Callable[[str], bytes | None] = lambda _: None
    ) -> None:
        self.works = sorted(works, key=lambda work: work.commit.commit_time)
        self.issues = issues
        self.read_blob = read_blob
        self.references = References(issues)
        self.texts = CorpusTexts(self.works, issues, self.references)
        self.keys = [
            self.references.keys("\n".join([work.commit.message, *(merge_description(m.message) for m in work.merges)]))
            for work in self.works
        ]
        """The keys that each commit names, known or not."""
        self.times = np.array([work.commit.commit_time for work in self.works], np.int64)
        self.author_times = np.array([work.commit.author.time for work in self.works], np.int64)
        self.created = np.array([issue.created for issue in issues], np.int64)
        self.resolved = np.array([issue.resolved or 0 for issue in issues], np.int64)
        self.fixed_bugs = np.array([issue.is_fixed_bug for issue in issues], np.bool_)

    def without_keys(self, oids: Collection[str]) -> Corpus:
        """As if these commits named no issue. It is quick, as the texts are shared."""
        hidden, other = set(oids), copy(self)
        other.keys = [
            [] if work.commit.oid in hidden else keys for work, keys in zip(self.works, self.keys, strict=True)
        ]
        return other

    def named(self, commit: int) -> list[int]:
        """The known issues that a commit names."""
        positions = self.references.positions
        return list(dict.fromkeys(issue for key in self.keys[commit] for issue in positions.get(key, ())))

    def allows(self, commit: int, issue: int) -> bool:
        """Kondo et al.'s basic restriction: the issue was created before the commit and resolved after it."""
        return bool(self.created[issue] - GRACE <= self.times[commit] <= self.resolved[issue] + GRACE)

    def blocks(self, wanted: Values, *, grace: int = GRACE) -> Iterator[Block]:
        """The pairs with a `wanted` issue that the basic restriction allows, a few commits at a time."""
        for start in range(0, len(self.works), _COMMITS_AT_ONCE):
            commits = np.arange(start, min(start + _COMMITS_AT_ONCE, len(self.works)))
            times = self.times[commits, None]
            issues = np.flatnonzero(wanted & (self.created - grace <= times[-1]) & (self.resolved + grace >= times[0]))
            if len(issues):
                allowed = (self.created[issues] - grace <= times) & (times <= self.resolved[issues] + grace)
                yield Block(commits, issues, allowed)

    def best_matches(self, score: Callable[[Block], Values], threshold: float, evidence: str) -> list[Match]:
        """Each commit with its fixed bug of the highest score above `threshold`; `evidence` formats that score."""
        matches = []
        for block in self.blocks(self.fixed_bugs):
            scores = np.where(block.allowed, score(block), -np.inf)
            for row in np.flatnonzero(scores.max(axis=1) > threshold):
                column = scores[row].argmax()
                words = evidence.format(abs(scores[row, column]))
                matches.append(Match(int(block.commits[row]), int(block.issues[column]), words))
        return matches
