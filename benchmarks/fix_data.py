"""Commits that are labelled as fixes or not, read from their clones without mining whole histories."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jitguard.changes.records import CommitRecord
from jitguard.git.commits import read_commits
from jitguard.git.repository import Repository
from jitguard.history.mining import mine
from jitguard.settings import PathSettings


class Labelled(NamedTuple):
    repo: str
    mined: CommitRecord
    is_fix: bool


def open_clone(clones: Path, repo: str) -> Repository:
    return Repository(clones / repo.replace("/", "+"))


def read_labelled(clones: Path, labels: Path) -> Iterator[Labelled]:
    """The rows of a file with the columns `repo`, `commit` and `is_fix`, grouped by repository."""
    by_repo: dict[str, dict[str, bool]] = defaultdict(dict)
    with labels.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            by_repo[row["repo"]][row["commit"]] = row["is_fix"].lower() in ("1", "true")
    for repo, answers in by_repo.items():
        with open_clone(clones, repo) as repository:
            mined = mine(repository, PathSettings(), read_commits(repository, answers))
            yield from (Labelled(repo, one, is_fix) for one, is_fix in zip(mined, answers.values(), strict=True))
