"""The hook's time through both managers, and on changes past the limits."""

import json
import os
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import JITGUARD, Timing, git, heading, measure, median, show
from jitguard.syntax.kinds import FileKind, kind_by_path

_REPEATS = 15
_IMPORT = 'python -c "import pygit2"'


def time_hook(clone: Path) -> None:
    """On the three most edited source files of a trained clone, whose HEAD is put back afterwards."""
    head = git(clone, "rev-parse", "HEAD")
    _check_out(clone)
    present = set(git(clone, "ls-files").splitlines())
    edits = Counter(git(clone, "log", "--format=", "--name-only", "--no-renames").splitlines())
    paths = [p for p, _ in edits.most_common() if p in present and kind_by_path(p) is FileKind.SOURCE][:3]
    measure([*JITGUARD, "install"], clone)
    os.environ["PRE_COMMIT_HOME"] = str(clone / ".git/pre-commit-home")
    managers = {
        "plain hook": [str(clone / ".git/hooks/pre-commit")],
        "pre-commit": _under_pre_commit(clone, "jitguard", shlex.join([*JITGUARD, "hook"])),
    }
    idle = _under_pre_commit(clone, "idle", "true")
    timings: dict[str, list[Timing]] = defaultdict(list)
    try:
        # In turns, so that all see the same machine.
        for turn in range(_REPEATS):
            timings[_IMPORT].append(measure([sys.executable, "-c", "import pygit2"], clone))
            for name, command in managers.items():
                _stage_edits(clone, paths, turn)
                # `git commit` refuses a tree whose largest files the clone lacks.
                tree = git(clone, "write-tree", "--missing-ok")
                git(clone, "update-ref", "HEAD", git(clone, "commit-tree", "-p", "HEAD", "-m", "Change", tree))
                _stage_edits(clone, paths, turn)
                for state in ("one commit behind", "caught up"):
                    timings[f"{name}, {state}"].append(measure(command, clone, keep_output=True))
            timings["pre-commit, a hook that does nothing"].append(measure(idle, clone))
    finally:
        git(clone, "reset", "--quiet", head)
        git(clone, "checkout", "--quiet", "--", *paths)
    for name, runs in timings.items():
        remark = f"{median(runs).wall / median(timings[_IMPORT]).wall:.2f}x the import; slowest {max(runs).wall:.3f}"
        if name.endswith(("behind", "caught up")):
            failed = sum("risk" not in run.output or "not read yet" in run.output for run in runs)
            remark += f"; {failed} of {len(runs)} stale or unscored"
        show(name, median(runs), remark)


def time_limits(directory: Path) -> None:
    heading("Changes past the limits, staged in a new repository")
    for number, (name, files) in enumerate(_huge_changes()):
        repository = directory / str(number)
        repository.mkdir(parents=True)
        git(repository, "init", "--quiet")
        # One pack is much quicker to write than thousands of files.
        stream = "".join(f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
        header = "commit refs/heads/staged\ncommitter dev <dev@example.com> 0 +0000\ndata 0\n"
        git(repository, "fast-import", "--quiet", stdin=header + stream)
        git(repository, "read-tree", "staged")
        for command in ("hook", "check"):
            timing = measure([*JITGUARD, command], repository, keep_output=True)
            said = timing.output.strip().splitlines() or ["(nothing)"]
            show(f"{name}: {command}", timing, said[-1 if "could not" in said[-1] else 0].strip()[:90])


def _huge_changes() -> Iterator[tuple[str, dict[str, str]]]:
    def code(lines: int, seed: int = 0) -> str:
        return "".join(f"if (size{n} > limit) total += weigh(items[{n}], {seed});\n" for n in range(lines))

    yield "a 100 MB file", {"big.c": code(2_000) * 900}
    yield "a one-line 3 MB bundle", {"app.js": code(50_000).replace("\n", "")}
    yield "20,000 files", {f"src/d{n % 200}/f{n}.c": code(20, n) for n in range(20_000)}
    yield "1,000 files", {f"src/d{n % 20}/f{n}.c": code(20, n) for n in range(1_000)}
    yield "10,000 lines in one file", {"long.c": code(10_000)}
    yield "49,000 lines in one file", {"long.c": code(49_000)}
    yield "10,000 nested blocks", {"deep.c": "if (more(a)) {\n" * 10_000 + "}\n" * 10_000}
    yield "1,000 nested directories", {"d/" * 1_000 + "deep.c": code(20)}


def _check_out(clone: Path) -> None:
    git(clone, "read-tree", "HEAD")
    # This fails on the blobs that the clone lacks, which git is then told not to look for.
    subprocess.run(["git", "checkout-index", "--all", "--force", "-u"], cwd=clone, capture_output=True)
    git(clone, "update-index", "--skip-worktree", "-z", "--stdin", stdin=git(clone, "diff", "--name-only", "-z"))


def _under_pre_commit(clone: Path, name: str, entry: str) -> list[str]:
    """The command of the script that `pre-commit install` writes."""
    options = {"language": "system", "pass_filenames": False, "always_run": True, "verbose": True}
    hook = {"id": name, "name": name, "entry": entry, **options}
    config = clone / f".git/{name}.yaml"
    config.write_text(json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]}))
    where = [f"--config={config}", "--hook-type=pre-commit", f"--hook-dir={clone / '.git/hooks'}"]
    return [sys.executable, "-m", "pre_commit", "hook-impl", *where, "--"]


def _stage_edits(clone: Path, paths: list[str], turn: int) -> None:
    """At three places in each file, rewrite one line and add four."""
    for path in paths:
        lines = (clone / path).read_bytes().splitlines(keepends=True)
        for quarter in (1, 2, 3):
            place = len(lines) * quarter // 4
            lines[place : place + 1] = [
                b"    total = weigh(items[%d], %d);\n" % (len(lines), turn + n) for n in range(5)
            ]
        (clone / path).write_bytes(b"".join(lines))
    git(clone, "add", "--force", "--", *paths)
