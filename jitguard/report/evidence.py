"""The fixes and introducers that the labels are built on."""

from collections import Counter, defaultdict
from typing import NamedTuple

from jitguard.linking.links import Link
from jitguard.report.facts import Report


class TracedFixes(NamedTuple):
    """The fixes that the labels rest on, and the commits that they were traced to."""

    fixes: list[Link]
    """One link for each fix, the latest first."""
    methods: Counter[str]
    """How many fixes each method found."""
    introducers: dict[str, list[str]]
    """The commits that each fix was traced to, the likeliest first."""
    accused: Counter[str]
    """How many fixes were traced to each commit."""
    named: int
    """How many fixes have a named cause."""


def traced_fixes(report: Report) -> TracedFixes:
    labels = report.training.labels
    introducers: dict[str, list[str]] = defaultdict(list)
    for bug in sorted(labels.bugs, key=lambda bug: -bug.confidence):
        introducers[bug.fix].append(bug.introducer)
    fixes = sorted({link.commit: link for link in labels.links}.values(), key=lambda f: -report.headers[f.commit].time)
    accused = Counter(bug.introducer for bug in labels.bugs)
    named = len({bug.fix for bug in labels.bugs if bug.source})
    return TracedFixes(fixes, Counter(fix.method for fix in fixes), dict(introducers), accused, named)
