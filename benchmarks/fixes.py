"""The fix test: which of some labelled commits does `links` list from their messages?

    python -m benchmarks.fixes CLONES [--labels benchmarks/fix-labels.csv]

Only the labelled commits and the short branches around them are mined, and nothing is written to the clones.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from benchmarks.fix_data import Labelled, open_clone, read_labelled
from jitguard.changes.records import FileRecord
from jitguard.git.commits import Commit, list_commits, resolve
from jitguard.git.repository import Repository
from jitguard.history.ancestry import Ancestry
from jitguard.history.mining import mine
from jitguard.history.store import History
from jitguard.linking.links import message_links, own_evidence, short_branches
from jitguard.linking.messages import MessageRules
from jitguard.settings import FixSettings, PathSettings


class Answer(NamedTuple):
    row: Labelled
    method: str | None
    """None if the commit is not listed."""


class _UnminedHistory(History):
    """What `message_links` asks of a history, with each commit mined when it is asked for."""

    def __init__(self, repository: Repository, commits: Sequence[Commit]) -> None:
        self._repository, self._commits = repository, commits
        self._positions = {commit.oid: number for number, commit in enumerate(commits)}
        self._reached: list[Ancestry] = []
        for number, commit in enumerate(commits):
            self._reached.append(Ancestry.of(number, (self._reached[self._positions[p]] for p in commit.parents)))

    def mined_number(self, oid: str) -> int:
        return self._positions[oid]

    def ancestry(self, number: int) -> Ancestry:
        return self._reached[number]

    def files(self, number: int) -> list[FileRecord]:
        return next(mine(self._repository, PathSettings(), [self._commits[number]])).files


def answers(clones: Path, labels: Path) -> Iterator[Answer]:
    for repo, group in groupby(read_labelled(clones, labels), key=lambda row: row.repo):
        rows = list(group)
        with open_clone(clones, repo) as repository:
            commits = list_commits(repository, resolve(repository, "HEAD"))
            history = _UnminedHistory(repository, commits)
            labelled = {history.mined_number(row.mined.commit.oid) for row in rows}
            wanted = set(labelled)
            for merge in commits:
                for _, branch in short_branches(history, [merge]):
                    if not labelled.isdisjoint(branch):
                        wanted.update([history.mined_number(merge.oid), *branch])
            sample = [commits[number] for number in sorted(wanted)]
            links = message_links(history, sample, MessageRules(FixSettings()))
        methods = {link.commit: link.method for link in links}
        yield from (Answer(row, methods.get(row.mined.commit.oid)) for row in rows)


def summary(scored: Sequence[Answer]) -> str:
    listed = [answer.row.is_fix for answer in scored if answer.method]
    fixes = sum(answer.row.is_fix for answer in scored)
    return (
        f"precision {sum(listed) / max(len(listed), 1):.3f} of {len(listed)} listed, "
        f"recall {sum(listed) / max(fixes, 1):.3f} of {fixes} fixes, among {len(scored)} commits"
    )


def _is_sure(answer: Answer) -> bool:
    evidence = own_evidence(answer.row.mined, MessageRules(FixSettings()))
    return evidence is not None and evidence.is_sure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_name("fix-labels.csv"))
    arguments = parser.parse_args()
    scored = list(answers(arguments.clones, arguments.labels))
    for repo, own in groupby(scored, key=lambda answer: answer.row.repo):
        print(f"{repo}: {summary(list(own))}")
    right = Counter(answer.method for answer in scored if answer.row.is_fix)
    for method, count in Counter(answer.method for answer in scored if answer.method).most_common():
        print(f"{method}: {right[method]} of {count} right")
    print(f"all: {summary(scored)}")
    print(f"sure: {summary([answer if _is_sure(answer) else Answer(answer.row, None) for answer in scored])}")


if __name__ == "__main__":
    main()
