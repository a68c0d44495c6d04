"""A place as the user names it, found in HEAD."""

import os
import re
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.diffs import diff_blobs, staged_diff
from jitguard.git.logs import blobs_under
from jitguard.git.paths import from_top, missing_path
from jitguard.git.repository import Repository
from jitguard.history.lines import lines_before
from jitguard.wording import counted

_WITH_LINES = r"(?s)(?P<path>.+?):(?P<first>\d{1,18})(?:[-,](?P<last>\d{1,18})|:\d*)?"
"""A column after the line, as compilers print it, is passed over."""


class Place(NamedTuple):
    """A folder, a file or some of its lines."""

    path: str
    """From the top, which is itself empty."""
    typed_lines: range | None
    """Counted from 0, in the file as the user sees it."""
    blobs: dict[str, str]
    """Its files in HEAD, by path. There are none if it is not committed."""
    lines: list[range] | None
    """Where `typed_lines` are in HEAD, which has none of those that are new."""
    is_folder: bool = False


def find_place(repository: Repository, head: str, typed: str) -> Place:
    """Read `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`."""
    path, lines = from_top(repository, typed), None
    blobs = blobs_under(repository, head, path)
    if not blobs and (match := re.fullmatch(_WITH_LINES, typed)):
        path = from_top(repository, match["path"])
        lines = range(int(match["first"]) - 1, int(match["last"] or match["first"]))
        if lines.start < 0 or not lines:
            raise JitguardError(f"{typed} names no lines", "Lines count from 1; write a range as in app.py:10-20.")
        blobs = blobs_under(repository, head, path)
    on_disk = os.path.join(repository.work_tree, path) if repository.work_tree else ""
    if not blobs and not os.path.lexists(on_disk):
        raise missing_path(path)
    is_folder = path not in blobs if blobs else os.path.isdir(on_disk)
    blobs = blobs or _before_staged_renames(repository, head, path)
    if lines is None:
        return Place(path, None, blobs, None, is_folder)
    if is_folder:
        raise JitguardError(f"{path or 'the top'} is a folder, which has no lines", "Name a file, or no lines.")
    committed = b"".join(repository.blob(blob) or b"" for blob in blobs.values())
    is_plain_file = os.path.isfile(on_disk) and os.path.realpath(on_disk) == os.path.normpath(on_disk)
    seen = repository.work_file(path) if is_plain_file else None
    return Place(path, lines, blobs, _in_head(path, lines, committed, committed if seen is None else seen))


def _before_staged_renames(repository: Repository, head: str, path: str) -> dict[str, str]:
    diffs = staged_diff(repository, head) if repository.work_tree else []
    return {diff.old_path: diff.old_blob for diff in diffs if diff.old_blob and f"{diff.path}/".startswith(f"{path}/")}


def _in_head(path: str, lines: range, committed: bytes, seen: bytes) -> list[range]:
    length = seen.count(b"\n") + (seen[-1:] not in (b"", b"\n"))
    if lines.stop > length:
        raise JitguardError(
            f"line {lines.stop:,} is past the end of {path}, which has {counted(length, 'line')}", "Check the number."
        )
    # git may convert line ends between the two.
    old, new = (text.replace(b"\r\n", b"\n") for text in (committed, seen))
    return [lines] if old == new else lines_before([lines], [hunk.span for hunk in diff_blobs(old, new)])
