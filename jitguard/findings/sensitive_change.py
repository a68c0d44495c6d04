"""`sensitive-change`: a path in `paths.critical` changes, or a migration drops data."""

from collections import Counter
from collections.abc import Callable, Iterator

from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import Finding
from jitguard.findings.inspection import Inspection
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.patterns import path_matcher
lazy from jitguard.syntax.migrations.drops import drops_in

_MIGRATION_HINTS = ("migrat", "alembic", "versions/", "change", "liquibase", "db/", ".sql")
_DROP_HINTS = (b"drop", b"truncate", b"remove", b"delete")


def find(inspection: Inspection) -> Iterator[Finding]:
    if patterns := inspection.project.settings.paths.critical:
        is_critical = path_matcher(patterns)
        for file in inspection.change.files:
            inspection.clock.check()
            if deed := _deed(file, is_critical):
                line = file.diff.hunks[0].new_start + 1 if file.diff.hunks and file.diff.blob else 1
                length = inspection.change.versions(file).new.text.count(b"\n") if line > 1 else 1
                yield Finding("warning", file.path, max(1, min(line, length)), deed)
    # Most migrations are written by a tool, and say so.
    for file in inspection.files(FileKind.SOURCE, FileKind.OTHER, FileKind.GENERATED):
        if file.diff.blob and any(hint in file.path.lower() for hint in _MIGRATION_HINTS):
            yield from _dropped_data(file, inspection)


def _deed(file: ChangedFile, is_critical: Callable[[str], bool]) -> str | None:
    diff = file.diff
    if diff.old_path != diff.path and is_critical(diff.old_path):
        return f"renames {diff.old_path}, which `paths.critical` names"
    verb = "deletes" if not diff.blob else "changes" if diff.old_blob else "adds"
    return f"{verb} a file that `paths.critical` names" if is_critical(diff.path) else None


def _dropped_data(file: ChangedFile, inspection: Inspection) -> Iterator[Finding]:
    old, new = inspection.change.versions(file)
    if not any(map(new.text.lower().__contains__, _DROP_HINTS)):
        return

    known = Counter(drop.deed for drop in drops_in(file.diff.old_path, old.text, inspection.clock.check))
    added = {hunk.new_start + offset for hunk in file.diff.hunks for offset in range(hunk.new_count)}
    # Of two drops that read alike, the one on an untouched line is the old one.
    for drop in sorted(drops_in(file.path, new.text, inspection.clock.check), key=lambda drop: drop.line in added):
        known[drop.deed] -= 1
        if known[drop.deed] < 0:
            yield Finding("note" if drop.is_precaution else "warning", file.path, drop.line + 1, drop.deed)
