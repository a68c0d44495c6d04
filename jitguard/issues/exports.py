"""Issues from a file that a tracker exported: CSV, JSON or JSON Lines, plain or gzipped."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from jitguard.errors import JitguardError
from jitguard.issues.issue import Issue, classify
from jitguard.issues.records import FIELD_NAMES, Record, to_issues
from jitguard.issues.snapshot import SNAPSHOT_FORMAT, SNAPSHOT_VERSION
from jitguard.settings import IssueSettings
from jitguard.spreadsheet import read_sheet

_PIECE_BYTES = 1_000_000
_MAX_PIECES = 500
_BETWEEN_OBJECTS = re.compile(r"[][,\s\ufeff]*")
_IDENTIFYING = [name for name in FIELD_NAMES["key"] if name != "issue_id"] + FIELD_NAMES["created"]
_COMMENT_HEAD = re.compile(r"^[^;\n]{0,30}\d:\d\d[^;\n]{0,12};[^;\n]*;")
"""Jira's CSV puts a comment's date and author before its text."""


def read_issues(path: str | Path, settings: IssueSettings = IssueSettings()) -> list[Issue]:  # noqa: B008
    """The issues of one file, classified."""
    return classify(read_export(path, settings), settings)


def read_export(path: str | Path, settings: IssueSettings) -> list[Issue]:
    with open(path, "rb") as stream:
        return parse_issues(stream, str(path), settings)


def parse_issues(stream: BinaryIO, name: str, settings: IssueSettings) -> list[Issue]:
    """The entries of a file, for `classify`."""
    try:
        issues = to_issues(_records(_pieces(stream, name), name), settings)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise JitguardError(f"{name} is a damaged gzip file: {error}", "Fetch or export it again.") from None
    if not issues:
        raise JitguardError(f"{name} holds no issues", "Check the export's filter, and that you were logged in.")
    return issues


def _pieces(stream: BinaryIO, name: str) -> Iterator[str]:
    """The text, a part at a time: most of a large export is fields that nobody needs."""
    head = stream.read(_PIECE_BYTES)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise JitguardError(f"{name} is a workbook or a zip archive", "Save the issues as CSV.")
    read = stream.read
    if head.startswith(b"\x1f\x8b"):
        read = gzip.GzipFile(fileobj=io.BytesIO(head + stream.read())).read
        head = read(_PIECE_BYTES)
    parts = chain([head], iter(lambda: read(_PIECE_BYTES), b""))
    return codecs.iterdecode(parts, json.detect_encoding(head), "replace")


def _records(pieces: Iterator[str], name: str) -> Iterator[tuple[str, Record]]:
    text = next(pieces, "")
    if re.match(r"\s*<", text):
        raise JitguardError(f"{name} is HTML or XML, perhaps a login page", "Log in, and export as CSV or JSON.")
    if not re.match(r"\s*(?:\{|\[\s*[][{])", text):
        return _csv_records(_extended(text, pieces, _MAX_PIECES, name), name)
    records = (record for document in _documents(text, pieces, name) for record in _unwrap(document, name))
    return ((f"{name}, issue {count}", record) for count, record in enumerate(records, 1))


def _extended(text: str, pieces: Iterator[str], count: int, name: str) -> str:
    longer = "".join([text, *islice(pieces, min(count, 1 + _MAX_PIECES - len(text) // _PIECE_BYTES))])
    if len(longer) > _MAX_PIECES * _PIECE_BYTES:
        raise JitguardError(f"{name} holds a table or object of over 500 MB", "Split it into several files.")
    return longer


def _documents(text: str, pieces: Iterator[str], name: str) -> Iterator[Any]:
    """The objects of a list, of JSON Lines, or of pages written one after another as `gh api --paginate` does."""
    decoder = json.JSONDecoder(strict=False)
    position = depth = lines = 0
    while True:
        between = _BETWEEN_OBJECTS.match(text, position)
        assert between
        depth, position = depth + between[0].count("[") - between[0].count("]"), between.end()
        try:
            document, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            rest = text[position:]
            longer = _extended(rest, pieces, 1 + len(rest) // _PIECE_BYTES, name)
            if len(longer) == len(rest):
                if not rest and not depth:
                    return
                problem = f"{name}, line {lines + error.lineno}: not valid JSON ({error.msg})"
                raise JitguardError(problem, "Export it again; it may be cut off.") from None
            lines, text, position = lines + text.count("\n", 0, position), longer, 0
        except RecursionError:
            raise JitguardError(f"{name} is nested too deeply to be an export", "Export it again.") from None
        else:
            yield document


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
        # A row with no key and no date is a total or a footer, such as "Generated at ...".
        if sum(map(bool, cells)) > 1 and any(record.get(column) for column in _IDENTIFYING):
            yield f"{name}, line {line}", record


def _has(columns: list[str], field: str) -> bool:
    return not set(FIELD_NAMES[field]).isdisjoint(columns)
