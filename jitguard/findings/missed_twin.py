"""`missed-twin`: the change corrects one copy of some code and leaves another.

A piece of each corrected line is searched for. Only a line with the same outline is then read in its file.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from jitguard.changes.corrections import corrections
from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import Finding, Severity, quoted
from jitguard.findings.inspection import Inspection
from jitguard.findings.needles import Needle, needle_for, outline_of, suffixes_like
from jitguard.findings.tree import Search
from jitguard.git.patch import Span
from jitguard.git.search import Hit
from jitguard.syntax.kinds import FileKind

if TYPE_CHECKING:
    from jitguard.findings.copies import Copy, Correction

_MOST_NEEDLES = 12
_MOST_CANDIDATES = 20
"""Lines with one outline. More of them are an idiom, and no copies."""
_MOST_TWINS = 3
_ALIKE, _ALIKE_AROUND = 20, 8
"""The least lead of tokens in common: with the corrected lines, and without them."""


class _Edit(NamedTuple):
    file: ChangedFile
    span: Span
    needle: Needle


class _Twin(NamedTuple):
    path: str
    copy: "Copy"


def find(inspection: Inspection) -> Iterator[Finding]:
    edits = [
        _Edit(file, span, needle)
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


def _findings(edits: Sequence[_Edit], search: Search, inspection: Inspection) -> Iterator[Finding]:
    by_outline: dict[bytes, list[Hit]] = {edit.needle.outline: [] for edit in edits}
    for hit in search():
        inspection.clock.check()
        by_outline.get(outline_of(hit.text), []).append(hit)
    hunks = {file.path: [hunk.span for hunk in file.diff.hunks] for file in inspection.change.files}
    reported: dict[tuple[str, int], Finding] = {}
    for edit in edits:
        hits = [hit for hit in by_outline[edit.needle.outline] if not _is_own(hit, edit)]
        if not 0 < len(hits) <= _MOST_CANDIDATES:
            continue
        from jitguard.findings.copies import Correction

        correction = Correction(*inspection.change.versions(edit.file), edit.span)
        twins = {
            (twin.path, twin.copy.line): twin
            for twin in _twins(correction, hits, inspection)
            if not any(_touches(span, twin.copy.line) for span in hunks.get(twin.path, ()))
        }
        for place, twin in twins.items():
            if severity := _severity(twin.copy, len(twins)):
                finding = Finding(severity, twin.path, twin.copy.line + 1, _message(twin, edit, correction, inspection))
                if place not in reported or (reported[place].severity, severity) == ("note", "warning"):
                    reported[place] = finding
    yield from reported.values()


def _is_own(hit: Hit, edit: _Edit) -> bool:
    span = edit.span
    return hit.path == edit.file.path and span.new_start - 2 <= hit.line < span.new_start + span.new_count + 2


def _touches(hunk: Span, line: int) -> bool:
    return hunk.new_start <= line <= hunk.new_start + hunk.new_count


def _twins(correction: "Correction", hits: Sequence[Hit], inspection: Inspection) -> Iterator[_Twin]:
    for hit in hits:
        inspection.clock.check()
        if inspection.tree.kind(hit.path) is FileKind.SOURCE and (code := inspection.tree.code(hit.path)):
            yield from (_Twin(hit.path, copy) for copy in correction.copies(code, hit.line))


def _severity(copy: "Copy", twins: int) -> Severity | None:
    if copy.likeness >= _ALIKE and copy.above + copy.below >= _ALIKE_AROUND and twins <= _MOST_TWINS:
        return "warning"
    return None


def _message(twin: _Twin, edit: _Edit, correction: "Correction", inspection: Inspection) -> str:
    code = inspection.tree.code(twin.path)
    assert code and correction.rewrite
    line = min(correction.rewrite.new_line, edit.span.new_start + edit.span.new_count - 1)
    place = f"{edit.file.path}:{line + 1}"
    if not twin.copy.size:
        return f"lacks {correction.written}, which this change adds to its copy at {place}"
    return f"still has {quoted(code.raw_line(twin.copy.line))}, whose copy at {place} becomes {correction.written}"
