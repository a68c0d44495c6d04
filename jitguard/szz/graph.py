"""Where the walk gets commits and line origins: the mined store, or git itself for a few fixes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from jitguard.git.blame import blame_lines
from jitguard.git.commits import read_commits, refuse_if_cut_off
from jitguard.git.repository import Repository
from jitguard.history.annotation import FILE_BITS, UNKNOWN, split_origin
from jitguard.history.mining import mine
from jitguard.history.records import MinedCommit
from jitguard.history.store import History
from jitguard.settings import PathSettings


class Place(NamedTuple):
    """A line, counted from 0, in the version of a file that a commit left."""

    commit: str
    path: str
    line: int


class Graph(Protocol):
    def mined(self, oid: str) -> MinedCommit: ...

    def origins(self, oid: str, position: int, lines: Sequence[int]) -> dict[int, Place]:
        """Who wrote these lines of the version that file `position` had *before* commit `oid`."""


class StoredGraph:
    def __init__(self, history: History) -> None:
        self._history = history
        self._mined = lru_cache(512)(history.mined)
        self._oid = lru_cache(None)(lambda number: history.commit(number).oid)

    def mined(self, oid: str) -> MinedCommit:
        return self._mined(self._history.mined_number(oid))

    def origins(self, oid: str, position: int, lines: Sequence[int]) -> dict[int, Place]:
        graph = self._history.graph
        edited = graph.revision(self._history.mined_number(oid) << FILE_BITS | position)
        annotation = graph.annotate(edited.previous)
        places = {}
        for line in lines:
            if line < len(annotation) and annotation[line] != UNKNOWN:
                revision_id, origin_line = split_origin(annotation[line])
                revision = graph.revision(revision_id)
                places[line] = Place(self._oid(revision.commit), revision.file.path, origin_line)
        return places


class BlameGraph:
    """Reads only the files and commits that a walk visits."""

    def __init__(self, repository: Repository, paths: PathSettings) -> None:
        self._repository = repository
        self._paths = paths
        self._mined: dict[str, MinedCommit] = {}

    def mined(self, oid: str) -> MinedCommit:
        if oid not in self._mined:
            commits = read_commits(self._repository, [oid])
            refuse_if_cut_off(self._repository, commits[0])
            (self._mined[oid],) = mine(self._repository, self._paths, commits)
        return self._mined[oid]

    def origins(self, oid: str, position: int, lines: Sequence[int]) -> dict[int, Place]:
        commit, files, _ = self.mined(oid)
        if not lines or not files[position].old_blob:
            return {}
        found = blame_lines(self._repository, commit.parents[0], files[position].old_path, list(lines))
        return {line: Place(*found[line]) for line in lines if line in found}
