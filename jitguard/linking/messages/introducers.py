"""Messages that name the commit which introduced the bug."""

import re

from jitguard.linking.messages.accusations import Accusation, accusations_in
from jitguard.linking.messages.conventions import declared_type
from jitguard.linking.messages.english import is_feature, keyword_in
from jitguard.linking.messages.evidence import Evidence
from jitguard.linking.messages.wrappers import Description, unwrap

_TRAILER = r"(?m)^ *fixes: *(?:commit +)?(?=\d*[a-f]|\d{12}|\d+ \()([0-9a-f]{7,64})\b"
_OTHER_TRAILER = r"(?i)(?:introduced|regressed|caused|broken|regression)-\w+:"
_REVERT = r"this reverts commit\s+([0-9a-f]{7,64})\b"
_LISTED_REVERT = r'(?m)^(?: *[*-] | +)revert "'


def named_introducers(message: str) -> Evidence | None:
    """The evidence of a revert or a `Fixes: <commit>` trailer, which need no SZZ."""
    lowered = message.lower()
    if "this reverts commit" in lowered and (reverted := re.findall(_REVERT, lowered)):
        description = unwrap(message)
        if is_reapplication(description.title):
            return None
        if not _reverts_in_passing(description):
            return Evidence("revert", f"This reverts commit {reverted[0]}", None, tuple(reverted), is_sure=True)
    if "fixes:" in lowered and (named := re.findall(_TRAILER, lowered)) and not _is_squashed_feature(unwrap(message)):
        return Evidence("trailer", f"Fixes: {named[0]}", None, tuple(named), is_sure=True)
    return None


def all_accusations(message: str) -> list[Accusation]:
    """Every cause that a fix's message names. A revert names only what it reverts."""
    found = []
    if declared := named_introducers(message):
        lines = message.splitlines()
        for name in dict.fromkeys(declared.introducers):
            with_name = [line.strip() for line in lines if name in line.lower()]
            line = next((line for line in with_name if line.lower().startswith("fixes:")), with_name[0])
            found.append(Accusation(name, f"This reverts commit {name}." if declared.method == "revert" else line))
        if declared.method == "revert":
            return found
    worded = [one for one in accusations_in(message) if not declared or one.name not in declared.introducers]
    if worded and (_is_squashed_feature(description := unwrap(message)) or is_reapplication(description.title)):
        return found
    return found + worded


def is_trailer(accusation: Accusation) -> bool:
    """Whether it is a line such as `Introduced-by: <commit>`."""
    return re.match(_OTHER_TRAILER, accusation.sentence) is not None


def is_reapplication(title: str) -> bool:
    """Whether a title tells of reverting a revert. Each further `Revert "` turns the meaning round again."""
    match = re.match(r'(?:(?:revert|reapply):? +")*', title.lower())
    layers = match[0] if match else ""
    return bool(layers) and layers.count("revert") % 2 == 0


def _reverts_in_passing(description: Description) -> bool:
    """Whether the revert is one of several commits in a squash that is about something else."""
    if "revert" in description.title.lower():
        return False
    if description.items:
        return not all(item.lower().startswith("revert") for item in description.items)
    return re.search(_LISTED_REVERT, description.body.lower()) is not None


def _is_squashed_feature(description: Description) -> bool:
    if len(description.items) < 2:
        return False
    for title in (description.title, description.items[0]):
        if declared := declared_type(title):
            return not declared.is_fix
        if is_feature(title) or keyword_in(title):
            return is_feature(title)
    return False
