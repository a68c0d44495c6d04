"""Which tracker and project an address means, and the token that goes with it."""

import os
import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from jitguard.errors import JitguardError

TOKEN_VARIABLES = {
    "jira": ("JIRA_TOKEN", "JIRA_API_TOKEN"),
    "github": ("GITHUB_TOKEN", "GH_TOKEN"),
    "gitlab": ("GITLAB_TOKEN",),
    "bugzilla": ("BUGZILLA_API_KEY",),
}
_FORMS = (
    "Give https://github.com/OWNER/NAME, https://gitlab.com/GROUP/NAME, https://HOST/browse/KEY (Jira) or "
    "https://HOST/buglist.cgi?product=NAME (Bugzilla). For your own server, put `github:` or `gitlab:` first."
)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Tracker(NamedTuple):
    kind: str
    api: str
    """The address below which the API lies."""
    project: str

    def __str__(self) -> str:
        return f"{self.project} at {urlsplit(self.api).netloc}"


class Credentials(NamedTuple):
    headers: dict[str, str]
    parameters: dict[str, str]
    secrets: tuple[str, ...]

    def __repr__(self) -> str:
        return "Credentials(...)"


ANONYMOUS = Credentials({}, {}, ())


def web_address(remote: str) -> str:
    """A git remote's address as a browser would show it, without any user name or password."""
    if match := re.fullmatch(r"(?:ssh|git)://(?:[^/]*@)?([^/:]+)(?::\d+)?/(.+)|(?:[^/]*@)?([^/:]+):(?!//)(.+)", remote):
        return f"https://{match[1] or match[3]}/{(match[2] or match[4]).lstrip('/')}"
    return re.sub(r"(?<=://)[^/]*@", "", remote)


def parse_tracker(text: str, remote: str = "") -> Tracker:
    """`text` is a project's address, perhaps after its kind and a colon. A kind alone means the git remote."""
    prefix, _, rest = text.strip().partition(":")
    kind, address = (prefix.lower(), rest or web_address(remote)) if prefix.lower() in TOKEN_VARIABLES else ("", text)
    try:
        url = urlsplit(address.strip() if "://" in address else f"https://{address.strip()}")
    except ValueError:
        raise JitguardError("the tracker's address is not valid", _FORMS) from None
    if "@" in url.netloc:
        raise JitguardError("the tracker's address holds a user name", "Give the token in the environment instead.")
    host, path = url.netloc.lower(), url.path.strip("/").removesuffix(".git")
    site = f"{url.scheme}://{host}"
    jira = re.fullmatch(r"(?:(.*?)/)?(?:browse|projects)/([A-Za-z]\w*)(?:-\d+)?(?:/.*)?", path)
    product = parse_qs(url.query).get("product")
    kind = kind or next((name for name in ("github", "gitlab") if name in host), "bugzilla" if product else "jira")
    if url.scheme in ("http", "https") and host:
        if kind == "github" and (match := re.match(r"[\w.-]+/[\w.-]+", path)):
            is_public = host.removeprefix("www.") == "github.com"
            return Tracker(kind, "https://api.github.com" if is_public else f"{site}/api/v3", match[0])
        if kind == "gitlab" and (match := re.fullmatch(r"(?:(.+)/)?api/v4/projects/([^/]+)", path)):
            return Tracker(kind, f"{site}/{match[1] or ''}".rstrip("/") + "/api/v4", unquote(match[2]))
        if kind == "gitlab" and "/" in path:
            return Tracker(kind, f"{site}/api/v4", path.partition("/-/")[0])
        if kind == "bugzilla" and product:
            return Tracker(kind, f"{site}/{re.sub(r'[^/]*[.]cgi$', '', path)}".rstrip("/") + "/rest", product[0])
        if kind == "jira" and jira:
            # Jira Cloud's pages lie below /jira/software/, but its API does not.
            context = re.sub(r"^jira/(?:software|core|servicedesk)(?:/c)?$", "", jira[1] or "")
            return Tracker(kind, f"{site}/{context}".rstrip("/") + "/rest/api", jira[2].upper())
    raise JitguardError(f"cannot tell which tracker and project {f'{site}/{path}'!r} is", _FORMS)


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
    if tracker.kind == "bugzilla":
        # Stock Bugzilla takes its key only as a parameter.
        return Credentials({}, {"api_key": token}, (token,))
    if tracker.kind == "jira" and (email := os.environ.get("JIRA_EMAIL", "").strip()):
        pair = b64encode(f"{email}:{token}".encode()).decode()
        return Credentials({"Authorization": f"Basic {pair}"}, {}, (token, pair))
    header = {"PRIVATE-TOKEN": token} if tracker.kind == "gitlab" else {"Authorization": f"Bearer {token}"}
    return Credentials(header, {}, (token,))
