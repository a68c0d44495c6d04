"""The two commits that the gate compares, found in whatever clone the platform made."""

from jitguard.errors import JitguardError
from jitguard.gate.platforms import PullRequest
from jitguard.git import commits as git
from jitguard.git.repository import Repository


def find_ends(
    repository: Repository, request: PullRequest, base: str | None = None, head: str | None = None
) -> tuple[str, str]:
    """The ids of the base and the head, with all the history between them. Arguments overrule the platform."""
    if not (request.base if base is None else base):
        raise JitguardError(
            "there is no base to compare with: none was given, and this is not a pull request's job",
            f"Pass --base REV, such as --base origin/main. {request.fetch_advice}",
        )
    head_id = _find(repository, request, "head", head or request.head)
    base_id = _find(repository, request, "base", base) if base else _target_tip(repository, request, head_id)
    try:
        git.merge_base(repository, base_id, head_id)
        if repository.is_shallow:
            for commit in git.list_commits(repository, head_id, [base_id]):
                git.refuse_if_cut_off(repository, commit)
    except JitguardError as error:
        if not repository.is_shallow:
            raise
        raise JitguardError(
            f"this clone is too shallow to find the merge base: {error.cause}", request.fetch_advice
        ) from None
    return base_id, head_id


def _target_tip(repository: Repository, request: PullRequest, head: str) -> str:
    """The newest known commit of the target branch, since an old one has old settings.

    GitHub's base can lag behind its own trial merge, and GitLab's may be where the author chose to branch.
    """
    if merge := request.merge and git.find_commit(repository, request.merge):
        parents = git.read_commits(repository, [merge])[0].parents
        if parents[1:] == (head,):
            return parents[0]
    named = _find(repository, request, "base", request.base)
    tip = request.target_ref and git.find_commit(repository, request.target_ref)
    # A job that is run again after the merge finds the change on the branch already.
    if tip and _contains(repository, tip, named) and not _contains(repository, tip, head):
        return tip
    return named


def _contains(repository: Repository, tip: str, commit: str) -> bool:
    return not git.list_commits(repository, commit, [tip])


def _find(repository: Repository, request: PullRequest, role: str, revision: str) -> str:
    if found := git.find_commit(repository, revision):
        return found
    clone = "shallow clone" if repository.is_shallow else "clone"
    advice = request.head_advice if revision == request.head else request.fetch_advice
    raise JitguardError(f"the {role} {revision} is not in this {clone}", advice)
