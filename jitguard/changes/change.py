"""A change with its text: what the index, a commit and a range all become before they are assessed."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from jitguard.changes.edits import FileEdits
from jitguard.changes.records import ChangeRecord, FileRecord
from jitguard.changes.texts import Texts
from jitguard.git.commits import Author
from jitguard.git.patch import FileDiff
from jitguard.syntax.kinds import Sorting


class ChangedFile(NamedTuple):
    diff: FileDiff
    sorting: Sorting
    record: FileRecord
    edits: FileEdits | None
    """None unless the file is source whose text was analysed."""

    @property
    def path(self) -> str:
        return self.diff.path


class Change(NamedTuple):
    scope: Literal["index", "commit", "range"]
    parent: str | None
    """The commit that it applies to; None for a first commit."""
    author: Author
    files: Sequence[ChangedFile]
    texts: Texts
    why_empty: str = "nothing changed"
    """What to tell the user if there are no files."""
    notes: Sequence[str] = ()

    @property
    def record(self) -> ChangeRecord:
        return ChangeRecord(self.parent, self.author, [file.record for file in self.files])
