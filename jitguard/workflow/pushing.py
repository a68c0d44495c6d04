"""`pre-push`: which changes a push publishes, and the base that each will be judged against."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from jitguard.ci.platforms import PullRequest
from jitguard.ci.revisions import find_ends
from jitguard.errors import JitguardError
from jitguard.git.commits import find_commit
from jitguard.git.repository import Repository, decode
from jitguard.review.verdict import Verdict
from jitguard.workflow.gating import gate


class Push(NamedTuple):
    head: str
    remote_ref: str = ""
    remote_tip: str = ""


def pushes_from_git(lines: Iterable[bytes]) -> list[Push]:
    """From the lines that git gives a pre-push hook. Tags and deletions publish no change."""
    rows = (decode(line).split()[-3:] for line in lines)
    pushes = [Push(*row) for row in rows if len(row) == 3]
    return [push for push in pushes if push.head.strip("0") and not push.remote_ref.startswith("refs/tags/")]


def push_from_manager(environment: Mapping[str, str]) -> Push:
    """pre-commit and prek read git's lines themselves, and pass on the first."""
    head = environment.get("PRE_COMMIT_TO_REF") or environment.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return Push(head, environment.get("PRE_COMMIT_REMOTE_BRANCH", ""), environment.get("PRE_COMMIT_FROM_REF", ""))


def judge(push: Push, remote: str, base: str | None, fail_above: float | None) -> Verdict:
    with Repository() as repository:
        ends = find_ends(repository, PullRequest(), base or _base_of(repository, remote, push), push.head)
    return gate(*ends, overrides={"fail_above": fail_above})


def _base_of(repository: Repository, remote: str, push: Push) -> str:
    """The remote's default branch, as for a pull request; failing that, what the pushed branch held before."""
    defaults = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", "main", "master")]
    for revision in filter(None, (*defaults, push.remote_tip)):
        if found := find_commit(repository, revision):
            return found
    raise JitguardError(
        "the remote has no known default branch to compare with",
        "If it has one, run `git remote set-head REMOTE --auto`.",
    )
