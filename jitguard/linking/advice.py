"""What a history suggests about its tracker, and about an export that was read."""

import re
from collections import Counter
from collections.abc import Sequence

from jitguard.git.commits import Commit
from jitguard.issues.trackers.address import parse_remote, service_of

_NEWEST = 2000
_FEWEST = 5
_NO_PROJECTS = frozenset("UTF SHA ISO CVE RFC CWE GH JDK PEP JSR HTTP TLS AES MD GHSA RUSTSEC".split())
_ZONE_STEP = 900


def jira_project(commits: Sequence[Commit]) -> str | None:
    """The key that a tenth or more of the newest messages use."""
    newest = commits[-_NEWEST:]
    keys = {key for commit in newest for key in re.findall(r"\b([A-Z][A-Z\d]+)-(\d+)\b", commit.message)}
    counts = Counter(project for project, _ in keys if project not in _NO_PROJECTS)
    return next((project for project, n in counts.most_common(1) if n >= max(_FEWEST, len(newest) / 10)), None)


def suggest_tracker(commits: Sequence[Commit], remote: str) -> str | None:
    """The value of `--tracker` that the messages or the remote point to."""
    text = "\n".join(commit.message for commit in commits[-_NEWEST:])
    if project := jira_project(commits):
        site = re.search(rf"https?://[\w./:-]+/browse/{project}", text)
        return site[0] if site else f"https://HOST/browse/{project}"
    sites = Counter(re.findall(r"(https?://[\w./:-]+/)show_bug\.cgi|(https?://bug[\w.-]+/)\d", text))
    for site_parts, count in sites.most_common(1):
        if count >= _FEWEST:
            return f"'{''.join(site_parts)}buglist.cgi?product=NAME'"
    return _tracker_at(remote)


def _tracker_at(url: str) -> str | None:
    if remote := parse_remote(url):
        for kind in ("github", "gitlab"):
            if service_of(remote.host) == kind:
                return kind
            if kind in remote.host:
                return f"{kind}:{remote.site or 'https://HOST'}/{remote.path}"
    return None


def steady_offset(waits: Sequence[int]) -> int | None:
    """The seconds by which issues seem to be resolved too late, given the time from each linked commit.

    Many issues are resolved within minutes of their fix. A wrong zone moves that peak by whole quarter hours.
    """
    peaks = Counter((wait + 60) // _ZONE_STEP * _ZONE_STEP for wait in waits if abs(wait) < 15 * 3600)
    for offset, count in peaks.most_common(1):
        if abs(offset) >= 3000 and count >= max(_FEWEST, len(waits) / 10, 3 * peaks[0]):
            return offset
    return None
