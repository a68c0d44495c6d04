"""Typed diffs, and the reader of git's `--raw -z --patch -U0` output."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.repository import MAX_FILE_BYTES, decode

_HUNK_HEADER = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*")
_NO_NEWLINE = b"\n\\ No newline at end of file"
_NEXT_SECTION = b"\ndiff --git "
SUBMODULE_MODE = b"160000"
_LINK_MODES = (b"120000", SUBMODULE_MODE)


class Content(IntEnum):
    """Whether a file's lines could be read, and if not, why."""

    TEXT = 0
    BINARY = 1
    TOO_LARGE = 2
    MISSING = 3
    LINK = 4
    """A symbolic link or submodule: one line of text to git, but never source."""


class Span(NamedTuple):
    """A hunk without its text. Lines count from 0."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int


class Hunk(NamedTuple):
    """One run of changed lines. Lines `old_start : old_start + old_count`, counted from 0, became the `new` ones."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    removed: bytes
    """The removed lines, with a newline between them and none at the end."""
    added: bytes

    @property
    def span(self) -> Span:
        return Span(self.old_start, self.old_count, self.new_start, self.new_count)


class FileDiff(NamedTuple):
    """The diff of one file."""

    path: str
    old_path: str
    """The same as `path` unless the file was renamed."""
    blob: str
    """Empty for a deleted file."""
    old_blob: str
    """Empty for a new file."""
    content: Content
    hunks: list[Hunk]


class ListedFile(NamedTuple):
    """One file of git's `--raw` listing."""

    path: str
    old_path: str
    blob: str
    old_blob: str
    status: bytes
    mode: bytes
    old_mode: bytes


def parse_listing(output: bytes) -> tuple[list[ListedFile], int]:
    """The entries at the start of a diff, and where they end."""
    entries = []
    position = 0
    while output.startswith(b":", position):
        end = output.index(b"\0", position)
        old_mode, mode, old_blob, blob, status = output[position + 1 : end].split()
        if status == b"U":
            raise JitguardError("the index has unresolved conflicts", "Resolve them and `git add` the files.")
        paths = []
        for _ in range(2 if status.startswith(b"R") else 1):
            position, end = end + 1, output.index(b"\0", end + 1)
            paths.append(decode(output[position:end]))
        position = end + 1
        entries.append(ListedFile(paths[-1], paths[0], blob_id(blob), blob_id(old_blob), status, mode, old_mode))
    return entries, position


def parse_diff(output: bytes) -> list[FileDiff]:
    """Read one diff. Without a patch part, files have no hunks."""
    entries, end = parse_listing(output)
    # Patches come in the order of the entries, which spares us from unquoting their paths.
    sections = _sections(output, end + 1)
    files = []
    for path, old_path, new_id, old_id, status, mode, old_mode in entries:
        content, hunks = _parse_section(next(sections, b""))
        if status == b"T":
            # git shows a change of type as a deletion and an addition.
            later_content, later_hunks = _parse_section(next(sections, b""))
            content = max(content, later_content)
            hunks = [] if content else _as_one_replacement(hunks, later_hunks)
        if (mode if new_id else old_mode) in _LINK_MODES:
            content = Content.LINK
        files.append(FileDiff(path, old_path, new_id, old_id, content, hunks))
    return files


def parse_hunks(patch: bytes) -> list[Hunk]:
    """The hunks of one file's patch without context lines."""
    parts = iter(_HUNK_HEADER.split(patch.replace(_NO_NEWLINE, b"")))
    next(parts)
    hunks = []
    for old_start, old_count, new_start, new_count, body in zip(*[parts] * 5, strict=True):
        removed, _, added = body.partition(b"\n+")
        old_lines, new_lines = int(old_count or 1), int(new_count or 1)
        hunks.append(
            Hunk(
                # An empty side names the line before it, the others their first line.
                int(old_start) - (old_lines > 0),
                old_lines,
                int(new_start) - (new_lines > 0),
                new_lines,
                removed[2:].replace(b"\n-", b"\n"),
                added.replace(b"\n+", b"\n"),
            )
        )
    return hunks


def blob_id(raw: bytes) -> str:
    """A blob's id, or nothing for the zeros that git writes where a file does not exist."""
    return raw.decode() if raw.strip(b"0") else ""


def _sections(output: bytes, start: int) -> Iterator[bytes]:
    """One file's patch at a time, since a commit's may be hundreds of megabytes."""
    while (end := output.find(_NEXT_SECTION, start)) >= 0:
        yield output[start:end]
        start = end + 1
    yield output[start:-1]


def _parse_section(section: bytes) -> tuple[Content, list[Hunk]]:
    # A `diff` attribute in .git/info/attributes can make git print anything as text.
    if len(section) > 4 * MAX_FILE_BYTES or b"\0" in section:
        return Content.BINARY, []
    hunks = parse_hunks(section)
    return (Content.BINARY if not hunks and b"\nBinary files " in section else Content.TEXT), hunks


def _as_one_replacement(deletion: list[Hunk], addition: list[Hunk]) -> list[Hunk]:
    nothing = Hunk(0, 0, 0, 0, b"", b"")
    old, new = (deletion or [nothing])[0], (addition or [nothing])[0]
    return [old._replace(new_count=new.new_count, added=new.added)]
