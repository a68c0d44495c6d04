"""The speed of what is asked while working: `check --worktree`, `history` and warm MCP calls.

    python -m benchmarks.speed_day CLONE...

Each clone needs a clean work tree and an earlier `jitguard train`. The changes are those of its latest small commits,
undone in the work tree one at a time; the files are restored afterwards.
"""

import argparse
import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from mcp import Client, StdioServerParameters

from benchmarks.timing import JITGUARD, git, measure
from jitguard.syntax.kinds import FileKind, kind_by_path

_MOST_FILES = 5
_LINES = 40
_BUDGETS = {"command": 0.5, "MCP": 0.3}


class Sample(NamedTuple):
    """A commit whose source files have not changed since."""

    commit: str
    paths: list[str]

    def places(self, clone: Path) -> dict[str, str]:
        path = self.paths[0]
        length = (clone / path).read_bytes().count(b"\n")
        lines = f"{length // 2 + 1}-{min(length, length // 2 + _LINES)}"
        return {"lines": f"{path}:{lines}", "file": path, "folder": os.path.dirname(path) or "."}


def samples(clone: Path, count: int) -> list[Sample]:
    found: list[Sample] = []
    changed_since: set[str] = set()
    for entry in git(clone, "log", "-2000", "--no-merges", "--no-renames", "--name-status", "--format=>%H").split(">"):
        commit, *rows = filter(None, entry.split("\n")) if entry else [""]
        changed = {path: status for status, _, path in (row.partition("\t") for row in rows)}
        paths = [path for path in changed if kind_by_path(path) is FileKind.SOURCE]
        is_small = 0 < len(paths) <= _MOST_FILES and all(changed[path] == "M" for path in paths)
        if is_small and changed_since.isdisjoint(paths) and all((clone / path).is_file() for path in paths):
            found.append(Sample(commit, paths))
        changed_since.update(changed)
    return found[:count]


@contextmanager
def undone(clone: Path, sample: Sample) -> Iterator[None]:
    git(clone, "restore", f"--source={sample.commit}^", "--", *sample.paths)
    try:
        yield
    finally:
        git(clone, "restore", "--", *sample.paths)


def time_commands(clone: Path, chosen: list[Sample]) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {}

    def run(name: str, *arguments: str) -> None:
        timing = measure([*JITGUARD, *arguments], clone)
        seconds.setdefault(f"command {name}", []).append(timing.wall)
        seconds.setdefault(f"CPU of {name}", []).append(timing.cpu)

    measure([*JITGUARD, "history", "."], clone)
    for sample in chosen:
        with undone(clone, sample):
            run("check --worktree", "check", "--worktree")
        for kind, place in sample.places(clone).items():
            run(f"history of {kind}", "history", place)
    return seconds


async def time_tools(clone: Path, chosen: list[Sample]) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {}
    # The mainline may consist of merges, which would bring many more commits.
    tip = git(clone, "rev-list", "--no-merges", "--max-count=1", "HEAD")
    five = f"{tip}~5..{tip}"
    program, *arguments = JITGUARD
    server = StdioServerParameters(command=program, args=[*arguments, "mcp"], cwd=clone, env=dict(os.environ))
    async with Client(server) as client:

        async def call(name: str, tool: str, **given: Any) -> None:
            start = time.perf_counter()
            if (result := await client.call_tool(tool, given)).is_error:
                raise SystemExit(f"{tool} failed in {clone}: {result.content}")
            seconds.setdefault(f"MCP {name}", []).append(time.perf_counter() - start)

        for turn, sample in enumerate([chosen[-1], *chosen]):
            with undone(clone, sample):
                await call("check_change", "check_change")
            for kind, place in sample.places(clone).items():
                await call(f"bug_history of {kind}", "bug_history", path=place)
            await call("blame_fix", "blame_fix", revision=sample.commit)
            await call("rank_commits of 5", "rank_commits", range=five)
            if turn == 0:
                # That round warmed the server.
                seconds.clear()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=15)
    options = parser.parse_args()
    for clone in map(Path.resolve, options.clones):
        if git(clone, "status", "--porcelain"):
            raise SystemExit(f"{clone} has uncommitted changes")
        if not (clone / git(clone, "rev-parse", "--git-common-dir") / "jitguard").is_dir():
            raise SystemExit(f"run `jitguard train` in {clone} first")
        chosen = samples(clone, options.samples)
        seconds = time_commands(clone, chosen) | asyncio.run(time_tools(clone, chosen))
        print(f"\n## {clone.name}, {len(chosen)} changes\n\n| | median s | slowest s | budget s |\n|---|--:|--:|--:|")
        for name, values in seconds.items():
            print(f"| {name} | {median(values):.3f} | {max(values):.3f} | {_BUDGETS.get(name.split()[0], '')} |")


if __name__ == "__main__":
    main()
