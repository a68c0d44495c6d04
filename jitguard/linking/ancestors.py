"""What came before a fix, from the store or from git."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Protocol

from jitguard.changes.records import FileRecord
from jitguard.git.blame import count_commits
from jitguard.git.commits import Commit, find_commit, list_commits, read_commits
from jitguard.git.repository import Repository
from jitguard.history.mining import mine
from jitguard.history.store import History
from jitguard.linking.links import branch_commits
from jitguard.project import Project

_SQUASHED = r"(?: \([#!]\d+\))+$"
_MERGED = (
    r"(?:Merged? pull request|Merged? PR|Pull request|(?:Auto|Rollup) merge of) [#!]?(\d+)\b"
    r"|Merge pull request '.*' \(#(\d+)\) from|Merged in \S+ \(pull request #(\d+)\)|Merge [\w./-]*#(\d+):"
)
_REQUEST_LINE = r"(?m)^(?:See merge request \S*!|(?:PR-URL|Pull-Request|Part-of): <?\S+/(?:pull|merge_requests)/)(\d+)"


class Ancestors(Protocol):
    """The questions that turn a name in a fix's message into commits."""

    def with_id(self, abbreviation: str, fix: Commit) -> Commit | None:
        """The fix's ancestor that has this id."""

    def landing(self, request: str, fix: Commit) -> list[Commit]:
        """The fix's ancestors that say that they are the squash or merge of the pull request with this number."""

    def brought_by(self, merge: Commit) -> list[Commit]: ...

    def files(self, commit: Commit) -> list[FileRecord]: ...


def requests_landed_by(commit: Commit) -> set[str]:
    """The numbers of the pull requests that a commit is the squash or merge of."""
    numbers = set(re.findall(_REQUEST_LINE, commit.message))
    if squashed := re.search(_SQUASHED, commit.subject[-100:]):
        numbers.update(re.findall(r"\d+", squashed[0]))
    if merged := re.match(_MERGED, commit.subject):
        numbers.update(filter(None, merged.groups()))
    return numbers


def earlier_commit(repository: Repository, abbreviation: str, fix: Commit) -> str | None:
    """The ancestor of a fix that has this id. "Cherry picked from" and the like name other commits."""
    oid = find_commit(repository, abbreviation)
    is_earlier = oid and oid.startswith(abbreviation) and not count_commits(repository, [oid], fix.parents)
    return oid if is_earlier else None


class StoredAncestors:
    """A fix's ancestors, from the store. Quick for many fixes, all of which must be mined."""

    def __init__(self, history: History, expand: Callable[[str], str | None], commits: Iterable[Commit]) -> None:
        """`commits` give the whole messages, of which the store has only the subjects."""
        self._history, self._expand = history, expand
        self._commits = {commit.oid: commit for commit in commits}

    def commit(self, oid: str) -> Commit:
        return self._commits.get(oid) or self._history.commit(self._history.mined_number(oid))

    def with_id(self, abbreviation: str, fix: Commit) -> Commit | None:
        oid = self._expand(abbreviation)
        return self.commit(oid) if oid and oid.startswith(abbreviation) and self._precedes(oid, fix) else None

    def landing(self, request: str, fix: Commit) -> list[Commit]:
        return [self.commit(oid) for oid in self._landings.get(request, ()) if self._precedes(oid, fix)]

    def brought_by(self, merge: Commit) -> list[Commit]:
        return list(map(self._history.commit, branch_commits(self._history, merge)))

    def files(self, commit: Commit) -> list[FileRecord]:
        return self._history.files(self._history.mined_number(commit.oid))

    def _precedes(self, oid: str, fix: Commit) -> bool:
        history, number = self._history, self._history.number(oid)
        return oid != fix.oid and number is not None and number in history.ancestry(history.mined_number(fix.oid))

    @cached_property
    def _landings(self) -> dict[str, list[str]]:
        landings = defaultdict(list)
        for commit in self._commits.values():
            for number in requests_landed_by(commit):
                landings[number].append(commit.oid)
        return landings


class GitAncestors:
    """A fix's ancestors, from git. Needs no store, and starts git for each question."""

    def __init__(self, project: Project) -> None:
        self._repository, self._paths = project.repository, project.settings.paths

    def with_id(self, abbreviation: str, fix: Commit) -> Commit | None:
        oid = earlier_commit(self._repository, abbreviation, fix)
        return read_commits(self._repository, [oid])[0] if oid else None

    def landing(self, request: str, fix: Commit) -> list[Commit]:
        if not fix.parents:
            return []
        oids = self._repository.text("rev-list", "--fixed-strings", f"--grep={request}", *fix.parents, "--").split()
        return [commit for commit in read_commits(self._repository, oids) if request in requests_landed_by(commit)]

    def brought_by(self, merge: Commit) -> list[Commit]:
        return list_commits(self._repository, merge.oid, merge.parents[:1])[:-1]

    def files(self, commit: Commit) -> list[FileRecord]:
        (record,) = mine(self._repository, self._paths, [commit._replace(parents=commit.parents[:1])])
        return list(record.files)
