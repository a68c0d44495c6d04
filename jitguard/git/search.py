"""Searching the files of a commit for fixed strings, in the background.

A string counts only where no letter or digit continues it, so a short name is not found within every longer one.
"""

import os
import re
import subprocess
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from jitguard.git.repository import NOT_FOUND, GitError, Repository, decode, encode

_GREP = ("grep", "-I", "-n", "-z", "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules")


class Hit(NamedTuple):
    """A line that holds one of the strings."""

    path: str
    line: int
    """Counted from 0."""
    text: bytes


class Query:
    """A git command that runs while the caller does other work."""

    def __init__(self, repository: Repository, *arguments: str, stdin: bytes = b"") -> None:
        self._name = arguments[0]
        self._process = repository.start(*arguments, errors=subprocess.PIPE)
        assert self._process.stdin
        with self._process.stdin as requests:
            requests.write(stdin)
        self._process.stdin = None

    def output(self, timeout: float | None) -> bytes:
        """Raises `GitError` if git failed, and `TimeoutError` if it has not ended in time."""
        try:
            output, errors = self._process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            self.cancel()
            raise TimeoutError from None
        if self._process.returncode not in (0, NOT_FOUND):
            raise GitError(f"git {self._name} failed: {' '.join(decode(errors).split())}")
        return output

    def cancel(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()


class Grep(Query):
    """A search of a commit's files or, for None, of the work tree's tracked files. `paths` are pathspecs."""

    def __init__(
        self, repository: Repository, commit: str | None, needles: Collection[bytes], paths: Sequence[str]
    ) -> None:
        self._repository, self._needles = repository, needles
        self._place = ("-f", "-", *filter(None, [commit]), "--", *paths)
        # git makes one pass for each fixed string, but only one for an expression that lists them all.
        super().__init__(repository, *_GREP, "-P", *self._place, stdin=b"|".join(map(_expression, needles)) + b"\n")

    def output(self, timeout: float | None) -> bytes:
        try:
            return super().output(timeout)
        except GitError:
            # Apple's git is built without Perl's expressions. The hits within longer words only cost time.
            fixed = b"\n".join(self._needles) + b"\n"
            return Query(self._repository, *_GREP, "-F", *self._place, stdin=fixed).output(timeout)


def parse_hits(output: bytes, commit: str | None) -> list[Hit]:
    hits = []
    position, prefix = 0, len(commit) + 1 if commit else 0
    while position < len(output):
        # A path may hold a line break, and a line a NUL, so the fields are cut in turn.
        path_end = output.index(b"\0", position)
        number_end = output.index(b"\0", path_end + 1)
        end = output.index(b"\n", number_end)
        path, line = decode(output[position + prefix : path_end]), int(output[path_end + 1 : number_end]) - 1
        hits.append(Hit(path, line, output[number_end + 1 : end]))
        position = end + 1
    return hits


def lines_with(path: str, text: bytes, needles: Iterable[bytes]) -> Iterator[Hit]:
    """The hits that `grep` gives for one file."""
    starts = {start for needle in needles for start in line_starts(needle, text)}
    line = counted_to = 0
    for start in sorted(starts):
        line, counted_to = line + text.count(b"\n", counted_to, start), start
        yield Hit(path, line, text[start : _line_end(text, start)])


def line_starts(needle: bytes, text: bytes) -> Iterator[int]:
    """The offsets of the lines that hold a string."""
    position = text.find(needle)
    # `re` keeps the compiled expressions, and most texts need none.
    while position >= 0 and (found := re.compile(_expression(needle)).search(text, position)):
        yield text.rfind(b"\n", 0, found.start()) + 1
        position = text.find(needle, _line_end(text, found.start()) + 1)


def _expression(needle: bytes) -> bytes:
    """It starts with the string itself, which lets Python and git skip quickly to each occurrence."""
    string = re.escape(needle)
    left = b"(?<![A-Za-z0-9]%b)" % string if needle[:1].isalnum() else b""
    return string + left + (b"(?![A-Za-z0-9])" if needle[-1:].isalnum() else b"")


def _line_end(text: bytes, position: int) -> int:
    end = text.find(b"\n", position)
    return len(text) if end < 0 else end


def is_binary(text: bytes) -> bool:
    """Whether git's own test would call this text binary."""
    return b"\0" in text[:8000]


def marked_as_binary(repository: Repository, paths: Collection[str]) -> dict[str, bool | None]:
    """Whether the attribute `diff` makes `grep` skip each path, or None where the content decides."""
    request = b"".join(encode(path) + b"\0" for path in paths)
    fields = iter(decode(repository.run("check-attr", "-z", "--stdin", "diff", stdin=request)).split("\0"))
    return {path: {"unset": True, "set": False}.get(value) for path, _, value in zip(*[fields] * 3, strict=False)}


def unstaged_paths(repository: Repository) -> Query:
    """Start listing, with NULs between them, the tracked files that may differ from the index."""
    return Query(repository, "diff-files", "--name-only", "-z", "--ignore-submodules")


def has_whole_work_tree(repository: Repository) -> bool:
    return bool(repository.work_tree) and not os.path.exists(
        os.path.join(repository.git_dir, "info", "sparse-checkout")
    )


def list_files(repository: Repository, commit: str) -> list[str]:
    return decode(repository.run("ls-tree", "-r", "-z", "--name-only", commit)).split("\0")[:-1]
