"""Revisions, ranges and commit headers."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.repository import NOT_FOUND, GitError, Repository

_FORMAT = "--format=%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%B%x00"
_LATEST_TIME = 2**37


class Author(NamedTuple):
    name: str
    email: str
    time: int
    """The author date, in seconds since 1970."""


class Commit(NamedTuple):
    """A commit's header and message, without its diff."""

    oid: str
    parents: tuple[str, ...]
    author: Author
    commit_time: int
    message: str

    @property
    def subject(self) -> str:
        return self.message.lstrip().partition("\n")[0].rstrip()

    @property
    def parent(self) -> str | None:
        """The first parent, if there is one."""
        return self.parents[0] if self.parents else None

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def find_commit(repository: Repository, revision: str) -> str | None:
    """The full id of the commit that `revision` names, or None."""
    # Two steps, because a suffix would become part of a name such as `:/text`.
    named = repository.read_object(revision)
    found = named and repository.read_object(f"{named[0]}^{{commit}}")
    return found[0] if found else None


def resolve(repository: Repository, revision: str) -> str:
    """As `find_commit`, but an unknown revision is an error."""
    if oid := find_commit(repository, revision):
        return oid
    if revision == "HEAD":
        raise JitguardError("this branch has no commits yet", "Make a commit first.")
    hint = "Run `git fetch --unshallow`." if repository.is_shallow else "Check the name, or fetch it."
    raise JitguardError(f"unknown revision {revision!r}", hint)


def resolve_range(repository: Repository, text: str) -> tuple[str, str]:
    """The two ends of `A..B` or `A...B`; an empty end is HEAD."""
    ends = re.split(r"\.\.\.?", text)
    if len(ends) != 2:
        raise JitguardError(f"{text!r} is not a range", "Write it as A..B, such as main..HEAD.")
    return resolve(repository, ends[0] or "HEAD"), resolve(repository, ends[1] or "HEAD")


def merge_base(repository: Repository, one: str, other: str) -> str:
    try:
        return repository.text("merge-base", one, other)
    except GitError as error:
        if error.exit_code != NOT_FOUND:
            raise
        hint = "Run `git fetch --unshallow`." if repository.is_shallow else "Name two related revisions."
        raise JitguardError(f"{one[:10]} and {other[:10]} have no common ancestor here", hint) from None


def list_commits(
    repository: Repository, tip: str, exclude: Iterable[str] = (), *, timeout: float | None = None
) -> list[Commit]:
    """The commits reachable from `tip` but not from `exclude`, parents first."""
    revisions = [tip, *(f"^{oid}" for oid in exclude)]
    return _headers(repository, revisions, "--topo-order", "--reverse", "--ignore-missing", timeout=timeout)


def first_parent_line(repository: Repository, tip: str, base: str) -> list[Commit]:
    """The commits that were made on `tip`'s own branch and are not in `base`, oldest first."""
    return _headers(repository, [tip, f"^{base}"], "--first-parent", "--topo-order", "--reverse")


def commits_touching(repository: Repository, tip: str, paths: Sequence[str], *, timeout: float | None) -> list[Commit]:
    """The non-merge commits up to `tip` that changed any of `paths`, newest first."""
    return _headers(repository, [tip], "--no-merges", timeout=timeout, paths=paths)


def latest_commits(repository: Repository, tip: str, count: int, *, timeout: float | None) -> list[Commit]:
    """The newest non-merge commits up to `tip`."""
    return _headers(repository, [tip], "--no-merges", f"--max-count={count}", timeout=timeout)


def read_commits(repository: Repository, oids: Iterable[str]) -> list[Commit]:
    """The headers of the given commits, in the given order, each once."""
    return _headers(repository, oids, "--no-walk=unsorted")


def refuse_if_cut_off(repository: Repository, commit: Commit) -> None:
    """Raise for a shallow clone's oldest commit, whose diff would be the whole tree."""
    if repository.is_shallow and not commit.parents:
        header = (repository.blob(commit.oid) or b"").partition(b"\n\n")[0]
        if b"\nparent " in header:
            raise JitguardError(
                f"this shallow clone lacks the parent of {commit.oid[:10]}", "Run `git fetch --unshallow`."
            )


def replacements(repository: Repository) -> str:
    """The `git replace` refs, which can change what a commit id stands for."""
    return repository.text("for-each-ref", "--format=%(refname) %(objectname)", "refs/replace/")


def next_author(repository: Repository) -> Author:
    """The author that `git commit` would record now."""
    try:
        identity, seconds, _ = repository.text("var", "GIT_AUTHOR_IDENT").rsplit(" ", 2)
    except GitError:
        return Author("", "", int(time.time()))
    name, _, email = identity.encode(errors="surrogateescape").decode(errors="replace").rpartition("<")
    return Author(name.strip(), email.removesuffix(">"), _seconds(seconds))


def is_merging(repository: Repository) -> bool:
    return os.path.exists(os.path.join(repository.git_dir, "MERGE_HEAD"))


def prepared_messages(repository: Repository) -> list[str]:
    """The message that `git revert` or `git cherry-pick` has left for the next commit, if any."""
    try:
        with open(os.path.join(repository.git_dir, "MERGE_MSG"), encoding="utf-8", errors="replace") as stream:
            return [stream.read()]
    except FileNotFoundError:
        return []


def literal_paths(paths: Iterable[str]) -> list[str]:
    """Pathspecs that match these paths and nothing else."""
    return [f":(top,literal){path}" for path in paths]


def _headers(
    repository: Repository,
    revisions: Iterable[str],
    *options: str,
    timeout: float | None = None,
    paths: Sequence[str] = (),
) -> list[Commit]:
    request = "".join(f"{revision}\n" for revision in revisions).encode()
    if not request:
        return []
    output = repository.run(
        "rev-list",
        *options,
        "--encoding=UTF-8",
        _FORMAT,
        "--stdin",
        "--",
        *literal_paths(paths),
        stdin=request,
        timeout=timeout,
    )
    fields = iter(output.split(b"\0"))
    del output
    texts = (field.decode(errors="replace") for field in fields)
    return [
        Commit(head.split()[1], tuple(parents.split()), Author(name, email, _seconds(at)), _seconds(ct), body)
        for head, parents, name, email, at, ct, body in zip(*[texts] * 7, strict=False)
    ]


def _seconds(text: str) -> int:
    """Old importers wrote empty and absurd dates."""
    return min(int(text), _LATEST_TIME) if text.isdigit() else 0
