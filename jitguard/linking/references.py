"""The issues that a message names, and the commits that an issue's comments name."""

import re
from collections.abc import Sequence

from jitguard.issues.issue import Issue
from jitguard.issues.keys import JIRA_KEY, qualified_key

_NUMBERED = (
    r"(?P<url>https?://\S{1,300}?/(?:issues|work_items)/\d+)"
    r"|(?<![\w&/.-])(?P<home>[\w.-]+(?:/[\w.-]+)+)?(?P<short>[#!]\d+)\b|\b(?:gh-|issues? *#?)(?P<number>\d+)\b"
)
_BUGZILLA = r"(?:\b(?:bug|bz|rhbz|bugzilla)s?:? *#?|show_bug\.cgi\?id=|://bug[\w.-]+/)(?P<bug>\d+)\b"
_AZURE = r"(?:\bAB#|/_workitems/edit/)(?P<work_item>\d+)\b"
_COMMIT_ID = re.compile(r"\b(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,64}\b")
_REVISION = re.compile(r"(?i)\b(?:r|rev(?:ision)?s?[.:=]? *#?)(\d{3,8})\b")
_LONG_COMMENT = 600
_SVN_ID = re.compile(r"git-svn-id: \S+@(\d+)")


class References:
    """Recognises keys as the tracker of some issues writes them."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        self.positions: dict[str, list[int]] = {}
        """The issues that each key or alias leads to."""
        for position, issue in enumerate(issues):
            for name in dict.fromkeys((issue.key, *issue.aliases)):
                self.positions.setdefault(name, []).append(position)
        self.projects = {key["project"] for key in map(JIRA_KEY.fullmatch, self.positions) if key}
        """The keys of the Jira projects."""
        patterns = []
        if self.projects:
            # "Groovy 2" and "groovy-2.4" are versions.
            names = "|".join(map(re.escape, sorted(self.projects)))
            key = rf"(?<![a-z\d])(?P<project>{names})(?:-|[ _:-]{{0,3}}(?=\d{{3}}))(?P<id>\d++)(?!\.\d)"
            patterns.append(rf"(?:https?://\S{{1,200}}?/browse/)?{key}")
        if any(issue.key.startswith("Bug ") for issue in issues):
            patterns.append(_BUGZILLA)
        if any(issue.key.startswith("AB#") for issue in issues):
            patterns.append(_AZURE)
        if any(re.search(r"(?<!^AB)[#!]", name) for name in self.positions):
            patterns.append(_NUMBERED)
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def keys(self, text: str) -> list[str]:
        """Each key once, in order, whether or not such an issue is known."""
        return list(dict.fromkeys(map(_key, self._pattern.finditer(text))))

    def without_keys(self, text: str) -> str:
        return self._pattern.sub(" ", text)


def _key(match: re.Match[str]) -> str:
    parts = match.groupdict()
    if parts.get("project"):
        return f"{parts['project'].upper()}-{parts['id']}"
    if parts.get("bug"):
        return f"Bug {parts['bug']}"
    if parts.get("work_item"):
        return f"AB#{parts['work_item']}"
    if parts["url"]:
        return qualified_key(parts["url"]) or parts["url"]
    return f"#{parts['number']}" if parts["number"] else (parts["home"] or "").lower() + parts["short"]


def commit_names(oid: str, message: str) -> list[str]:
    """What `cited_commits` would give for a comment about this commit."""
    return [oid[:7], *(f"r{revision}" for revision in _SVN_ID.findall(message))]


def cited_commits(issue: Issue) -> set[str]:
    """The first seven digits of commit ids, and Subversion revisions as `r123`."""
    # Long comments are logs and build reports, which cite whatever was tested.
    text = "\n".join(comment for comment in issue.comments if len(comment) < _LONG_COMMENT)
    return {oid[:7] for oid in _COMMIT_ID.findall(text)} | {f"r{revision}" for revision in _REVISION.findall(text)}


def without_cited_commits(issue: Issue) -> Issue:
    """A text without the commits that it cites, for experiments that must not be told the answer."""
    comments = tuple(_REVISION.sub(" ", _COMMIT_ID.sub(" ", comment)) for comment in issue.comments)
    return issue._replace(comments=comments, commits=())
