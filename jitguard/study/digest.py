"""A study's result as a reader sees it: a summary and a few titled tables."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jitguard.study.results import StudyRow, grouped


class Outlook(NamedTuple):
    """A titled table. The columns after the first `text_columns` hold numbers."""

    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


class Digest(NamedTuple):
    """A study's result for a reader: a summary and a few tables."""

    title: str
    summary: list[str]
    views: list[Outlook]


def grid(
    title: str, rows: list[StudyRow], down: Sequence[str], across: Sequence[str], cell: Callable[[StudyRow], str]
) -> Outlook:
    """A row for each value of the keys `down`, and a column for each value of the keys `across`."""
    columns = list(grouped(rows, *across))
    lines = [
        [*map(str, names), *(" ".join(map(cell, grouped(own, *across).get(key, []))) for key in columns)]
        for names, own in grouped(rows, *down).items()
    ]
    return Outlook(title, [*down, *(" ".join(map(str, key)) for key in columns)], lines, len(down))
