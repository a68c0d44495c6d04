"""Which earlier edits replaced code of a given shape: one look-up in the store, or else a reading of some history."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jitguard.changes.corrections import KEY_TOKENS, LARGEST_FIX, excerpts, key_of, skeleton, small_edits
from jitguard.changes.reading import ChangedFile
from jitguard.findings.inspection import Inspection
from jitguard.findings.past_edits import PastEdit, stored_edit
from jitguard.git.commits import latest_commits
from jitguard.git.diffs import commit_diffs
from jitguard.git.patch import Content
from jitguard.history.past import Past
from jitguard.syntax.code import Code
from jitguard.syntax.languages import language_of
from jitguard.syntax.passages import Tokens
lazy from jitguard.linking.messages import MessageRules

_LATEST, _LATEST_IN_HOOK = 200, 30
"""Commits of the whole repository that are read without a store."""


class FaultMatch(NamedTuple):
    """A place in the new code that has the shape of what an earlier edit replaced."""

    edit: PastEdit
    old_line: int
    """Where that edit starts in its old version."""
    file: ChangedFile
    line: int


class ShapedLine(NamedTuple):
    """A line of new code, with the shape of the code around it."""

    file: ChangedFile
    line: int
    shape: Tokens
    """The skeleton of the lines around."""
    start: int


ShapedLines = dict[int, list[ShapedLine]]
"""By the key of the tokens that start there."""


def matches(places: ShapedLines, files: Sequence[ChangedFile], inspection: Inspection) -> Iterator[FaultMatch]:
    """The places that have the shape of what an earlier edit replaced.

    `files` are those that hold the places. `PastEdits.fix` has the last word on whether an edit was a fix.
    """
    if inspection.past:
        yield from _from_store(places, inspection.past, inspection)
    if not inspection.past or inspection.past.stale:
        yield from _from_git(places, files, inspection)


def _from_store(places: ShapedLines, past: Past, inspection: Inspection) -> Iterator[FaultMatch]:
    for row in past.history.fixed_faults(places, past.ancestry):
        inspection.clock.check()
        for place in places[row.key]:
            if key_of(place.shape[place.start : place.start + row.length]) == row.digest:
                edit = stored_edit(past.history.graph.revision(row.revision), past)
                yield FaultMatch(edit, row.line, place.file, place.line)


def _from_git(places: ShapedLines, files: Sequence[ChangedFile], inspection: Inspection) -> Iterator[FaultMatch]:
    seen = set()
    for edit in _likely_fixes(files, inspection):
        inspection.clock.check()
        size = sum(span.old_count + span.new_count for span in edit.spans)
        if (edit.commit, edit.path) in seen or size > LARGEST_FIX:
            continue
        seen.add((edit.commit, edit.path))
        old = Code.of(edit.path, inspection.change.reader.texts.blob(edit.old_blob))
        for span in small_edits(edit.spans):
            for shape in (skeleton(excerpt.tokens) for excerpt in excerpts(old, span)):
                for place in places.get(key_of(shape[:KEY_TOKENS]), ()):
                    if place.shape[place.start : place.start + len(shape)] == shape:
                        yield FaultMatch(edit, span.old_start, place.file, place.line)


def _likely_fixes(files: Sequence[ChangedFile], inspection: Inspection) -> Iterator[PastEdit]:
    """Those of the files' own history, then those of the latest commits to any file."""
    yield from (edit for _, edit in inspection.past_edits.near([file for file in files if file.diff.old_blob], None))
    if inspection.past or not (parent := inspection.change.parent):
        return

    repository, clock = inspection.project.repository, inspection.clock
    messages = MessageRules(inspection.project.settings.fixes)
    count = _LATEST if clock.deadline is None else _LATEST_IN_HOOK
    latest = latest_commits(repository, parent, count, timeout=clock.remaining())
    fixes = [commit for commit in latest if commit.parent and messages.evidence(commit.message)]
    for commit, diffs in zip(fixes, commit_diffs(repository, fixes, deadline=clock.deadline), strict=True):
        for diff in diffs:
            if diff.old_blob and diff.blob and diff.content == Content.TEXT and language_of(diff.path):
                yield PastEdit(commit.oid, diff.path, diff.old_blob, diff.blob, [hunk.span for hunk in diff.hunks])
