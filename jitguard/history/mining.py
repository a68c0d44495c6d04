"""Reading commits from git into records."""

from collections.abc import Iterator, Sequence
from functools import partial

from jitguard.git.commits import Commit
from jitguard.git.diffs import commit_diffs, merge_diffs
from jitguard.git.repository import Repository
from jitguard.history.records import MinedCommit, read_edits, summarise
from jitguard.parallel import Progress, map_batches, no_progress
from jitguard.settings import PathSettings
from jitguard.syntax.kinds import PathRules


def mining_rules(paths: PathSettings) -> PathRules:
    """Which files' text is analysed. Exclusions apply later, so changing them costs no mining."""
    return PathRules(PathSettings(source=paths.source))


def mine(
    repository: Repository, paths: PathSettings, commits: Sequence[Commit], *, deadline: float | None = None
) -> Iterator[MinedCommit]:
    """Mine in this process, in order. Raises `TimeoutError` at the deadline."""
    rules = mining_rules(paths)
    plain = commit_diffs(repository, [c for c in commits if not c.is_merge], deadline=deadline)
    merged = merge_diffs(repository, [c for c in commits if c.is_merge], deadline=deadline)
    for commit in commits:
        if commit.is_merge:
            sides = [summarise(diffs, {}) for diffs in next(merged)]
            yield MinedCommit(commit, [file[0] for file in sides], [file[1:] for file in sides])
        else:
            diffs = next(plain)
            yield MinedCommit(commit, summarise(diffs, read_edits(diffs, rules)))


def mine_in_parallel(
    repository: Repository, paths: PathSettings, commits: Sequence[Commit], progress: Progress = no_progress
) -> Iterator[MinedCommit]:
    # Workers need no messages, which are most of a header's size.
    bare = [commit._replace(message="") for commit in commits]
    work = partial(_mine_batch, repository, paths)
    results = map_batches(work, bare, batch_size=250, stage="Reading history", progress=progress)
    for commit, mined in zip(commits, results, strict=True):
        yield mined._replace(commit=commit)


def _mine_batch(repository: Repository, paths: PathSettings, commits: Sequence[Commit]) -> list[MinedCommit]:
    with repository:
        return list(mine(repository, paths, commits))
