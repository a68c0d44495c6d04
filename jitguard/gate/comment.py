"""One comment on a pull request, updated in place."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import requests

from jitguard.errors import JitguardError
from jitguard.gate.platforms import PullRequest

MARK = "<!-- jitguard gate -->"
_MAX_PAGES = 30
_TIMEOUT_SECONDS = 10


class _Thread(NamedTuple):
    """Where a pull request's comments are. Addresses come from the runner, never from the repository."""

    api: str
    comments: str
    one_comment: str
    edit_method: str
    author_key: str
    token_variable: str
    permission: str


def post_comment(request: PullRequest, text: str, environment: Mapping[str, str]) -> None:
    thread = _thread(request, environment)
    token = environment.get(thread.token_variable, "").strip()
    if not token:
        raise JitguardError(f"{thread.token_variable} is not set", thread.permission)
    if not (token.isascii() and token.isprintable()):
        raise JitguardError(f"{thread.token_variable} is not a token", "Set it again.")

    def sign(prepared: requests.PreparedRequest) -> requests.PreparedRequest:
        prepared.headers["Authorization"] = f"Bearer {token}"
        return prepared

    body = {"body": f"{MARK}\n{text}"}
    try:
        with requests.Session() as session:
            # As `auth`, the token is not replaced by an entry in .netrc.
            session.auth = sign
            earlier = _own_comment(session, thread)
            if earlier is None:
                _call(session, "POST", thread.comments, json=body)
            else:
                _call(session, thread.edit_method, f"{thread.one_comment}/{earlier}", json=body)
    except requests.HTTPError as error:
        status = error.response.status_code
        advice = thread.permission if status in (401, 403, 404) else "The next run tries again."
        raise JitguardError(f"{thread.api} answered {status}", advice) from None
    except (requests.RequestException, ValueError, KeyError, TypeError, AttributeError) as error:
        raise JitguardError(f"{thread.api} gave no usable answer ({type(error).__name__})") from None


def _thread(request: PullRequest, environment: Mapping[str, str]) -> _Thread:
    if not request.number:
        raise JitguardError("this job is for no pull request")
    try:
        if request.platform == "github":
            api = environment["GITHUB_API_URL"].rstrip("/")
            issues = f"{api}/repos/{environment['GITHUB_REPOSITORY']}/issues"
            permission = "It takes `pull-requests: write`, which pull requests from forks never get."
            comments = f"{issues}/{request.number}/comments"
            return _Thread(api, comments, f"{issues}/comments", "PATCH", "user", "GITHUB_TOKEN", permission)
        api = environment["CI_API_V4_URL"].rstrip("/")
        notes = f"{api}/projects/{environment['CI_MERGE_REQUEST_PROJECT_ID']}/merge_requests/{request.number}/notes"
    except KeyError as error:
        raise JitguardError(f"the runner did not set {error.args[0]}") from None
    return _Thread(api, notes, notes, "PUT", "author", "GITLAB_TOKEN", "It takes a token with the `api` scope.")


def _own_comment(session: requests.Session, thread: _Thread) -> int | None:
    """Anyone can write the mark, and could rewrite a verdict that was put in their comment."""
    try:
        own_id = _call(session, "GET", f"{thread.api}/user").json()["id"]
    except requests.HTTPError:
        # A workflow's token belongs to no user, and writes as a bot.
        own_id = None
    for comment in _comments(session, thread):
        author = comment.get(thread.author_key) or {}
        is_own = author.get("type") == "Bot" if own_id is None else author.get("id") == own_id
        if is_own and (comment.get("body") or "").startswith(MARK):
            return int(comment["id"])
    return None


def _comments(session: requests.Session, thread: _Thread) -> Iterator[dict[str, Any]]:
    url = f"{thread.comments}?per_page=100"
    for _ in range(_MAX_PAGES):
        response = _call(session, "GET", url)
        yield from response.json()
        url = response.links.get("next", {}).get("url", "")
        # The token goes to no other host.
        if not url.startswith(f"{thread.api}/"):
            return


def _call(session: requests.Session, method: str, url: str, **options: Any) -> requests.Response:
    response = session.request(method, url, timeout=_TIMEOUT_SECONDS, allow_redirects=False, **options)
    if response.status_code >= 300:
        raise requests.HTTPError(response=response)
    return response
