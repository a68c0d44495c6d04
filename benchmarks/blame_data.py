"""Fixes whose authors named the introducer, and how answers to them are scored."""

import csv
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
