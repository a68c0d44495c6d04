"""The lines of a commit that a later fix points to."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from jitguard.changes.texts import Texts
from jitguard.git.diffs import diff_blobs
from jitguard.git.patch import Content, FileDiff, Hunk

FaultyLine = tuple[str, int]
"""A path and a line, counted from 0, as the commit that wrote it left them."""


def faulty_lines(texts: Texts, written: Sequence[FileDiff], fixed: Iterable[FileDiff]) -> set[FaultyLine]:
    """The lines that `written` added, and that `fixed` later rewrote or inserted beside.

    It compares the two versions of each file directly, so it needs none of the commits between them. A file that
    was renamed in between gives no lines.
    """
    by_path = {diff.path: diff for diff in written if diff.blob and diff.content == Content.TEXT}
    faulty = set()
    for fix in fixed:
        origin = by_path.get(fix.old_path)
        if origin is None or not fix.hunks or not fix.old_blob:
            continue
        since = diff_blobs(texts.new(origin), texts.old(fix)) if origin.blob != fix.old_blob else []
        added = {line for hunk in origin.hunks for line in range(hunk.new_start, hunk.new_start + hunk.new_count)}
        faulty |= {(origin.path, line) for line in added.intersection(_lines_before(since, _touched(fix.hunks)))}
    return faulty


def _touched(hunks: Iterable[Hunk]) -> Iterator[int]:
    for hunk in hunks:
        start = hunk.old_start
        yield from range(start, start + hunk.old_count) if hunk.old_count else (start - 1, start)


def _lines_before(hunks: Sequence[Hunk], lines: Iterable[int]) -> Iterator[int]:
    """Where lines stood before `hunks` were applied. Those that the hunks wrote are left out."""
    starts = [hunk.new_start for hunk in hunks]
    for line in lines:
        index = bisect_right(starts, line) - 1
        if index < 0:
            yield line
        elif (below := line - hunks[index].new_start - hunks[index].new_count) >= 0:
            yield hunks[index].old_start + hunks[index].old_count + below
