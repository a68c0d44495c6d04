"""Splitting a title into words."""

import re
from functools import lru_cache

# Chinese, Japanese and Thai have no spaces, and Korean joins its endings to Latin words.
_UNSPACED = r"([^\x00-\u0dff\u1e00-\u1fff]+)"


remembered = lru_cache(16)
"""For what many rules ask about the same message. Callers must leave the answer as it is."""


def spaced(text: str) -> str:
    """The text in lower case, with a space wherever a script without word boundaries meets another."""
    text = text.lower()
    return text if text.isascii() else re.sub(_UNSPACED, r" \1 ", text.replace("\u2019", "'"))


@remembered
def words_of(text: str) -> list[str]:
    """The words in lower case. Hyphens and apostrophes within a word are kept."""
    return re.findall(r"\w+(?:['-]\w+)*", spaced(text))


def clauses_of(title: str) -> list[list[str]]:
    """The words between punctuation marks, as in `parser: fix docs (again)`."""
    return [words for part in re.split(r"[.:] |[][(),;]| [-+] ", title) if (words := words_of(part))]
