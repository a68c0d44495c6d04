"""`pre-push`: the work that a push publishes for the first time, and what it is compared with."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.gate.platforms import PullRequest
from jitguard.gate.revisions import find_ends
from jitguard.git.commits import Commit, find_commit, list_commits, merge_base, resolve
from jitguard.git.repository import Repository, decode

_TRUNKS = ("HEAD", "main", "master", "develop")
"""The branches that work usually starts from, the likeliest first. A remote's HEAD is its default branch."""
_REMOTES = "refs/remotes/"


class Push(NamedTuple):
    """One branch that a push sends."""

    head: str
    remote_ref: str = ""
    remote_tip: str = ""


class NewWork(NamedTuple):
    """Commits of a push that are judged as one change: all that `head` adds to `base`."""

    base: str
    head: str
    base_name: str
    branch: str


class _RemoteBranch(NamedTuple):
    name: str
    tip: str
    is_trunk: bool


def pushes_from_git(lines: Iterable[bytes]) -> list[Push]:
    """The pushes in the lines that git gives a pre-push hook. Tags and deletions publish no change."""
    rows = (decode(line).split()[-3:] for line in lines)
    pushes = [Push(*row) for row in rows if len(row) == 3]
    return [push for push in pushes if push.head.strip("0") and not push.remote_ref.startswith("refs/tags/")]


def push_from_manager(environment: Mapping[str, str]) -> Push:
    """The push that pre-commit or prek passes on. They read git's lines themselves, and keep only the first."""
    head = environment.get("PRE_COMMIT_TO_REF") or environment.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return Push(head, environment.get("PRE_COMMIT_REMOTE_BRANCH", ""), environment.get("PRE_COMMIT_FROM_REF", ""))


def new_work(repository: Repository, push: Push, remote: str, base: str | None) -> list[NewWork]:
    """What the push adds to `base`, or by default to all that any remote is known to have. Merges add nothing."""
    branch = push.remote_ref.removeprefix("refs/heads/") or push.head
    if base:
        return [NewWork(*find_ends(repository, PullRequest(), base, push.head), base, branch)]
    head = resolve(repository, push.head)
    published = _remote_branches(repository)
    if remote_tip := push.remote_tip and find_commit(repository, push.remote_tip):
        published.insert(0, _RemoteBranch(f"{remote}/{branch}", remote_tip, is_trunk=False))
    new = list_commits(repository, head, {known.tip for known in published})
    if all(commit.is_merge for commit in new):
        return []
    edge = {parent for commit in new for parent in commit.parents} - {commit.oid for commit in new}
    if not edge:
        raise JitguardError(
            f"{branch} shares no commit with any remote branch that this clone knows",
            "After a first push, or `git fetch`, there is something to compare with.",
        )
    forks = repository.text("merge-base", "--independent", *edge).split()
    if len(forks) == 1 and all(commit.parents for commit in new):
        stretches = [(forks[0], head)]
    else:
        # The branch merges published lines of work, so a diff against either would count the other as new.
        stretches = _between_merges(new)
    return [_compared(repository, fork, tip, branch, published) for fork, tip in stretches]


def _remote_branches(repository: Repository) -> list[_RemoteBranch]:
    """Every remote-tracking branch, the trunks first."""
    listing = repository.text(
        "for-each-ref", "--format=%(refname:lstrip=3) %(refname) %(symref) %(objectname)", _REMOTES
    )
    rows = (line.split(" ") for line in listing.split("\n") if line)
    ranks = {trunk: rank for rank, trunk in enumerate(_TRUNKS)}
    ranked = sorted((ranks.get(short, len(ranks)), target or name, oid) for short, name, target, oid in rows)
    return [_RemoteBranch(name.removeprefix(_REMOTES), oid, rank < len(ranks)) for rank, name, oid in ranked]


def _between_merges(commits: list[Commit]) -> list[tuple[str, str]]:
    """The base and tip of each unbroken line of ordinary commits. `commits` has parents first."""
    bases: dict[str, str] = {}
    for commit in commits:
        if len(commit.parents) == 1:
            (parent,) = commit.parents
            bases[commit.oid] = bases.pop(parent, parent)
    return [(base, tip) for tip, base in bases.items()]


def _compared(repository: Repository, fork: str, tip: str, branch: str, published: list[_RemoteBranch]) -> NewWork:
    """The work from `fork` to `tip`, against the remote branch that it most likely starts from."""
    # As in the gate, a trunk's newest commit gives the settings, and the diff still starts at the fork.
    trunks = (known for known in published if known.is_trunk and _forks_at(repository, known.tip, tip, fork))
    known = next(trunks, None) or next((known for known in published if known.tip == fork), None)
    return NewWork(known.tip, tip, known.name, branch) if known else NewWork(fork, tip, f"commit {fork[:10]}", branch)


def _forks_at(repository: Repository, trunk: str, tip: str, fork: str) -> bool:
    try:
        return merge_base(repository, trunk, tip) == fork
    except JitguardError:
        # Another remote may hold an unrelated project.
        return False
