"""What a commit's message says about it being a bug fix."""

import re
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from jitguard.git.commits import Author
from jitguard.settings import FixSettings

KEYWORDS = ("fix", "fixes", "fixed", "fixing", "bug", "bugs", "bugfix", "bugfixes", "hotfix", "defect")
# Sets of words cost the hook less than one large pattern, which it would have to compile.
_FAILURES = frozenset(
    "crash crashes crashed crashing deadlock deadlocks npe nullpointer nullpointerexception segfault "
    "segfaults sigsegv memleak corruption use-after-free double-free off-by-one".split()
)
"""These tell of a bug even in the body of a message."""
_SYMPTOMS = _FAILURES | frozenset(
    "regression regressions leak leaks leaked leaking race overflow overflows underflow wrong wrongly incorrect "
    "incorrectly broken breaks buggy hang hangs stuck corrupt corrupts corrupted fails failing uninitialized "
    "uninitialised panics "
    "repair prevent unbreak correctly properly spurious erroneous erroneously mistakenly accidentally unexpectedly "
    "inconsistent inconsistently ignores throws causes cannot can't unable doesn't isn't aren't".split()
)
_SYMPTOM_PHRASES = (
    r"\b(?:(?:does|did|will|should) not|not (?:being|correct|set|handled)|not work(?:ing)?"
    r"|infinite (?:loop|recursion)|off by one|after free"
    r"|double free|data loss|null (?:check|pointer)s?|out.of.bounds|\w{5,}(?:exception|error) (?:in|when|on|with|if))\b"
)
_CONVENTIONAL = (
    r"(?:(fix|bugfix|hotfix|bug)|feat|feature|chore|docs?|style|refactor|perf|tests?|build|ci|deps|release)"
    r"(?:\(([^)]*)\))?!?:"
)
_CHORES = frozenset(
    "doc docs doco documentation javadoc javadocs rustdoc docstring docstrings comment comments readme changelog "
    "grammar wording naming license licence copyright whitespace whitespaces indent indentation formatting style "
    "checkstyle lint linter linting clippy pep8 flake8 pylint mypy eslint pmd findbug findbugs spotbugs warning "
    "warnings build builds compile compilation ci test tests testcase testcases deps dependency dependencies imports "
    "typing typings review nit nits cleanup".split()
)
_FIX_WORDS = frozenset(KEYWORDS[:4])
_TARGET_ENDS = frozenset(
    "in of on for with when and after from that to if by error errors issue issues failure failures".split()
)
"""What is fixed is named before any of these."""
_PLAIN_CHORE = r"\b(?:typos?|spelling|misspel\w*|flaky|type (?:hint|annotation)s?)\b|^\W*(?:bump|upgrade|update dep)"
_FEATURE_VERBS = frozenset(
    "add implement introduce support allow new refactor rename move improve clean cleanup update deprecate remove "
    "drop document expose rework refine simplify optimize extract replace migrate provide enable impr feature".split()
)
# "Closes #1 from branch" and "This closes #1" are how merge scripts close a pull request.
_CLOSING = r"(?<!this )\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +((?:[\w.-]+/[\w.-]+)?#\d+)\b(?! from )"
_CLOSING_URL = r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|bug):? +https?://\S*(?:issues/|bug)\S*"
_JIRA_KEY = r"\W*[A-Z]{2,}-\d"
_TRAILER = r"(?m)^ *fixes: *(?:commit +)?(?=\d*[a-f]|\d{12}|\d+ \()([0-9a-f]{7,64})\b"
_REVERT = r"this reverts commit ([0-9a-f]{7,64})\b"
_BODY_READ = 1000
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


def _clauses(subject: str) -> list[list[str]]:
    """The words between punctuation marks, as in `parser: fix docs (again)`."""
    return [words for part in re.split(r"[.:] |[][(),;]| - ", subject) if (words := re.findall(r"[\w'-]+", part))]


def _is_chore(subject: str) -> bool:
    """True for "Fix build warnings", but not for "Fix crash in comment parser"."""
    # In "fix: update docs", the colon separates nothing.
    clauses = _clauses(subject.replace("fix: ", "fix ") if subject.count(" ") <= 2 else subject)
    if re.search(_PLAIN_CHORE, subject) or (clauses and len(clauses[0]) == 1 and clauses[0][0] in _CHORES):
        return True
    for words in clauses:
        for position, word in enumerate(words):
            if word in _FIX_WORDS:
                before, after = words[position - 1] if position else "", words[position + 1 :]
                target = list(takewhile(lambda later: later not in _TARGET_ENDS, after)) or [before]
                if target[-1] in _CHORES and _FAILURES.isdisjoint(words):
                    return True
    return False


def _is_feature(clauses: list[list[str]]) -> bool:
    """Whether the subject, or what follows its prefix, starts with a verb such as "add" or "added"."""
    stems = {re.sub(r"(?:s|ed|ing)$", end, words[0]) for words in clauses[:3] for end in ("", "e")}
    return not _FEATURE_VERBS.isdisjoint(stems)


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
        return self.is_ignored(message) or _is_chore(_subject(message))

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
        if found and found.method == "conventional" and "typo" not in subject and "): " in subject:
            # Who wrote "fix(parser):" had "docs:" and "test:" to choose from.
            return found
        return None if found is None or _is_chore(subject) else found

    def _in_words(self, subject: str, message: str) -> Evidence | None:
        closing = _search(_CLOSING, message) if "#" in message else None
        issue = closing[1] if closing else None
        if match := re.match(_CONVENTIONAL, subject):
            is_fix = match[1] and match[2] not in _CHORES and match[2] != "types"
            return Evidence("conventional", match[0], issue) if is_fix else None
        # Some projects start every subject with "Fixes #12", whatever the issue was.
        words = re.sub(_CLOSING, ",", subject, flags=re.IGNORECASE) if closing else subject
        if match := _search(self._keywords, words):
            return Evidence("keyword", match[0], issue)
        clauses = _clauses(words)
        is_feature = _is_feature(clauses)
        if self._settings.keywords is None and (symptom := _symptom(words, clauses, message, is_feature)):
            return Evidence("keyword", symptom, issue)
        # Where issues live in Jira, "closes #12" closes a pull request.
        if closing and re.match(_JIRA_KEY, message):
            closing = None
        closing = closing or (_search(_CLOSING_URL, message) if "://" in message else None)
        return Evidence("closing-reference", closing[0], issue) if closing and not is_feature else None


def _symptom(subject: str, clauses: list[list[str]], message: str, is_feature: bool) -> str | None:
    """Words that describe a bug without saying "fix"."""
    words = [word for clause in clauses for word in clause]
    if is_feature:
        # "Add a check to avoid a crash" is a fix, and "Add a crash reporter" is not.
        averts = "avoid" in words or "prevent" in words
        return next((word for word in words if averts and word in _FAILURES), None)
    if word := next((word for word in words if word in _SYMPTOMS), None):
        return word
    if phrase := re.search(_SYMPTOM_PHRASES, subject):
        return phrase[0]
    body = message[:_BODY_READ].lower()
    if "this fixes " in body:
        return "this fixes"
    return next((word for word in re.findall(r"[\w'-]+", body) if word in _FAILURES), None)
