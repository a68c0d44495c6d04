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
    validates: bool
    """Whether the row was drawn at random, so that it may stand for commits in general."""


def open_clone(clones: Path, repo: str) -> Repository:
    return Repository(clones / repo.replace("/", "+"))


def read_labelled(clones: Path, labels: Path) -> Iterator[Labelled]:
    """The rows of a file with the columns `repo`, `commit`, `is_fix` and perhaps `validates`, by repository."""
    by_repo: dict[str, list[dict[str, str]]] = defaultdict(list)
    with labels.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            by_repo[row["repo"]].append(row)
    for repo, rows in by_repo.items():
        with open_clone(clones, repo) as repository:
            mined = mine(repository, PathSettings(), read_commits(repository, [row["commit"] for row in rows]))
            for one, row in zip(mined, rows, strict=True):
                yield Labelled(repo, one, row["is_fix"].lower() in ("1", "true"), row.get("validates", "1") == "1")
