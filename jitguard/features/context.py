"""What the history says about the files and lines that a change touches."""

from bisect import bisect_left
from typing import NamedTuple

from jitguard.changes.records import FileRecord
from jitguard.features.kamei import DAY, YEAR
from jitguard.git.commits import Author
from jitguard.history.annotation import UNKNOWN, commit_of
from jitguard.history.past import Past
from jitguard.history.store import author_timeline, directory_of, directory_timeline, file_timeline

_PRIOR_CHANGES = 5
"""A fix rate starts as if this many changes had been made at the surrounding rate."""


class FileContext(NamedTuple):
    """A file's past. "Recent" is the year before the change, and rates are fixes per commit.

    The defaults are those of a new file.
    """

    length: float = 0
    changes: float = 0
    fixes: float = 0
    recent_changes: float = 0
    recent_fixes: float = 0
    fix_rate: float = 0
    idle_days: float = 0
    authors: float = 0
    ownership: float = 1
    directory_fix_rate: float = 0
    directory_changes: float = 0
    line_age_days: float = 0
    line_fix_share: float = 0
    line_ownership: float = 1
    line_origins: float = 0


FILE_CONTEXT = FileContext._fields
CHANGE_CONTEXT = ("experience",)


def change_context(author: Author, past: Past) -> list[float]:
    return [past.count(author_timeline(past.history.person(author)))]


def file_context(file: FileRecord, author: Author, past: Past) -> FileContext:
    history, now = past.history, author.time
    person, time_of = history.person(author), history.times.__getitem__
    directory = directory_timeline(directory_of(file.path))
    nearby_changes = past.count(directory)
    nearby_rate = (past.count_fixes(directory) + 1) / (nearby_changes + _PRIOR_CHANGES)
    previous = past.previous(file)
    if previous is None:
        return FileContext(fix_rate=nearby_rate, directory_fix_rate=nearby_rate, directory_changes=nearby_changes)

    timeline = file_timeline(previous.lineage)
    changes, fixes = past.commits(timeline), past.fixes(timeline)
    people = list(map(history.people.__getitem__, changes))
    return FileContext(
        length=previous.length,
        changes=len(changes),
        fixes=len(fixes),
        recent_changes=_since(now - YEAR, sorted(map(time_of, changes))),
        recent_fixes=_since(now - YEAR, sorted(map(time_of, fixes))),
        fix_rate=(len(fixes) + _PRIOR_CHANGES * nearby_rate) / (len(changes) + _PRIOR_CHANGES),
        idle_days=max(0, now - time_of(previous.commit)) / DAY,
        authors=len(set(people)),
        ownership=people.count(person) / max(1, len(people)),
        directory_fix_rate=nearby_rate,
        directory_changes=nearby_changes,
        **_line_context(touched_origins(file, past), person, now, past),
    )


def touched_origins(file: FileRecord, past: Past) -> list[int]:
    """For each line that the change rewrites or inserts beside, the number of the commit that wrote it."""
    origins = past.origins(file)
    if origins is None:
        return []
    touched = origins[:0]
    for span in file.spans():
        start = span.old_start
        touched += origins[start : start + span.old_count] if span.old_count else origins[max(0, start - 1) : start + 1]
    return [commit_of(origin) for origin in touched if origin != UNKNOWN]


def _line_context(commits: list[int], person: int, now: int, past: Past) -> dict[str, float]:
    if not commits:
        return {}
    history = past.history
    times = sorted(map(history.times.__getitem__, commits))
    return {
        "line_age_days": max(0, now - times[len(times) // 2]) / DAY,
        "line_fix_share": sum(map(history.fixes.__getitem__, commits)) / len(commits),
        "line_ownership": list(map(history.people.__getitem__, commits)).count(person) / len(commits),
        "line_origins": len(set(commits)),
    }


def _since(start: int, times: list[int]) -> int:
    return len(times) - bisect_left(times, start)
