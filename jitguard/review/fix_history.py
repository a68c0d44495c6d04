"""The earlier fixes to a file, and to the very lines that a change touches."""

from functools import cache
from typing import NamedTuple

from jitguard.changes.records import FileRecord
from jitguard.features.context import touched_origins
from jitguard.features.kamei import YEAR
from jitguard.history.past import Past
from jitguard.history.store import History, file_timeline


class EarlierFix(NamedTuple):
    commit: str
    subject: str


class FixHistory(NamedTuple):
    """The earlier fixes to a file, and to the lines that a change touches in it."""

    in_past_year: int
    latest: EarlierFix | None
    """The last of those."""
    of_lines: list[EarlierFix]
    """The latest fixes of the past two years that wrote lines which the change rewrites or adds code beside."""


def fix_history(file: FileRecord, now: int, past: Past) -> FixHistory | None:
    previous = past.previous(file)
    if previous is None:
        return None
    history = past.history

    def newest(numbers: set[int], count: int) -> list[EarlierFix]:
        ordered = sorted(numbers, key=lambda number: (history.times[number], number), reverse=True)
        return [EarlierFix(commit.oid, commit.subject) for commit in map(history.commit, ordered[:count])]

    of_year = [n for n in past.fixes(file_timeline(previous.lineage)) if history.times[n] >= now - YEAR]
    recent = _without_copies(of_year, previous.lineage, history)
    of_lines = {
        number
        for number in touched_origins(file, past)
        if history.fixes[number] and history.times[number] >= now - 2 * YEAR
    }
    return FixHistory(len(recent), next(iter(newest(recent, 1)), None), newest(of_lines, 3))


def _without_copies(fixes: list[int], lineage: int, history: History) -> set[int]:
    """A fix and its backport are one fix: made on different branches, with the same author date or the same edit."""

    @cache
    def edit(number: int) -> list[tuple[int, int, bytes]]:
        files = (revision.file for revision in history.graph.revisions_of(number) if revision.lineage == lineage)
        return [(file.added, file.deleted, file.packed_features) for file in files]

    def is_copy(number: int, earlier: int) -> bool:
        is_parallel = earlier not in history.ancestry(number)
        return is_parallel and (history.times[number] == history.times[earlier] or edit(number) == edit(earlier))

    distinct: set[int] = set()
    for number in fixes:
        if not any(is_copy(number, earlier) for earlier in distinct):
            distinct.add(number)
    return distinct
