"""The model's inputs: one row for a change, and one for each of its source files.

A row begins with what the diff alone shows. What needs the history follows, if there is one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from jitguard.changes.features import EDIT_FEATURES
from jitguard.changes.records import ChangeRecord, FileRecord
from jitguard.features.context import CHANGE_CONTEXT, FILE_CONTEXT, change_context, file_context
from jitguard.features.kamei import DIFF_METRICS, Metrics, diff_metrics, entropy, kamei_metrics
from jitguard.history.past import Past
from jitguard.syntax.kinds import FileKind


class _FileShape(NamedTuple):
    added: int
    deleted: int
    is_new: bool
    is_removed: bool
    is_header: bool


class _Surroundings(NamedTuple):
    """What else a change holds."""

    source_files: int
    code_files: int
    test_lines: int
    test_files: int
    docs_lines: int
    other_lines: int
    spread: float


_SUMMED = (*EDIT_FEATURES, *_FileShape._fields)

FILE_DIFF_FEATURES = (*_SUMMED, *_Surroundings._fields, "change_new_lines")
FILE_FEATURES = (*FILE_DIFF_FEATURES, *FILE_CONTEXT, *CHANGE_CONTEXT)
CHANGE_DIFF_FEATURES = (*_SUMMED, *_Surroundings._fields, *DIFF_METRICS)
CHANGE_FEATURES = (*CHANGE_DIFF_FEATURES, *FILE_CONTEXT, *CHANGE_CONTEXT)

_PAPER_HISTORY = ("la_per_line", "ld_per_line", "lt", "ndev", "age", "nuc", "exp", "sexp")
PAPER_FEATURES = ("ns", "nf", *_PAPER_HISTORY)
"""The metrics that survive the correlation filters of Fan et al."""
CHANGE_LAYOUT = (*CHANGE_FEATURES, *_PAPER_HISTORY)
"""A change's longest row. Only the paper's forest pays for the last columns."""

NEW_LINES = EDIT_FEATURES.index("new_lines")
_WRITTEN = [EDIT_FEATURES.index(name) for name in ("new_lines", "dropped_lines")]
_MAXIMA = [EDIT_FEATURES.index(name) for name in ("longest_site", "max_depth")]
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".d.ts")


class Rows(NamedTuple):
    """The features of one change, and of each of its source files."""

    change: list[float]
    """Laid out as `CHANGE_LAYOUT`, as far as it is known. Empty if no source file was analysed."""
    files: dict[int, list[float]]
    """Laid out as `FILE_FEATURES`, by the file's position in the change."""

    @property
    def new_lines(self) -> float:
        return self.change[NEW_LINES]

    @property
    def writes_code(self) -> bool:
        """False if the change only renames, moves, reformats or comments."""
        return any(self.change[column] for column in _WRITTEN)


def feature_rows(change: ChangeRecord, past: Past | None, *, for_paper: bool = False) -> Rows:
    by_kind: dict[FileKind, dict[int, FileRecord]] = {kind: {} for kind in FileKind}
    for position, file in enumerate(change.files):
        by_kind[file.kind][position] = file._replace(added=file.added + file.activated) if file.activated else file
    source = {position: file for position, file in by_kind[FileKind.SOURCE].items() if file.packed_features}
    if not source:
        return Rows([], {})

    own = [_own_row(file) for file in source.values()]
    totals = [sum(column) for column in zip(*own, strict=True)]
    for column in _MAXIMA:
        totals[column] = max(row[column] for row in own)
    surroundings = _Surroundings(
        source_files=len(source),
        code_files=sum(row[NEW_LINES] > 0 for row in own),
        test_lines=_added(by_kind[FileKind.TEST]),
        test_files=len(by_kind[FileKind.TEST]),
        docs_lines=_added(by_kind[FileKind.DOCS]),
        other_lines=_added(by_kind[FileKind.OTHER]),
        spread=entropy([row[NEW_LINES] for row in own]),
    )
    written = [file for kind in FileKind if kind.is_written_here for file in by_kind[kind].values()]
    change_row = [*totals, *surroundings, *diff_metrics(written).values()]
    file_rows = [[*row, *surroundings, totals[NEW_LINES]] for row in own]
    if past is not None:
        author = change_context(change.author, past)
        contexts = [list(file_context(file, change.author, past)) for file in source.values()]
        change_row += _weighted_mean(contexts, [row[NEW_LINES] + 0.1 for row in own]) + author
        file_rows = [row + context + author for row, context in zip(file_rows, contexts, strict=True)]
        if for_paper:
            change_row += paper_columns(kamei_metrics(change, past))
    return Rows(change_row, dict(zip(source, file_rows, strict=True)))


def paper_columns(metrics: Metrics) -> list[float]:
    """What the paper's forest adds to a row. Its logarithms are left out, as they change no tree."""
    known = {name: value or 0 for name, value in metrics.items()}
    length = known["lt"] * known["nf"] or 1
    return [known["la"] / length, known["ld"] / length, *(known[name] for name in _PAPER_HISTORY[2:])]


def _own_row(file: FileRecord) -> list[float]:
    shape = _FileShape(
        added=file.added,
        deleted=file.deleted,
        is_new=not file.old_blob,
        is_removed=not file.blob,
        is_header=file.path.endswith(_HEADERS),
    )
    return [*file.features(), *shape]


def _added(files: dict[int, FileRecord]) -> int:
    return sum(file.added for file in files.values())


def _weighted_mean(rows: list[list[float]], weights: Sequence[float]) -> list[float]:
    """Files count by how much new code they get."""
    if len(rows) == 1:
        return rows[0]
    total = sum(weights)
    return [sum(map(float.__mul__, weights, column)) / total for column in zip(*rows, strict=True)]
