"""The mined commits that changed some lines, a file or a folder."""

from collections.abc import Iterable, Mapping

from jitguard.history.annotation import Revision
from jitguard.history.lines import edits_of_lines
from jitguard.history.past import Past
from jitguard.history.store import History, directory_of, directory_timeline, file_timeline
from jitguard.syntax.kinds import FileKind


def edits_in_file(past: Past, path: str, blob: str, lines: Iterable[range] | None) -> set[int]:
    """The commits that may have fixed a file or some of its lines, also where that code was before it moved."""
    revision = past.history.version(path, blob, past.ancestry)
    if revision is None:
        return set()
    edits = edits_of_lines(past.history.graph, revision, [range(revision.length)] if lines is None else lines)
    found = {edit.commit for edit in edits if past.history.fixes[edit.commit] or _is_never_linked(edit)}
    return found | _edits_of_lineage(past, revision) if lines is None else found


def edits_in_folder(past: Past, blobs: Mapping[str, str]) -> set[int]:
    """The commits that may have fixed these files under any of their names, or others that lay beside them."""
    found = {n for folder in set(map(directory_of, blobs)) for n in past.fixes(directory_timeline(folder))}
    for path, blob in blobs.items():
        if revision := past.history.version(path, blob, past.ancestry):
            found |= _edits_of_lineage(past, revision)
    return found


def newest_first(history: History, numbers: Iterable[int]) -> list[int]:
    """By author date, with a commit and its cherry-picks counted once."""
    originals = {history.identities[number]: number for number in sorted(numbers, reverse=True)}
    return sorted(originals.values(), key=lambda number: (history.times[number], number), reverse=True)


def _edits_of_lineage(past: Past, revision: Revision) -> set[int]:
    return set((past.commits if _is_never_linked(revision) else past.fixes)(file_timeline(revision.lineage)))


def _is_never_linked(revision: Revision) -> bool:
    """Only changes to production code are linked, but templates, queries and build files get fixes too."""
    return revision.file.kind is FileKind.OTHER
