"""The parts of an issue's key, and the keys that web addresses stand for."""

import re

_PROJECT = r"https?://[^/]+/(?:(?:api/v3/)?repos/)?(?P<project>\S+?)/(?:-/)?"
_ISSUE_ADDRESS = re.compile(rf"{_PROJECT}(?:issues|work_items)/(?P<number>\d+)")
_PULL_REQUEST_ADDRESS = re.compile(rf"{_PROJECT}(?P<kind>pull|merge_requests)/(?P<number>\d+)")

JIRA_KEY = re.compile(r"(?P<project>\w+)-(?P<number>\d+)")
QUALIFIED_KEY = re.compile(r"(?P<project>\S+/\S+)(?P<short>[#!]\d+)")


def qualified_key(url: str) -> str | None:
    """`owner/name#12` for the address of a GitHub or GitLab issue."""
    match = _ISSUE_ADDRESS.match(url)
    return match and f"{match['project'].lower()}#{match['number']}"


def qualified_pull_request(url: str) -> str | None:
    """`owner/name#34` for the address of a pull request, and `group/name!34` for that of a merge request."""
    match = _PULL_REQUEST_ADDRESS.match(url)
    return match and f"{match['project'].lower()}{'#' if match['kind'] == 'pull' else '!'}{match['number']}"
