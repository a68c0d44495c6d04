"""What a branch carries that its base already has under other commits, as after its parent was squash-merged.

Versions of a file are compared by what they add to and take from the merge base's. A file counts as landed only if
the base got all of that, so no line escapes the score.
"""

from collections import Counter, defaultdict
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from jitguard.git.commits import first_parent_line
from jitguard.git.diffs import tree_diff
from jitguard.git.patch import FileDiff
from jitguard.git.repository import Repository
from jitguard.git.snapshots import changed_blobs


class Landed(NamedTuple):
    """The start of a branch, which the base already has."""

    commit: str
    """Where it ends, and the branch's own work begins."""
    commits: frozenset[str]
    """Those whose every file has landed."""
    pending: frozenset[str]
    """The paths that the base does not have as `commit` does, such as those that review changed before the merge."""

    @property
    def note(self) -> str:
        return f"edits that the base already has under other commits are left out (up to {self.commit[:10]})"


class _Difference(NamedTuple):
    """What a version of a file has and lacks, against the merge base's."""

    lines: Counter[tuple[bool, bytes]]
    """Each with whether it was gained."""
    neighbours: Counter[tuple[bool, tuple[bytes, bytes]]]
    """Pairs of adjacent lines, which tell where the lines are."""

    def is_near(self, other: _Difference) -> bool:
        return 2 * (self.neighbours & other.neighbours).total() >= self.neighbours.total()

    def is_within(self, other: _Difference) -> bool:
        return self.lines <= other.lines and self.is_near(other) and bool(self.lines)


def find_landed(repository: Repository, fork: str, base: str, tip: str) -> Landed | None:
    """The start of a branch that its base already has, if any. `fork` is the merge base of `base` and `tip`."""
    if fork == base:
        return None
    line = first_parent_line(repository, tip, base)
    steps = list(changed_blobs(repository, [(commit.parent, commit.oid) for commit in line]))
    mainline = _Mainline(repository, fork, base)
    sizes: dict[str, int] = {}
    best, best_sizes = None, sizes.copy()
    for position, (commit, blobs) in enumerate(zip(line, steps, strict=True)):
        # A merge's other files are the base's own.
        sizes |= {
            path: mainline.landed_size(path, blob)
            for path, blob in blobs.items()
            if not commit.is_merge or path in sizes
        }
        if sum(sizes.values()) > sum(best_sizes.values()):
            best, best_sizes = position, sizes.copy()
    if best is None:
        return None
    (since_fork,) = changed_blobs(repository, [(fork, line[best].oid)])
    pending = frozenset(path for path in since_fork if not best_sizes.get(path))
    commits = [c.oid for c, blobs in zip(line[: best + 1], steps, strict=False) if pending.isdisjoint(blobs)]
    return Landed(line[best].oid, frozenset(commits), pending)


def diff_without(repository: Repository, landed: Landed, fork: str, tip: str) -> list[FileDiff]:
    """What `tip` adds to the landed work. A pending file is compared with the merge base, as in any range."""
    since = tree_diff(repository, landed.commit, tip)
    if not landed.pending:
        return since
    own = {diff.path: diff for diff in since if landed.pending.isdisjoint((diff.path, diff.old_path))}
    others = landed.pending.union(*((diff.path, diff.old_path) for diff in since if diff.path not in own))
    whole = (diff for diff in tree_diff(repository, fork, tip) if not others.isdisjoint((diff.path, diff.old_path)))
    return sorted(({diff.path: diff for diff in whole} | own).values())


class _Mainline:
    """The versions of files that the base has had since the merge base."""

    def __init__(self, repository: Repository, fork: str, base: str) -> None:
        self._repository, self._fork, self._base = repository, fork, base
        (self._latest,) = changed_blobs(repository, [(fork, base)])
        self._original = cache(lambda path: self._lines(f"{fork}:{path}"))
        self._difference = cache(self._compare)

    def landed_size(self, path: str, blob: str) -> int:
        """A measure of a version's edit if the base got all of it and has not taken it back; otherwise 0."""
        if path not in self._latest:
            return 0
        own = self._difference(path, blob)
        has_landed = blob == self._latest[path] or (
            own.is_near(self._difference(path, self._latest[path]))
            and any(blob == other or own.is_within(self._difference(path, other)) for other in self._versions[path])
        )
        return 1 + own.lines.total() if has_landed else 0

    @cached_property
    def _versions(self) -> dict[str, list[str]]:
        line = first_parent_line(self._repository, self._base, self._fork)
        versions = defaultdict(list)
        for blobs in changed_blobs(self._repository, [(commit.parent, commit.oid) for commit in line]):
            for path, blob in blobs.items():
                versions[path].append(blob)
        return versions

    def _compare(self, path: str, blob: str) -> _Difference:
        old, new = self._original(path), self._lines(blob)
        return _Difference(
            _exchanged(Counter(old), Counter(new)), _exchanged(Counter(pairwise(old)), Counter(pairwise(new)))
        )

    def _lines(self, name: str) -> list[bytes]:
        """With an empty line before the first, which gives that a neighbour too."""
        return [b"", *((name and self._repository.blob(name)) or b"").split(b"\n")]


def _exchanged[Item](old: Counter[Item], new: Counter[Item]) -> Counter[tuple[bool, Item]]:
    gained, lost = new - old, old - new
    return Counter({(True, item): n for item, n in gained.items()} | {(False, item): n for item, n in lost.items()})
