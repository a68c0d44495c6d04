"""The rows of the named-regression test. They owe nothing to jitguard's file kinds, links or SZZ."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks.forward_data import read_rows
from jitguard.changes.texts import Texts
from jitguard.git.commits import latest_commits, read_commits
from jitguard.git.diffs import commit_diffs
from jitguard.git.patch import FileDiff
from jitguard.git.repository import Repository
from jitguard.training.faults import faulty_lines

_COMMITS = 10_000
_MAX_FILES = 100
_SOURCE = re.compile(r"\.(c|h|cc|cpp|hpp|m|mm|swift|cs|go|rs|java|kt|py|rb|php|lua|js|jsx|ts|tsx|sh)$")
_NOT_PRODUCTION = re.compile(
    r"(^|/)(t|tests?|testing|unittests?|test cases|manual tests|spec|docs?|examples?|vendor|third_party)/"
    r"|(^|/)test[_-][^/]*$|[_.-](test|spec)\.\w+$|\.min\.js$",
    re.IGNORECASE,
)


class Row(NamedTuple):
    """A commit that changes production source."""

    oid: str
    added: dict[str, int]
    """Lines added to each production file."""
    is_named: bool
    faulty: dict[str, list[int]]
    """Its own lines, from 0, that a fix which names it rewrote or inserted beside."""
    fixed_files: list[str]


def is_production(path: str) -> bool:
    return bool(_SOURCE.search(path)) and not _NOT_PRODUCTION.search(path)


def heads(data: Path, use: str) -> dict[str, str]:
    """The commit that each repository with this use is measured at."""
    return {row["repo"]: row["head"] for row in read_rows(data / "repos.csv") if use in row["use"].split()}


def fixes_by_cause(data: Path, name: str) -> dict[str, list[str]]:
    fixes = defaultdict(list)
    for row in read_rows(data / "szz" / "named.csv.gz"):
        if row["repo"] == name and row["how"] != "revert":
            fixes[row["introducer"]].append(row["fix"])
    return dict(fixes)


def cached_rows(repository: Repository, head: str, fixes: dict[str, list[str]], cache: Path) -> list[Row]:
    """Oldest first."""
    path = cache / f"{head}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(_rows(repository, head, fixes)))
    return [Row(*row) for row in json.loads(path.read_text())]


def _rows(repository: Repository, head: str, fixes: dict[str, list[str]]) -> list[Row]:
    # A series lands within one second, so the sort starts from git's order.
    commits = latest_commits(repository, head, _COMMITS, timeout=None)[::-1]
    commits.sort(key=lambda commit: commit.commit_time)
    fixing = read_commits(repository, [fix for commit in commits for fix in fixes.get(commit.oid, ())])
    fixing = [fix for fix in fixing if not fix.is_merge]
    fix_diffs = dict(zip((fix.oid for fix in fixing), commit_diffs(repository, fixing), strict=True))
    texts, rows = Texts(repository), []
    for commit, diffs in zip(commits, commit_diffs(repository, commits), strict=True):
        production = [diff for diff in diffs if is_production(diff.path)]
        if 0 < len(production) <= _MAX_FILES:
            fixed = [diff for fix in fixes.get(commit.oid, ()) for diff in fix_diffs.get(fix, ())]
            faulty = defaultdict(list)
            for path, line in sorted(faulty_lines(texts, production, fixed)):
                faulty[path].append(line)
            added = {diff.path: _added(diff) for diff in production}
            rows.append(Row(commit.oid, added, commit.oid in fixes, dict(faulty), sorted({d.path for d in fixed})))
    return rows


def _added(diff: FileDiff) -> int:
    return sum(hunk.new_count for hunk in diff.hunks)
