"""The time of `gate` and `report` with a warm store: python -m benchmarks.gate CLONES [OWNER+NAME...]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import JITGUARD, git, heading, measure, median, show

_COMMITS = 50
_REPEATS = 3


def time_clone(source: Path, clone: Path) -> None:
    """The pull request is the latest commits of the mainline, and the store is that of its base."""
    head = git(source, "rev-parse", "HEAD")
    git(source, "clone", "--quiet", "--shared", "--no-checkout", ".", str(clone))
    git(clone, "update-ref", "--no-deref", "HEAD", head)
    mainline = git(clone, "rev-list", "--first-parent", f"--max-count={_COMMITS + 1}", head).split()
    base, count = next((oid, n) for oid in mainline if (n := _count(clone, f"{oid}..{head}")) >= _COMMITS)
    heading(f"{source.name}, {_count(clone, head):,} commits")
    measure([*JITGUARD, "train", "--rev", base], clone)
    gate = [*JITGUARD, "gate", "--advisory", "--base", base, "--format", "github"]
    show(f"gate, {count} commits new to the store", measure(gate, clone))
    show("gate, again", median([measure(gate, clone) for _ in range(_REPEATS)]))
    measure([*JITGUARD, "train"], clone)
    timing = median([measure([*JITGUARD, "report"], clone) for _ in range(_REPEATS)])
    show("report", timing, f"{(clone / 'jitguard-report.html').stat().st_size / 1e6:.2f} MB")


def _count(clone: Path, revisions: str) -> int:
    return int(git(clone, "rev-list", "--count", revisions))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[2:] or ["apache+activemq", "redis+redis"]:
        with tempfile.TemporaryDirectory() as directory:
            time_clone(Path(sys.argv[1], name), Path(directory, name))


if __name__ == "__main__":
    main()
