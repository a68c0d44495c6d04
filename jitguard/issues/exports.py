"""Issues from a file that a tracker exported: CSV, JSON or JSON Lines, plain or gzipped."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from jitguard.errors import JitguardError
from jitguard.issues.issue import Issue, classify
from jitguard.issues.records import FIELD_NAMES, Record, to_issues
from jitguard.settings import IssueSettings
from jitguard.spreadsheet import read_sheet

SNAPSHOT_FORMAT = "jitguard-issues"
SNAPSHOT_VERSION = 1
MAX_BYTES = 1_000_000_000
_BLANKS = re.compile(r"\s*")
_COMMENT_HEAD = re.compile(r"^[^;\n]{0,30}\d:\d\d[^;\n]{0,12};[^;\n]*;")
"""Jira's CSV puts a comment's date and author before its text."""


def read_issues(path: str | Path, settings: IssueSettings = IssueSettings()) -> list[Issue]:  # noqa: B008
    """The issues of one file, classified."""
    with open(path, "rb") as stream:
        return parse_issues(stream.read(MAX_BYTES + 1), str(path), settings)


def parse_issues(content: bytes, name: str, settings: IssueSettings) -> list[Issue]:
    text = _text(content, name)
    if re.match(r"\s*<", text):
        raise JitguardError(f"{name} is HTML or XML, perhaps a login page", "Log in, and export as CSV or JSON.")
    records = _json_records(text, name) if re.match(r"\s*(?:\{|\[\s*[][{])", text) else _csv_records(text, name)
    issues = latest(to_issues(records, settings))
    if not issues:
        raise JitguardError(f"{name} holds no issues", "Check the export's filter, and that you were logged in.")
    return classify(issues, settings)


def latest(issues: Iterable[Issue]) -> list[Issue]:
    """Each issue once, as last listed: the pages of an export can overlap."""
    return list({issue.key: issue for issue in issues}.values())


def _text(content: bytes, name: str) -> str:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise JitguardError(f"{name} is a damaged gzip file: {error}", "Fetch or export it again.") from None
    if len(content) > MAX_BYTES:
        raise JitguardError(f"{name} holds more than 1 GB", "Export fewer fields, or split it into several files.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise JitguardError(f"{name} is a workbook or a zip archive", "Save the issues as CSV.")
    return content.decode(json.detect_encoding(content), "replace")


def _json_records(text: str, name: str) -> Iterator[tuple[str, Record]]:
    """One document, JSON Lines, or pages written one after another as `gh api --paginate` does."""
    decoder = json.JSONDecoder(strict=False)
    position = count = 0
    while (blanks := _BLANKS.match(text, position)) and blanks.end() < len(text):
        try:
            document, position = decoder.raw_decode(text, blanks.end())
        except (ValueError, RecursionError) as error:
            raise JitguardError(f"{name} is not valid JSON: {error}", "Export it again; it may be cut off.") from None
        for record in _unwrap(document, name):
            count += 1
            yield f"{name}, issue {count}", record


def _unwrap(document: Any, name: str) -> Iterator[Record]:
    if isinstance(document, list):
        for item in document:
            yield from _unwrap(item, name)
    elif not isinstance(document, dict):
        raise JitguardError(f"{name} holds {str(document)[:40]!r} where an issue should be", "Export it again.")
    elif document.get("format") == SNAPSHOT_FORMAT:
        if document.get("version") != SNAPSHOT_VERSION:
            raise JitguardError(f"{name} was written by a newer jitguard", "Upgrade jitguard.")
    elif page := next((key for key in ("issues", "items", "bugs") if isinstance(document.get(key), list)), None):
        yield from _unwrap(document[page], name)
    elif complaint := document.get("errorMessages") or document.get("message"):
        raise JitguardError(f"{name} holds a tracker's error: {str(complaint)[:200]}", "Export it again.")
    else:
        yield document


def _csv_records(text: str, name: str) -> Iterator[tuple[str, Record]]:
    if not text.strip():
        return
    sheet = read_sheet(text, name, lambda columns: _has(columns, "key") and _has(columns, "created"))
    if sheet is None:
        raise JitguardError(
            f"{name} is not JSON, and has no CSV header with an issue's key and creation date",
            "Export the columns `Issue key` and `Created` (in GitLab, `Issue ID` and `Created At`), named in English.",
        )
    if not _has(sheet.columns, "resolved") and not _has(sheet.columns, "updated"):
        raise JitguardError(f"{name} does not say when issues were resolved", "Export the column `Resolved` too.")
    known = {name for names in FIELD_NAMES.values() for name in names} | {"severity"}
    wanted = [(index, column) for index, column in enumerate(sheet.columns) if column in known]
    for line, cells in sheet.rows:
        # A lone cell is a footer, such as "Generated at ...".
        if sum(map(bool, cells)) == 1:
            continue
        if any(cells[len(sheet.columns) :]):
            raise JitguardError(f"{name}, line {line}: more cells than columns", "Check the row's quotes.")
        record: dict[str, Any] = {}
        for index, column in wanted:
            if column in FIELD_NAMES["labels"]:
                record.setdefault(column, []).extend(cells[index].split(","))
            elif column in FIELD_NAMES["comments"]:
                record.setdefault(column, []).append(_COMMENT_HEAD.sub("", cells[index]))
            else:
                record[column] = record.get(column) or cells[index]
        yield f"{name}, line {line}", record


def _has(columns: list[str], field: str) -> bool:
    return not set(FIELD_NAMES[field]).isdisjoint(columns)
