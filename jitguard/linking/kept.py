"""The links that `train` keeps in the store, for what a fix's message does not tell."""

import json
from collections.abc import Iterable

from jitguard.history.store import History
from jitguard.linking.links import Link
from jitguard.linking.messages import Evidence

_KIND = "link"
_DECLARED = ("explicit", "ke", "pinned", "revert")
"""Methods that rest on a tracker's key, the settings or an undone commit, and not on a guess."""


def keep_links(history: History, links: Iterable[Link]) -> None:
    """Note each fix's surest link. The caller saves the store."""
    evidence = {
        link.commit: Evidence(link.method, link.evidence, link.issue, link.introducers, link.method in _DECLARED)
        for link in sorted(links, key=lambda link: link.method in _DECLARED)
    }
    history.keep_results(_KIND, {oid: json.dumps(found).encode() for oid, found in evidence.items()})


def kept_link(history: History, oid: str) -> Evidence | None:
    packed = history.result(_KIND, oid)
    return Evidence(*json.loads(packed)) if packed else None
