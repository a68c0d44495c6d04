"""The directories, files and functions that recent fixes changed most often."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

from jitguard.changes.records import FileRecord
from jitguard.features.kamei import YEAR
from jitguard.git.commits import Commit
from jitguard.git.repository import Repository
from jitguard.git.search import list_files
from jitguard.history.mined import Mined
from jitguard.history.store import directory_of
from jitguard.linking.links import changes_production_code
from jitguard.syntax.definitions.lookup import function_around, outline_of
from jitguard.syntax.definitions.outline import Definition, DefinitionKind

_MOST_FIXES = 500
_SWEEPING = 20
"""A fix of more source files than this points at none of them."""
_SHOWN = 10


class Area(NamedTuple):
    """A directory, a file or a function."""

    path: str
    """Today's, after any renames."""
    function: str = ""


class HotSpot(NamedTuple):
    """An area, with the number of recent fixes there and the latest of them."""

    place: Area
    fixes: int
    latest: Commit


class HotSpots(NamedTuple):
    """The areas that recent fixes changed most. Each list has the most fixes first, and among equals the latest."""

    fixes: list[Commit]
    """Those that were counted, oldest first."""
    directories: list[HotSpot]
    files: list[HotSpot]
    functions: list[HotSpot]


def hot_spots(mined: Mined, fix_ids: Collection[str]) -> HotSpots:
    """The areas that were fixed most in the year up to the latest fix, without those deleted since."""
    history, repository = mined.history, mined.project.repository
    fixes = sorted((c for c in mined.commits if c.oid in fix_ids and not c.is_merge), key=lambda c: c.commit_time)
    # A fix with a date in the future must not push all others out of the year.
    end = min(fixes[-1].commit_time, mined.commits[-1].commit_time) if fixes else 0
    fixes = [fix for fix in fixes[-_MOST_FIXES:] if fix.commit_time > end - YEAR]
    paths = _paths_today(mined, {fix.oid for fix in fixes})
    directories, files, functions = (defaultdict[Area, set[Commit]](set) for _ in range(3))
    for fix in fixes:
        revisions = history.graph.revisions_of(history.mined_number(fix.oid))
        revisions = [revision for revision in revisions if changes_production_code([revision.file])]
        for revision in revisions if len(revisions) <= _SWEEPING else ():
            if path := paths.get(revision.lineage):
                directories[Area(directory_of(path))].add(fix)
                files[Area(path)].add(fix)
                for name in _edited_functions(repository, revision.file):
                    functions[Area(path, name)].add(fix)

    @cache
    def functions_today(path: str) -> set[str]:
        outline = outline_of(path, repository.files_at(mined.tip)(path) or b"")
        return set(map(_full_name, outline.root.walk())) if outline else set()

    remaining = (spot for spot in _ranked(functions) if spot.place.function in functions_today(spot.place.path))
    return HotSpots(fixes, _ranked(directories)[:_SHOWN], _ranked(files)[:_SHOWN], list(islice(remaining, _SHOWN)))


def _paths_today(mined: Mined, fixes: Collection[str]) -> dict[int, str]:
    """By lineage, for the files that changed since the first of some fixes and still exist."""
    history = mined.history
    first = next((n for n, commit in enumerate(mined.commits) if commit.oid in fixes), len(mined.commits))
    present = set(list_files(mined.project.repository, mined.tip))
    return {
        revision.lineage: revision.file.path
        for commit in mined.commits[first:]
        for revision in history.graph.revisions_of(history.mined_number(commit.oid))
        if revision.file.path in present
    }


def _edited_functions(repository: Repository, file: FileRecord) -> set[str]:
    """Those that held a removed line or hold an added one. A function that the fix itself wrote had no bug."""
    spans = file.spans()
    removed = [range(span.old_start, span.old_start + span.old_count) for span in spans]
    added = [range(span.new_start, span.new_start + span.new_count) for span in spans]
    around = [range(max(0, span.old_start - 1), span.old_start + span.old_count + 1) for span in spans]
    old, new = (
        outline_of(file.path, repository.blob(blob) or b"", lines) if blob else None
        for blob, lines in ((file.old_blob, around), (file.blob, list(filter(None, added))))
    )
    edited = {
        function_around(outline.definition_at(line))
        for outline, ranges in ((old, removed), (new, added))
        if outline
        for lines in ranges
        for line in lines
    }
    return set(map(_full_name, filter(None, edited))) & set(map(_full_name, old.root.walk() if old else ()))


def _full_name(definition: Definition) -> str:
    """With the name of the type or function that holds it."""
    parent = definition.parent
    names = [parent.name, definition.name] if parent and parent.kind is not DefinitionKind.FILE else [definition.name]
    return b".".join(names).decode(errors="replace")


def _ranked(fixes: Mapping[Area, Collection[Commit]]) -> list[HotSpot]:
    spots = [HotSpot(place, len(own), _latest(own)) for place, own in fixes.items()]
    return sorted(spots, key=lambda spot: (-spot.fixes, -spot.latest.commit_time, spot.place))


def _latest(commits: Iterable[Commit]) -> Commit:
    return max(commits, key=lambda commit: (commit.commit_time, commit.oid))
