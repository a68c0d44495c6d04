"""Which tracker and project an address means. This decides which host is sent a token."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from jitguard.errors import JitguardError

KINDS = ("jira", "github", "gitlab", "bugzilla")
_FORMS = (
    "Give https://github.com/OWNER/NAME, https://gitlab.com/GROUP/NAME, https://HOST/browse/KEY (Jira) or "
    "https://HOST/buglist.cgi?product=NAME (Bugzilla). For your own server, put `github:` or `gitlab:` first."
)
_SERVICES = {
    "github": r"(?:www\.|ssh\.)?github\.com|[\w-]+\.ghe\.com",
    "gitlab": r"(?:www\.|altssh\.)?gitlab\.com",
    "jira": r"[\w-]+\.atlassian\.net",
    "another service": r"(?:.+\.)?(?:bitbucket\.org|codeberg\.org|dev\.azure\.com|visualstudio\.com|gitee\.com|sr\.ht)",
}
"""The hosts of the public services."""
_REMOTES = (
    re.compile(r"(?P<scheme>[\w+]+)://(?:[^/]*@)?(?P<host>[^/:]+)(?P<port>:\d+)?/(?P<path>.+)"),
    re.compile(r"(?P<scheme>)(?:[^/]*@)?(?P<host>[^/:]{2,})(?P<port>):(?!//)(?P<path>.+)"),
)


class Tracker(NamedTuple):
    """One project in one tracker."""

    kind: str
    api: str
    """The address below which the API lies."""
    project: str

    def __str__(self) -> str:
        return f"{self.project} at {urlsplit(self.api).netloc}"


class Remote(NamedTuple):
    """A git remote on another machine, without any user name or password."""

    host: str
    path: str
    site: str | None
    """Where its web pages are. An SSH host does not tell: it may be an alias, or serve nothing but SSH."""


def parse_remote(url: str) -> Remote | None:
    """The host and path in a remote's address; None for a remote that is a local folder."""
    match = next(filter(None, (pattern.fullmatch(url.strip()) for pattern in _REMOTES)), None)
    if match is None:
        return None
    host, path = match["host"].lower(), match["path"].strip("/").removesuffix(".git")
    if match["scheme"] in ("http", "https"):
        return Remote(host, path, f"{match['scheme']}://{host}{match['port'] or ''}")
    return Remote(host, path, f"https://{host}" if service_of(host) else None)


def service_of(host: str) -> str | None:
    """The public service that a host belongs to, such as `github`."""
    return next((service for service, hosts in _SERVICES.items() if re.fullmatch(hosts, host)), None)


def parse_tracker(text: str, remote: str = "") -> Tracker:
    """The tracker at an address, which may follow its kind and a colon. A kind alone means the git remote."""
    prefix, _, rest = text.strip().partition(":")
    kind = prefix.lower() if prefix.lower() in KINDS else ""
    address = ((rest or _web_address(kind, remote)) if kind else text).strip()
    try:
        url = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        raise JitguardError("the tracker's address is not valid", _FORMS) from None
    if "@" in url.netloc:
        raise JitguardError("the tracker's address holds a user name", "Give the token in the environment instead.")
    host, path = url.hostname or "", url.path.strip("/").removesuffix(".git")
    site, service = f"{url.scheme}://{url.netloc.lower()}", service_of(host)
    product = next(iter(parse_qs(url.query).get("product", [])), "")
    kind = kind or service or ("bugzilla" if product else _kind_of_own_server(host, path))
    if service and service != kind:
        raise JitguardError(f"{host} belongs to {service}, not to {kind}", _FORMS)
    if service in ("github", "gitlab"):
        site = "https://" + re.sub(r"^(?:www|ssh|altssh)\.(?=git)", "", host)
    tracker = _tracker(kind, site, path, product) if url.scheme in ("http", "https") and host else None
    if tracker is None:
        raise JitguardError(f"cannot tell which tracker and project {f'{site}/{path}'!r} is", _FORMS)
    return tracker


def _web_address(kind: str, url: str) -> str:
    remote = parse_remote(url)
    if remote is None or kind not in ("github", "gitlab"):
        raise JitguardError(f"no git remote says where the {kind} project is", _FORMS)
    if remote.site is None:
        raise JitguardError(
            f"the remote's SSH host {remote.host} may be an alias, or not the host of the API",
            f"Give --tracker https://{kind}.com/{remote.path}, or for your own server "
            f"--tracker {kind}:https://HOST/{remote.path}.",
        )
    return f"{remote.site}/{remote.path}"


def _kind_of_own_server(host: str, path: str) -> str:
    named = re.match(r"(github|gitlab)\.(?!com\b)[\w-]+\.", host)
    return named[1] if named and "browse" not in path.split("/") else "jira"


def _tracker(kind: str, site: str, path: str, product: str) -> Tracker | None:
    if kind == "github" and (match := re.match(r"[\w.-]+/[\w.-]+", path)):
        is_hosted = service_of(urlsplit(site).netloc) == "github"
        return Tracker(kind, site.replace("://", "://api.") if is_hosted else f"{site}/api/v3", match[0])
    if kind == "gitlab" and (match := re.fullmatch(r"(?P<root>(?:.+/)?api/v4)/projects/(?P<project>[^/]+)", path)):
        return Tracker(kind, f"{site}/{match['root']}", unquote(match["project"]))
    if kind == "gitlab" and "/" in path:
        return Tracker(kind, f"{site}/api/v4", path.partition("/-/")[0])
    if kind == "bugzilla" and product:
        return Tracker(kind, f"{site}/{re.sub(r'[^/]*[.]cgi$', '', path)}".rstrip("/") + "/rest", product)
    jira = re.fullmatch(r"(?:(?P<root>.*?)/)?(?:browse|projects)/(?P<key>[A-Za-z]\w*)(?:-\d+)?(?:/.*)?", path)
    if kind == "jira" and jira:
        # Jira Cloud's pages lie below /jira/software/, but its API does not.
        root = re.sub(r"^jira/(?:software|core|servicedesk)(?:/c)?$", "", jira["root"] or "")
        return Tracker(kind, f"{site}/{root}".rstrip("/") + "/rest/api", jira["key"].upper())
    return None
