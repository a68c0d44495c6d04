"""From fixes and their traces to labels: which commits, files and lines later needed a fix."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from jitguard.git.commits import Commit
from jitguard.history.store import History
from jitguard.linking.ancestors import StoredAncestors
from jitguard.linking.causes import NamedBy, named_causes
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
    source: NamedBy | None = None
    """Where a developer named the introducer; None if SZZ found it."""


class TraceSummary(NamedTuple):
    """What labelling needs of a trace, small enough to keep for the next `train`."""

    accused: dict[str, tuple[float, dict[str, list[int]]]]
    variants: dict[str, str]
    bounded: bool
    ranked: bool = False
    """Whether `accused` are rivals, likeliest first, of which only one is to blame."""

    @classmethod
    def of(cls, trace: Trace) -> TraceSummary:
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
    def unpack(cls, packed: bytes) -> TraceSummary:
        return cls(*json.loads(packed))


def find_bugs(
    history: History,
    links: Iterable[Link],
    accusations: Mapping[str, TraceSummary],
    expand: Callable[[str], str | None],
    commits: Iterable[Commit] = (),
) -> list[Bug]:
    """One `Bug` per fix and introducer: the causes that developers named or, where they named none, SZZ's.

    `expand` turns an abbreviated commit id into a full one. `commits` are those whose messages are read.
    """
    ancestors = StoredAncestors(history, expand, commits)
    bugs: dict[tuple[str, str], Bug] = {}
    for link in links:
        accused = accusations[link.commit].accused
        named = []
        for cause in named_causes(ancestors, ancestors.commit(link.commit), link, accused):
            oid = cause.commit
            lines = (oid in accused and accused[oid][1]) or _shared_files(history, link.commit, oid)
            named.append(Bug(link.commit, oid, lines, 1.0, cause.source))
        for bug in named or _traced(history, link, accusations[link.commit]):
            bugs[bug.fix, bug.introducer] = bug
    return list(bugs.values())


def traced_bugs(history: History, links: Iterable[Link], accusations: Mapping[str, TraceSummary]) -> list[Bug]:
    """One `Bug` per fix and introducer, by SZZ alone."""
    bugs = (bug for link in links for bug in _traced(history, link, accusations[link.commit]))
    return list({(bug.fix, bug.introducer): bug for bug in bugs}.values())


def _traced(history: History, link: Link, accusations: TraceSummary) -> Iterator[Bug]:
    for oid, (share, lines) in accusations.accused.items():
        # SZZ's step 4: code written after the report did not cause it.
        if link.reported is None or history.times[history.mined_number(oid)] <= link.reported:
            yield Bug(link.commit, oid, lines or _shared_files(history, link.commit, oid), share)
            if accusations.ranked:
                return


def _shared_files(history: History, fix: str, introducer: str) -> dict[str, list[int]]:
    fixed = {revision.lineage for revision in history.graph.revisions_of(history.mined_number(fix))}
    written = history.graph.revisions_of(history.mined_number(introducer))
    return {revision.file.path: [] for revision in [r for r in written if r.lineage in fixed] or written}
