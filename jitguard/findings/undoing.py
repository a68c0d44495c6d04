"""Whether a change undoes an earlier edit of one of its files.

An edit is a few rewrites of tokens. One is undone when, around the change's own hunks, its corrected form with the
tokens on either side goes and its faulty form comes.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from jitguard.changes.change import Change
from jitguard.changes.reading import ChangedFile
from jitguard.changes.rewrites import CONTEXT_LINES, Rewrite, joined, rewrites, surroundings
from jitguard.findings.past_edits import PastEdit
from jitguard.git.patch import Span
from jitguard.syntax.code import Code
from jitguard.syntax.imports import imports_of
from jitguard.syntax.passages import Passage, Tokens, is_name, shape_of
from jitguard.syntax.tokens import tokens_of

_LARGEST_FIX = 400
"""Lines in one file. A larger commit did much besides fixing."""
_SLACK = 6
"""Lines of a fix that may be comments, which the change leaves."""
_LEAST_SHARE = 0.5
"""Of the fix's tokens in the file."""
_NEAR, _FAR = 4, 8
"""Tokens of context on both sides of a rewrite, or on one side alone."""
_TELLING = 6
"""Tokens that are unlikely to come or go together by chance."""


class Undoing(NamedTuple):
    """Where and how far a change undoes an earlier edit."""

    file: ChangedFile
    edit: PastEdit
    rewrite: Rewrite
    """The largest of the fix's rewrites that the change undoes."""
    line: int
    share: float
    """Of the fix's tokens in this file, those that are undone."""
    is_exact: bool
    """Whether that rewrite's faulty form is back with the code on both sides of it."""

    @property
    def is_whole(self) -> bool:
        return self.share == 1


class _ChangedTokens(NamedTuple):
    removed: Counter[bytes]
    added: Counter[bytes]


class _Position(NamedTuple):
    line: int
    is_exact: bool


class _Region(NamedTuple):
    """Neighbouring hunks of the change, with the lines around them."""

    old: Passage
    new: Passage


class BeforeAndAfter:
    """The change's code before and after, to hold earlier edits against."""

    def __init__(self, change: Change, files: Sequence[ChangedFile]) -> None:
        self._change, self._files = change, files
        self._tokens: dict[str, _ChangedTokens] = {}
        self._regions: dict[tuple[str, bool], list[_Region]] = {}

    def undoing(self, file: ChangedFile, edit: PastEdit) -> Undoing | None:
        removed, added = sum(span.old_count for span in edit.spans), sum(span.new_count for span in edit.spans)
        # A change cannot take back far more lines than it touches, even if a formatter has joined them since.
        is_too_small = added > 4 * file.record.deleted + _SLACK or removed > 4 * file.record.added + _SLACK
        if not edit.old_blob or added + removed > _LARGEST_FIX or is_too_small:
            return None
        language = self._change.versions(file).new.language
        old, new = (Code(self._change.reader.texts.blob(blob), language) for blob in (edit.old_blob, edit.blob))
        if file.path not in self._tokens:
            spans = [hunk.span for hunk in file.diff.hunks]
            self._tokens[file.path] = _changed_tokens(spans, *self._change.versions(file))
        now, then = self._tokens[file.path], _changed_tokens(edit.spans, old, new)
        if not _may_undo(now, then):
            return None
        # With no other file, nothing can have kept what the edit wrote.
        is_mirror = len(self._files) == 1 and (now.removed, now.added) == (then.added, then.removed)
        # A fix of nothing but indentation or a comma can only be seen with the layout.
        for with_layout in (False, True):
            if made := list(rewrites(edit.spans, old, new, with_layout=with_layout)):
                break
        made = [rewrite for rewrite in made if not _is_import(rewrite)] or made
        regions = self._regions_of(file, with_layout)
        places = ((rewrite, _undone_at(rewrite, regions)) for rewrite in made)
        undone = {
            rewrite: place for rewrite, place in places if place and (is_mirror or not self._keeps(rewrite, made))
        }
        share = sum(rewrite.size for rewrite in undone) / sum(rewrite.size for rewrite in made) if undone else 0
        if share < _LEAST_SHARE:
            return None
        largest = max(undone, key=lambda rewrite: rewrite.size)
        return Undoing(file, edit, largest, undone[largest].line, 1 if is_mirror else share, undone[largest].is_exact)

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
        return any(
            hunk.new_start <= region.new.line_of(index) < hunk.new_start + hunk.new_count
            for file in self._files
            for region in self._regions_of(file)
            for index in region.new.find_renamed(rewrite.after())
            for hunk in file.diff.hunks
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


def _undone_at(rewrite: Rewrite, regions: Sequence[_Region]) -> _Position | None:
    """Where, in the new version, the change undoes one rewrite of a fix."""
    before, after = rewrite.before(), rewrite.after()
    # Where the fix only exchanged names, those very names must come back.
    kept = {*before, *after} if shape_of(before) == shape_of(after) else ()
    contexts = [(_NEAR, _NEAR), (_FAR, _FAR)]
    # One number for another can be the end of any version, so it counts only with what stands on both sides.
    if not all(token[:1].isdigit() or token == b"." for token in (*before, *after)):
        contexts += [(_FAR, 0), (0, _FAR)]
    for left, right in contexts:
        faulty, corrected = rewrite.before(left, right), rewrite.after(left, right)
        for region in regions:
            if not (places := region.new.find_renamed(faulty, kept=kept)):
                continue
            is_back, is_gone = _gain(region, faulty, kept) > 0, _gain(region, corrected, kept) < 0
            if left and right:
                # With so much context, it does not matter what became of the corrected form in between.
                is_undone = is_back and (is_gone or left == _FAR)
            elif before and after:
                is_undone = is_back and is_gone
            else:
                is_undone = is_back and len(before) >= _TELLING if before else is_gone and _only_loses(region, after)
            if is_undone:
                was = {
                    region.old.line_of(index) - region.old.start for index in region.old.find_renamed(faulty, kept=kept)
                }
                place = next((i for i in places if region.new.line_of(i) - region.new.start not in was), places[0])
                return _Position(region.new.line_of(place + min(left, rewrite.old_start)), bool(left and right))
    return None


def _gain(region: _Region, tokens: Tokens, kept: Collection[bytes]) -> int:
    """How many more times the new version has these tokens than the old."""
    return len(region.new.find_renamed(tokens, kept=kept)) - len(region.old.find_renamed(tokens, kept=kept))


def _only_loses(region: _Region, tokens: Tokens) -> bool:
    """Whether the region loses these tokens and not much else, with nothing like them in their place."""
    lost = Counter(shape_of(region.old.tokens)) - Counter(shape_of(region.new.tokens))
    missing = (Counter(shape_of(tokens)) & lost).total()
    return len(tokens) >= _TELLING and missing >= 0.9 * len(tokens) and lost.total() <= 2 * len(tokens)


def _changed_tokens(spans: Sequence[Span], old: Code, new: Code) -> _ChangedTokens:
    removed = [line for span in spans for line in old.lines(span.old_start, span.old_start + span.old_count)]
    added = [line for span in spans for line in new.lines(span.new_start, span.new_start + span.new_count)]
    return _ChangedTokens(Counter(tokens_of(b" ".join(removed))), Counter(tokens_of(b" ".join(added))))


def _may_undo(now: _ChangedTokens, then: _ChangedTokens) -> bool:
    """A quick first look: much of what an edit brought must be in the change's removed lines, and the reverse."""
    found = [(token, token in now.removed) for token in then.added - then.removed]
    found += [(token, token in now.added) for token in then.removed - then.added]
    names = [is_there for token, is_there in found if is_name(token)]
    others = [is_there for token, is_there in found if not is_name(token)]
    # A few names may have changed since.
    return names.count(False) <= max(2, len(names) // 2) and others.count(False) <= len(others) // 2


def _triples(tokens: Tokens) -> Counter[Tokens]:
    return Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))


def _is_import(rewrite: Rewrite) -> bool:
    code, line = (rewrite.new.code, rewrite.new_line) if rewrite.after() else (rewrite.old.code, rewrite.old_line)
    return imports_of(code.language).starts(b"".join(code.lines(line, line + 1)))
