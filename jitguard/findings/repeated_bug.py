"""`repeated-bug`: new code is what a fix corrected elsewhere.

Every run of new tokens is looked up among the faults of earlier fixes. A match is then held against the fix's own text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from jitguard.changes.corrections import KEY_TOKENS, corrections, is_small, key_of, skeleton, small_edits
from jitguard.changes.edits import FileEdits
from jitguard.changes.reading import ChangedFile
from jitguard.changes.rewrites import joined
from jitguard.findings.finding import Finding, cited, quoted
from jitguard.findings.fixed_faults import FaultMatch, ShapedLine, ShapedLines, matches
from jitguard.findings.inspection import Inspection
from jitguard.findings.past_edits import FixCommit
from jitguard.git.diffs import commit_diffs
from jitguard.git.patch import Span
from jitguard.syntax.code import Code
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.passages import Passage
lazy from jitguard.findings import undone_fix
lazy from jitguard.findings.copies import Copy, Correction
lazy from jitguard.findings.needles import needle_for, silhouette_of, suffixes_like

_MARGIN = 3
_MOST_EDITS = 4
"""Of a fix. The more it has, the less likely each is to be the correction."""
_ALIKE, _AROUND, _PER_NAME = 36, 8, 7
"""What makes a copy: the lead of tokens in common, with so many more for each name, and the lead around the fault."""
_CLOSE = 40
"""The lead from which a copy may call any variable otherwise, and the fix need not be declared one."""
_LONG_LINE, _DETAIL = 12, 8
"""Tokens of a line that is telling without any name, and of a correction that leaves a line's purpose alone."""
_MOST_USES = 2
_MOST_HITS, _REACH = 50, 12
"""Where the corrected code is looked for: at so many lines, and so far around each."""


class _SmallFix(NamedTuple):
    fix: FixCommit
    is_sole_edit: bool
    """Whether it changes code in one place only. Beside other edits, this one may merely follow from them."""


def find(inspection: Inspection) -> Iterator[Finding]:
    files = [file for file in inspection.files(FileKind.SOURCE) if file.edits and file.edits.fresh_lines()]
    if not files or not inspection.change.parent:
        return
    judge = _MatchFilter(inspection)
    places: set[tuple[str, int]] = set()
    cited_edits: dict[tuple[str, str], int] = {}
    for match in matches(_places(files, inspection), files, inspection):
        # One edit speaks for a fix that has several, and one fix for its backports.
        fix_in_file = (match.edit.commit, match.file.path)
        if cited_edits.get(fix_in_file, match.old_line) == match.old_line and (finding := judge.finding(match)):
            cited_edits[fix_in_file] = match.old_line
            if (finding.path, finding.line) not in places:
                places.add((finding.path, finding.line))
                yield finding


def _places(files: Sequence[ChangedFile], inspection: Inspection) -> ShapedLines:
    """Every run of tokens that starts in new code, or just before it."""
    places: ShapedLines = defaultdict(list)
    for file in files:
        assert file.edits
        code = file.edits.new.version
        near = {line - above for line in file.edits.fresh_lines() for above in range(_MARGIN)}
        for span in joined(file.edits.hunks, gap=2 * _MARGIN):
            inspection.clock.check()
            passage = Passage(code, span.new_start - _MARGIN, span.new_start + span.new_count + _MARGIN)
            shape = skeleton(passage.tokens)
            for start, line in enumerate(passage.lines[: 1 - KEY_TOKENS]):
                if line in near:
                    places[key_of(shape[start : start + KEY_TOKENS])].append(ShapedLine(file, line, shape, start))
    return places


class _MatchFilter:
    """Decides which matches are findings, asking the cheapest questions first."""

    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._change = inspection, inspection.change
        self._corrections: dict[tuple[str, str, int], Correction | None] = {}
        self._fresh: dict[str, set[int]] = {}

    def finding(self, match: FaultMatch) -> Finding | None:
        self._inspection.clock.check()
        correction, code = self._correction(match), self._change.versions(match.file).new
        if not correction or not correction.rewrite or not correction.may_mend:
            return None
        copies = (copy for copy in correction.copies(code, match.line) if self._is_new(match.file, copy.line))
        copy = next((copy for copy in copies if _is_alike(copy) or _is_telling(copy, correction)), None)
        if not copy or self._was_there(correction, copy, match.file) or not (small := self._fix(match)):
            return None
        fix, is_sole_edit = small
        if not (fix.is_sure or copy.likeness >= _CLOSE) or self._is_accepted(correction, copy, match):
            return None
        if self._takes_back(correction, copy, match) or (match.file.path, fix.commit.oid) in self._undone:
            return None
        line, fixed = quoted(code.raw_line(copy.line)), cited(fix.commit)
        if copy.size:
            message = f"repeats {line}, which {fixed} changed to {correction.written} in {match.edit.path}"
        else:
            message = f"lacks {correction.written}, which {fixed} added to the same code in {match.edit.path}"
        # Without like surroundings, it is the detail that makes the finding, and a name's spelling is none.
        is_specific = copy.names > 0 and (_is_alike(copy) or not _only_qualifies(correction))
        is_warning = is_sole_edit and is_specific and self._still_stands(correction, match)
        return Finding("warning" if is_warning else "note", match.file.path, copy.line + 1, message, (fix.commit.oid,))

    def _correction(self, match: FaultMatch) -> Correction | None:
        edit = match.edit
        if (key := (edit.commit, edit.path, match.old_line)) not in self._corrections:
            old, new = (Code.of(edit.path, self._change.reader.texts.blob(blob)) for blob in (edit.old_blob, edit.blob))
            span = next((span for span in small_edits(edit.spans) if span.old_start == match.old_line), None)
            self._corrections[key] = Correction(old, new, span) if span else None
        return self._corrections[key]

    def _is_new(self, file: ChangedFile, line: int) -> bool:
        if file.path not in self._fresh:
            self._fresh[file.path] = set(file.edits.fresh_lines() if file.edits else ())
        return line in self._fresh[file.path]

    def _fix(self, match: FaultMatch) -> _SmallFix | None:
        """The match's commit, if it is a small fix of production code, and no revert."""
        fix = self._inspection.past_edits.fix(match.edit, self._change.parent or "")
        if not fix or fix.commit.subject.lower().startswith("revert"):
            return None
        (diffs,) = commit_diffs(self._inspection.project.repository, [fix.commit])
        files = [file for file in self._change.reader.commit(fix.commit, diffs) if file.edits]
        edits = [(file.path, span.old_start) for file in files for span in corrections(file)]
        if not is_small(files) or len(edits) > _MOST_EDITS or (match.edit.path, match.old_line) not in edits:
            return None
        return _SmallFix(fix, is_sole_edit=sum(_places_edited(file.edits) for file in files if file.edits) <= 1)

    def _was_there(self, correction: Correction, copy: Copy, file: ChangedFile) -> bool:
        """Whether the hunk only rewords code that had the fault already."""
        old = self._change.versions(file).old
        return any(
            any(correction.copies(old, line))
            for hunk in file.diff.hunks
            if hunk.new_start <= copy.line < hunk.new_start + hunk.new_count
            for line in range(hunk.old_start, hunk.old_start + hunk.old_count, _MARGIN)
        )

    def _takes_back(self, correction: Correction, copy: Copy, match: FaultMatch) -> bool:
        """Whether the hunk edits the corrected code itself. That is for `undone-fix` to judge."""
        assert correction.rewrite
        old = self._change.versions(match.file).old
        return match.file.diff.old_path == match.edit.path and any(
            Passage(old, hunk.old_start - _MARGIN, hunk.old_start + hunk.old_count + _MARGIN).find_renamed(
                correction.rewrite.after(2, 2)
            )
            for hunk in match.file.diff.hunks
            if hunk.old_count and hunk.new_start <= copy.line < hunk.new_start + hunk.new_count
        )

    def _is_accepted(self, correction: Correction, copy: Copy, match: FaultMatch) -> bool:
        """Whether the faulty form is in common use, or has come back to where it was fixed."""
        tree = self._inspection.tree
        # A short needle is slow, but finds the uses whatever their variables are called.
        if not (needle := needle_for(correction.old.text.split(b"\n"), correction.span, shortest=3)):
            return not _is_alike(copy)
        changed = {file.path: file for file in self._change.files}
        all_uses = (
            hit
            for hit in tree.search([needle.text], suffixes=suffixes_like([match.file.path]))()
            if needle.silhouette in silhouette_of(hit.text)
            and not (hit.path in changed and self._is_new(changed[hit.path], hit.line))
            and tree.kind(hit.path) is FileKind.SOURCE
        )
        most = _MOST_USES + (not copy.size) if _is_alike(copy) else 0
        if len(uses := list(islice(all_uses, most + 1))) > most:
            return True
        fixed = tree.code(match.edit.path)
        lines = [hit.line for hit in uses if hit.path == match.edit.path]
        return bool(fixed and any(_is_alike(back) for line in lines for back in correction.copies(fixed, line)))

    def _still_stands(self, correction: Correction, match: FaultMatch) -> bool:
        """Whether the corrected code is still in the project. Once it is gone, so may its reason be."""
        assert correction.rewrite
        tree, span = self._inspection.tree, correction.span
        backwards = Span(span.new_start, span.new_count, span.old_start, span.old_count)
        if not (needle := needle_for(correction.new.text.split(b"\n"), backwards, shortest=3)):
            return True
        hits = tree.search([needle.text], suffixes=suffixes_like([match.edit.path]))()
        for hit in sorted(hits, key=lambda hit: hit.path != match.edit.path)[:_MOST_HITS]:
            self._inspection.clock.check()
            code = tree.code(hit.path)
            if code and Passage(code, hit.line - _REACH, hit.line + _REACH).find_renamed(
                correction.rewrite.after(2, 1)
            ):
                return True
        return False

    @cached_property
    def _undone(self) -> set[tuple[str, str]]:
        return {(finding.path, oid) for finding in undone_fix.find(self._inspection) for oid in finding.commits}


def _places_edited(edits: FileEdits) -> int:
    """The hunks that write or drop code."""
    fresh, dropped = set(edits.fresh_lines()), set(edits.dropped_lines())
    return sum(not (dropped.isdisjoint(removed) and fresh.isdisjoint(added)) for removed, added in edits.spans)


def _is_alike(copy: Copy) -> bool:
    """Whether the surroundings show it to be a copy."""
    is_alike = copy.likeness + _PER_NAME * copy.names >= _ALIKE and copy.above + copy.below >= _AROUND
    # Added lines belong between their two neighbours, so both must be there.
    is_in_place = copy.size > 0 or min(copy.above, copy.below) >= _AROUND / 2
    return is_alike and is_in_place and ((copy.likeness >= _CLOSE and copy.names >= 2) or not copy.lacks_a_variable)


def _is_telling(copy: Copy, correction: Correction) -> bool:
    """Whether the faulty lines say enough by themselves, and the fix changed just a detail of them."""
    is_detail = correction.rewrite is not None and correction.rewrite.size <= _DETAIL and correction.keeps_a_name
    return is_detail and copy.size >= (KEY_TOKENS if copy.names else _LONG_LINE) and not copy.lacks_a_variable


def _only_qualifies(correction: Correction) -> bool:
    """Whether the fix only put a module before a name, which depends on each file's imports."""
    rewrite = correction.rewrite
    return rewrite is not None and not rewrite.before() and list(rewrite.after()[1:]) == [b"."]
