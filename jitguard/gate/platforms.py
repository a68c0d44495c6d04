"""What GitHub Actions and GitLab CI tell a job about its pull request."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.review.hosts import Host, Platform

_FETCH_SETTINGS: dict[Platform | None, str] = {
    "github": "Set `fetch-depth: 0` on the actions/checkout step.",
    "gitlab": "Set `GIT_DEPTH: 0` in the job's variables.",
    None: "Fetch the base branch and the whole history: `git fetch --unshallow` in a shallow clone, "
    "`fetch-depth: 0` on GitHub Actions, `GIT_DEPTH: 0` on GitLab CI.",
}


class PullRequest(NamedTuple):
    """What a CI platform says about the pull request.

    Revisions as the platform names them; the clone may lack any of them. Unknown ones are empty.
    """

    platform: Platform | None = None
    number: str = ""
    base: str = ""
    head: str = "HEAD"
    merge: str = ""
    """What may be the platform's trial merge of `head` into the target branch."""
    target_ref: str = ""
    """The target branch in this clone. Empty where `origin` may be a fork, whose branches prove nothing."""
    labels: tuple[str, ...] = ()
    is_head_unfetched: bool = False
    """Whether the platform leaves `head` out of even a full clone, as for a fork under `pull_request_target`."""

    @property
    def fetch_advice(self) -> str:
        return _FETCH_SETTINGS[self.platform]

    @property
    def head_advice(self) -> str:
        """How to get `head` into the clone."""
        if not self.is_head_unfetched:
            return self.fetch_advice
        return (
            "Under pull_request_target, actions/checkout does not fetch a fork's commits. Use the pull_request event, "
            f"or add a step that runs `git fetch origin pull/{self.number}/head`, which checks nothing out."
        )


def find_pull_request(environment: Mapping[str, str]) -> PullRequest:
    """The pull request that this job runs for. It has no base if there is none."""
    if environment.get("GITHUB_EVENT_PATH"):
        return _on_github(environment)
    if environment.get("GITLAB_CI") or environment.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        return _on_gitlab(environment)
    return PullRequest()


def find_host(environment: Mapping[str, str]) -> Host | None:
    """The repository's pages, as the runner names them. A pull request's commits are there even if from a fork."""
    if (server := environment.get("GITHUB_SERVER_URL")) and (name := environment.get("GITHUB_REPOSITORY")):
        return Host("github", f"{server.rstrip('/')}/{name}")
    project = environment.get("CI_MERGE_REQUEST_PROJECT_URL") or environment.get("CI_PROJECT_URL")
    return Host("gitlab", project) if project else None


def _on_github(environment: Mapping[str, str]) -> PullRequest:
    path = environment["GITHUB_EVENT_PATH"]
    try:
        with open(path, "rb") as stream:
            event = json.load(stream)
        if group := event.get("merge_group"):
            return PullRequest("github", base=str(group["base_sha"]), head=str(group["head_sha"]))
        if not (request := event.get("pull_request")):
            return PullRequest("github")
        base, head = request["base"], request["head"]
        source, target = ((side.get("repo") or {}).get("full_name") for side in (head, base))
        return PullRequest(
            "github",
            number=str(request.get("number") or event.get("number") or ""),
            base=str(base["sha"]),
            head=str(head["sha"]),
            merge=environment.get("GITHUB_SHA", "HEAD"),
            target_ref=_remote_branch(base.get("ref")) if source and source == target else "",
            labels=tuple(str(label["name"]) for label in request.get("labels") or ()),
            is_head_unfetched=source != target and environment.get("GITHUB_EVENT_NAME") == "pull_request_target",
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise JitguardError(
            f"cannot read the pull request from the event file {path}: {error!r}",
            "Check GITHUB_EVENT_PATH, or unset it and pass --base.",
        ) from None


def _on_gitlab(environment: Mapping[str, str]) -> PullRequest:
    def variable(name: str) -> str:
        return environment.get(f"CI_MERGE_REQUEST_{name}", "")

    if not (variable("IID") or variable("DIFF_BASE_SHA")):
        return PullRequest("gitlab")
    runs_in_fork = environment.get("CI_PROJECT_ID", "") != variable("PROJECT_ID")
    target_ref = "" if runs_in_fork else _remote_branch(variable("TARGET_BRANCH_NAME"))
    return PullRequest(
        "gitlab",
        number=variable("IID"),
        # The two BRANCH_SHA variables are set only where CI_COMMIT_SHA is a trial merge.
        base=variable("TARGET_BRANCH_SHA") or variable("DIFF_BASE_SHA") or target_ref,
        head=variable("SOURCE_BRANCH_SHA") or environment.get("CI_COMMIT_SHA", "HEAD"),
        merge=environment.get("CI_COMMIT_SHA", ""),
        target_ref=target_ref,
        labels=tuple(filter(None, variable("LABELS").split(","))),
    )


def _remote_branch(name: str | None) -> str:
    return f"refs/remotes/origin/{name}" if name else ""
