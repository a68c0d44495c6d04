"""Where the walk gets commits and line origins: the mined store, or git itself for a few fixes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from heapq import heappop, heappush
from itertools import dropwhile
from typing import NamedTuple, Protocol

from jitguard.changes.records import CommitRecord
from jitguard.git.blame import blame_lines, growth_by_commit, latest_changes, latest_commits
from jitguard.git.commits import Commit, read_commits, refuse_if_cut_off
from jitguard.git.repository import Repository
from jitguard.history.annotation import FILE_BITS, UNKNOWN, Revision, split_origin
from jitguard.history.mining import mine
from jitguard.history.store import History
from jitguard.settings import PathSettings


class Origin(NamedTuple):
    """A line, counted from 0, in the version of a file that a commit left."""

    commit: str
    path: str
    line: int


class Question(NamedTuple):
    """Who wrote these lines of the version that file `position` had *before* commit `oid`?"""

    oid: str
    position: int
    lines: Sequence[int]


class Graph(Protocol):
    """What the walk asks about commits and the origins of lines."""

    def mined(self, oid: str) -> CommitRecord: ...

    def origins(self, questions: Sequence[Question]) -> list[dict[int, Origin]]:
        """One answer per question, without the lines whose history cannot be read."""

    def changes(self, oid: str, positions: Sequence[int], count: int) -> list[list[str]]:
        """For files of a commit, the last non-merge commits before it to change each, back to a rename."""

    def before(self, oid: str, count: int) -> list[Commit]:
        """A commit's latest ancestors, in the order of `git log`."""

    def opposites(self, oid: str, position: int) -> list[str]:
        """Commits, newest first, that shrank a file by as much as this one grew it: those that it may have undone."""


class StoredGraph:
    """The `Graph` that the mined store answers."""

    def __init__(self, history: History) -> None:
        self._history = history
        # No cache refers back to this object, so they are freed with it, without the garbage collector.
        self._records = lru_cache(512)(lambda oid: history.mined(history.mined_number(oid)))
        self._header = lru_cache(None)(history.commit)
        self._sizes = lru_cache(1024)(history.graph.commits_by_size)

    def mined(self, oid: str) -> CommitRecord:
        return self._records(oid)

    def origins(self, questions: Sequence[Question]) -> list[dict[int, Origin]]:
        return [self._origins(*question) for question in questions]

    def changes(self, oid: str, positions: Sequence[int], count: int) -> list[list[str]]:
        return [self._changes(self._revision(oid, position), count) for position in positions]

    def before(self, oid: str, count: int) -> list[Commit]:
        found: list[Commit] = []
        reachable: list[tuple[int, int, Commit]] = []
        seen = set()
        commit = self._header(self._history.mined_number(oid))
        while len(found) < count:
            for parent in commit.parents:
                if parent not in seen:
                    seen.add(parent)
                    header = self._header(self._history.mined_number(parent))
                    heappush(reachable, (-header.commit_time, len(seen), header))
            if not reachable:
                break
            found.append(commit := heappop(reachable)[2])
        return found

    def opposites(self, oid: str, position: int) -> list[str]:
        file, number = self.mined(oid).files[position], self._history.mined_number(oid)
        earlier = [
            self._header(n) for n in self._sizes(file.old_path).get((file.deleted, file.added), ()) if n < number
        ]
        return [commit.oid for commit in earlier if not commit.is_merge]

    def _revision(self, oid: str, position: int) -> Revision:
        return self._history.graph.revision(self._history.mined_number(oid) << FILE_BITS | position)

    def _origins(self, oid: str, position: int, lines: Sequence[int]) -> dict[int, Origin]:
        graph = self._history.graph
        annotation = graph.annotate(self._revision(oid, position).previous)
        places = {}
        for line in lines:
            if line < len(annotation) and annotation[line] != UNKNOWN:
                revision_id, origin_line = split_origin(annotation[line])
                revision = graph.revision(revision_id)
                places[line] = Origin(self._header(revision.commit).oid, revision.file.path, origin_line)
        return places

    def _changes(self, edited: Revision, count: int) -> list[str]:
        """In the order of `git log`: of the versions within reach, always the one committed last."""
        found: list[str] = []
        reachable: list[tuple[int, int]] = []
        seen = {UNKNOWN}
        earlier = [edited.previous]
        while len(found) < count:
            for previous in set(earlier) - seen:
                seen.add(previous)
                heappush(reachable, (-self._header(previous >> FILE_BITS).commit_time, previous))
            if not reachable:
                break
            revision = self._history.graph.revision(heappop(reachable)[1])
            if revision.file.path == edited.file.old_path:
                earlier = [previous for previous, _ in revision.sides()]
                if not (header := self._header(revision.commit)).is_merge:
                    found.append(header.oid)
        return found


class BlameGraph:
    """The `Graph` that git answers.

    Reads only the files and commits that a walk visits, each once, with one git process per core.
    """

    def __init__(self, repository: Repository, paths: PathSettings, *, merge: CommitRecord | None = None) -> None:
        """`merge` stands for the merge commit of that id, as a change to one of its parents."""
        self._repository = repository
        self._paths = paths
        self._mined: dict[str, CommitRecord] = {merge.commit.oid: merge} if merge else {}
        self._growth: dict[str, dict[str, int]] = {}
        self._places: dict[tuple[str, int], dict[int, Origin]] = defaultdict(dict)

    def mined(self, oid: str) -> CommitRecord:
        self._mine([oid])
        return self._mined[oid]

    def origins(self, questions: Sequence[Question]) -> list[dict[int, Origin]]:
        self._mine(question.oid for question in questions)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            answers = list(threads.map(self._origins, questions))
        self._mine(place.commit for places in answers for place in places.values())
        return answers

    def changes(self, oid: str, positions: Sequence[int], count: int) -> list[list[str]]:
        commit, files, _ = self.mined(oid)
        paths = [files[position].old_path for position in positions]
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            found = list(
                threads.map(lambda path: latest_changes(self._repository, commit.parents[0], path, count), paths)
            )
        self._mine(earlier for oids in found for earlier in oids)
        return found

    def before(self, oid: str, count: int) -> list[Commit]:
        return read_commits(self._repository, latest_commits(self._repository, self.mined(oid).commit.parents, count))

    def opposites(self, oid: str, position: int) -> list[str]:
        path = self.mined(oid).files[position].path
        if oid not in self._growth.get(path, ()):
            self._growth[path] = growth_by_commit(self._repository, oid, path)
        growth = self._growth[path]
        earlier = list(dropwhile(lambda other: other != oid, growth))[1:]
        return [other for other in earlier if growth[other] == -growth[oid]]

    def _mine(self, oids: Iterable[str]) -> None:
        if missing := sorted(oid for oid in set(oids) if oid not in self._mined):
            commits = read_commits(self._repository, missing)
            for commit in commits:
                refuse_if_cut_off(self._repository, commit)
            self._mined.update(zip(missing, mine(self._repository, self._paths, commits), strict=True))

    def _origins(self, question: Question) -> dict[int, Origin]:
        oid, position, lines = question
        commit, files, _ = self._mined[oid]
        known = self._places[oid, position]
        if files[position].old_blob and (unknown := [line for line in lines if line not in known]):
            found = blame_lines(self._repository, commit.parents[0], files[position].old_path, unknown)
            known.update((line, Origin(*place)) for line, place in found.items())
        return {line: known[line] for line in lines if line in known}
