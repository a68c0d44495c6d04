"""The English words for fixing, for the symptoms of a bug and for new work."""

import re

from jitguard.linking.messages.words import clauses_of, remembered, spaced, words_of

FIX_VERBS = frozenset("fix fixes fixed fixing fixup fixups".split())
_BUG_WORDS = frozenset("bug bugs bugfix bugfixes bug-fix hotfix defect".split())
KEYWORDS = FIX_VERBS | _BUG_WORDS
# Sets of words cost the hook less than one large pattern, which it would have to compile.
FAILURES = frozenset(
    "crash crashes crashed crashing deadlock deadlocks npe npes nullpointer nullpointerexception segfault "
    "segfaults segv sigsegv memleak corruption use-after-free double-free off-by-one out-of-bounds vulnerability "
    "xss".split()
)
"""These tell of a bug even in the body of a message."""
_SYMPTOMS = FAILURES | frozenset(
    "regression regressions leak leaks leaked leaking race overflow overflows underflow wrong wrongly incorrect "
    "incorrectly broken breaks broke breakage buggy hang hangs stuck corrupt corrupts corrupted fails failing "
    "uninitialized uninitialised panic panics repair prevent unbreak correctly properly spurious erroneous erroneously "
    "mistakenly accidentally unexpectedly inconsistent inconsistently ignores throws causes causing caused cannot "
    "can't unable doesn't isn't aren't wasn't didn't oops whoops oversight missed mistake forgot forgotten".split()
)
_SYMPTOM_PHRASES = (
    r"\b(?:(?:does|did|will|should|was|were) not|not (?:being|correct|set|handled|work(?:ing)?)"
    r"|(?:infinite|endless) (?:loop|recursion)|off by one|after free|double free|data loss|false (?:posi|nega)tives?"
    r"|null (?:check|pointer|deref\w*)s?|out of bounds|no longer|(?:division|divide) by zero"
    r"|\w{3,}(?:exception|error))\b"
)
_GUARDS = frozenset(
    "avoid avoids avoided avoiding don't dont not never only always ensure sure handle handles handled handling check "
    "checks catch guard correct corrected correction respect honor honour preserve restore reset reject skip ignore "
    "missing initialize initialise escape workaround invalid solve solved resolve resolves resolved".split()
)
"""Words of making existing code hold in one more case."""
_FEATURE_VERBS = frozenset(
    "add implement introduce support allow new refactor rename move improve clean cleanup update deprecate remove "
    "drop document expose rework refine simplify optimize extract replace migrate provide enable impr feature".split()
)
_NOT_KEYWORDS = (
    r"\bfixed-\w+|(?<=\w )(?<!and )fixed (?:size|width|length|point|buffer)s?\b"
    r"|\b(?:a|the|as|to|with|use|using) fixed\b|\bbug (?:report|track)\w*|\S*/(?:fix|bug)\S*"
)


@remembered
def keyword_in(title: str) -> str | None:
    """The first word such as "fix" or "bug", unless it only describes a thing, as in "a fixed size"."""
    lowered = spaced(title)
    if "fix" not in lowered and "bug" not in lowered and "defect" not in lowered:
        return None
    return next((word for word in re.findall(r"\w+", re.sub(_NOT_KEYWORDS, " ", lowered)) if word in KEYWORDS), None)


@remembered
def symptom_in(title: str) -> str | None:
    """The first words that describe a bug without saying "fix"."""
    if word := next((word for word in words_of(title) if word in _SYMPTOMS), None):
        return word
    phrase = re.search(_SYMPTOM_PHRASES, title.lower())
    return phrase[0] if phrase else None


@remembered
def failure_in(text: str) -> str | None:
    return next((word for word in words_of(text) if word in FAILURES), None)


def averted_failure(title: str) -> str | None:
    """The failure in "Add a check to avoid a crash", which is a fix, though "Add a crash reporter" is not."""
    averting = re.search(r"(?:avoid|prevent).*", title.lower())
    return failure_in(averting[0]) if averting else None


def is_guarding(title: str) -> bool:
    return not _GUARDS.isdisjoint(words_of(title))


@remembered
def is_feature(title: str) -> bool:
    """Whether the title, or what follows its prefix, starts with a verb such as "add", before any word of fixing."""
    # A word before a colon names a component, as in "update: handle an empty list".
    for words in clauses_of(re.sub(r"^\S+: ", "", title))[:3]:
        if not _FEATURE_VERBS.isdisjoint(re.sub(r"(?:s|ed|ing)$", end, words[0]) for end in ("", "e")):
            return True
        if not KEYWORDS.isdisjoint(words):
            return False
    return False
