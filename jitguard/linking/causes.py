"""The commits that developers named as a bug's cause. Their word outranks SZZ."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from jitguard.git.commits import Commit
from jitguard.linking.ancestors import Ancestors
from jitguard.linking.links import Link
from jitguard.linking.messages.introducers import all_accusations, named_introducers
from jitguard.linking.undoing import Footprint, mirrored, shape_of, telling_files
from jitguard.wording import shortened

NamedBy = Literal["message", "revert", "tracker"]

_MOST_NAMES = 50
_LONGEST_BRANCH = 30
"""To blame a longer branch says too little, unless SZZ points into it."""
_SENTENCE_WIDTH = 300


class Cause(NamedTuple):
    """An ancestor of a fix that is named as its cause."""

    commit: str
    source: NamedBy
    sentence: str | None
    """The words of the fix's own message, if it is named there."""
    reason: str
    """Why it is believed, for a reader."""


def named_causes(ancestors: Ancestors, fix: Commit, link: Link | None, suspects: Collection[str]) -> list[Cause]:
    """What a fix's message blames or, failing that, what its link does. `suspects` are SZZ's."""
    declared = named_introducers(fix.message)
    source: NamedBy = "revert" if declared and declared.method == "revert" else "message"
    causes: dict[str, Cause] = {}
    for accusation in all_accusations(fix.message)[:_MOST_NAMES]:
        sentence = shortened(accusation.sentence, _SENTENCE_WIDTH)
        for oid in _commits_meant(ancestors, accusation.name, fix, suspects):
            causes.setdefault(oid, Cause(oid, source, sentence, f"the message says: {sentence}"))
    if link and not causes:
        for name in link.introducers:
            for oid in _commits_meant(ancestors, name, fix, suspects):
                causes[oid] = _linked_cause(ancestors, fix, link, name, oid)
    return list(causes.values())


def _linked_cause(ancestors: Ancestors, fix: Commit, link: Link, name: str, oid: str) -> Cause:
    """A cause that the fix's own message does not name. Trackers' and reverts' are known by their full ids."""
    if link.method == "merge" or (name != oid and link.method != "revert"):
        return Cause(oid, "message", None, "the message of the fix's merge blames it")
    cause = ancestors.with_id(oid, fix)
    if link.method == "revert" or (cause and mirrored(_shape(ancestors, fix)) == _shape(ancestors, cause)):
        return Cause(oid, "revert", None, "the fix undoes it")
    return Cause(oid, "tracker", None, f"the tracker says that it caused {link.issue}")


def _commits_meant(ancestors: Ancestors, name: str, fix: Commit, suspects: Collection[str]) -> list[str]:
    """The fix's ancestors that a name stands for. Of a merge's commits, those that the fix has to do with."""
    if request := re.search(r"[#!/](\d+)$", name):
        named = ancestors.landing(request[1], fix)
    else:
        named = [commit] if (commit := ancestors.with_id(name, fix)) else []
    # An address may be another project's, and a number that several commits claim may be an issue's.
    is_certain = len(named) == 1 and "/" not in name
    parts = (part for commit in named for part in (ancestors.brought_by(commit) if commit.is_merge else [commit]))
    commits = sorted({part for part in parts if not part.is_merge}, key=lambda part: (part.commit_time, part.oid))
    if not commits or (is_certain and len(commits) == 1):
        return [commit.oid for commit in commits]
    if traced := [commit.oid for commit in commits if commit.oid in suspects]:
        return traced
    if len(commits) > _LONGEST_BRANCH:
        return []
    fixed = _paths(ancestors, fix)
    related = [commit for commit in commits if fixed & _paths(ancestors, commit)]
    return [commit.oid for commit in related or (commits if is_certain else ())]


def _paths(ancestors: Ancestors, commit: Commit) -> set[str]:
    return {path for file in ancestors.files(commit) for path in (file.path, file.old_path) if path}


def _shape(ancestors: Ancestors, commit: Commit) -> frozenset[Footprint]:
    return shape_of(telling_files(ancestors.files(commit)))
