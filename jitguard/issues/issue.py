"""An issue of any tracker, and whether it is a fixed bug."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from jitguard.issues.vocabulary import BUG_TYPES, FIXED_RESOLUTIONS, UNFIXED_RESOLUTIONS, VAGUE_TYPES, plain
from jitguard.settings import IssueSettings

BUG_LABELS = ("bug", "bugs", "defect", "regression", "crash")
FEATURE_LABELS = ("enhancement", "feature", "feature request", "improvement", "documentation", "docs", "question")

PULL_REQUEST = "pull request"
"""The type of an entry that is no issue, and whose `aliases` are the issues that it closes."""

_UNFIXED_LABELS = frozenset({"duplicate", "invalid", "wontfix", "won t fix", "not a bug"})


class Nature(StrEnum):
    """Whether an issue is a bug."""

    BUG = "bug"
    FEATURE = "feature"
    """Also tasks, questions and whatever else is known not to be a bug."""
    UNKNOWN = "unknown"


class Issue(NamedTuple):
    """An issue of any tracker. Times are seconds since 1970. `classify` sets the last two fields."""

    key: str
    """`AMQ-1381`, `#12`, Bugzilla's `Bug 123`, Azure's `AB#123`, or `owner/name#12` in another repository."""
    created: int
    resolved: int | None = None
    type: str = ""
    resolution: str = ""
    labels: tuple[str, ...] = ()
    summary: str = ""
    description: str = ""
    comments: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """Other names that lead here: `owner/name#12`, and the pull (`#34`) or merge (`!34`) requests that closed it."""
    commits: tuple[str, ...] = ()
    """The commits that the tracker says closed it."""
    regressed_by: tuple[str, ...] = ()
    """The keys of the issues whose work caused this bug, says the tracker."""
    nature: Nature = Nature.UNKNOWN
    is_fixed: bool = False

    @property
    def is_fixed_bug(self) -> bool:
        return self.is_fixed and self.nature is Nature.BUG


def classify(issues: Iterable[Issue], settings: IssueSettings) -> list[Issue]:
    """Each issue once, as last listed, with its nature, and known by the pull requests that closed it."""
    bug_types = _names(settings.bug_types, BUG_TYPES)
    bug_labels = _names(settings.bug_labels, BUG_LABELS)
    feature_labels = _names(settings.feature_labels, FEATURE_LABELS)
    # Trackers without resolutions leave the field empty.
    fixed = _names(settings.fixed_resolutions, FIXED_RESOLUTIONS) | {""}
    classified = []
    for issue in _fold(issues):
        labels = {name for label in issue.labels for name in _label_names(label)}
        kind = plain(issue.type)
        # A type outranks the usual labels, but not those that the user chose.
        if kind in bug_types or (labels & bug_labels and (kind in VAGUE_TYPES or settings.bug_labels)):
            nature = Nature.BUG
        else:
            nature = Nature.FEATURE if kind not in VAGUE_TYPES or labels & feature_labels else Nature.UNKNOWN
        is_fixed = issue.resolved is not None and plain(issue.resolution) in fixed and not labels & _UNFIXED_LABELS
        classified.append(issue._replace(nature=nature, is_fixed=is_fixed))
    return classified


def unknown_resolutions(issues: Iterable[Issue], settings: IssueSettings) -> Counter[str]:
    """The resolutions of bugs that are taken as not fixed only because nobody said what they mean."""
    known = FIXED_RESOLUTIONS | UNFIXED_RESOLUTIONS | {""}
    closed_bugs = (i for i in issues if i.nature is Nature.BUG and i.resolved and settings.fixed_resolutions is None)
    return Counter(bug.resolution for bug in closed_bugs if plain(bug.resolution) not in known)


def _fold(entries: Iterable[Issue]) -> Iterator[Issue]:
    latest = {entry.key: entry for entry in entries}.values()
    pulls = defaultdict(list)
    for entry in latest:
        for closed in entry.aliases if entry.type == PULL_REQUEST else ():
            pulls[closed].append(entry)
    for entry in latest:
        if entry.type != PULL_REQUEST:
            closers = [pull for name in (entry.key, *entry.aliases) for pull in pulls.get(name, ())]
            yield entry._replace(
                aliases=(*entry.aliases, *(pull.key for pull in closers)),
                commits=(*entry.commits, *(oid for pull in closers for oid in pull.commits)),
            )


def _names(chosen: tuple[str, ...] | None, usual: Iterable[str]) -> set[str]:
    return set(map(plain, usual if chosen is None else chosen))


def _label_names(label: str) -> tuple[str, str]:
    """A label with and without its group, as in `type: bug`, `kind/bug`, `C-bug` and `:bug: bug`."""
    return plain(label), plain(re.sub(r"(?i)^.*[:/](?=.*\w)|^(?:\w|type|kind|issue)[-_ ]+", "", label))
