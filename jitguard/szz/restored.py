"""Lines that a revert or a reapplication only put back, and where they stood before they were taken out."""

from typing import NamedTuple

from jitguard.changes.records import CommitRecord
from jitguard.git.blame import count_commits
from jitguard.git.diffs import diff_blobs
from jitguard.git.patch import Content, Hunk
from jitguard.git.repository import Repository, decode
from jitguard.linking.reverts import MAX_COMPARED, announces_revert, named_as_reverted
from jitguard.linking.undoing import telling_files, undoes
from jitguard.szz.graph import Graph
from jitguard.szz.texts import Blobs

PUT_BACK = "put the line back"
TOOK_OUT = "took the line out for a while"


class Removal(NamedTuple):
    """A line of the version that file `position` had before `commit` took the line out."""

    commit: str
    position: int
    line: int


class _Undone(NamedTuple):
    commit: str
    position: int
    differences: list[Hunk]
    """From the version before that commit to the restored one."""


class Restorations:
    """Finds, for a line that a commit added, the removal that the commit undid."""

    def __init__(self, repository: Repository, graph: Graph) -> None:
        self._repository, self._graph = repository, graph
        self._texts = Blobs(repository)
        self._undone: dict[tuple[str, int], list[_Undone]] = {}

    def removal(self, oid: str, position: int, line: int) -> Removal | None:
        """The removal that an added line undoes.

        None if the line is the commit's own work, as in a reapplication that also corrects something.
        """
        if (oid, position) not in self._undone:
            self._undone[oid, position] = self._find_undone(oid, position)
        for undone in self._undone[oid, position]:
            if (earlier := _line_before(undone.differences, line)) is not None:
                return Removal(undone.commit, undone.position, earlier)
        return None

    def _find_undone(self, oid: str, position: int) -> list[_Undone]:
        mined = self._graph.mined(oid)
        file = mined.files[position]
        if mined.commit.is_merge or not mined.commit.parents or file.content != Content.TEXT:
            return []
        return [
            _Undone(earlier.commit.oid, there, diff_blobs(*map(self._texts.blob, (removed.old_blob, file.blob))))
            for earlier in self._named(mined) or self._mirrored(mined, position)
            for there, removed in enumerate(earlier.files)
            if removed.old_path == file.path and removed.old_blob and removed.content == Content.TEXT
        ]

    def _named(self, mined: CommitRecord) -> list[CommitRecord]:
        """The ancestors that git's sentence names. The store keeps only subjects, so the message is read here."""
        commit = mined.commit
        if not announces_revert(commit.subject):
            return []
        named = named_as_reverted(self._repository, decode(self._texts.blob(commit.oid)))
        ancestors = [
            self._graph.mined(oid) for oid in named if not count_commits(self._repository, [oid], commit.parents)
        ]
        return [earlier for earlier in ancestors if not earlier.commit.is_merge]

    def _mirrored(self, mined: CommitRecord, position: int) -> list[CommitRecord]:
        """The latest ancestor whose mirror image the commit is, if any."""
        for oid in self._graph.opposites(mined.commit.oid, position)[:MAX_COMPARED]:
            earlier = self._graph.mined(oid)
            sides = (telling_files(mined.files), telling_files(earlier.files))
            if undoes(*sides, self._texts.lines) and not count_commits(self._repository, [oid], mined.commit.parents):
                return [earlier]
        return []


def _line_before(hunks: list[Hunk], line: int) -> int | None:
    """Where a line of the new side stands on the old side; None if it is new."""
    shift = 0
    for hunk in hunks:
        if line < hunk.new_start:
            break
        if line < hunk.new_start + hunk.new_count:
            return None
        shift += hunk.old_count - hunk.new_count
    return line + shift
