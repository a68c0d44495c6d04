"""The repository's files as they will be once a change is committed."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from jitguard.changes.change import Change
from jitguard.findings.clock import Clock
from jitguard.git import search as git
from jitguard.git.patch import Content
from jitguard.git.repository import Repository, decode
from jitguard.git.search import Hit, Query
from jitguard.syntax.code import Code
from jitguard.syntax.kinds import FileKind
lazy from jitguard.findings.tree_index import TreeIndex

PendingHits = Callable[[], list[Hit]]
"""A search that has begun. Calling it waits for the hits."""

_MOST_UNSTAGED = 300
_LEAST_COMMITS_FOR_INDEX = 8


def shared_index(repository: Repository, commits: int) -> TreeIndex | None:
    """An index for the trees of so many commits, if building it costs less than their searches."""
    if commits < _LEAST_COMMITS_FOR_INDEX:
        return None

    return TreeIndex(repository)


class Tree:
    """The change's files over those of its parent."""

    def __init__(self, repository: Repository, change: Change, clock: Clock, index: TreeIndex | None = None) -> None:
        self._index = index
        self._repository, self._change, self._clock = repository, change, clock
        self._changed = {file.path: file for file in change.files if file.diff.blob}
        self._replaced = {file.diff.old_path for file in change.files} | self._changed.keys()
        self._codes: dict[str, Code | None] = {}
        self._queries: list[Query] = []

    def close(self) -> None:
        for query in self._queries:
            query.cancel()

    def code(self, path: str) -> Code | None:
        """A text file, or None if there is none at that path."""
        if path not in self._codes:
            self._codes[path] = self._read(path)
        return self._codes[path]

    def kind(self, path: str) -> FileKind:
        if path in self._changed:
            return self._changed[path].sorting.kind
        return self._change.reader.kind_at(self._change.parent, path, lambda: self._text(path))

    @cached_property
    def paths(self) -> frozenset[str]:
        parent, index = self._change.parent, self._index
        before = () if not parent else index.paths(parent) if index else git.list_files(self._repository, parent)
        return frozenset(before).difference(self._replaced).union(self._changed)

    def search(self, needles: Collection[bytes], *, suffixes: Sequence[str] = ()) -> PendingHits:
        """Begin to look for lines that hold any of some fixed strings, perhaps only in files with some endings.

        No letter or digit may continue a string. Every hit costs time, so a rule picks rare needles.
        """
        parent, patterns = self._change.parent, [f"*{suffix}" for suffix in suffixes]
        if not needles or not parent:
            return lambda: self._hits_in(self._changed, needles, suffixes)
        if index := self._index:
            return lambda: self._over(index.search(parent, needles, suffixes), set(), needles, suffixes)
        # Unpacking a large tree takes ten times as long as reading its files where they lie, so the work tree
        # answers for the files that are the same there.
        is_at_hand = self._change.is_uncommitted and git.has_whole_work_tree(self._repository)
        query = self._started(git.Grep(self._repository, None if is_at_hand else parent, needles, patterns))
        unstaged = self._started(git.unstaged_paths(self._repository)) if is_at_hand else None

        def hits() -> list[Hit]:
            differing = set(decode(unstaged.output(self._clock.remaining())).split("\0")[:-1]) if unstaged else set()
            source, answer = None if is_at_hand else parent, query
            if len(differing) > _MOST_UNSTAGED:
                source, differing = parent, set()
                answer = self._started(git.Grep(self._repository, parent, needles, patterns))
            found = git.parse_hits(answer.output(self._clock.remaining()), source)
            return self._over(found, differing, needles, suffixes)

        return hits

    def _over(
        self, found: list[Hit], differing: set[str], needles: Collection[bytes], suffixes: Sequence[str]
    ) -> list[Hit]:
        """`found`, with the hits in the changed and the `differing` files put right."""
        unchanged = [hit for hit in found if hit.path not in self._replaced and hit.path not in differing]
        return sorted(unchanged + self._hits_in(differing | self._changed.keys(), needles, suffixes))

    def _started(self, query: Query) -> Query:
        self._queries.append(query)
        return query

    def _hits_in(self, paths: Collection[str], needles: Collection[bytes], suffixes: Sequence[str]) -> list[Hit]:
        hits: list[Hit] = []
        for path in sorted(paths) if needles else ():
            self._clock.check()
            if not suffixes or path.endswith(tuple(suffixes)):
                hits += git.lines_with(path, self._text(path), needles)
        return hits

    def _text(self, path: str) -> bytes:
        return code.text if (code := self.code(path)) else b""

    def _read(self, path: str) -> Code | None:
        if file := self._changed.get(path):
            return self._change.versions(file).new if file.diff.content == Content.TEXT else None
        text = None if path in self._replaced else self._repository.files_at(self._change.parent)(path)
        return None if text is None or git.is_binary(text) else Code.of(path, text)
