"""CSV as spreadsheets save it: any usual separator, title rows, empty rows, and any spelling of the header."""

import csv
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from itertools import islice
from typing import NamedTuple, TextIO
from unicodedata import normalize

from jitguard.errors import JitguardError

_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 30
_MAX_CELL = 2**31 - 1


class SheetRow(NamedTuple):
    """One row of a table, which may span several lines."""

    line: int
    """Where the row starts in the file, from 1."""
    cells: list[str]
    """Without surrounding blanks, and at least one per column."""


class Sheet(NamedTuple):
    """A table's columns, and the rows below its header."""

    columns: list[str]
    """As `column_name` spells them. A name may repeat."""
    rows: Iterator[SheetRow]


@contextmanager
def open_text(stream: BufferedReader, name: str, encoding: str, advice: str) -> Iterator[TextIO]:
    """The text of a file that may be gzipped. `advice` is the next step if it is in another encoding."""
    start = stream.peek()
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise JitguardError(f"{name} is a workbook or a zip archive", "Save it as CSV.")
    content = gzip.GzipFile(fileobj=stream) if start.startswith(b"\x1f\x8b") else stream
    try:
        with TextIOWrapper(content, encoding, newline="") as text:
            yield text
    except UnicodeError:
        raise JitguardError(f"{name} is not {encoding.upper()} text", advice) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise JitguardError(f"{name} is a damaged gzip file: {error}", "Fetch or export it again.") from None


def column_name(heading: str) -> str:
    """`Issue Key`, `issue-key` and ` ISSUE_KEY ` are all `issue_key`."""
    return re.sub(r"[\W_]+", "_", normalize("NFKC", heading).casefold()).strip("_")


def read_sheet(text: str, name: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """The rows below the first one whose column names satisfy `is_header`, or None if none does.

    Empty rows and repeats of the header are left out. `name` is the file's, for messages.
    """
    csv.field_size_limit(_MAX_CELL)
    for separator in _SEPARATORS:
        rows = _rows(text, name, separator)
        try:
            for header in islice(rows, _MAX_TITLE_ROWS):
                columns = list(map(column_name, header.cells))
                if is_header(columns):
                    return Sheet(columns, _below(header, rows))
        except JitguardError:
            continue
    return None


def _below(header: SheetRow, rows: Iterator[SheetRow]) -> Iterator[SheetRow]:
    for line, cells in rows:
        if cells != header.cells:
            yield SheetRow(line, cells + [""] * (len(header.cells) - len(cells)))


def _rows(text: str, name: str, separator: str) -> Iterator[SheetRow]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if any(cells):
                yield SheetRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise JitguardError(f"{name}, line {line}: {error}", "Save the file again as CSV.") from None
