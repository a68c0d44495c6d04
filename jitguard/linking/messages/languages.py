"""Judging a title that is written in another language than English."""

import re
from functools import cache
lazy from unicodedata import normalize

from jitguard.linking.messages.chores import UPKEEP_SUBJECTS
from jitguard.linking.messages.evidence import Evidence
from jitguard.linking.messages.vocabulary import LANGUAGES, FixWords
from jitguard.linking.messages.words import words_of

_FIRST_UNSPACED = "\u2e80"
"""The Chinese, Japanese and Korean scripts start here."""
_PLAIN_CORRECTIONS = ("修正", "correction du ", "correction de ", "correction des ", "correction d'", "poprawk")
"""Words of `amending` that more often than not mean a fix even alone."""
_ALSO_ENGLISH = (" resol", " resolv", " correction")


def foreign_evidence(title: str) -> Evidence | None:
    """The evidence in a title that speaks of fixing in another language."""
    text = _plain(title)
    found = (evidence for language in LANGUAGES.values() if (evidence := _in_language(language, title, text)))
    return max(found, key=lambda evidence: evidence.is_sure, default=None)


def _in_language(language: FixWords, title: str, text: str) -> Evidence | None:
    verb = _verb(language, text)
    if verb is None:
        return None
    is_fixing = verb in _entries(language.fixing)
    has_fault = _first(language.faults, text) is not None or "bug" in words_of(title)
    # "Add a way to correct" is no fix. Where the verb comes last, "Crash on adding fixed" is one.
    adding = _first(language.adding, text)
    if adding and text.find(adding) < text.find(verb) and not (is_fixing and has_fault):
        return None
    if not has_fault and not UPKEEP_SUBJECTS.isdisjoint(words_of(title)):
        return None
    is_plain = verb in _PLAIN_CORRECTIONS or title.lower().startswith(_PLAIN_CORRECTIONS)
    if is_fixing or is_plain or (has_fault and verb not in _ALSO_ENGLISH):
        return Evidence("keyword", _as_written(verb, title), is_sure=is_fixing or has_fault)
    return None


def is_foreign_chore(title: str) -> bool:
    """Whether a title, in another language, is about typos, layout, comments, docs or tests."""
    text = _plain(title)
    return any(
        _first(language.typos, text) or (_first(language.upkeep, text) and not _first(language.faults, text))
        for language in LANGUAGES.values()
        # "Errata" alone is English too.
        if not title.isascii() or _verb(language, text)
    )


def _verb(language: FixWords, text: str) -> str | None:
    return _first(language.fixing, text) or _first(language.amending, text)


@cache
def _entries(listed: str) -> list[str]:
    """The texts to look for in a `_plain` title."""
    entries = (entry.replace("_", " ").replace(".", " ") for entry in listed.split())
    return [entry if entry[0] >= _FIRST_UNSPACED else f" {entry}" for entry in entries]


def _first(listed: str, text: str) -> str | None:
    for entry in _entries(listed):
        if entry in text:
            return entry
    return None


def _plain(title: str) -> str:
    """The title's words in lower case between spaces, without the accents of Latin letters."""
    text = title.lower()
    if not text.isascii():
        text = normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFKD", text)))
    return " ".join(["", *re.findall(r"\w+", text), ""])


def _as_written(entry: str, title: str) -> str:
    """The title's own word for an entry."""
    if not entry.startswith(" "):
        return entry
    return next((word for word in re.findall(r"\w+", title) if entry in _plain(word)), entry.strip())
