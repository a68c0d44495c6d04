"""The lines of a file to read first."""

from typing import NamedTuple

from jitguard.changes.edits import Carry, FileEdits
from jitguard.features.lines import line_rows
from jitguard.forest import Forest

LINES_PER_FILE = 5
_CONTEXT = 3
_SAME_FILE = 0.95
_NEARBY = {1: 0.55, 2: 0.8, 3: 0.9}
"""By distance. Buggy lines come in clusters, so a line near one already named adds less."""
_CARRIED_ODDS = 0.1


class LineRisk(NamedTuple):
    """A line to read first, with its risk and the hunk around it."""

    line: int
    """Counted from 1, in the new version of the file."""
    risk: float
    """The line's part of the change's risk."""
    first: int
    last: int
    """The added lines around it."""


def riskiest_lines(
    edits: FileEdits, forest: Forest, *, is_new_file: bool, change_lines: float, change_risk: float
) -> list[LineRisk]:
    """New lines by the line forest; moved and renamed lines only where there are too few new ones."""
    rows = line_rows(edits, is_new_file=is_new_file, change_lines=change_lines)
    # The forest saw as many buggy lines as clean ones, so the odds of an average line are 1.
    odds = {line: (chance := forest.predict(row)) / (1.01 - chance) for line, row in rows.items()}
    if len(odds) < LINES_PER_FILE:
        carried = [line for line, source in edits.sources.items() if source.carry is not Carry.FORMAT]
        for line in sorted(carried, key=lambda line: -len(edits.new.code[line].strip()))[: 4 * LINES_PER_FILE]:
            odds.setdefault(line, _CARRIED_ODDS)
    chosen: list[LineRisk] = []
    while odds and len(chosen) < LINES_PER_FILE:
        line = max(odds, key=odds.__getitem__)
        weight = odds.pop(line)
        hunk = next(hunk for hunk in edits.hunks if line < hunk.new_start + hunk.new_count)
        # A new file is one long hunk, which would point nowhere.
        first, last = max(hunk.new_start, line - _CONTEXT), min(hunk.new_start + hunk.new_count - 1, line + _CONTEXT)
        share = weight / (weight + max(change_lines - 1, 0.01 if line in rows else 1))
        chosen.append(LineRisk(line + 1, change_risk * share, first + 1, last + 1))
        odds = {n: value * _SAME_FILE * _NEARBY.get(abs(n - line), 1) for n, value in odds.items()}
    return chosen
