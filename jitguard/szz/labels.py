"""From fixes and their traces to labels: which commits, files and lines later needed a fix."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from jitguard.history.store import History
from jitguard.linking.links import Link
from jitguard.szz.walk import Trace


class Bug(NamedTuple):
    """One fix's accusation of one commit."""

    fix: str
    introducer: str
    lines: dict[str, list[int]]
    """The buggy lines (from 0) of each buggy file, as the introducer left them. Named files may list none."""
    confidence: float
    """1 where the fix names the introducer; else ranked SZZ's confidence, or the introducer's share of the lines."""


class Accusations(NamedTuple):
    """What labelling needs of a trace, small enough to keep for the next `train`."""

    accused: dict[str, tuple[float, dict[str, list[int]]]]
    variants: dict[str, str]
    bounded: bool
    ranked: bool = False
    """Whether `accused` are rivals, likeliest first, of which only one is to blame."""

    @classmethod
    def of(cls, trace: Trace) -> "Accusations":
        accused = {}
        for suspect in trace.suspects():
            lines = defaultdict(list)
            for blamed in suspect.lines:
                lines[blamed.origin.path].append(blamed.origin.line)
            accused[suspect.commit] = (suspect.confidence, dict(lines))
        return cls(accused, trace.variants, trace.bounded, bool(trace.ranking))

    def pack(self) -> bytes:
        return json.dumps(self).encode()

    @classmethod
    def unpack(cls, packed: bytes) -> "Accusations":
        return cls(*json.loads(packed))


def find_bugs(
    history: History, links: Iterable[Link], accusations: Mapping[str, Accusations], expand: Callable[[str], str | None]
) -> list[Bug]:
    """One `Bug` per fix and introducer. `expand` turns an abbreviated commit id into a full one."""
    bugs: dict[tuple[str, str], Bug] = {}
    for link in links:
        accused = accusations[link.commit].accused
        ancestry = history.ancestry(history.mined_number(link.commit))
        named = [
            oid
            for oid in filter(None, map(expand, link.introducers))
            if (number := history.number(oid)) is not None
            and number in ancestry
            and not history.commit(number).is_merge
        ]
        for oid in named:
            lines = (oid in accused and accused[oid][1]) or _shared_files(history, link.commit, oid)
            bugs[link.commit, oid] = Bug(link.commit, oid, lines, 1.0)
        for oid, (share, lines) in () if named else accused.items():
            # SZZ's step 4: code written after the report did not cause it.
            if link.reported is None or history.times[history.mined_number(oid)] <= link.reported:
                bugs[link.commit, oid] = Bug(link.commit, oid, lines or _shared_files(history, link.commit, oid), share)
                if accusations[link.commit].ranked:
                    break
    return list(bugs.values())


def _shared_files(history: History, fix: str, introducer: str) -> dict[str, list[int]]:
    fixed = {revision.lineage for revision in history.graph.revisions_of(history.mined_number(fix))}
    written = history.graph.revisions_of(history.mined_number(introducer))
    return {revision.file.path: [] for revision in [r for r in written if r.lineage in fixed] or written}
