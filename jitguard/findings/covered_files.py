"""Which of the repository's files a coverage report speaks of.

A report names a file as the machine that ran the tests saw it, so paths are matched by how they end.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from jitguard.findings.coverage import ALTERNATIVES
from jitguard.findings.inspection import BadCoverage, Coverage

_MOST_CANDIDATES = 200
_TRIED_ROOTS = 20


class _Root(NamedTuple):
    """A folder as the report names it, and as the repository does. Each is empty or ends in a slash."""

    reported: str
    own: str

    def translate(self, name: str) -> str | None:
        return self.own + name.removeprefix(self.reported) if name.startswith(self.reported) else None


class CoveredFiles:
    """A coverage report's records, matched to the repository's files."""

    def __init__(self, coverage: Coverage, paths: Collection[str]) -> None:
        """Raises `JitguardError` if the report is about none of `paths`."""
        names = {name for key in coverage for name in key.split(ALTERNATIVES)}
        by_ending: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            for ending in _endings(path):
                by_ending[ending].append(path)
        self._candidates = {name: found for name in names if (found := _candidates(name, by_ending))}
        self._votes = Counter(root for roots in self._candidates.values() for root in roots.values())
        self._most_votes = max(self._votes.values(), default=0)
        self._reported_files = len(coverage)
        common = [
            root
            for root, _ in self._votes.most_common(_TRIED_ROOTS)
            if self._is_credible(root) and all(root.translate(name) in paths for name in self._candidates)
        ]
        self._only_root = common[0] if len(common) == 1 else None

        self.records: dict[str, list[Mapping[int, int]]] = {}
        """By the repository's path. Reports from several machines give a file several."""
        self.ambiguous: set[str] = set()
        for key, lines in coverage.items():
            fitting = {path for name in key.split(ALTERNATIVES) for path in self._fitting(name)}
            if len(fitting) > 1:
                self.ambiguous |= fitting
            elif fitting and lines:
                self.records.setdefault(fitting.pop(), []).append(lines)
        if not self.records and not self.ambiguous:
            raise BadCoverage(
                f"the coverage report names none of this repository's files (one of its paths is {min(names)!r})",
                "Give the report of this repository's tests.",
            )

    def _fitting(self, name: str) -> list[str]:
        candidates = self._candidates.get(name, {})
        if candidates and self._only_root and (path := self._only_root.translate(name)):
            return [path]
        if name in candidates:
            return [name]
        credible = {path: root for path, root in candidates.items() if self._is_credible(root)}
        whole = [path for path, root in credible.items() if not root.own]
        # A library's utils.py is not the one at the top of this repository.
        if whole and "/" not in whole[0] and 2 * self._votes[credible[whole[0]]] < self._most_votes:
            return []
        return whole or list(credible)

    def _is_credible(self, root: _Root) -> bool:
        """Two folders of different names, such as /app/ and backend/, are one only if most files say so."""
        return not (root.reported and root.own) or self._votes[root] >= max(2, self._reported_files / 2)


def _endings(path: str) -> list[str]:
    """The longest first."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _candidates(name: str, by_ending: Mapping[str, list[str]]) -> dict[str, _Root]:
    """The files that share the longest ending with a reported name."""
    ending = next((ending for ending in _endings(name) if ending in by_ending), "")
    paths = sorted(by_ending[ending], key=len)[:_MOST_CANDIDATES] if ending else []
    return {path: _Root(name.removesuffix(ending), path.removesuffix(ending)) for path in paths}
