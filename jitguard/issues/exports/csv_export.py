"""The records of a CSV file from Jira, GitLab, Azure Boards or a spreadsheet."""

import re
from collections.abc import Iterator
from typing import Any

from jitguard.errors import JitguardError
from jitguard.issues.records import Record
from jitguard.issues.vocabulary import HEADINGS
from jitguard.spreadsheet import read_sheet

_KNOWN = {name for names in HEADINGS.values() for name in names} | {"regressed_by"}
_IDENTIFYING = [name for name in HEADINGS["key"] if name != "issue_id"] + HEADINGS["created"]
_COMMENT_HEAD = re.compile(r"^[^;\n]{0,30}\d:\d\d[^;\n]{0,12};[^;\n]*;")
"""Jira's CSV puts a comment's date and author before its text."""


def csv_records(text: str, name: str) -> Iterator[tuple[str, Record]]:
    """Each row's record after its place."""
    if not text.strip():
        return
    sheet = read_sheet(text, name, lambda columns: _has(columns, "key") and _has(columns, "created"))
    if sheet is None:
        raise JitguardError(
            f"{name} is not JSON, and has no CSV header with an issue's key and creation date",
            "Export the columns `Issue key` and `Created` (in GitLab, `Issue ID` and `Created At`; in Azure Boards, "
            "`ID` and `Created Date`), or give them these names. If they are there, check issues.encoding.",
        )
    if not _has(sheet.columns, "resolved") and not _has(sheet.columns, "updated"):
        raise JitguardError(f"{name} does not say when issues were resolved", "Export the column `Resolved` too.")
    wanted = [(index, column) for index, column in enumerate(sheet.columns) if column in _KNOWN]
    for row in sheet.rows:
        if any(row.cells[len(sheet.columns) :]):
            raise JitguardError(f"{name}, line {row.line}: more cells than columns", "Check the row's quotes.")
        record = _record([(column, row.cells[index]) for index, column in wanted])
        # A row with no key and no date is a total or a footer, such as "Generated at ...".
        if sum(map(bool, row.cells)) > 1 and any(record.get(column) for column in _IDENTIFYING):
            yield f"{name}, line {row.line}", record


def _record(cells: list[tuple[str, str]]) -> Record:
    """Jira repeats a column for each of a field's values."""
    record: dict[str, Any] = {}
    for column, cell in cells:
        if column in HEADINGS["labels"]:
            record.setdefault(column, []).extend(cell.split(","))
        elif column in HEADINGS["comments"]:
            record.setdefault(column, []).append(_COMMENT_HEAD.sub("", cell))
        else:
            record[column] = record.get(column) or cell
    return record


def _has(columns: list[str], field: str) -> bool:
    return not set(HEADINGS[field]).isdisjoint(columns)
