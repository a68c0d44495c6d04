"""Tables for `study szz`: Fan et al.'s, or what `jitguard dataset` wrote, as people save them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from jitguard.errors import JitguardError
from jitguard.features.kamei import METRICS
from jitguard.history.mined import Mined
from jitguard.linking.links import Link
from jitguard.settings import PAPER_VARIANTS
from jitguard.spreadsheet import Sheet, SheetRow, column_name, open_text, read_sheet
from jitguard.study.fan.changes import LabelledChanges
from jitguard.szz.labelling import label
from jitguard.training.dataset import dataset_rows
from jitguard.training.table import Floats, Mask

_LABELS = tuple(f"buggy_{variant}" for variant in PAPER_VARIANTS)
_NEEDED = (*_LABELS, *METRICS)
_OTHER_NAMES = {"buggy_b2": "buggy_b"}
_ANSWERS = {
    **dict.fromkeys(("buggy", "true", "yes", "y", "wahr", "vrai"), "1"),
    **dict.fromkeys(("clean", "false", "no", "n", "falsch", "faux"), "0"),
}
_LARGEST = 1e15
_EXPORT = "`jitguard dataset` writes a table with all that is needed."


def read_tables(paths: Iterable[Path]) -> list[LabelledChanges]:
    """The tables of changes in some files.

    Each table is named after its file, or its whole path where two files share a name.
    """
    names = {path: Path(path.name.removesuffix(".gz")).stem for path in paths}
    uses = Counter(names.values())
    return [_changes(name if uses[name] == 1 else str(path), str(path), _sheet(path)) for path, name in names.items()]


def read_history(mined: Mined, links: list[Link]) -> LabelledChanges:
    """The table that `dataset` would export."""
    records = dataset_rows(mined, [label(mined, links, variant) for variant in PAPER_VARIANTS])
    name = Path(mined.project.repository.work_tree or ".").resolve().name
    return _changes(name, f"the history of {name}", _records_sheet(records))


def _sheet(path: Path) -> Sheet:
    with path.open("rb") as stream, open_text(stream, str(path), "utf-8", "Save it as CSV in UTF-8.") as content:
        text = content.read().removeprefix("\ufeff")
    if text.lstrip().startswith("{"):
        try:
            return _records_sheet(_json_records(text))
        except (ValueError, TypeError, AttributeError) as error:
            raise JitguardError(f"{path} is damaged: {error}", "Fetch or export it again.") from None
    sheet = read_sheet(text, str(path), lambda columns: len(set(columns) & set(_NEEDED)) > 3)
    if sheet is None:
        raise JitguardError(f"{path} is not a CSV table with the columns {', '.join(_NEEDED)}", _EXPORT)
    return sheet


def _json_records(text: str) -> Any:
    if re.match(r'\s*\{\s*"(?:rows|jitguard_version)"', text):
        return json.loads(text)["rows"]
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def _records_sheet(records: Sequence[Mapping[str, Any]]) -> Sheet:
    keys = list(records[0]) if records else list(_NEEDED)
    rows = (SheetRow(number, [str(record.get(key, "")) for key in keys]) for number, record in enumerate(records, 1))
    return Sheet(list(map(column_name, keys)), rows)


def _changes(name: str, source: str, sheet: Sheet) -> LabelledChanges:
    columns = [_OTHER_NAMES.get(column, column) for column in sheet.columns]
    if missing := [column for column in _NEEDED if column not in columns]:
        raise JitguardError(f"{source} has no column {', '.join(missing)} in its header row", _EXPORT)
    if repeated := [column for column in _NEEDED if columns.count(column) > 1]:
        raise JitguardError(f"{source} has two columns named {repeated[0]}", "Remove or rename one.")
    rows = list(sheet.rows)
    if not rows:
        raise JitguardError(f"{source} holds no changes", "A study needs some hundreds.")
    for row in rows:
        if any(row.cells[len(columns) :]):
            raise JitguardError(f"{source}, row {row.line}: more cells than columns", "Quote cells with a separator.")
    cells = {column: [row.cells[place] for row in rows] for place, column in enumerate(columns) if column in _NEEDED}
    for column in (*_LABELS, "fix"):
        cells[column] = [_ANSWERS.get(cell.casefold(), cell) for cell in cells[column]]
    numbers = _numbers(source, set().union(*cells.values()))

    def values(column: str) -> Floats:
        found = np.array([numbers.get(cell, np.nan) for cell in cells[column]])
        if column in (*_LABELS, "fix"):
            wanted, is_valid = "1 or 0 (buggy or clean, true or false)", (found == 0) | (found == 1)
        elif column in ("la", "ld", "nf"):
            wanted, is_valid = "a number of 0 or more", (found >= 0) & (found < _LARGEST)
        else:
            wanted, is_valid = "a number", np.abs(found) < _LARGEST
        if not is_valid.all():
            first = int(is_valid.argmin())
            cause = f"{source}, row {rows[first].line}: {column} is {cells[column][first][:40]!r}, not {wanted}"
            raise JitguardError(cause, "Correct the cell or remove the row.")
        return found

    def labels(column: str) -> Mask:
        buggy: Mask = values(column) == 1
        if buggy.all() or not buggy.any():
            cause = f"{column} has one class: rows {rows[0].line} to {rows[-1].line} are all"
            raise JitguardError(f"{source}: {cause} {'buggy' if buggy[0] else 'clean'}", "A model needs both kinds.")
        return buggy

    return LabelledChanges(
        name, {m: values(m) for m in METRICS}, dict(zip(PAPER_VARIANTS, map(labels, _LABELS), strict=True))
    )


def _numbers(source: str, cells: set[str]) -> dict[str, float]:
    """The cells that are numbers. A point and a comma both come before decimals, so a table may use only one."""
    numbers = {}
    for cell in cells:
        with suppress(ValueError):
            numbers[cell] = float(cell.replace(",", "."))
    point, comma = (min((cell for cell in numbers if mark in cell), default=None) for mark in ".,")
    if point and comma:
        cause = f"{source} has numbers with a point ({point}) and with a comma ({comma})"
        raise JitguardError(cause, "Save it without separators between thousands.")
    return numbers
