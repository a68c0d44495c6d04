"""Fixes whose authors named the introducer, and how answers to them are scored."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

TEST_SETS = ("rosa", "trailers-sample")
_SHARED_HISTORY = {"ovn-org/ovn": "openvswitch/ovs"}


class Case(NamedTuple):
    repo: str
    fix: str
    introducers: frozenset[str]

    @property
    def project(self) -> str:
        return _SHARED_HISTORY.get(self.repo, self.repo)


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def read_rows(data: Path, name: str) -> list[dict[str, str]]:
    with (data / "szz" / f"{name}.csv").open(newline="") as stream:
        return list(csv.DictReader(stream))


def read_cases(data: Path, name: str) -> list[Case]:
    return [Case(row["repo"], row["fix"], frozenset(row["introducers"].split())) for row in read_rows(data, name)]


def read_named(data: Path) -> list[Case]:
    """The fixes whose messages blame a commit, by repository and id. Reverts are left out: they need no ranker."""
    named = defaultdict(set)
    with gzip.open(data / "szz" / "named.csv.gz", "rt", newline="") as stream:
        for row in csv.DictReader(stream):
            if row["how"] != "revert":
                named[row["repo"], row["fix"]].add(row["introducer"])
    return [Case(repo, fix, frozenset(introducers)) for (repo, fix), introducers in sorted(named.items())]


def by_clone(cases: Iterable[Case], clones: Path) -> dict[Path, list[Case]]:
    grouped = defaultdict(list)
    for case in cases:
        grouped[clones / case.repo.replace("/", "+")].append(case)
    return grouped


def score(cases: Iterable[Case], answers: Mapping[str, Collection[str]]) -> Score:
    """Micro precision, recall and F1 over (fix, introducer) pairs."""
    right = given = true = 0
    for case in cases:
        right += len(case.introducers.intersection(answers[case.fix]))
        given += len(answers[case.fix])
        true += len(case.introducers)
    return Score(right / max(1, given), right / true, 2 * right / (given + true))
