"""The files of one commit after another, read from git's trees. A step costs only as much as two commits differ."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from jitguard.git.repository import GitError, Repository, decode

_FOLDER = b"40000"


class TreeEntry(NamedTuple):
    """A file, link or submodule in a tree."""

    mode: bytes
    oid: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith(b"100")


class Snapshot:
    """All the paths of a commit."""

    def __init__(self, repository: Repository) -> None:
        self.entries: dict[str, TreeEntry] = {}
        self._trees = _Trees(repository)
        self._commit: str | None = None

    def move_to(self, commit: str) -> set[str]:
        """Become that commit's, and return the paths that came, went or changed."""
        differences = list(self._trees.differences(self._commit, commit))
        self._commit = commit
        for path, entry in differences:
            if entry is None:
                del self.entries[path]
            else:
                self.entries[path] = entry
        return {path for path, _ in differences}


def changed_blobs(repository: Repository, steps: Iterable[tuple[str | None, str]]) -> Iterator[dict[str, str]]:
    """For each step from one commit to another, the new blob of each path that differs; empty for a deleted one."""
    trees = _Trees(repository)
    for old, new in steps:
        yield {path: entry.oid if entry else "" for path, entry in trees.differences(old, new)}


class _Trees:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._id_bytes = len(repository.empty_tree) // 2
        self._record = re.compile(rb"[^\0]+\0.{%d}" % self._id_bytes, re.DOTALL)
        self._records = lru_cache(256)(self._read)
        self._root = lru_cache(2)(lambda commit: self._object(commit).split(maxsplit=2)[1].decode() if commit else "")

    def differences(self, old: str | None, new: str) -> Iterator[tuple[str, TreeEntry | None]]:
        """The paths that differ between two commits, each with what it is in the new one."""
        return self._differences("", self._root(old), self._root(new))

    def _differences(self, folder: str, old: str, new: str) -> Iterator[tuple[str, TreeEntry | None]]:
        before, after = self._records(old), self._records(new)
        gone, come = (dict(map(self._parse, records)) for records in (before - after, after - before))
        for name in gone.keys() | come.keys():
            sides = gone.get(name), come.get(name)
            old_tree, new_tree = (side.oid if side and side.mode.endswith(_FOLDER) else "" for side in sides)
            if old_tree or new_tree:
                yield from self._differences(f"{folder}{name}/", old_tree, new_tree)
            if name in come and not new_tree:
                yield folder + name, come[name]
            elif name in gone and not old_tree:
                yield folder + name, None

    def _parse(self, record: bytes) -> tuple[str, TreeEntry]:
        mode, _, name = record[: -self._id_bytes - 1].partition(b" ")
        return decode(name), TreeEntry(mode, record[-self._id_bytes :].hex())

    def _read(self, tree: str) -> frozenset[bytes]:
        return frozenset(self._record.findall(self._object(tree)) if tree else ())

    def _object(self, oid: str) -> bytes:
        if (content := self._repository.blob(oid)) is None:
            raise GitError(f"the object {oid[:10]} is missing")
        return content
