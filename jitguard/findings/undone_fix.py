"""`undone-fix`: the change removes what a fix added, or restores what it removed."""

import re
from collections.abc import Iterable, Iterator, Sequence

from jitguard.changes.change import Change
from jitguard.changes.corrections import skeleton
from jitguard.changes.rewrites import Rewrite
from jitguard.findings.finding import Finding, Severity, cited, quoted
from jitguard.findings.inspection import Inspection
from jitguard.findings.past_edits import FixCommit
from jitguard.findings.undoing import BeforeAndAfter, Undoing
from jitguard.git.diffs import commit_diffs
from jitguard.git.patch import Span
from jitguard.syntax.kinds import FileKind, kind_by_path
from jitguard.syntax.mentions import offsets_of
from jitguard.syntax.passages import is_name

_REVERTING = r"(?i)revert|back(?:ed|ing|s)? ?out|roll(?:ed|s)? ?back|undo"
_TELLING_TOKENS = 4
_LEAST_PART = 0.25
"""Of a fix's lines. Less is more often a leftover than the correction."""
_LEAST_FOCUS, _LEAST_FOCUS_FOR_PART = 0.3, 0.6
"""The share of a change's lines from which the undoing is what the change is about.

Part of a fix more often goes because the change does its job in another way.
"""


def find(inspection: Inspection) -> Iterator[Finding]:
    change = inspection.change
    kinds = (FileKind.SOURCE, FileKind.OTHER)
    files = [file for file in inspection.files(*kinds) if file.diff.old_blob and file.diff.blob and file.diff.hunks]
    if not files or not change.parent:
        return
    comparison = BeforeAndAfter(change, list(inspection.files(*kinds)))
    by_fix: dict[FixCommit, list[Undoing]] = {}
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


def _findings(by_fix: dict[FixCommit, list[Undoing]], inspection: Inspection) -> list[Finding]:
    """One for each place. A fix and its backport are undone at the same one."""
    by_place: dict[tuple[str, int], Finding] = {}
    for fix, undoings in by_fix.items():
        first = max(undoings, key=lambda undoing: undoing.rewrite.size)
        rewrite, place = first.rewrite, (first.file.path, first.line)
        if place in by_place:
            by_place[place] = by_place[place]._replace(commits=(*by_place[place].commits, fix.commit.oid))
            continue
        part = _part_of(fix, undoings, inspection)
        is_whole = part == 1 and all(undoing.is_whole for undoing in undoings)
        message = f"undoes {'' if is_whole else 'part of '}{cited(fix.commit)}, which {_what_it_did(rewrite)}"
        is_warning = part >= _LEAST_PART and _is_telling(fix, undoings, inspection.change)
        severity: Severity = "warning" if is_warning and not _is_known(fix, inspection.change) else "note"
        by_place[place] = Finding(severity, first.file.path, first.line + 1, message, (fix.commit.oid,))
    return list(by_place.values())


def _what_it_did(rewrite: Rewrite) -> str:
    if rewrite.after():
        return f"wrote {quoted(rewrite.new.code.raw_line(_telling_line(rewrite)))}"
    lines, line = rewrite.old.lines, rewrite.old_line
    keeps_some = lines.count(line) > lines[rewrite.old_start : rewrite.old_end].count(line)
    return f"{'corrected' if keeps_some else 'removed'} {quoted(rewrite.old.code.raw_line(line))}"


def _telling_line(rewrite: Rewrite) -> int:
    """The first line that the fix wrote, passing over those with as little as `int err;`."""
    lines = rewrite.new.lines
    written = lines[rewrite.new_start : rewrite.new_end]
    return next((line for line in written if lines.count(line) >= _TELLING_TOKENS), rewrite.new_line)


def _loses_its_subject(undoing: Undoing, change: Change) -> bool:
    """Whether the fix's code goes together with something that it was written for, which was there before it."""
    rewrite = undoing.rewrite
    names = {token for token in skeleton(rewrite.after()) if token != b"_" and is_name(token)}
    left = change.versions(undoing.file).new.text
    return any(offsets_of(name, rewrite.old.code.text) and not offsets_of(name, left) for name in names)


def _part_of(fix: FixCommit, undoings: Sequence[Undoing], inspection: Inspection) -> float:
    """The share of the fix's source lines that lie in the files where it is undone."""
    (diffs,) = commit_diffs(inspection.project.repository, [fix.commit])
    paths = {undoing.edit.path for undoing in undoings}
    sizes = {
        d.path: _size(h.span for h in d.hunks)
        for d in diffs
        if d.path in paths or kind_by_path(d.path) is FileKind.SOURCE
    }
    return sum(size for path, size in sizes.items() if path in paths) / max(1, sum(sizes.values()))


def _is_telling(fix: FixCommit, undoings: Sequence[Undoing], change: Change) -> bool:
    """Within a larger change, code often goes for a reason. There only the exact undoing of a sure fix is a warning."""
    sources = [file for file in change.files if file.sorting.kind is FileKind.SOURCE or file is undoings[0].file]
    changed = sum(file.record.churn for file in sources)
    undone = sum(undoing.share * _size(undoing.edit.spans) for undoing in undoings)
    if all(undoing.is_whole for undoing in undoings):
        if undone >= _LEAST_FOCUS * changed:
            return True
    elif fix.is_sure and undone >= _LEAST_FOCUS_FOR_PART * changed:
        return True
    return fix.is_sure and any(
        undoing.is_whole and undoing.is_exact and undoing.file.edits and not _loses_its_subject(undoing, change)
        for undoing in undoings
    )


def _is_known(fix: FixCommit, change: Change) -> bool:
    """Whether the author knows: the message says that it reverts this fix, or the fix was itself a revert."""
    commit = fix.commit
    names_it = (
        commit.oid[:7] in message or commit.subject.partition(" (#")[0] in message
        for message in change.messages
        if re.search(_REVERTING, message)
    )
    return any(names_it) or 'Revert "' in commit.subject


def _size(spans: Iterable[Span]) -> int:
    return sum(span.old_count + span.new_count for span in spans)
