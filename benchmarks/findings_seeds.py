"""Faulty commits made from real ones. Plain patterns choose them, so that jitguard's own judgement has no part."""

import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jitguard.git.commits import Commit, read_commits
from jitguard.git.diffs import commit_diffs
from jitguard.git.patch import FileDiff
from jitguard.git.repository import Repository

_SOURCE = re.compile(r"\.(?:py|java|[jt]sx?|go|rs|c|h|cc|cpp|cs|rb|php)$")
_NOT_PRODUCTION = re.compile(r"(?i)(?:^|/)(?:docs?|examples?|vendor|third_party|t)/|test|spec\b|\.min\.")
_FIX = re.compile(r"(?i)\bfix(?:e[sd])?\b")
_UPKEEP = re.compile(
    r"(?i)typo|spell|lint|warning|\bdocs?\b|comment|style|format|build|compil|\btests?\b|revert|\bci\b"
)
_NO_CODE = re.compile(rb"\s*(?:$|#|//|/?\*|import |from .* import|use )")
_DEFINITION = re.compile(
    rb"(?m)\b(?:def|function|fn|func(?: \([^)]*\))?|class) +(\w{5,})"
    rb"|^(?:\s*(?:public|protected) [\w<>\[\] ]+ |[a-z][\w ]+[ *])(\w{5,})\([^;]*$"
)
_MOST_FILES = 10
_LARGEST_FIX = 12


class Seed(NamedTuple):
    rule: str
    commit: str
    """The faulty commit."""
    made_from: str
    path: str
    """Where the fault is."""


def is_production(path: str) -> bool:
    return bool(_SOURCE.search(path)) and not _NOT_PRODUCTION.search(path)


def real_commits(repository: Repository, count: int) -> Iterator[tuple[Commit, list[FileDiff]]]:
    """Those of the newest non-merge commits that change production code, with their diffs."""
    oids = repository.text("rev-list", "--no-merges", "--min-parents=1", f"--max-count={count}", "HEAD").split()
    commits = read_commits(repository, oids)
    for commit, diffs in zip(commits, commit_diffs(repository, commits), strict=True):
        if any(is_production(diff.path) for diff in diffs):
            yield commit, diffs


def seed(rule: str, repository: Repository, commit: Commit, diffs: list[FileDiff]) -> Seed | None:
    """The faulty commit for a rule that a real commit gives, if any. It is written to the clone, under no ref."""
    edited = [d for d in diffs if is_production(d.path) and d.blob and d.old_blob and d.path == d.old_path]
    if rule == "undone-fix":
        return _undone(repository, commit, [diff for diff in diffs if is_production(diff.path)], edited)
    if len(diffs) > _MOST_FILES:
        return None
    left = _user(repository, commit, diffs, edited) if rule == "stale-reference" else _twin(edited)
    if left is None:
        return None
    put_back = ("update-index", "--cacheinfo", f"100644,{left.old_blob},{left.path}")
    made = _commit(repository, commit.oid, commit.parents[0], put_back)
    return Seed(rule, made, commit.oid, left.path) if made else None


def _undone(repository: Repository, fix: Commit, sources: list[FileDiff], edited: list[FileDiff]) -> Seed | None:
    if len(sources) != 1 or not edited or not _FIX.search(fix.subject) or _UPKEEP.search(fix.subject):
        return None
    (diff,) = edited
    lines = [line for hunk in diff.hunks for line in (hunk.removed + b"\n" + hunk.added).split(b"\n")]
    if sum(hunk.old_count + hunk.new_count for hunk in diff.hunks) > _LARGEST_FIX or all(map(_NO_CODE.match, lines)):
        return None
    patch = repository.run("diff-tree", "-p", fix.parents[0], fix.oid, "--", diff.path)
    made = _commit(repository, "HEAD", "HEAD", ("apply", "--cached", "--reverse"), patch)
    return Seed("undone-fix", made, fix.oid, diff.path) if made else None


def _user(repository: Repository, commit: Commit, diffs: list[FileDiff], edited: list[FileDiff]) -> FileDiff | None:
    """A file that stops using a definition which the commit removes from another, and from the whole tree."""
    for home in (diff for diff in diffs if is_production(diff.old_path)):
        removed = b"\n".join(hunk.removed for hunk in home.hunks)
        for name in dict.fromkeys(b"".join(groups) for groups in _DEFINITION.findall(removed)):
            users = [diff for diff in edited if diff is not home and _drops_use(diff, name)]
            if users and not _git(repository, "grep", "-q", "-w", "-F", name.decode(), commit.oid):
                return users[0]
    return None


def _drops_use(diff: FileDiff, name: bytes) -> bool:
    lines = [line for hunk in diff.hunks for line in hunk.removed.split(b"\n") if re.search(rb"\b%b\b" % name, line)]
    is_declared = diff.path.endswith(".h") or any(map(_DEFINITION.search, lines))
    return not is_declared and not all(map(_NO_CODE.match, lines))


def _twin(edited: list[FileDiff]) -> FileDiff | None:
    """The second of exactly two files in which one line of code gets the same edit."""
    files: dict[tuple[bytes, bytes], dict[str, FileDiff]] = defaultdict(dict)
    for diff in edited:
        for hunk in diff.hunks:
            before, after = hunk.removed.strip(), hunk.added.strip()
            is_code = not _NO_CODE.match(before) and not _NO_CODE.match(after) and before.split() != after.split()
            if hunk.old_count == hunk.new_count == 1 and is_code:
                files[before, after][diff.path] = diff
    return next(([*found.values()][1] for found in files.values() if len(found) == 2), None)


def _commit(repository: Repository, start: str, parent: str, edit: tuple[str, ...], stdin: bytes = b"") -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        _git(repository, "read-tree", start, index=index)
        if _git(repository, *edit, index=index, stdin=stdin) is None:
            return None
        tree = _git(repository, "write-tree", "--missing-ok", index=index)
    return _git(repository, "commit-tree", "-p", parent, "-m", "Update", tree or "")


def _git(repository: Repository, *arguments: str, index: Path | None = None, stdin: bytes = b"") -> str | None:
    """git's output or, if there is none, "ok"; None if it fails."""
    names = {f"GIT_{role}_{part}": "seed" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    environment = os.environ | names | ({"GIT_INDEX_FILE": str(index)} if index else {})
    folder = repository.work_tree or repository.git_dir
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, input=stdin, capture_output=True)
    return None if done.returncode else done.stdout.decode().strip() or "ok"
