"""Results as JSON, JSON Lines or CSV."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jitguard import __version__
from jitguard.terminal import printable

Row = Mapping[str, object]
Document = dict[str, Any]

VERSION = {"jitguard_version": __version__}
"""Every JSON document starts with this, so that answers of different releases can be told apart."""


def to_json(document: object) -> str:
    return json.dumps(document, indent=2, allow_nan=False)


def csv_text(columns: Sequence[str], rows: Iterable[Row]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return stream.getvalue()


def json_lines(rows: Iterable[Row]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    # A spreadsheet would run these as formulas.
    return "'" + printable(value) if value.lstrip().startswith(("=", "+", "-", "@")) else printable(value)
