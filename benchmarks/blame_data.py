"""Fixes whose authors named the introducer, and how answers to them are scored."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

TEST_SETS = ("rosa", "trailers-sample")
_MOST_FIXES = 400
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


def read_named(data: Path, *, at_least: int = 1) -> list[Case]:
    """A sample of the fixes whose messages blame a commit, from the repositories that have `at_least` so many.

    It takes the lowest ids, which are random. Test sets are left out, and so are reverts, which need no SZZ.
    """
    held_out = {case.fix for name in TEST_SETS for case in read_cases(data, name)}
    named: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    with gzip.open(data / "szz" / "named.csv.gz", "rt", newline="") as stream:
        for row in csv.DictReader(stream):
            if row["how"] != "revert" and row["fix"] not in held_out:
                named[row["repo"]][row["fix"]].add(row["introducer"])
    return [
        Case(repo, fix, frozenset(fixes[fix]))
        for repo, fixes in sorted(named.items())
        if len(fixes) >= at_least
        for fix in sorted(fixes)[:_MOST_FIXES]
    ]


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
