"""Line origins from `git blame`, for questions too small to be worth mining a history."""

import codecs
import re
from collections.abc import Iterable, Sequence

from jitguard.git.patch import blob_id
from jitguard.git.repository import GitError, Repository, decode

_ENTRY = re.compile(rb"^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)\n", re.MULTILINE)
_VERSIONS = re.compile(rb"^([0-9a-f]{40,64})\n:\d+ \d+ (\w+) (\w+) ", re.MULTILINE)


def blame_lines(repository: Repository, commit: str, path: str, lines: list[int]) -> dict[int, tuple[str, str, int]]:
    """Map lines (from 0) of a file at `commit` to the commit, path and line that wrote them.

    A file whose history cannot be read gives no lines.
    """
    wanted = set(lines)
    starts = sorted(line for line in wanted if line - 1 not in wanted)
    ends = sorted(line for line in wanted if line + 1 not in wanted)
    if len(starts) > 200:
        # Command lines are short on Windows.
        starts, ends = starts[:1], ends[-1:]
    ranges = [f"-L{start + 1},{end + 1}" for start, end in zip(starts, ends, strict=True)]
    options = ("--incremental", "--no-textconv", "--no-ignore-revs-file", "--indent-heuristic")
    try:
        output = repository.run("-c", "diff.algorithm=myers", "blame", *options, *ranges, commit, "--", path)
    except GitError:
        repository.refuse_if_partial()
        return {}
    origins = {}
    for oid, source, final, count, name in _ENTRY.findall(output):
        unquoted = codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name
        for offset in range(int(count)):
            origins[int(final) - 1 + offset] = (oid.decode(), decode(unquoted), int(source) - 1 + offset)
    return origins


def latest_changes(repository: Repository, commit: str, path: str, count: int) -> list[str]:
    """The last non-merge commits up to `commit` that changed `path`, newest first. Renames end the list."""
    options = (f"--max-count={count}", "--no-merges", "--remove-empty")
    return repository.text("rev-list", *options, commit, "--", f":(top,literal){path}").split()


def growth_by_commit(repository: Repository, commit: str, path: str) -> dict[str, int]:
    """The bytes that each non-merge commit up to `commit` added to `path`, newest first. Empty if git cannot tell."""
    pathspec = ("--", f":(top,literal){path}")
    try:
        oids = repository.run("rev-list", "--full-history", "--no-merges", commit, *pathspec)
        listing = repository.run("diff-tree", "--stdin", "--root", "-r", "--no-abbrev", *pathspec, stdin=oids)
    except GitError:
        return {}
    versions = {oid.decode(): (blob_id(old), blob_id(new)) for oid, old, new in _VERSIONS.findall(listing)}
    sizes = repository.blob_sizes(list({blob for blobs in versions.values() for blob in blobs if blob}))
    return {oid: sizes.get(new, 0) - sizes.get(old, 0) for oid, (old, new) in versions.items()}


def latest_commits(repository: Repository, tips: Sequence[str], count: int) -> list[str]:
    return repository.text("rev-list", f"--max-count={count}", *tips, "--").split() if tips else []


def count_commits(repository: Repository, tips: Iterable[str], exclude: Iterable[str]) -> int:
    """How many commits `tips` reach that `exclude` do not."""
    request = "".join(f"{name}\n" for name in (*tips, *(f"^{oid}" for oid in exclude)))
    return int(repository.run("rev-list", "--count", "--ignore-missing", "--stdin", stdin=request.encode()))
