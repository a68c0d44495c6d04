"""Both versions of a changed file, read from git as seldom as possible."""

from collections.abc import Sequence

from jitguard.git.patch import Content, FileDiff, Hunk
from jitguard.git.repository import Repository

_CACHED_BYTES = 16_000_000


class Texts:
    """The text of changed files, each ending in a newline.

    A new version is the old one with the hunks applied, and is often the next commit's old one.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._cache: dict[str, bytes] = {}
        self._cached_bytes = 0

    def old(self, diff: FileDiff) -> bytes:
        if diff.content != Content.TEXT:
            return self._head(diff.old_blob)
        if not diff.blob and diff.hunks:
            # The diff shows all of a deleted file.
            return diff.hunks[0].removed + b"\n"
        return self.blob(diff.old_blob)

    def new(self, diff: FileDiff) -> bytes:
        """A file's text after the change.

        Of a file that has no hunks because it is binary or too large, only the start.
        """
        if diff.content != Content.TEXT or not diff.blob:
            return self._head(diff.blob)
        if diff.blob in self._cache:
            return self._cache[diff.blob]
        return self._keep(diff.blob, _patched(self.old(diff), diff.hunks))

    def blob(self, blob: str) -> bytes:
        """Any blob's text; empty if it is missing."""
        if not blob:
            return b""
        if blob in self._cache:
            return self._cache[blob]
        text = self._repository.blob(blob) or b""
        return self._keep(blob, text if text.endswith(b"\n") or not text else text + b"\n")

    def _head(self, blob: str) -> bytes:
        if blob and (key := f"head of {blob}") not in self._cache:
            self._keep(key, self._repository.blob_head(blob))
        return self._cache[key] if blob else b""

    def _keep(self, key: str, text: bytes) -> bytes:
        self._cached_bytes += len(text)
        while self._cached_bytes > _CACHED_BYTES and self._cache:
            self._cached_bytes -= len(self._cache.pop(next(iter(self._cache))))
        self._cache[key] = text
        return text


def _patched(old: bytes, hunks: Sequence[Hunk]) -> bytes:
    # The last piece is all that follows the last hunk.
    lines = old.split(b"\n", hunks[-1].old_start + hunks[-1].old_count if hunks else 0)
    pieces: list[bytes] = []
    done = 0
    for hunk in hunks:
        pieces += lines[done : hunk.old_start]
        if hunk.new_count:
            pieces.append(hunk.added)
        done = hunk.old_start + hunk.old_count
    return b"\n".join([*pieces, lines[-1]])
