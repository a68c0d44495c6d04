"""What a commit's message says about it being a bug fix."""

import re
from functools import cached_property
from typing import NamedTuple

from jitguard.git.commits import Author
from jitguard.settings import FixSettings

KEYWORDS = ("fix", "fixes", "fixed", "fixing", "bug", "bugs", "bugfix", "bugfixes", "hotfix", "defect")
_SYMPTOMS = (
    r"\b(?:crash(?:es|ed|ing)?|regressions?|\w*leak(?:s|ed|ing)?|deadlocks?|race|npe|nullpointer\w*|segfaults?"
    r"|overflows?|wrong(?:ly)?|incorrect(?:ly)?|broken|hangs?|corrupt\w*|fails|infinite loop|off.by.one"
    r"|use.after.free|double.free|uninitiali[sz]ed|(?:not|n't) work(?:ing)?|panics|repair|prevent)\b"
)
_CONVENTIONAL = (
    r"(?:(fix|bugfix|hotfix|bug)|feat|feature|chore|docs?|style|refactor|perf|tests?|build|ci|deps|release)"
    r"(?:\(([^)]*)\))?!?:"
)
_CHORES = (
    r"(?:docs?|documentation|javadocs?|docstrings?|comments?|readme|changelog|grammar|wording|licen[cs]e"
    r"|copyright|whitespaces?|indent(?:ation)?|formatting|style|checkstyle|lint(?:er|ing)?|clippy|pep8|flake8"
    r"|pylint|mypy|eslint|pmd|findbugs|spotbugs|warnings?|builds?|compil(?:e|ation)|ci|tests?|testcases?|deps"
    r"|dependenc(?:y|ies)|imports|typing)"
)
# "Fix build warnings" is a chore; "Fix crash in comment parser" is not.
_CHORE_SUBJECT = (
    r"\b(?:typos?|spelling|misspel\w*)\b|^\W*(?:bump|upgrade|update dependenc)"
    rf"|\bfix\w*:? (?:(?!(?:in|of|on|for|with|when)\b)[\w.'-]+ ){{0,2}}{_CHORES}"
    r"(?:\W*$|[,.;:]| ?\(| (?:in|of|on|for|with|when|and|after|from|that|errors?|issues?|failures?)\b)"
    rf"|\b{_CHORES} fix(?:es)?\b|^{_CHORES}:"
)
_FEATURE_SUBJECT = (
    r"(?:^|[:\].-] )(?:add|implement|introduce|support|allow|new|refactor|rename|move|improve|clean ?up|use"
    r"|update|deprecate|remove)(?:s|d|ed|ing)?\b"
)
# "Closes #1 from branch" and "This closes #1" are how merge scripts close a pull request.
_CLOSING = r"(?<!this )\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +((?:[\w.-]+/[\w.-]+)?#\d+)\b(?! from )"
_CLOSING_URL = r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|bug):? +https?://\S*(?:issues/|bug)\S*"
_TRAILER = r"(?m)^ *fixes: *(?:commit +)?(?=\d*[a-f]|\d{12}|\d+ \()([0-9a-f]{7,64})\b"
_REVERT = r"this reverts commit ([0-9a-f]{7,64})\b"
_BOTS = r"\[bot\]|\bbot\b|dependabot|renovate|greenkeeper|weblate|transifex|github-actions|l10n-bot"


class Evidence(NamedTuple):
    method: str
    text: str
    """The words that gave the fix away."""
    issue: str | None = None
    introducers: tuple[str, ...] = ()
    """Commit ids, perhaps abbreviated, that the message names as the cause."""


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def _subject(message: str) -> str:
    return message.lstrip().partition("\n")[0].rstrip()[:300].lower()


def named_introducers(message: str) -> Evidence | None:
    """Reverts and `Fixes: <commit>` trailers, which need no SZZ."""
    lowered = message.lower()
    if "this reverts commit" in lowered and (reverted := re.findall(_REVERT, lowered)):
        if lowered.startswith(('revert "revert', "reapply")):
            return None
        return Evidence("revert", f"This reverts commit {reverted[0]}", None, tuple(reverted))
    if "fixes:" in lowered and (named := re.findall(_TRAILER, lowered)):
        return Evidence("trailer", f"Fixes: {named[0]}", None, tuple(named))
    return None


class MessageRules:
    def __init__(self, settings: FixSettings) -> None:
        self._settings = settings

    @cached_property
    def _keywords(self) -> str:
        words = KEYWORDS if self._settings.keywords is None else self._settings.keywords
        # "Fixed-size" and "fixed point" are adjectives.
        adjective = r"(?!fixed[- ](?:size|width|length|point)\b)"
        return rf"(?<![\w/]){adjective}(?:{'|'.join(map(re.escape, words))})(?!\w)" if words else "(?!)"

    def is_bot(self, author: Author) -> bool:
        identity = f"{author.name} <{author.email}>"
        return any(_search(pattern, identity) for pattern in (_BOTS, *self._settings.bots))

    def is_ignored(self, message: str) -> bool:
        return any(_search(pattern, message) for pattern in self._settings.ignore)

    def rules_out(self, message: str) -> bool:
        """Whether the message says that the commit is a chore, whatever else points to a fix."""
        return self.is_ignored(message) or re.search(_CHORE_SUBJECT, _subject(message)) is not None

    def evidence(self, message: str) -> Evidence | None:
        """Why the message describes a bug fix, or None if it does not."""
        if self.is_ignored(message):
            return None
        for pattern in self._settings.patterns:
            if match := _search(pattern, message):
                return Evidence("pattern", match[0])
        if named := named_introducers(message):
            return named
        subject = _subject(message)
        found = self._in_words(subject, message)
        return None if found is None or re.search(_CHORE_SUBJECT, subject) else found

    def _in_words(self, subject: str, message: str) -> Evidence | None:
        closing = _search(_CLOSING, message) if "#" in message else None
        issue = closing[1] if closing else None
        if match := re.match(_CONVENTIONAL, subject):
            is_fix = match[1] and not re.fullmatch(_CHORES + "|types", match[2] or "")
            return Evidence("conventional", match[0], issue) if is_fix else None
        if match := _search(self._keywords, subject):
            return Evidence("keyword", match[0], issue)
        symptom = re.search(_SYMPTOMS, subject) if self._settings.keywords is None else None
        closing = closing or (_search(_CLOSING_URL, message) if "://" in message else None)
        if not (symptom or closing) or re.search(_FEATURE_SUBJECT, subject):
            return None
        if symptom:
            return Evidence("keyword", symptom[0], issue)
        return Evidence("closing-reference", closing[0], issue) if closing else None
