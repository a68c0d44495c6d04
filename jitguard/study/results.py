"""A study's result is one JSON document, whose lists are tables."""

from collections.abc import Iterable
from typing import Any

FORMAT_VERSION = 1

StudyRow = dict[str, Any]
StudyResult = dict[str, Any]


def grouped(rows: Iterable[StudyRow], *keys: str) -> dict[tuple[Any, ...], list[StudyRow]]:
    """The rows that agree on `keys`, in order of first appearance."""
    groups: dict[tuple[Any, ...], list[StudyRow]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups


def column(rows: Iterable[StudyRow], name: str) -> list[Any]:
    return [row[name] for row in rows]
