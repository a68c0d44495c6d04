"""An index of a tree's text that follows the commits, for searching many commits without a `git grep` for each.

Each version of a file has a signature: one bit for each run of five bytes that it holds. Only files whose signature
has all the bits of a needle are read.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from jitguard.git.repository import Repository
from jitguard.git.search import Hit, is_binary, lines_with, marked_as_binary
from jitguard.git.snapshots import Snapshot

_RUN_BYTES = 5
_SIGNATURE_BITS = 15
"""A signature has 2 to the power of this many bits."""
_SPREAD = np.uint64(0x9E3779B97F4A7C15 << 8 * (8 - _RUN_BYTES) & (1 << 64) - 1)
"""An odd number, shifted so that multiplying by it drops the bytes after a run."""
_KEPT_BYTES = 200_000_000
"""Text beyond this much is read from git again when it is needed."""


class TreeIndex:
    """An index of a tree's paths and text.

    Answers as `git grep` and `git ls-tree` would. It is quickest for commits in the order of their making.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._snapshot = Snapshot(repository)
        self._commit = ""
        self._unread: set[str] = set()
        self._rows: dict[str, int] = {}
        self._paths: list[str] = []
        self._signatures = np.zeros((0, 1 << _SIGNATURE_BITS - 3), np.uint8)
        self._texts: dict[str, bytes] = {}
        self._kept_bytes = 0
        self._marks: dict[str, bool | None] = {}

    def paths(self, commit: str) -> Collection[str]:
        self._move_to(commit)
        return self._snapshot.entries.keys()

    def search(self, commit: str, needles: Collection[bytes], suffixes: Sequence[str]) -> list[Hit]:
        self._move_to(commit)
        endings = tuple(suffixes) or ("",)
        self._read([path for path in self._unread if path.endswith(endings)])
        suspected: dict[str, list[bytes]] = {}
        for needle in needles:
            for path in self._candidates(needle):
                if path.endswith(endings):
                    suspected.setdefault(path, []).append(needle)
        hits = []
        for path, of_file in suspected.items():
            text = self._texts[path] if path in self._texts else self._blob(path)
            if (found := list(lines_with(path, text, of_file))) and not self._is_binary(path, text):
                hits += found
        return hits

    def _move_to(self, commit: str) -> None:
        if commit != self._commit:
            self._unread |= self._snapshot.move_to(commit)
            self._commit = commit

    def _read(self, paths: Sequence[str]) -> None:
        self._unread.difference_update(paths)
        for path in paths:
            if self._rows.setdefault(path, len(self._paths)) == len(self._paths):
                self._paths.append(path)
        if len(self._paths) > len(self._signatures):
            grown = np.zeros((len(self._paths) * 5 // 4 + 64, self._signatures.shape[1]), np.uint8)
            grown[: len(self._signatures)] = self._signatures
            self._signatures = grown
        for path in paths:
            text = self._blob(path)
            flags = np.zeros(1 << _SIGNATURE_BITS, np.bool_)
            flags[_bits(text)] = True
            self._signatures[self._rows[path]] = np.packbits(flags, bitorder="little")
            self._kept_bytes -= len(self._texts.pop(path, b""))
            if self._kept_bytes + len(text) <= _KEPT_BYTES:
                self._texts[path] = text
                self._kept_bytes += len(text)

    def _blob(self, path: str) -> bytes:
        entry = self._snapshot.entries.get(path)
        return (self._repository.blob(entry.oid) or b"") if entry and entry.is_file else b""

    def _candidates(self, needle: bytes) -> Iterable[str]:
        rows = np.arange(len(self._paths))
        for bit in _bits(needle).tolist():
            rows = rows[self._signatures[rows, bit >> 3] & 1 << (bit & 7) != 0]
            if len(rows) <= 1:
                break
        return map(self._paths.__getitem__, rows.tolist())

    def _is_binary(self, path: str, text: bytes) -> bool:
        if path not in self._marks:
            self._marks |= marked_as_binary(self._repository, self._snapshot.entries.keys() - self._marks.keys())
        mark = self._marks[path]
        return is_binary(text) if mark is None else mark


def _bits(text: bytes) -> NDArray[np.int64]:
    """The signature's bit for each run in `text`."""
    runs = np.ndarray(max(0, len(text) - _RUN_BYTES + 1), "<u8", text + bytes(8), strides=(1,))
    hashes: NDArray[np.uint64] = runs * _SPREAD
    hashes >>= np.uint64(64 - _SIGNATURE_BITS)
    return hashes.view(np.int64)
