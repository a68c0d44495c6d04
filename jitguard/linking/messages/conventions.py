"""The marks by which teams declare what a commit is: types, gitmoji, tags and footers."""

import re
from typing import NamedTuple

from jitguard.linking.messages.words import remembered

_FIX_TYPES = frozenset("fix fixes fixed bug bugfix hotfix".split())
_FEATURE_TYPES = frozenset("feat feature enh impr improv improvement".split())
_UPKEEP_TYPES = frozenset(
    "chore doc docs style refactor perf test tests build ci deps release maint cleanup sty tst bld".split()
)
_TYPES = _FIX_TYPES | _FEATURE_TYPES | _UPKEEP_TYPES
_TICKET = r"(?:\[?(?:[a-z][a-z0-9]+-|(?:ab)?#)\d+\]?[:.,]? *(?:[-|] )?)?"
_TYPE = rf"(?::\w+:|[^\w\[(#])*{_TICKET}(?:\[([a-z]+)\]|([a-z]+) ?(?:[(\[\uff08]([^)\]\uff09]*).)?!? ?[:\uff1a])"

_FIX_EMOJI = "🐛 bug 🚑 ambulance 🩹 adhesive_bandage 🔒 lock 🐞 lady_beetle beetle".split()
_FEATURE_EMOJI = "✨ sparkles 🎉 tada 💥 boom 🚩 triangular_flag_on_post 🌐 globe_with_meridians".split()
_UPKEEP_EMOJI = (
    "📝 memo 🎨 art ♻ recycle ✅ white_check_mark 🚨 rotating_light ✏ pencil2 💚 green_heart ⬆ arrow_up ⬇ arrow_down "
    "🔖 bookmark 👷 construction_worker 🔥 fire ⚡ zap 🚚 truck 💡 bulb 🏷 label ⚰ coffin 🗑 wastebasket 📌 pushpin"
).split()

_ISSUE = r"(?P<issue>(?:[\w.-]+(?:/[\w.-]+)+)?#\d+)|(?:[a-z]+#|lp: #|gh-)\d+"
_TICKET_KEY = r"(?-i:(?!UTF|SHA|ISO|CVE|RFC|PEP)[A-Z][A-Z0-9]+-\d+)"
# "Closes #1 from branch" and "This closes #1" are how merge scripts close a pull request.
_CLOSING = (
    r"(?i)(?<!this )\b(?P<verb>fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +"
    rf"(?:(?:{_ISSUE})\b(?! from )|{_TICKET_KEY}\b|https?://\S*(?:issues?/|bug|browse/|work_?items)\S*)"
)
_NUMBERED_BUG = r"(?i)\bbug #?\d+\b"
_BUG_FOOTER = r"(?im)^(?:(?:closes|fixes|resolves|partial)-bug: *\S+|lp: #\d+|bug: +https?://\S*(?:issues/|bug)\S*)"


class Declared(NamedTuple):
    """The type that a title starts with."""

    mark: str
    """As written, such as `fix(parser):`, `[cleanup]` or `:bug:`."""
    scope: str
    rest: str
    """The title after the mark."""
    is_fix: bool
    is_feature: bool


class Closing(NamedTuple):
    """A reference to an issue that the commit closes."""

    text: str
    issue: str | None
    """Its key, if it is of the form `#12` or `owner/name#12`."""
    says_fix: bool
    """Whether the verb is "fix" or "resolve". Teams also "close" pull requests."""
    says_bug: bool = False
    """Whether it calls the issue a bug that is now closed."""


def declared_type(title: str) -> Declared | None:
    """The conventional type, tag or gitmoji at the start of a title, perhaps after a ticket's key."""
    lowered = title.lower()
    match = re.match(_TYPE, lowered)
    if match and (name := match[1] or match[2]) in _TYPES:
        rest = lowered[match.end() :].strip()
        return Declared(match[0].strip(), match[3] or "", rest, name in _FIX_TYPES, name in _FEATURE_TYPES)
    if lowered.isascii() and ":" not in lowered:
        return None
    for emoji in (*_FIX_EMOJI, *_FEATURE_EMOJI, *_UPKEEP_EMOJI):
        mark = f":{emoji}:" if emoji.isascii() else emoji
        before, found, rest = lowered.partition(mark)
        if found and re.fullmatch(rf"\W*{_TICKET}", before):
            return Declared(mark, "", rest.strip(" \ufe0f"), emoji in _FIX_EMOJI, emoji in _FEATURE_EMOJI)
    return None


@remembered
def closing_reference(text: str) -> Closing | None:
    """The first footer or phrase that closes an issue, in the forms of GitHub, GitLab, Azure, Linear and Launchpad."""
    lowered = text.lower()
    if ("bug:" in lowered or "lp: #" in lowered) and (footer := re.search(_BUG_FOOTER, text)):
        return Closing(footer[0], None, says_fix=True, says_bug=footer[0].lower().startswith(("closes", "fixes")))
    if "bug" in lowered and (numbered := re.search(_NUMBERED_BUG, text.partition("\n")[0])):
        return Closing(numbered[0], None, says_fix=True)
    if not ("fix" in lowered or "close" in lowered or "resolve" in lowered):
        return None
    closings = [
        Closing(match[0], match["issue"], says_fix=not match["verb"].lower().startswith("close"))
        for match in re.finditer(_CLOSING, text)
        # Where issues live in Jira, "closes #12" closes a pull request.
        if not (match["issue"] and re.match(r"\W*[A-Z]{2,}-\d", text))
    ]
    return max(closings, key=lambda closing: closing.says_fix, default=None)


@remembered
def without_references(title: str) -> str:
    """A title without "Fixes #12" and "Bug 12", with which some projects start every title, whatever the issue was."""
    if not any(map(str.isdigit, title)):
        return title
    return re.sub(rf"{_NUMBERED_BUG}|^fixes \d+\b", ",", re.sub(_CLOSING, ",", title))
