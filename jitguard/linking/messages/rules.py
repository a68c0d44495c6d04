"""Judging a message: first what its author declared, then what its words suggest."""

import re

from jitguard.git.commits import Author, Commit
from jitguard.linking.bots import is_upkeep_service, is_upkeep_work
from jitguard.linking.messages.accusations import Accusation
from jitguard.linking.messages.chores import LINTERS, UPKEEP_SUBJECTS, is_chore, is_sweep, names_upkeep
from jitguard.linking.messages.classifier import DiffInputs, Weights, fix_chance
from jitguard.linking.messages.conventions import Declared, closing_reference, declared_type, without_references
from jitguard.linking.messages.english import KEYWORDS, averted_failure, failure_in, is_feature, keyword_in, symptom_in
from jitguard.linking.messages.evidence import Evidence
from jitguard.linking.messages.introducers import all_accusations, is_trailer, named_introducers
from jitguard.linking.messages.languages import foreign_evidence, is_foreign_chore
from jitguard.linking.messages.words import spaced, words_of
from jitguard.linking.messages.wrappers import Description, unwrap, updates_a_branch
from jitguard.settings import FixSettings

_LEAST_CHANCE = 0.5
_LEAST_CHANCE_IF_CLOSING = 0.3
_LEAST_CHANCE_IF_SURE = 0.75
_UNDOING = ('revert "', 'reapply "', "fixup! ", "squash! ", "amend! ")
"""What follows these is another commit's title."""
_ADVISORY_ID = r"\b(?:CVE-\d{4}-\d{4,}|GHSA(?:-\w{4}){3})\b"


class MessageRules:
    """Tells fixes from other commits by their messages and authors, under the `[fixes]` settings."""

    def __init__(self, settings: FixSettings, weights: Weights | None = None) -> None:
        """`weights` replace the shipped classifier's, so that another fit can be validated."""
        self._settings, self._weights = settings, weights

    def is_bot(self, author: Author) -> bool:
        """Whether none of this author's commits count: a dependency or release service, or one of `fixes.bots`."""
        identity = f"{author.name} <{author.email}>"
        return is_upkeep_service(author) or any(_search(pattern, identity) for pattern in self._settings.bots)

    def is_bot_work(self, commit: Commit) -> bool:
        """Whether a commit is a bot's, or is a bump, release or the like by any automated account."""
        return self.is_bot(commit.author) or is_upkeep_work(commit)

    def is_ignored(self, message: str) -> bool:
        return any(_search(pattern, message) for pattern in self._settings.ignore)

    def rules_out(self, message: str) -> bool:
        """Whether the message says that the commit is a chore or a feature, whatever else points to a fix."""
        title = unwrap(message).title
        declared = declared_type(title)
        if self.is_ignored(message) or title.lower().startswith(_UNDOING):
            return True
        return not _declares_fix(declared, title) if declared else _is_upkeep(title)

    def evidence(self, message: str, diff: DiffInputs | None = None) -> Evidence | None:
        """Why the message describes a bug fix, or None if it does not. `diff` helps the classifier."""
        if self.is_ignored(message):
            return None
        accusations = all_accusations(message)
        found = self._declared_or_worded(message, accusations, diff) or self._in_accusations(message, accusations)
        return found and found._replace(introducers=tuple(accusation.name for accusation in accusations))

    def _in_accusations(self, message: str, accusations: list[Accusation]) -> Evidence | None:
        """Who writes "broken since abc1234" is mending it, unless the title tells of other work."""
        fault = next((accusation for accusation in accusations if accusation.tells_of_fault), None)
        if not fault or self._settings.keywords is not None or self.rules_out(message):
            return None
        return None if is_feature(unwrap(message).title) else Evidence("keyword", f"blames {fault.name}")

    def _declared_or_worded(
        self, message: str, accusations: list[Accusation], diff: DiffInputs | None
    ) -> Evidence | None:
        for pattern in self._settings.patterns:
            if match := _search(pattern, message):
                return Evidence("pattern", match[0], is_sure=True)
        description = unwrap(message)
        if named := named_introducers(message):
            # Teams that name introducers also do so for a broken build or a typo.
            return named._replace(is_sure=named.method == "revert" or not _is_upkeep(description.title))
        if trailer := next(filter(is_trailer, accusations), None):
            return Evidence("trailer", trailer.sentence, is_sure=not _is_upkeep(description.title))
        found = self._in_description(description, diff) or self._in_branch_name(description)
        closing = closing_reference(description.text) if found else None
        return found._replace(issue=closing.issue) if found and closing else found

    def merge_evidence(self, message: str) -> Evidence | None:
        """Why a merge's message describes its branch as a fix. The branch's name counts if the title is silent."""
        if updates_a_branch(message) or self.rules_out(message):
            return None
        found = self.evidence(message)
        return self._in_branch_name(unwrap(message)) if found and found.method == "classifier" else found

    def _in_branch_name(self, description: Description) -> Evidence | None:
        title = description.title
        if not description.branch or is_feature(title) or declared_type(title) or _is_upkeep(title):
            return None
        found = self._in_description(Description(re.sub(r"[/_:-]", " ", description.branch)), None)
        return found._replace(is_sure=False) if found and _is_said(found) else None

    def _in_description(self, description: Description, diff: DiffInputs | None) -> Evidence | None:
        if description.is_advisory:
            return Evidence("advisory", "merged from a security advisory's fork", is_sure=True)
        title = description.title
        if title.lower().startswith(_UNDOING):
            return None
        if declared := declared_type(title):
            return _conventional(declared) if _declares_fix(declared, title) else None
        if _is_upkeep(title):
            return None
        found = self._in_title(description, diff)
        if found is None and description.items:
            if any(declared.is_feature for declared in map(declared_type, description.items) if declared):
                return None
            found = self._in_items(description)
        if found and found.is_sure:
            return found
        return (self._likely(description, diff) if title or not description.items else None) or found

    def _in_title(self, description: Description, diff: DiffInputs | None) -> Evidence | None:
        title = description.title
        words = without_references(title)
        if self._settings.keywords is not None:
            word = next((word for word in self._settings.keywords if _has_word(words, word)), None)
            return Evidence("keyword", word.lower(), is_sure=True) if word else None
        if (word := keyword_in(words)) and not is_feature(words):
            # People also fix types, wording and scripts, in more ways than a list of chores can name.
            chance = fix_chance(description, diff, self._weights)
            return Evidence("keyword", word, is_sure=chance >= _LEAST_CHANCE_IF_SURE)
        if ("CVE-" in title or "GHSA-" in title) and (advisory := re.search(_ADVISORY_ID, title)):
            return Evidence("advisory", advisory[0], is_sure=not is_feature(words))
        return foreign_evidence(words)

    def _in_items(self, description: Description) -> Evidence | None:
        """A squash whose title says nothing is what its first commit is. Later fixes mend that one."""
        work = [item for item in description.items if not _is_side_work(item)]
        if not work or is_feature(description.title):
            return None
        found = self._in_description(Description(work[0]), None)
        if found and description.title:
            return found._replace(is_sure=found.method == "conventional") if _is_said(found) else None
        return found

    def _likely(self, description: Description, diff: DiffInputs | None) -> Evidence | None:
        title = without_references(description.title)
        closing = closing_reference(description.text)
        if closing and closing.says_bug:
            return Evidence("closing-reference", closing.text, is_sure=True)
        closes = Evidence("closing-reference", closing.text) if closing and not is_feature(title) else None
        if self._settings.keywords is not None:
            return closes
        if closing and closing.says_fix and not words_of(title):
            return closes
        if failure := averted_failure(title):
            return Evidence("keyword", failure)
        chance = fix_chance(description, diff, self._weights)
        if chance < (_LEAST_CHANCE_IF_CLOSING if closes else _LEAST_CHANCE):
            return None
        if word := keyword_in(title) or symptom_in(title):
            return Evidence("keyword", word)
        if not closes and (failure := failure_in(description.body)):
            return Evidence("keyword", failure)
        return closes or Evidence("classifier", f"reads like a fix ({chance:.0%})")


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def _has_word(title: str, word: str) -> bool:
    """Whether a word stands alone in the title. A word of a script without spaces may stand anywhere."""
    if spaced(word) != word.lower():
        return word.lower() in title.lower()
    return re.search(rf"(?<![\w/]){re.escape(word.lower())}(?!\w)", spaced(title)) is not None


def _is_said(found: Evidence) -> bool:
    """Whether the author calls it a fix, even if the classifier has doubts."""
    return found.is_sure or found.text in KEYWORDS


def _is_upkeep(title: str) -> bool:
    return is_chore(without_references(title)) or is_foreign_chore(title)


def _declares_fix(declared: Declared, title: str) -> bool:
    """Whether the type is a fix's, and the rest of the title does not take that back."""
    if not declared.is_fix or is_sweep(title[-len(declared.rest) :] if declared.rest else ""):
        return False
    if declared.scope in LINTERS:
        return symptom_in(declared.rest) is not None
    # Who wrote "fix(parser):" had "docs:" and "test:" to choose from.
    words = [word for word in words_of(declared.rest) if word not in ("update", "fix")]
    return bool(declared.scope) or not ((len(words) <= 2 and names_upkeep(words)) or _is_upkeep(declared.rest))


def _conventional(declared: Declared) -> Evidence:
    method = "keyword" if declared.mark.endswith("]") else "conventional"
    return Evidence(method, declared.mark, is_sure=declared.scope not in UPKEEP_SUBJECTS)


def _is_side_work(item: str) -> bool:
    """Whether a squashed commit only adds tests, docs or the like."""
    declared = declared_type(item)
    if declared:
        return not declared.is_fix and not declared.is_feature
    return _is_upkeep(item) or (is_feature(item) and any(names_upkeep([word]) for word in words_of(item)[1:4]))
