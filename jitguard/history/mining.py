"""Reading commits from git into records."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from jitguard.changes.corrections import records_with_faults
from jitguard.changes.reading import MAX_ANALYSED_LINES, ChangeReader
from jitguard.changes.records import CommitRecord
from jitguard.git.commits import Commit
from jitguard.git.diffs import commit_diffs, merge_diffs
from jitguard.git.patch import FileDiff
from jitguard.git.repository import Repository
from jitguard.parallel import Progress, map_batches, no_progress
from jitguard.settings import PathSettings

_SECONDS_PER_FILE = 1e-4
_SECONDS_PER_LINE = 5e-6


def mine(
    repository: Repository, paths: PathSettings, commits: Sequence[Commit], *, deadline: float | None = None
) -> Iterator[CommitRecord]:
    """Mine in this process, in order. Raises `TimeoutError` at the deadline."""
    reader = ChangeReader(repository, paths)
    plain = commit_diffs(repository, [c for c in commits if not c.is_merge], deadline=deadline)
    merged = merge_diffs(repository, [c for c in commits if c.is_merge], deadline=deadline)
    for commit in commits:
        if commit.is_merge:
            sides = reader.merge(commit, next(merged))
            yield CommitRecord(commit, [file[0] for file in sides], [file[1:] for file in sides])
        else:
            diffs = next(plain)
            if deadline is not None and time.monotonic() + _expected_seconds(diffs) > deadline:
                raise TimeoutError
            yield CommitRecord(commit, records_with_faults(reader.commit(commit, diffs)))


def mine_in_parallel(
    repository: Repository, paths: PathSettings, commits: Sequence[Commit], progress: Progress = no_progress
) -> Iterator[CommitRecord]:
    # Workers need no messages, which are most of a header's size.
    bare = [commit._replace(message="") for commit in commits]
    work = partial(_mine_batch, repository, paths)
    # Each batch starts git afresh, with empty caches.
    size = max(250, min(600, len(commits) // 24))
    results = map_batches(work, bare, batch_size=size, stage="Reading history", progress=progress)
    for commit, mined in zip(commits, results, strict=True):
        yield mined._replace(commit=commit)


def _expected_seconds(diffs: Sequence[FileDiff]) -> float:
    """A rough guess, since analysing and recording one commit cannot be interrupted."""
    lines = sum(hunk.old_count + hunk.new_count for diff in diffs for hunk in diff.hunks)
    return len(diffs) * _SECONDS_PER_FILE + min(lines, MAX_ANALYSED_LINES) * _SECONDS_PER_LINE


def _mine_batch(repository: Repository, paths: PathSettings, commits: Sequence[Commit]) -> list[CommitRecord]:
    with repository:
        return list(mine(repository, paths, commits))
