"""The outside labels of the forward test, and the commits that it scores."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jitguard.history.mined import Mined
from jitguard.syntax.languages import language_of
from jitguard.training.examples import is_too_large, stored_change

LABEL_SETS = ("jit-defects4j", "apachejit", "trailers")
_SHARES_HISTORY_WITH_ANOTHER = "ovn-org/ovn"


class Subject(NamedTuple):
    label_set: str
    repository: str
    head: str
    labels: dict[str, bool]
    labels_are_complete: bool
    """Whether a commit that is not listed is clean, rather than unlabelled."""


class Candidate(NamedTuple):
    oid: str
    buggy: bool
    lines_added: int
    """To files in a programming language, tests included."""
    churn: int


def read_rows(path: Path) -> Iterator[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as stream:
        yield from csv.DictReader(stream)


def subjects(data: Path) -> Iterator[Subject]:
    heads = {row["repo"]: row["head"] for row in read_rows(data / "repos.csv")}
    for label_set in LABEL_SETS:
        labels: dict[str, dict[str, bool]] = defaultdict(dict)
        if label_set == "trailers":
            for row in read_rows(data / "szz" / "trailers.csv"):
                labels[row["repo"]].update(dict.fromkeys(row["introducers"].split(), True))
        else:
            for row in read_rows(data / "labels" / f"{label_set}.csv.gz"):
                labels[row["repo"]][row["commit"]] = row["label"] == "1"
        for repository in sorted(labels.keys() - {_SHARES_HISTORY_WITH_ANOTHER}):
            yield Subject(label_set, repository, heads[repository], labels[repository], label_set == "trailers")


def candidates(mined: Mined, subject: Subject) -> list[Candidate]:
    """The labelled non-merge commits that change a source file and are not too large, oldest first."""
    found = []
    for commit in sorted(mined.commits, key=lambda commit: commit.commit_time):
        if commit.is_merge or not (subject.labels_are_complete or commit.oid in subject.labels):
            continue
        change, _ = stored_change(mined.history, commit.oid)
        source = [file for file in change.files if language_of(file.path)]
        if source and not is_too_large(change):
            churn = sum(file.added + file.deleted for file in change.files)
            added = sum(file.added for file in source)
            found.append(Candidate(commit.oid, subject.labels.get(commit.oid, False), added, churn))
    return found
