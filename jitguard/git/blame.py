"""Line origins from `git blame`, for questions too small to be worth mining a history."""

import codecs
import re

from jitguard.git.repository import GitError, Repository, decode

_ENTRY = re.compile(rb"^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)\n", re.MULTILINE)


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
