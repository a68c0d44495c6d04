"""What the history says about the files and lines that a change touches."""

from bisect import bisect_left
from collections.abc import Sequence

from jitguard.features.kamei import DAY, YEAR
from jitguard.git.commits import Author
from jitguard.history.annotation import UNKNOWN, commit_of
from jitguard.history.past import Past
from jitguard.history.records import MinedFile
from jitguard.history.store import author_timeline, directory_of, directory_timeline, file_timeline

FILE_CONTEXT = (
    "length",
    "changes",
    "fixes",
    "recent_changes",
    "recent_fixes",
    "fix_rate",
    "idle_days",
    "authors",
    "ownership",
    "directory_fix_rate",
    "directory_changes",
    "line_age_days",
    "line_fix_share",
    "line_ownership",
    "line_origins",
)
CHANGE_CONTEXT = ("experience",)

_PRIOR_CHANGES = 5
"""A fix rate starts as if this many changes had been made at the surrounding rate."""
_NO_LINES = (0.0, 0.0, 1.0, 0.0)


def change_context(author: Author, past: Past) -> list[float]:
    return [past.count(author_timeline(past.history.person(author)))]


def file_context(file: MinedFile, author: Author, past: Past) -> list[float]:
    """`FILE_CONTEXT`. "Recent" is the year before the change, and rates are fixes per commit."""
    history, now = past.history, author.time
    person, time_of = history.person(author), history.times.__getitem__
    directory = directory_timeline(directory_of(file.path))
    nearby_changes = past.count(directory)
    nearby_rate = (past.count_fixes(directory) + 1) / (nearby_changes + _PRIOR_CHANGES)
    previous = past.previous(file)
    if previous is None:
        return [0, 0, 0, 0, 0, nearby_rate, 0, 0, 1, nearby_rate, nearby_changes, *_NO_LINES]

    timeline = file_timeline(previous.lineage)
    changes, fixes = past.commits(timeline), past.fixes(timeline)
    people = list(map(history.people.__getitem__, changes))
    return [
        previous.length,
        len(changes),
        len(fixes),
        _since(now - YEAR, sorted(map(time_of, changes))),
        _since(now - YEAR, sorted(map(time_of, fixes))),
        (len(fixes) + _PRIOR_CHANGES * nearby_rate) / (len(changes) + _PRIOR_CHANGES),
        max(0, now - time_of(previous.commit)) / DAY,
        len(set(people)),
        people.count(person) / max(1, len(people)),
        nearby_rate,
        nearby_changes,
        *_line_context(touched_origins(file, past), person, now, past),
    ]


def touched_origins(file: MinedFile, past: Past) -> list[int]:
    """For each line that the change rewrites or inserts beside, the number of the commit that wrote it."""
    origins = past.origins(file)
    if origins is None:
        return []
    touched = origins[:0]
    for start, count, _, _ in file.spans():
        touched += origins[start : start + count] if count else origins[max(0, start - 1) : start + 1]
    return [commit_of(origin) for origin in touched if origin != UNKNOWN]


def _line_context(commits: list[int], person: int, now: int, past: Past) -> Sequence[float]:
    if not commits:
        return _NO_LINES
    history = past.history
    times = sorted(map(history.times.__getitem__, commits))
    return (
        max(0, now - times[len(times) // 2]) / DAY,
        sum(map(history.fixes.__getitem__, commits)) / len(commits),
        list(map(history.people.__getitem__, commits)).count(person) / len(commits),
        len(set(commits)),
    )


def _since(start: int, times: list[int]) -> int:
    return len(times) - bisect_left(times, start)
