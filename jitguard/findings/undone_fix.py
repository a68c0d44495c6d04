"""`undone-fix`: the change removes what a fix added, or restores what it removed.

A fix is a few rewrites of tokens. One is undone when, around the change's own hunks, its corrected form with the
tokens on either side goes and its faulty form comes.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from jitguard.changes.change import Change
from jitguard.changes.reading import ChangedFile
from jitguard.changes.rewrites import CONTEXT_LINES, Rewrite, joined, rewrites, surroundings
from jitguard.findings.finding import Finding, Severity, cited, quoted
from jitguard.findings.inspection import Inspection
from jitguard.findings.past_edits import Fix, PastEdit
from jitguard.git.diffs import commit_diffs
from jitguard.syntax.code import Code
from jitguard.syntax.imports import imports_of
from jitguard.syntax.kinds import FileKind, kind_by_path
from jitguard.syntax.passages import Passage, Tokens, shape_of

_LARGEST_FIX = 400
"""Lines in one file. A larger commit did much besides fixing."""
_LEAST_SHARE = 0.5
"""Of the fix's tokens in the file."""
_NEAR, _FAR = 4, 8
"""Tokens of context on both sides of a rewrite, or on one side alone."""
_TELLING = 6
"""Tokens that are unlikely to come or go together by chance."""
_REVERTING = r"(?i)revert|back(?:ed|ing|s)? ?out|roll(?:ed|s)? ?back|undo"


class _Undoing(NamedTuple):
    file: ChangedFile
    edit: PastEdit
    rewrite: Rewrite
    """The largest of the fix's rewrites that the change undoes."""
    line: int
    is_whole: bool


class _Region(NamedTuple):
    """Neighbouring hunks of the change, with the lines around them."""

    old: Passage
    new: Passage


def find(inspection: Inspection) -> Iterator[Finding]:
    change = inspection.change
    kinds = (FileKind.SOURCE, FileKind.OTHER)
    files = [file for file in inspection.files(*kinds) if file.diff.old_blob and file.diff.blob and file.diff.hunks]
    if not files or not change.parent:
        return
    comparison = _Comparison(change, list(inspection.files(*kinds)))
    by_fix: dict[Fix, list[_Undoing]] = {}
    try:
        for file, edit in inspection.past_edits.near(files, inspection.past):
            inspection.clock.check()
            undoing = comparison.undoing(file, edit)
            fix = undoing and inspection.past_edits.fix(edit, change.parent)
            if undoing and fix and (fix.is_sure or file.sorting.kind is FileKind.SOURCE):
                by_fix.setdefault(fix, []).append(undoing)
    except TimeoutError:
        yield from _findings(by_fix, inspection)
        raise
    yield from _findings(by_fix, inspection)


def _findings(by_fix: dict[Fix, list[_Undoing]], inspection: Inspection) -> list[Finding]:
    """One for each place. A fix and its backport are undone at the same one."""
    by_place: dict[tuple[str, int], Finding] = {}
    for fix, undoings in by_fix.items():
        first = max(undoings, key=lambda undoing: undoing.rewrite.size)
        rewrite, place = first.rewrite, (first.file.path, first.line)
        if place in by_place:
            by_place[place] = by_place[place]._replace(commits=(*by_place[place].commits, fix.commit.oid))
            continue
        verb, code, line = ("wrote", rewrite.new.code, rewrite.new_line)
        if not rewrite.after():
            verb, code, line = ("removed", rewrite.old.code, rewrite.old_line)
        if verb == "removed" and _shares_its_line(rewrite):
            verb = "corrected"
        part = "" if _is_whole(fix, undoings, inspection) else "part of "
        message = f"undoes {part}{cited(fix.commit)}, which {verb} {quoted(code.raw_line(line))}"
        by_place[place] = Finding(
            _severity(fix, inspection.change), first.file.path, first.line + 1, message, (fix.commit.oid,)
        )
    return list(by_place.values())


def _shares_its_line(rewrite: Rewrite) -> bool:
    lines = rewrite.old.lines
    return lines.count(rewrite.old_line) > lines[rewrite.old_start : rewrite.old_end].count(rewrite.old_line)


def _is_whole(fix: Fix, undoings: Sequence[_Undoing], inspection: Inspection) -> bool:
    (diffs,) = commit_diffs(inspection.project.repository, [fix.commit])
    fixed = {diff.path for diff in diffs if kind_by_path(diff.path) is FileKind.SOURCE}
    return all(undoing.is_whole for undoing in undoings) and fixed <= {undoing.edit.path for undoing in undoings}


def _severity(fix: Fix, change: Change) -> Severity:
    """A note where the author knows: the message says that it reverts this fix, or the fix was itself a revert."""
    commit = fix.commit
    names_it = (
        commit.oid[:7] in message or commit.subject.partition(" (#")[0] in message
        for message in change.messages
        if re.search(_REVERTING, message)
    )
    return "note" if any(names_it) or re.match(_REVERTING, commit.subject) else "warning"


class _Comparison:
    """The change's code before and after, to hold earlier edits against."""

    def __init__(self, change: Change, files: Sequence[ChangedFile]) -> None:
        self._change, self._files = change, files
        self._regions: dict[tuple[str, bool], list[_Region]] = {}

    def undoing(self, file: ChangedFile, edit: PastEdit) -> _Undoing | None:
        if not edit.old_blob or sum(span.old_count + span.new_count for span in edit.spans) > _LARGEST_FIX:
            return None
        language = self._change.versions(file).new.language
        old, new = (Code(self._change.reader.texts.blob(blob), language) for blob in (edit.old_blob, edit.blob))
        # A fix of nothing but indentation or a comma can only be seen with the layout.
        for with_layout in (False, True):
            if made := list(rewrites(edit.spans, old, new, with_layout=with_layout)):
                break
        made = [rewrite for rewrite in made if not _is_import(rewrite)] or made
        regions = self._regions_of(file, with_layout)
        lines = [(rewrite, _undone_at(rewrite, regions)) for rewrite in made]
        undone = [(rewrite, line) for rewrite, line in lines if line is not None and not self._keeps(rewrite, made)]
        if not undone or sum(r.size for r, _ in undone) < _LEAST_SHARE * sum(rewrite.size for rewrite in made):
            return None
        rewrite, line = max(undone, key=lambda pair: pair[0].size)
        return _Undoing(file, edit, rewrite, line, is_whole=len(undone) == len(made))

    def _regions_of(self, file: ChangedFile, with_layout: bool = False) -> list[_Region]:
        if (file.path, with_layout) not in self._regions:
            old, new = self._change.versions(file)
            spans = joined((hunk.span for hunk in file.diff.hunks), gap=2 * CONTEXT_LINES)
            self._regions[file.path, with_layout] = [
                _Region(*surroundings(span, old, new, with_layout=with_layout)) for span in spans
            ]
        return self._regions[file.path, with_layout]

    def _keeps(self, rewrite: Rewrite, fix: Sequence[Rewrite]) -> bool:
        """Whether what the fix wrote is still in the change's files, moved and perhaps renamed or reworded."""
        own = _triples(rewrite.after()).keys() - {triple for other in fix for triple in _triples(other.before(2, 2))}
        if len(own) < 3:
            return False
        if 2 * len(own & self._kept_triples) >= len(own):
            return True
        regions = [region for file in self._files for region in self._regions_of(file)]
        return sum(_gain(region, rewrite.after(), ()) for region in regions) >= 0 and any(
            region.new.find_renamed(rewrite.after()) for region in regions
        )

    @cached_property
    def _kept_triples(self) -> set[Tokens]:
        """Those that the change's files have at least as often as before."""
        old: Counter[Tokens] = Counter()
        new: Counter[Tokens] = Counter()
        for region in (region for file in self._files for region in self._regions_of(file)):
            old.update(_triples(region.old.tokens))
            new.update(_triples(region.new.tokens))
        return {triple for triple, count in new.items() if count >= old[triple]}


def _undone_at(rewrite: Rewrite, regions: Sequence[_Region]) -> int | None:
    """The line of the new version at which the change undoes one rewrite of a fix."""
    before, after = rewrite.before(), rewrite.after()
    # Where the fix only exchanged names, those very names must come back.
    kept = {*before, *after} if shape_of(before) == shape_of(after) else ()
    for region in regions:
        for left, right in ((_NEAR, _NEAR), (_FAR, 0), (0, _FAR), (_FAR, _FAR)):
            faulty, corrected = rewrite.before(left, right), rewrite.after(left, right)
            is_back, is_gone = _gain(region, faulty, kept) > 0, _gain(region, corrected, kept) < 0
            if left and right:
                # With so much context, it does not matter what became of the corrected form in between.
                is_undone = is_back and (is_gone or left == _FAR)
            elif before and after:
                is_undone = is_back and is_gone
            else:
                is_undone = is_back and len(before) >= _TELLING if before else is_gone and _only_loses(region, after)
            if is_undone and (places := region.new.find_renamed(faulty, kept=kept)):
                was = {
                    region.old.line_of(index) - region.old.start for index in region.old.find_renamed(faulty, kept=kept)
                }
                place = next((i for i in places if region.new.line_of(i) - region.new.start not in was), places[0])
                return region.new.line_of(place + min(left, rewrite.old_start))
    return None


def _gain(region: _Region, tokens: Tokens, kept: Collection[bytes]) -> int:
    """How many more times the new version has these tokens than the old."""
    return len(region.new.find_renamed(tokens, kept=kept)) - len(region.old.find_renamed(tokens, kept=kept))


def _only_loses(region: _Region, tokens: Tokens) -> bool:
    """Whether the region loses these tokens and not much else, with nothing like them in their place."""
    lost = Counter(shape_of(region.old.tokens)) - Counter(shape_of(region.new.tokens))
    missing = (Counter(shape_of(tokens)) & lost).total()
    return len(tokens) >= _TELLING and missing >= 0.9 * len(tokens) and lost.total() <= 2 * len(tokens)


def _triples(tokens: Tokens) -> Counter[Tokens]:
    return Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _is_import(rewrite: Rewrite) -> bool:
    code, line = (rewrite.new.code, rewrite.new_line) if rewrite.after() else (rewrite.old.code, rewrite.old_line)
    return imports_of(code.language).starts(b"".join(code.lines(line, line + 1)))
