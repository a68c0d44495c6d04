"""The time of `rank` and `gate` with findings: python -m benchmarks.rank CLONE...

Each clone is used as it is, with or without a store.
"""

import argparse
import json
from pathlib import Path

from benchmarks.timing import JITGUARD, git, heading, measure, show

_RANKED, _GATED = 500, 50


def time_clone(clone: Path) -> None:
    base, count = _base(clone, _RANKED)
    timing = measure([*JITGUARD, "rank", f"{base}..HEAD", "--format", "json"], clone, keep_output=True)
    commits = json.loads(timing.output[timing.output.index("{") :])["commits"]
    counts = {key: sum(bool(commit[key]) for commit in commits) for key in ("findings", "fixed_by", "reverted_by")}
    show(f"rank, {count} commits", timing, ", ".join(f"{number} with {key}" for key, number in counts.items()))
    base, count = _base(clone, _GATED)
    gate = [*JITGUARD, "gate", "--advisory", "--base", base, "--format", "github"]
    show(f"gate, {count} commits", measure(gate, clone))


def _base(clone: Path, wanted: int) -> tuple[str, int]:
    """The latest commit of the mainline that has so many non-merge commits after it, and their number."""
    for oid in git(clone, "rev-list", "--first-parent", f"--max-count={wanted + 1}", "HEAD").split():
        if (count := int(git(clone, "rev-list", "--count", "--no-merges", f"{oid}..HEAD"))) >= wanted:
            break
    return oid, count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    for clone in parser.parse_args().clones:
        heading(clone.name)
        time_clone(clone)


if __name__ == "__main__":
    main()
