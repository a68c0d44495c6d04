"""The files that were changed together with one file."""

from collections.abc import Iterator

from jitguard.changes.records import FileRecord
from jitguard.git.repository import decode
from jitguard.history.annotation import FILE_BITS
from jitguard.history.past import Past
from jitguard.history.store import file_timeline


def changed_with(past: Past, file: FileRecord, most_paths: int) -> Iterator[list[str]]:
    """For each earlier commit to the file, newest first, its paths, cut off after `most_paths`."""
    previous = past.previous(file)
    # Whole rows take ten times as long to read, and a damaged path only fails to match.
    query = "SELECT path FROM revisions WHERE id >= ? AND id < ?"
    for number in reversed(past.commits(file_timeline(previous.lineage))) if previous else ():
        first = number << FILE_BITS
        yield [decode(path) for (path,) in past.history.database.execute(query, (first, first + most_paths))]
