"""The token in the environment, in the form that a tracker takes."""

import os
import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import urlsplit

from jitguard.errors import JitguardError
from jitguard.issues.trackers.address import Tracker

TOKEN_VARIABLES = {
    "jira": ("JIRA_TOKEN", "JIRA_API_TOKEN"),
    "github": ("GITHUB_TOKEN", "GH_TOKEN"),
    "gitlab": ("GITLAB_TOKEN",),
    "bugzilla": ("BUGZILLA_API_KEY",),
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Credentials(NamedTuple):
    """A token, and the headers that carry it. Both are empty for an anonymous visitor."""

    token: str
    headers: dict[str, str]

    @property
    def secrets(self) -> list[str]:
        """What no message may show."""
        return [secret for secret in (*(value.split()[-1] for value in self.headers.values()), self.token) if secret]

    def __repr__(self) -> str:
        return "Credentials(...)"


ANONYMOUS = Credentials("", {})


def credentials_for(tracker: Tracker) -> Credentials:
    """The environment's token. Call this only for a tracker that the user chose."""
    variable = next((name for name in TOKEN_VARIABLES[tracker.kind] if os.environ.get(name, "").strip()), None)
    if variable is None:
        return ANONYMOUS
    token, url = os.environ[variable].strip(), urlsplit(tracker.api)
    if not re.fullmatch(r"[!-~]+", token):
        raise JitguardError(f"{variable} holds a blank or a character that no token has", "Copy the token again.")
    if url.scheme != "https" and url.hostname not in _LOOPBACK:
        raise JitguardError(f"{variable} would travel unencrypted", "Use an https address, or unset the variable.")
    if tracker.kind == "gitlab":
        return Credentials(token, {"PRIVATE-TOKEN": token})
    if tracker.kind == "jira" and (email := os.environ.get("JIRA_EMAIL", "").strip()):
        return Credentials(token, {"Authorization": f"Basic {b64encode(f'{email}:{token}'.encode()).decode()}"})
    own_header = {"X-BUGZILLA-API-KEY": token} if tracker.kind == "bugzilla" else {}
    return Credentials(token, {"Authorization": f"Bearer {token}", **own_header})
