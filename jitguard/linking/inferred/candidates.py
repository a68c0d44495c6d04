"""Each commit's few likeliest issues, by a rule of thumb that needs no training."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from jitguard.issues.dates import DAY
from jitguard.linking.corpus import GRACE, Corpus, Work
from jitguard.linking.references import cited_commits, commit_names
from jitguard.linking.words import Indices, Matrix, Values, all_products, incidence, tf_idf

_PER_COMMIT = 6


class CandidatePairs(NamedTuple):
    """Pairs of a commit and an issue that it may have worked on: an entry for each pair, ordered by commit."""

    commits: Indices
    issues: Indices
    score: Values
    """The rule of thumb, roughly in log odds."""
    summary: Values
    """The cosine of the message and the issue's summary."""
    discussion: Values
    files: Values
    """The cosine of the changed files' names and the issue's discussion."""
    files_in_summary: Values
    numbered_file: Values
    """Whether a changed file bears the issue's number, as `Bug1234Test.java` does."""
    cited: Values
    """Whether a comment on the issue names the commit."""

    def contested(self) -> tuple[Values, ...]:
        """The columns on which a pair is compared with the other pairs of its commit, and of its issue."""
        return self.score, self.summary, self.discussion, self.files

    def select(self, rows: Values) -> CandidatePairs:
        return CandidatePairs(*(column[rows] for column in self))


def find_candidates(corpus: Corpus) -> CandidatePairs | None:
    """Each commit's likeliest issues, or None if no issue was open around any commit.

    Fixed issues of every type compete, so that a feature can explain a commit away.
    """
    texts = corpus.texts
    messages, names, summaries, discussions = tf_idf(
        texts.messages, texts.file_names, texts.summaries, texts.discussions
    )
    by_number = _sharing(map(_file_numbers, corpus.works), (re.findall(r"\d+$", issue.key) for issue in corpus.issues))
    ids = (commit_names(work.commit.oid, work.commit.message) for work in corpus.works)
    by_comment = _sharing(ids, map(cited_commits, corpus.issues))
    found = []
    for commits, issues, allowed in corpus.blocks(np.array([issue.is_fixed for issue in corpus.issues]), grace=DAY):
        said, changed, titles, told = messages[commits], names[commits], summaries[issues], discussions[issues]
        summary, discussion = all_products(said, titles), all_products(said, told)
        files, files_in_summary = all_products(changed, told), all_products(changed, titles)
        numbered, cited = (pointers[commits][:, issues].toarray() for pointers in (by_number, by_comment))
        waits = (corpus.resolved[issues] - corpus.times[commits, None]).astype(np.float32)
        score = 7 * summary + 4 * discussion + 5 * files + 2 * files_in_summary + 5 * (numbered + cited)
        score += _timeliness(waits) - 4.5
        score[~allowed] = -np.inf
        kept = min(_PER_COMMIT, len(issues))
        rows = np.repeat(np.arange(len(commits)), kept)
        columns = np.argpartition(-score, kept - 1, axis=1)[:, :kept].ravel()
        rows, columns = rows[allowed[rows, columns]], columns[allowed[rows, columns]]
        chosen = rows, columns
        found.append(
            CandidatePairs(
                commits=commits[rows],
                issues=issues[columns],
                score=score[chosen],
                summary=summary[chosen],
                discussion=discussion[chosen],
                files=files[chosen],
                files_in_summary=files_in_summary[chosen],
                numbered_file=numbered[chosen],
                cited=cited[chosen],
            )
        )
    return CandidatePairs(*map(np.concatenate, zip(*found, strict=True))) if found else None


def _file_numbers(work: Work) -> list[str]:
    return re.findall(r"(?m)(?<=[A-Za-z])[-_]?(\d{3,})[^/\n]*$", "\n".join(work.files))


def _sharing(of_commits: Iterable[Iterable[str]], of_issues: Iterable[Iterable[str]]) -> Matrix:
    """1 for each commit and issue that have a name in common."""
    commits, issues = incidence(of_commits, of_issues)
    return (commits @ issues.T).sign()


def _timeliness(waits: Values) -> Values:
    """From 5 for an issue resolved as the commit was made, through 2.4 an hour later, to 0 after two days."""
    closeness: Values = np.maximum(0, 5 - 0.63 * np.log1p(np.abs(waits) / 60)) - 3 * (waits < -GRACE)
    return closeness
