"""An issue of any tracker, and whether it is a fixed bug."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

from jitguard.settings import IssueSettings

BUG_TYPES = ("bug", "defect", "incident", "regression", "sub-bug", "fehler", "bogue", "error")
BUG_LABELS = ("bug", "bugs", "defect", "regression", "crash")
FEATURE_LABELS = ("enhancement", "feature", "feature request", "improvement", "documentation", "docs", "question")
FIXED_RESOLUTIONS = ("fixed", "done", "completed", "resolved", "implemented", "behoben", "erledigt", "fertig")

PULL_REQUEST = "pull request"
"""The type of an entry that is no issue, and whose `aliases` are the issues that it closes."""

_VAGUE_TYPES = frozenset({"", "issue", "sub task", "subtask"})
"""These say nothing about whether the work is a fix."""
_UNFIXED_LABELS = frozenset({"duplicate", "invalid", "wontfix", "won t fix", "not a bug"})


class Nature(StrEnum):
    BUG = "bug"
    FEATURE = "feature"
    """Also tasks, questions and whatever else is known not to be a bug."""
    UNKNOWN = "unknown"


class Issue(NamedTuple):
    """Times are seconds since 1970. `classify` sets the last two fields."""

    key: str
    """`AMQ-1381`, `#12`, or Bugzilla's `Bug 123`."""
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
        kind = _plain(issue.type)
        # A type outranks the usual labels, but not those that the user chose.
        if kind in bug_types or (labels & bug_labels and (kind in _VAGUE_TYPES or settings.bug_labels)):
            nature = Nature.BUG
        else:
            nature = Nature.FEATURE if kind not in _VAGUE_TYPES or labels & feature_labels else Nature.UNKNOWN
        is_fixed = issue.resolved is not None and _plain(issue.resolution) in fixed and not labels & _UNFIXED_LABELS
        classified.append(issue._replace(nature=nature, is_fixed=is_fixed))
    return classified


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


def _names(chosen: tuple[str, ...] | None, usual: tuple[str, ...]) -> set[str]:
    return set(map(_plain, usual if chosen is None else chosen))


def _plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", normalize("NFKC", name).casefold())) or name.strip()


def _label_names(label: str) -> tuple[str, str]:
    """A label with and without its group, as in `type: bug`, `kind/bug`, `C-bug` and `:bug: bug`."""
    return _plain(label), _plain(re.sub(r"(?i)^.*[:/](?=.*\w)|^(?:\w|type|kind|issue)[-_ ]+", "", label))
