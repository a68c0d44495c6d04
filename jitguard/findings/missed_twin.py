"""`missed-twin`: the change corrects one copy of some code and leaves another.

A piece of each corrected line is searched for. Only a line with the same silhouette is then read in its file.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.changes.corrections import corrections
from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import Finding, Severity, quoted
from jitguard.findings.inspection import Inspection
from jitguard.findings.needles import Needle, needle_for, silhouette_of, suffixes_like
from jitguard.findings.tree import PendingHits
from jitguard.git.patch import Span
from jitguard.git.search import Hit
from jitguard.syntax.code import Code
from jitguard.syntax.kinds import FileKind
lazy from jitguard.findings.copies import Copy, Correction

_MOST_NEEDLES = 12
_MOST_CANDIDATES = 20
"""Lines with one silhouette. More of them are an idiom, and no copies."""
_MOST_TWINS = 2
_ALIKE, _ALIKE_AROUND = 14, 4
"""The least lead of tokens in common: with the corrected lines, and without them."""
_CLOSE, _CLOSE_IN_LARGE, _VERY_CLOSE = 20, 30, 35
_SMALL_CHANGE, _LARGE_CHANGE = 8, 60
"""Changed lines of source."""
_APART = 8
"""Lines between an edit and the next, for it to make sense alone."""


class _SoughtEdit(NamedTuple):
    file: ChangedFile
    span: Span
    needle: Needle


class _Twin(NamedTuple):
    path: str
    code: Code
    copy: Copy


def find(inspection: Inspection) -> Iterator[Finding]:
    edits = [
        _SoughtEdit(file, span, needle)
        for file in inspection.files(FileKind.SOURCE)
        for span in corrections(file)
        if file.edits and (needle := needle_for(file.edits.old.raw_lines, span))
    ]
    # An edit of one line is the likeliest correction, and a long needle the rarest.
    edits.sort(key=lambda edit: (edit.span.old_count != 1, edit.span.new_count, -len(edit.needle.text)))
    needles = list(dict.fromkeys(edit.needle.text for edit in edits))[:_MOST_NEEDLES]
    edits = [edit for edit in edits if edit.needle.text in needles][: 4 * _MOST_NEEDLES]
    if not edits:
        return iter(())
    search = inspection.tree.search(needles, suffixes=suffixes_like(edit.file.path for edit in edits))
    return _findings(edits, search, inspection)


def _findings(edits: Sequence[_SoughtEdit], search: PendingHits, inspection: Inspection) -> Iterator[Finding]:
    by_silhouette: dict[bytes, list[Hit]] = {edit.needle.silhouette: [] for edit in edits}
    for hit in search():
        inspection.clock.check()
        by_silhouette.get(silhouette_of(hit.text), []).append(hit)
    hunks = {file.path: [hunk.span for hunk in file.diff.hunks] for file in inspection.change.files}
    churn = sum(file.record.churn for file in inspection.change.files if file.edits)
    reported: dict[tuple[str, int], Finding] = {}
    for edit in edits:
        hits = [hit for hit in by_silhouette[edit.needle.silhouette] if not _is_own(hit, edit)]
        if not 0 < len(hits) <= _MOST_CANDIDATES:
            continue

        correction = Correction(*inspection.change.versions(edit.file), edit.span)
        twins = {
            (twin.path, twin.copy.line): twin
            for twin in _twins(correction, hits, inspection)
            if not any(_touches(span, twin.copy.line) for span in hunks.get(twin.path, ()))
        }
        for place, twin in twins.items() if len(twins) <= _MOST_TWINS else ():
            if severity := _severity(twin, edit, correction, is_file_changed=twin.path in hunks, churn=churn):
                finding = Finding(severity, twin.path, twin.copy.line + 1, _message(twin, edit, correction))
                if place not in reported or (reported[place].severity, severity) == ("note", "warning"):
                    reported[place] = finding
    yield from reported.values()


def _is_own(hit: Hit, edit: _SoughtEdit) -> bool:
    span = edit.span
    return hit.path == edit.file.path and span.new_start - 2 <= hit.line < span.new_start + span.new_count + 2


def _touches(hunk: Span, line: int) -> bool:
    return hunk.new_start <= line <= hunk.new_start + hunk.new_count


def _twins(correction: Correction, hits: Sequence[Hit], inspection: Inspection) -> Iterator[_Twin]:
    for hit in hits:
        inspection.clock.check()
        if inspection.tree.kind(hit.path) is FileKind.SOURCE and (code := inspection.tree.code(hit.path)):
            yield from (_Twin(hit.path, code, copy) for copy in correction.copies(code, hit.line))


def _severity(
    twin: _Twin, edit: _SoughtEdit, correction: Correction, *, is_file_changed: bool, churn: int
) -> Severity | None:
    """A warning for the very same line in a file that the change overlooks, or a close copy of a lone correction.

    The more lines a change has, the more of its edits only follow from its other edits, and the more it takes.
    """
    copy, span = twin.copy, edit.span
    if copy.likeness < _ALIKE or copy.above + copy.below < _ALIKE_AROUND or copy.lacks_a_variable:
        return None
    is_same_line = span.old_count == span.new_count and not copy.is_renamed and not is_file_changed
    is_same_line = is_same_line and (correction.keeps_a_name or copy.likeness >= _VERY_CLOSE)
    is_close = min(copy.above, copy.below) >= _ALIKE_AROUND and copy.likeness >= (
        _CLOSE if copy.names >= 2 else _VERY_CLOSE
    )
    if not is_same_line and not (is_close and _stands_alone(edit)):
        return None
    is_sure = churn <= _SMALL_CHANGE or (
        _stands_alone(edit)
        # Who edits a file as well has more likely chosen where to add or replace whole statements.
        and (correction.keeps_a_name or not is_file_changed)
        and (
            (churn <= _LARGE_CHANGE and (correction.changes_logic or (is_same_line and copy.likeness >= _CLOSE)))
            or ((is_same_line or correction.changes_logic) and copy.likeness >= _CLOSE_IN_LARGE)
        )
    )
    return "warning" if is_sure and correction.may_mend and not correction.needs_its_file(twin.code) else "note"


def _stands_alone(edit: _SoughtEdit) -> bool:
    start = edit.span.old_start
    spans = (hunk.span for hunk in edit.file.diff.hunks)
    return sum(span.old_start - _APART <= start <= span.old_start + span.old_count + _APART for span in spans) == 1


def _message(twin: _Twin, edit: _SoughtEdit, correction: Correction) -> str:
    assert correction.rewrite
    line = min(correction.rewrite.new_line, edit.span.new_start + edit.span.new_count - 1)
    place = f"{edit.file.path}:{line + 1}"
    if not twin.copy.size:
        return f"lacks {correction.written}, which this change adds to its copy at {place}"
    return f"still has {quoted(twin.code.raw_line(twin.copy.line))}, whose copy at {place} becomes {correction.written}"
