"""Issues from a file that a tracker exported: CSV, JSON or JSON Lines, plain or gzipped."""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import TextIO

from jitguard.errors import JitguardError
from jitguard.issues.exports.csv_export import csv_records
from jitguard.issues.exports.json_export import json_records
from jitguard.issues.issue import Issue, classify
from jitguard.issues.records import Record, to_issues
from jitguard.settings import IssueSettings
from jitguard.spreadsheet import open_text

_PIECE_CHARACTERS = 100_000
_MAX_CHARACTERS = 500_000_000
"""Of what must be held at once: a table, or one JSON object."""


def read_issues(path: str | Path, settings: IssueSettings = IssueSettings()) -> list[Issue]:  # noqa: B008
    """The issues of one file, classified."""
    return classify(read_export(path, settings), settings)


def read_export(path: str | Path, settings: IssueSettings) -> list[Issue]:
    """The entries of one file, for `classify`."""
    with open(path, "rb") as stream:
        return parse_export(stream, str(path), settings)


def parse_export(stream: BufferedReader, name: str, settings: IssueSettings) -> list[Issue]:
    """The entries of an open file, for `classify`."""
    advice = 'Save it as UTF-8, or set issues.encoding to its encoding, such as "cp1252" or "utf-16".'
    with open_text(stream, name, settings.encoding, advice) as text:
        issues = to_issues(_records(text, name), settings)
    if not issues:
        raise JitguardError(f"{name} holds no issues", "Check the export's filter, and that you were logged in.")
    return issues


def _records(text: TextIO, name: str) -> Iterator[tuple[str, Record]]:
    # Files that were joined have a byte order mark at each seam.
    rest = (piece.replace("\ufeff", "") for piece in iter(lambda: text.read(_PIECE_CHARACTERS), ""))
    start = next(rest, "")
    if re.match(r"\s*<", start):
        raise JitguardError(f"{name} is HTML or XML, perhaps a login page", "Log in, and export as CSV or JSON.")
    held = 0

    def pieces() -> Iterator[str]:
        nonlocal held
        for piece in chain([start], rest):
            held += len(piece)
            if held > _MAX_CHARACTERS:
                raise JitguardError(f"{name} holds a table or object of over 500 MB", "Split it into several files.")
            yield piece

    if re.match(r"\s*(?:\{|\[\s*[][{])", start):
        records = json_records(pieces(), name, is_list=start.lstrip().startswith("["))
    else:
        records = csv_records("".join(pieces()), name)
    for record in records:
        held = 0
        yield record
