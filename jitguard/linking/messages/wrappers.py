"""Taking off what git and its hosts write around an author's own words, in merges and squashes."""

import re
from typing import NamedTuple

_LONGEST_TITLE = 300
_LONGEST_BODY = 20_000
_ADVISORY = r"Merge (?:commit from fork|pull request from GHSA-)"
_GIT_SQUASH = "Squashed commit of the following:"
_WRAPPER_STARTS = ("Merge", "Pull request #", "Auto merge of ", "Rollup merge of ")
_WRAPPERS = (
    r"Merge pull request '(?P<title>.*)' \(#\d+\) from (?P<branch>\S+)",  # Gitea, Forgejo
    r"Merge pull request #?\d+ (?:in \S+ )?from (?P<branch>\S+)",  # GitHub, Bitbucket Data Center, Azure
    r"Merged in (?P<branch>\S+) \(pull request #\d+\)",  # Bitbucket Cloud
    r"(?:Merged? PR|Merged? pull request|Pull request|Merge) [\w./-]*?[#!]?\d+: *(?P<title>.*)",  # Azure, merge scripts
    r'Merge "(?P<title>.*)"',  # Gerrit
    r"(?:Auto|Rollup) merge of #\d+ - (?P<branch>[^\s,]+)",  # bors
    r"Merge (?:remote[- ]tracking |remote )?(?:branch|tag|commit) '(?P<branch>[^']*)'",  # git, GitLab
)
_GIT_MERGE = r"Merge (?:remote[- ]tracking )?branch '(?P<source>[^']*)'(?: of \S+)?(?: into (?P<target>\S+))?"
_MAINLINES = frozenset("main master trunk develop development dev next stable default".split())
_HOST_LINES = ("Merge in ", "See merge request ", "Approved-by:", "Related work items:", "Co-authored-by:", "-----")
_LEADING_NOTES = r"(?i)^(?:\[(?:patch|svn r\d|backport|cherry|release[/ -]\w*\d|v?\d+\.)[^]]*\]:? *|[-*] +)+"


class Description(NamedTuple):
    """A change as its author described it."""

    title: str
    """Empty if the host's subject stands alone, or above a list of several commits."""
    body: str = ""
    items: tuple[str, ...] = ()
    """The subjects of the commits that a squash or merge lists, in the order written."""
    branch: str = ""
    """The name of the merged branch."""
    is_advisory: bool = False
    """Whether it comes from the private fork of a GitHub security advisory."""

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}"


def unwrap(message: str) -> Description:
    """The author's description inside a commit message. A message with no wrapper is its own description."""
    subject, _, body = message.strip()[:_LONGEST_BODY].replace("\r", "").partition("\n")
    subject = subject[:_LONGEST_TITLE].strip()
    if subject == _GIT_SQUASH:
        return _git_squash(body)
    if not subject.startswith(_WRAPPER_STARTS):
        return _described(subject, body)
    if re.match(_ADVISORY, subject):
        return _from_body(body)._replace(is_advisory=True)
    for pattern in _WRAPPERS:
        if match := re.match(pattern, subject):
            parts = match.groupdict()
            inner = _described(parts["title"], body) if parts.get("title") else _from_body(body)
            return inner._replace(branch=parts.get("branch", ""))
    return _described(subject, body)


def updates_a_branch(message: str) -> bool:
    """Whether a merge only brings a branch up to date, with the main line or with its own remote copy."""
    match = re.match(_GIT_MERGE, message.lstrip())
    if match is None or "See merge request" in message:
        return False
    source, target = match["source"], match["target"]
    return source.rpartition("/")[2] in _MAINLINES or target in (source, source.partition("/")[2])


def _described(title: str, body: str) -> Description:
    # Hosts list squashed commits as paragraphs. A list without blank lines is the author's own, of one change's parts.
    items = re.findall(r"(?:\A\n*|\n\n)\* (.+)(?=\n\n|\Z)", body) if "* " in body else []
    if title.startswith(("[", "-", "*")):
        title = re.sub(_LEADING_NOTES, "", title)
    return Description(title[:_LONGEST_TITLE], body, tuple(items))


def _from_body(body: str) -> Description:
    """The description below a subject that the host wrote."""
    own = re.split(r"(?m)^#? ?Conflicts:", body)[0]
    text = "\n".join(line for line in own.split("\n") if not line.startswith(_HOST_LINES)).strip()
    if text.startswith(_GIT_SQUASH):
        return _git_squash(text)
    title, _, rest = text.partition("\n")
    if title.startswith("* "):
        # git's own summary, "* topic:" above indented subjects, says nothing that those commits do not.
        return Description("") if title.endswith(":") else _described("", text)
    return _described(title, rest)


def _git_squash(log: str) -> Description:
    """`git merge --squash` writes the log of the squashed commits, newest first."""
    entries = re.split(r"(?m)^commit [0-9a-f]{40,64}.*$", log)[1:]
    messages = ["\n".join(re.findall(r"(?m)^ {4}(.*)$", entry)).strip() for entry in reversed(entries)]
    if len(messages) == 1:
        title, _, body = messages[0].partition("\n")
        return _described(title, body)
    return Description("", "\n\n".join(messages), tuple(message.partition("\n")[0] for message in messages))
