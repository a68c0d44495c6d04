"""Talking to a tracker: retries, rate limits, and errors that name their cause but never a token or an address."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from jitguard import __version__
from jitguard.errors import JitguardError
from jitguard.issues.trackers.address import Tracker
from jitguard.issues.trackers.credentials import TOKEN_VARIABLES, Credentials

TIMEOUT_SECONDS = (10.0, 60.0)
"""To connect, and between two bytes of an answer."""
_ATTEMPTS = 5
_RETRY = Retry(
    total=_ATTEMPTS - 1,
    other=0,
    backoff_factor=1,
    status_forcelist=range(500, 600),
    allowed_methods=("GET", "POST"),
    raise_on_status=False,
    respect_retry_after_header=False,
)
"""For failures. Rate limits are waited out apart, since trackers also announce them in bodies and own headers."""
_MAX_REDIRECTS = 5
_USUAL_WAIT = 60
_LONGEST_WAIT = 300
_RESUME = "Run it again later; it resumes where it stopped."


class Reply(NamedTuple):
    """An answer's JSON, and the address of the next page."""

    document: Any
    next_url: str | None


class Refused(JitguardError):
    """An answer with an error status."""

    def __init__(self, status: int, cause: str, next_step: str) -> None:
        super().__init__(cause, next_step)
        self.status = status


class Connection:
    """A session with one tracker, which sends nothing to any other host."""

    def __init__(self, tracker: Tracker, credentials: Credentials, note: Callable[[str], None]) -> None:
        self.tracker = tracker
        self.has_token = bool(credentials.token)
        self.credentials, self._note = credentials, note
        self._session = requests.Session()
        self._session.headers.update({"Accept": "application/json", "User-Agent": f"jitguard/{__version__}"})
        self._session.mount(f"{urlsplit(tracker.api).scheme}://", HTTPAdapter(max_retries=_RETRY))
        # Without an authenticator of its own, requests would replace the token with an entry of .netrc.
        self._session.auth = lambda request: request

    def close(self) -> None:
        self._session.close()

    def ask(self, url: str, parameters: Mapping[str, Any] | None = None, body: Any = None) -> Reply:
        """GET, or POST `body`. Redirects and further pages are followed only on the tracker's own host."""
        for _ in range(_MAX_REDIRECTS):
            if _origin(url) != _origin(self.tracker.api):
                host = self.quoted(urlsplit(url).hostname)
                raise JitguardError(
                    f"{self.tracker} leads to another address, {host}, perhaps a login page",
                    f"If the tracker moved, give its new address. {self._token_advice}",
                )
            response = self._send(url, parameters or {}, body)
            if not response.is_redirect:
                following = response.links.get("next", {}).get("url")
                return Reply(self._document(response), following and urljoin(url, following))
            url = urljoin(url, response.headers["Location"])
            repeated = dict(parse_qsl(urlsplit(url).query))
            parameters = {name: value for name, value in (parameters or {}).items() if name not in repeated}
        raise JitguardError(f"{self.tracker} redirects without end, perhaps to a login page", self._token_advice)

    def records(self, document: Any, key: str | None = None) -> list[dict[str, Any]]:
        """The list that a reply is, or holds under `key`."""
        found = document.get(key) if key and isinstance(document, dict) else document
        if not isinstance(found, list) or not all(isinstance(record, dict) for record in found):
            raise JitguardError(f"{self.tracker} did not answer as {self.tracker.kind} does", "Check the address.")
        return found

    def quoted(self, words: object) -> str:
        """What a server said, fit for a message: some repeat the token that they reject."""
        text = str(words)
        for secret in self.credentials.secrets:
            text = text.replace(secret, "***")
        return " ".join(text.split())[:200]

    @property
    def _token_advice(self) -> str:
        variable = TOKEN_VARIABLES[self.tracker.kind][0]
        variable += " (and JIRA_EMAIL, for Jira Cloud)" * (self.tracker.kind == "jira")
        if self.has_token:
            return f"Check that {variable} has not expired and may read the project."
        return f"For a private project, set {variable} and give the address with --tracker."

    def _send(self, url: str, parameters: Mapping[str, Any], body: Any) -> requests.Response:
        problem = f"{self.tracker} limits the rate of requests"
        advice = "" if self.has_token else f" A token in {TOKEN_VARIABLES[self.tracker.kind][0]} allows more."
        for attempt in range(1, _ATTEMPTS + 1):
            response = self._request(url, parameters, body)
            if not _is_limited(response):
                return response
            wait = _asked_wait(response.headers)
            if wait > _LONGEST_WAIT:
                raise JitguardError(f"{problem} for {wait / 60:.0f} more minutes", _RESUME + advice)
            if attempt < _ATTEMPTS:
                self._note(f"{problem}; trying again in {wait:.0f} s")
                time.sleep(wait)
        raise JitguardError(problem, _RESUME + advice)

    def _request(self, url: str, parameters: Mapping[str, Any], body: Any) -> requests.Response:
        try:
            return self._session.request(
                "GET" if body is None else "POST",
                url,
                params=parameters,
                json=body,
                headers=self.credentials.headers,
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.exceptions.SSLError:
            raise JitguardError(
                f"no trusted TLS connection to {self.tracker}", "For a private authority, set REQUESTS_CA_BUNDLE."
            ) from None
        except requests.RequestException:
            # The error's own text holds the address, which can hold a key.
            raise JitguardError(
                f"{self.tracker} cannot be reached, or did not finish its answer",
                f"Check the address and the network. {_RESUME}",
            ) from None

    def _document(self, response: requests.Response) -> Any:
        status, document = response.status_code, None
        if status >= 500:
            raise JitguardError(f"{self.tracker} failed with HTTP {status}", _RESUME)
        with suppress(ValueError):
            document = response.json()
        fields = document if isinstance(document, dict) else {}
        said = fields.get("errorMessages") or fields.get("message") or fields.get("error")
        detail = f": {self.quoted(said)}" if said else ""
        # Jira serves a bad token as it would an anonymous visitor, and says so only here.
        login = response.headers.get("X-Seraph-LoginReason", "")
        if status == 401 or "FAILED" in login or "DENIED" in login:
            cause = "rejected the token" if self.has_token else "needs a token"
            raise Refused(401, f"{self.tracker} {cause}{detail}", self._token_advice)
        if status >= 400 or fields.get("error") is True:
            cause = {403: "denied access", 404: "was not found"}.get(status, "refused the request")
            advice = f"Check the address and the project's name or key. {self._token_advice}"
            raise Refused(status, f"{self.tracker} {cause} (HTTP {status}){detail}", advice)
        if document is None:
            what = "a web page, perhaps a login page" if response.content.lstrip()[:1] == b"<" else "no JSON"
            what = what if response.content.strip() else "an empty reply"
            raise JitguardError(f"{self.tracker} sent {what}", f"Check the address. {self._token_advice}")
        return document


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower().removesuffix({"https": ":443"}.get(parts.scheme, ":80"))


def _is_limited(response: requests.Response) -> bool:
    """GitHub also reports a limit as 403, and in GraphQL as 200."""
    is_spent = response.headers.get("X-RateLimit-Remaining") == "0"
    if response.status_code == 403:
        return is_spent or "Retry-After" in response.headers or b"rate limit" in response.content.lower()
    if response.status_code == 503:
        return "Retry-After" in response.headers
    return response.status_code == 429 or (is_spent and b'"RATE_LIMIT' in response.content[:200])


def _asked_wait(headers: Mapping[str, str]) -> float:
    if (after := headers.get("Retry-After", "")).isdecimal():
        return float(after)
    is_spent = headers.get("X-RateLimit-Remaining", "0") == "0"
    reset = headers.get("X-RateLimit-Reset") or headers.get("RateLimit-Reset") or ""
    with suppress(ValueError):
        if after:
            return max(0, parsedate_to_datetime(after).timestamp() - time.time())
        if is_spent:
            moment = float(reset) if reset.isdecimal() else datetime.fromisoformat(reset).timestamp()
            return max(0, moment - time.time()) + 1
    return _USUAL_WAIT
