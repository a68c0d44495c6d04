"""The link test: hide the issue keys of half the commits, and see which linker finds the fixes among them.

    python -m benchmarks.links CLONES DATA [--linker L]...

It mines the three clones, so give it copies that jitguard may write its store into.
"""

import argparse
import random
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from jitguard.history.mined import Mined
from jitguard.issues.exports import read_issues
from jitguard.linking.corpus import Corpus
from jitguard.linking.fixes import corpus_of, find_links
from jitguard.linking.linked import mined_history
from jitguard.linking.linkers import PAPER_LINKERS, run_linker
from jitguard.linking.names import MESSAGES
from jitguard.linking.references import without_cited_commits
from jitguard.project import Project

PROJECTS = ("zookeeper", "activemq", "groovy")
_NO_LINKS = "default, no links"
"""The default linker when no commit at all names an issue."""


class Question(NamedTuple):
    hidden: set[str]
    truth: dict[str, set[str]]
    """Each scored commit's bugs, which are none if it is no fix."""


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    right_issue: float
    """Of the true fixes that were found, the share linked to an issue that they had named."""
    cpu_seconds: float


def pose(corpus: Corpus, seed: int) -> Question:
    naming = [commit for commit in _within_dates(corpus) if corpus.keys[commit]]
    hidden = random.Random(seed).sample(naming, len(naming) // 2)
    return Question({corpus.works[commit].commit.oid for commit in hidden}, answers(corpus, hidden))


def answers(corpus: Corpus, commits: Collection[int]) -> dict[str, set[str]]:
    """A commit that names a known issue without being its fix is left out."""
    truth = {}
    for commit in commits:
        named = corpus.named(commit)
        bugs = {corpus.issues[n].key for n in named if corpus.fixed_bugs[n] and corpus.allows(commit, n)}
        if bugs or not named:
            truth[corpus.works[commit].commit.oid] = bugs
    return truth


def score(mined: Mined, corpus: Corpus, question: Question, linker: str) -> Score:
    hidden = {work.commit.oid for work in corpus.works} if linker == _NO_LINKS else question.hidden
    start = time.process_time()
    if linker == MESSAGES:
        links = find_links(mined, linker=MESSAGES)
    else:
        links = run_linker(corpus.without_keys(hidden), linker.partition(",")[0])
    found = {link.commit: link.issue for link in links if link.commit in question.truth}
    fixes = {oid for oid, bugs in question.truth.items() if bugs}
    hits = fixes & found.keys()
    return Score(
        len(hits) / max(1, len(found)),
        len(hits) / len(fixes),
        2 * len(hits) / (len(found) + len(fixes)),
        sum(found[oid] in question.truth[oid] for oid in hits) / max(1, len(hits)),
        time.process_time() - start,
    )


def _within_dates(corpus: Corpus) -> Iterator[int]:
    first, last = corpus.created.min(), corpus.created.max()
    return (commit for commit, moment in enumerate(corpus.times) if first <= moment <= last)


def _row(title: str, linker: str, result: Score) -> str:
    return f"{title:<10} {linker:<18} " + " ".join(f"{value:9.3f}" for value in result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--linker", action="append")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    linkers = options.linker or ["default", _NO_LINKS, MESSAGES, "paper", *PAPER_LINKERS]
    scores: dict[str, list[Score]] = {linker: [] for linker in linkers}
    print(f"{'':<29}", *(f"{title:>9}" for title in ("precision", "recall", "F1", "right", "CPU s")))
    for name in PROJECTS:
        issues = read_issues(options.data / "issues" / f"{name}.jsonl.gz")
        with Project.open(options.clones / f"apache+{name}") as project, mined_history(project) as mined:
            corpus = corpus_of(mined, list(map(without_cited_commits, issues)))
            question = pose(corpus, options.seed)
            for linker in linkers:
                scores[linker].append(score(mined, corpus, question, linker))
                print(_row(name, linker, scores[linker][-1]), flush=True)
        silent = {corpus.works[commit].commit.oid for commit in _within_dates(corpus) if not corpus.keys[commit]}
        histories = {"in the test": corpus.without_keys(question.hidden), "as it is": Corpus(corpus.works, issues)}
        for title, history in histories.items():
            linked = silent & {link.commit for link in run_linker(history, "default")}
            print(f"{name}: {title}, default links {len(linked)} of {len(silent)} commits that never named an issue")
    for linker, results in scores.items():
        print(_row("mean", linker, Score(*map(mean, zip(*results, strict=True)))))


if __name__ == "__main__":
    main()
