"""Reading a diff: each file's kind, and the edits of the source files. Every change is read this one way."""

from collections.abc import Callable, Sequence
from functools import partial
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple

from jitguard.changes.edits import FileEdits, match_edits
from jitguard.changes.records import FileRecord, summarise
from jitguard.changes.rests import Rests
from jitguard.changes.spans import code_spans
from jitguard.changes.texts import Texts
from jitguard.git.commits import Commit
from jitguard.git.patch import Content, FileDiff, Span
from jitguard.git.repository import Repository, decode
from jitguard.settings import PathSettings
from jitguard.syntax.attributes import ATTRIBUTES_FILE, Attributes
from jitguard.syntax.kinds import SOURCE, FileKind, Sorter, Sorting, kind_by_path
from jitguard.syntax.languages import PLAIN, language_of
from jitguard.syntax.preprocessor import live_code

MAX_ANALYSED_LINES = 50_000
"""Added source lines per change whose text is analysed, and as many removed ones. The rest is only counted."""

_LINK = Sorting(FileKind.OTHER, "it is a symbolic link or a submodule")


class ChangedFile(NamedTuple):
    """One file of a change, with all that was read of it."""

    diff: FileDiff
    sorting: Sorting
    record: FileRecord
    edits: FileEdits | None
    """None unless the file is source whose text was analysed."""

    @property
    def path(self) -> str:
        return self.diff.path


class ChangeReader:
    """Reads any number of changes. It is quickest for commits in the order in which they were made."""

    def __init__(self, repository: Repository, paths: PathSettings, *, judge: str | None = None) -> None:
        """With the commit `judge`, its attributes count, and a change cannot declare its own files generated."""
        self._repository = repository
        self._sorter = Sorter(paths)
        self._judge = judge
        self.texts = Texts(repository)
        self._rests = Rests()
        self._attributes: dict[str | None, Attributes] = {}

    def commit(self, commit: Commit, diffs: Sequence[FileDiff]) -> list[ChangedFile]:
        return self.read(diffs, commit.parent, result=commit.oid)

    def read(self, diffs: Sequence[FileDiff], parent: str | None, *, result: str | None = None) -> list[ChangedFile]:
        """A change's files. `diffs` lead from the commit `parent`, and to the commit `result` if there is one yet."""
        before = after = self._attributes_at(self._judge or parent)
        if not self._judge:
            after = before.edited(self._edited_attributes(diffs))
        if result and after is before:
            self._attributes.setdefault(result, after)
        sortings = [self._sort(diff, before, after) for diff in diffs]
        edits = self._edits(diffs, sortings, before)
        return [
            ChangedFile(diff, sorting, summarise(diff, sorting.kind, edits.get(position)), edits.get(position))
            for position, (diff, sorting) in enumerate(zip(diffs, sortings, strict=True))
        ]

    def merge(self, merge: Commit, sides: Sequence[Sequence[FileDiff]]) -> list[list[FileRecord]]:
        """For each file that differs from every parent, its record against each of them."""
        first, *others = (self._attributes.get(parent) for parent in merge.parents)
        if first and not sides and all(other is first for other in others):
            self._attributes.setdefault(merge.oid, first)
        attributes = self._attributes_at(merge.oid)
        kinds = [self._sort(diffs[0], attributes, attributes).kind for diffs in sides]
        return [[summarise(diff, kind, None) for diff in diffs] for diffs, kind in zip(sides, kinds, strict=True)]

    def kind_at(self, commit: str | None, path: str, text: Callable[[], bytes]) -> FileKind:
        """The kind of a file that no diff shows."""
        return self._sorter.sort(path, self._attributes_at(self._judge or commit).marks, text).kind

    def _attributes_at(self, commit: str | None) -> Attributes:
        if commit not in self._attributes:
            self._attributes[commit] = Attributes(self._repository.files_at(commit))
        return self._attributes[commit]

    def _edited_attributes(self, diffs: Sequence[FileDiff]) -> dict[str, bytes]:
        gone = {diff.old_path: b"" for diff in diffs if basename(diff.old_path) == ATTRIBUTES_FILE}
        return gone | {diff.path: self.texts.new(diff) for diff in diffs if basename(diff.path) == ATTRIBUTES_FILE}

    def _sort(self, diff: FileDiff, before: Attributes, after: Attributes) -> Sorting:
        if diff.content == Content.LINK:
            return SOURCE if self._judge and self._hides_code(diff) else _LINK
        if not diff.blob:
            return self._sort_old(diff, before)
        sorting = self._sorter.sort(diff.path, after.marks, partial(self.texts.new, diff))
        if sorting.is_self_declared and self._judge and not self._was_self_declared(diff, before):
            return SOURCE._replace(cause=sorting.cause, is_self_declared=True)
        return sorting

    def _hides_code(self, link: FileDiff) -> bool:
        """Whether a link with the name of a source file leads to a file that is never scored."""
        # A submodule, whose name may end in .js, has no blob here.
        target = decode(self._repository.blob(link.blob) or b"") if link.blob else ""
        kinds = (kind_by_path(path) for path in (link.path, normpath(join(dirname(link.path), target))))
        return bool(target) and next(kinds) is FileKind.SOURCE and next(kinds) in (FileKind.DOCS, FileKind.OTHER)

    def _sort_old(self, diff: FileDiff, before: Attributes) -> Sorting:
        return self._sorter.sort(diff.old_path, before.marks, partial(self.texts.old, diff))

    def _was_self_declared(self, diff: FileDiff, before: Attributes) -> bool:
        return bool(diff.old_blob) and self._sort_old(diff, before).is_self_declared

    def _edits(
        self, diffs: Sequence[FileDiff], sortings: Sequence[Sorting], before: Attributes
    ) -> dict[int, FileEdits]:
        edits = {}
        may_add = may_remove = MAX_ANALYSED_LINES
        # Deleted files come last, so that they never keep a remaining file from being read.
        for position, diff in sorted(enumerate(diffs), key=lambda entry: not entry[1].blob):
            if diff.content != Content.TEXT or sortings[position].kind is not FileKind.SOURCE:
                continue
            old_text, new_text = self.texts.old(diff), self.texts.new(diff)
            language = language_of(diff.path, new_text or old_text) or PLAIN
            old, new = live_code(old_text, language), live_code(new_text, language)
            may_arrive = diff.path != diff.old_path or (old_text and not language_of(diff.old_path, old_text))
            plain = None
            if may_arrive and self._sort_old(diff, before).kind is not FileKind.SOURCE:
                # Code that was never scored goes live.
                spans = [Span(0, 0, 0, new.text.count(b"\n"))]
            else:
                if sum(hunk.old_count + hunk.new_count for hunk in diff.hunks) <= min(may_add, may_remove):
                    self._rests.carry(diff, old, new)
                    # The hunks are nearly always the spans, and once they are read, that is quick to confirm.
                    plain = FileEdits(position, [hunk.span for hunk in diff.hunks], old, new)
                spans = code_spans(diff.hunks, old, new)
            added, removed = sum(span.new_count for span in spans), sum(span.old_count for span in spans)
            if removed > may_remove:
                spans, removed = [span._replace(old_count=0) for span in spans], 0
            if added <= may_add:
                may_add, may_remove = may_add - added, may_remove - removed
                edits[position] = plain if plain and plain.hunks == spans else FileEdits(position, spans, old, new)
        edits = dict(sorted(edits.items()))
        match_edits(list(edits.values()))
        return edits
