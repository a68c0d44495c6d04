"""Which files changed together before: from the store, or else from the touched files' own git history."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from jitguard.changes.features import changes_code
from jitguard.changes.reading import ChangedFile
from jitguard.findings.inspection import Inspection
from jitguard.findings.tree import Tree
from jitguard.git.together import log_paths, parse_paths
from jitguard.history.together import changed_with
from jitguard.syntax.kinds import FileKind

_RECENT_COMMITS = 20
_SWEEPING = 30
"""A commit or change of more files than this says nothing about which belong together."""
_MOST_LOGGED = 200


class Habit(NamedTuple):
    """What changed along with one file in its recent commits."""

    file: ChangedFile
    commits: int
    partners: Counter[str]
    """For each path that the change leaves alone, how many of those commits changed it."""

    def evidence(self, partner: str) -> str:
        return f"{self.partners[partner]} of {self.commits} recent commits"


Habits = Callable[[], list[Habit]]
"""A look-up that has begun. Calling it waits for the answer."""

_begun: WeakKeyDictionary[Tree, Habits] = WeakKeyDictionary()


def begin_habits(inspection: Inspection) -> Habits:
    """Begin to look up the habits of the files that the change edits. All rules share one look-up."""
    if inspection.tree not in _begun:
        _begun[inspection.tree] = cache(_begin(inspection))
    return _begun[inspection.tree]


def _begin(inspection: Inspection) -> Habits:
    change, past, clock, project = inspection.change, inspection.past, inspection.clock, inspection.project
    files = [file for file in change.files if _is_edited(file)]
    if not files or not change.parent or len(change.files) > _SWEEPING:
        return list
    touched = {path for file in change.files for path in (file.path, file.diff.old_path)}
    if past and not past.stale:
        return lambda: [_habit(file, changed_with(past, file.record, _SWEEPING + 1), touched) for file in files]
    paths = [file.diff.old_path for file in files]
    query = log_paths(project.repository, change.parent, paths, min(2 * _RECENT_COMMITS * len(files), _MOST_LOGGED))

    def from_git() -> list[Habit]:
        commits = parse_paths(query.output(clock.remaining()))
        return [_habit(file, (paths for paths in commits if file.diff.old_path in paths), touched) for file in files]

    return from_git


def _is_edited(file: ChangedFile) -> bool:
    """Whether it stays, is written by hand, and changes in more than comments and layout.

    Tests and docs follow the code, so their habits say nothing.
    """
    diff, features = file.diff, file.record.features()
    is_kept = bool(diff.old_blob and diff.blob and diff.hunks)
    return (
        is_kept and file.sorting.kind in (FileKind.SOURCE, FileKind.OTHER) and (not features or changes_code(features))
    )


def _habit(file: ChangedFile, commits: Iterable[Sequence[str]], touched: set[str]) -> Habit:
    focused = (paths for paths in islice(commits, 2 * _RECENT_COMMITS) if len(paths) <= _SWEEPING)
    # Under an earlier name, the file would pass for the partner of whichever has that name now.
    recent = list(islice((paths for paths in focused if file.diff.old_path in paths), _RECENT_COMMITS))
    return Habit(file, len(recent), Counter(path for path in chain(*recent) if path not in touched))
