"""The words with which a message blames a commit or a pull request, as in "a regression from abc1234"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CUES = ("regress", "introduc", "broke", "break", "cause", "culprit", "bisect", "first bad", "fixes ", "bug from")
_LONGEST_MESSAGE = 20_000
_MOST_NAMES = 50
_REACH = 200
"""How many characters before and after a name are read."""

_NAME = (
    r"https?://[^\s)]{1,200}?/(?:commits?/(?P<linked>[0-9a-f]{7,64})|(?:pull|pull-requests|merge_requests)/\d{1,9})\b"
    r"|(?<![\w/@.#-])(?:[0-9a-f]{7,64}|[#!]\d{1,9})\b(?!-\w|\.\d)"
    r"|\b(?:pr|pull request) ?#?(?P<request>\d{1,9})\b"
)
_SENTENCE_END = r"(?<=[.!?])\s+(?![a-z])|\n\s*\n|\n\s*(?=[A-Z][a-z]|[-*] )"
_QUOTATION = r'"[^"]{0,200} [^"]{0,200}"'

_FAULT = (
    r"\b(?:regress(?:ions?|ed)|bugs?|issues?|problems?|errors?|mistakes?|typos?|crash(?:es)?|leaks?|races?|deadlocks?"
    r"|hangs?|segfaults?|panics?|npe|failures?|breakage|broke|broken|overflows?|flaws?|defects?|faults?|corruption"
    r"|vulnerability|off-by-one|use-after-free|oversight)\b"
)
_LEAD_IN = (
    r"(?:[ :(\[`'\"<]|\b(?:the|my|our|recent|previous|earlier|git|merge|commits?|changes?|patch|revision|mr"
    r"|merge request|(?:refactor(?:ing)?|changes?|fix|work) (?:made )?(?:in|from|of)|v?\d+\.[\d.]+ \((?:in )?)\b)*$"
)
_ADVERB = r"(?: (?:way |back |recently |accidentally |inadvertently |first )*| )"
_PLAIN_BEFORE = (
    r"(?:\bregress(?:ions?|ed)(?: this| it| that)?,?(?: (?:made|appeared|came|started))? \(?"
    r"(?:from|since|in|by|with|after|due to)"
    rf"|\b(?:broke|broken)(?: this| it| that)?{_ADVERB}(?:since|by|in|with|after|as of|because of)"
    r"|^(?:introduced|regressed|caused|broken|regression)-(?:by|in|from|since):|^(?:regression|culprit):"
    r"|\bculprit (?:is|was)(?: found to be)?|\bbisect(?:ed|s)(?: this| it)?(?: down)? to|\bfirst bad commit(?: is)?)"
)
_INTRODUCED = rf"\b(?:re-?)?(?:introduced|caused){_ADVERB}(?:in|by|with|since|as part of)"
_NO_SUBJECT = r"(?:^\W*|\b(?:this|it) (?:was|is|got|has been) |\()(?:\w+ly )?$"
_BEFORE_COMMIT = r"(?:(?:^\W*|\bthis )fixes|\bregression of|\bbug from)"
_PLAIN_AFTER = (
    r"[`')\]]*(?: \([^()]*\))?,? (?:which |has |had |\w+ly )*"
    rf"(?:broke\b(?! (?:\w+ )?(?:up|out|apart|down)\b)|regressed\b"
    rf"|(?:introduced|caused) (?:an? )?(?:[\w-]+ ){{0,2}}{_FAULT}"
    r"(?! (?:test|handl|messag|cod|check|report|detect|typ|track|recover)))"
)
_DOUBT = (
    r"\b(?:not|never|no|nor|neither|maybe|perhaps|possibly|probably|might|may|could|would|if|whether|unless|similar"
    r"|similarly|like|unlike|thought|suspect\w*|unrelated|already|(?:was|were|been|\w*\d\w*) fixed)\b|n't\b"
)
_AND = r"[`')\]]*(?: \([^()]*\))?(?:,|,? and| &| \+) (?:commit )?[`']?"


class Accusation(NamedTuple):
    """A message's claim that some change caused the bug."""

    name: str
    """A commit id, perhaps abbreviated; a pull request as `#12` or `!12`; or a pull request's address."""
    sentence: str
    tells_of_fault: bool = True
    """False for a bare "introduced in ...", which blames only if the commit is known to be a fix."""


def accusations_in(message: str) -> list[Accusation]:
    """What a message's prose and trailers blame, apart from `Fixes:` trailers and git's sentence for a revert."""
    text = message[:_LONGEST_MESSAGE].replace("\r", "")
    lowered = text.lower()
    if not any(cue in lowered for cue in _CUES) or not re.search(_NAME, lowered):
        return []
    found: dict[str, Accusation] = {}
    for sentence in re.split(_SENTENCE_END, text):
        for accusation in _in_sentence(" ".join(sentence.split())):
            found.setdefault(accusation.name, accusation)
    return list(found.values())


def _in_sentence(sentence: str) -> Iterator[Accusation]:
    if sentence.endswith("?"):
        return
    # What stands in quotation marks is mostly another commit's subject.
    text = re.sub(_QUOTATION, '""', sentence.lower())
    tells_of_fault, end = None, 0
    for _, match in zip(range(_MOST_NAMES), re.finditer(_NAME, text), strict=False):
        if tells_of_fault is None or not re.fullmatch(_AND, text[end : match.start()]):
            before = text[max(0, match.start() - _REACH) : match.start()]
            tells_of_fault = _verdict(before, text[match.end() : match.end() + _REACH], match[0])
        end = match.end()
        if tells_of_fault is not None:
            name = match["linked"] or (f"#{match['request']}" if match["request"] else match[0])
            yield Accusation(name, sentence, tells_of_fault)


def _verdict(before: str, after: str, name: str) -> bool | None:
    """None if the words around a name do not blame it, and otherwise whether they tell of a fault."""
    if re.search(_DOUBT, re.split(r"[,;:] |\bbut\b", before)[-1]):
        return None
    if re.search(_PLAIN_BEFORE + _LEAD_IN, before) or re.match(_PLAIN_AFTER, after):
        return True
    if verb := re.search(_INTRODUCED + _LEAD_IN, before):
        subject = before[: verb.start()]
        if re.search(_FAULT, subject):
            return True
        is_about_bug = "caused" in verb[0] or re.search(_NO_SUBJECT, subject) or re.match(r"(?:\S+: )?fix", subject)
        # "Introduced in abc1234, but no longer used" tells the story of some code.
        return False if is_about_bug and not re.search(r"\bbut\b", after) else None
    # "Fixes #12" and "a regression of #12" speak of an issue.
    return False if re.fullmatch(r"\w*[a-f]\w*", name) and re.search(_BEFORE_COMMIT + _LEAD_IN, before) else None
