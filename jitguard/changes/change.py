"""A change with its text: what the index, the work tree, a commit and a range all become before they are assessed."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from jitguard.changes.reading import ChangedFile, ChangeReader
from jitguard.changes.records import ChangeRecord
from jitguard.git.commits import Author
from jitguard.syntax.code import Code
from jitguard.syntax.languages import PLAIN, language_of


class Versions(NamedTuple):
    """A file before and after a change. One that does not exist is empty."""

    old: Code
    new: Code


class Change(NamedTuple):
    """What is assessed: the index, the work tree, a commit or a range, with the text of its files."""

    scope: Literal["index", "worktree", "commit", "range"]
    parent: str | None
    """The commit that it applies to; None for a first commit."""
    author: Author
    files: Sequence[ChangedFile]
    reader: ChangeReader
    messages: Sequence[str] = ()
    """Of its commits, as far as they are known. They are no input of the score."""
    why_empty: str = "nothing changed"
    """What to tell the user if there are no files."""
    notes: Sequence[str] = ()

    @property
    def is_uncommitted(self) -> bool:
        return self.scope in ("index", "worktree")

    @property
    def record(self) -> ChangeRecord:
        return ChangeRecord(self.parent, self.author, [file.record for file in self.files])

    def versions(self, file: ChangedFile) -> Versions:
        """Both versions of a text file of any kind."""
        if file.edits:
            return Versions(file.edits.old.version, file.edits.new.version)
        old, new = self.reader.texts.old(file.diff), self.reader.texts.new(file.diff)
        language = language_of(file.path, new or old) or PLAIN
        return Versions(Code(old, language), Code(new, language))
