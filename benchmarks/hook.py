"""The hook's time on real changes: each of the latest commits is staged over its parent.

python -m benchmarks.hook CLONE... [--count N] [--show]

Each clone needs a clean work tree, which is put back afterwards. Train first to time the hook with a store.
"""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.findings_seeds import real_commits
from benchmarks.timing import JITGUARD, Timing, git, measure
from jitguard.git.commits import Commit
from jitguard.git.repository import Repository


class Replay(NamedTuple):
    commit: Commit
    hook: Timing
    yardstick: Timing
    """Importing pygit2, just before."""


def replays(clone: Path, count: int) -> Iterator[Replay]:
    with Repository(clone) as repository:
        commits = [commit for commit, _ in islice(real_commits(repository, 20 * count), count)]
    head = git(clone, "rev-parse", "HEAD")
    try:
        for commit in reversed(commits):
            git(clone, "read-tree", "--reset", "-u", commit.oid)
            git(clone, "update-ref", "HEAD", commit.parents[0])
            yardstick = measure([sys.executable, "-c", "import pygit2"], clone)
            yield Replay(commit, measure([*JITGUARD, "hook"], clone, keep_output=True), yardstick)
    finally:
        git(clone, "read-tree", "--reset", "-u", head)
        git(clone, "update-ref", "HEAD", head)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=40, help="commits to production code, from each clone")
    parser.add_argument("--show", action="store_true", help="print what the hook says")
    options = parser.parse_args()
    for clone in options.clones:
        done = list(replays(clone, options.count))
        for replay in done if options.show else ():
            print(f"{replay.commit.oid[:10]} {replay.hook.wall * 1000:.0f} ms {replay.commit.subject}")
            print(replay.hook.output)
        walls = [replay.hook.wall * 1000 for replay in done]
        yardstick = median(replay.yardstick.wall * 1000 for replay in done)
        late = sum("out of time" in replay.hook.output for replay in done)
        print(
            f"{clone.name}: import {yardstick:.0f} ms; hook median {median(walls):.0f} ms",
            f"({median(walls) / yardstick:.2f}x), 90th percentile {quantiles(walls, n=10)[-1]:.0f},",
            f"slowest {max(walls):.0f}; {late} of {len(done)} ran out of time somewhere",
            flush=True,
        )


if __name__ == "__main__":
    main()
