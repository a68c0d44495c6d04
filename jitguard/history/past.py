"""The history that one change may see: its ancestors and nothing else."""

from jitguard.changes.records import FileRecord
from jitguard.git.commits import Commit
from jitguard.history.ancestry import Ancestry, Numbers
from jitguard.history.annotation import Revision
from jitguard.history.store import History


class Past:
    """The part of the store that one change may see: its ancestors."""

    def __init__(self, history: History, parent: int | None, *, stale: bool = False) -> None:
        """`stale` means that `parent` only stands in for a later commit that is not mined yet."""
        self.history = history
        self.ancestry = Ancestry() if parent is None else history.ancestry(parent)
        self.stale = stale
        self._previous: dict[str, Revision | None] = {}

    def before(self, commit: Commit) -> Past:
        """What one of the mined commits could see."""
        return Past(self.history, self.history.mined_number(commit.parent) if commit.parent else None)

    def previous(self, file: FileRecord) -> Revision | None:
        """The version that the change edits; None for a new file."""
        if not file.old_blob:
            return None
        if file.old_path not in self._previous:
            found = self.history.version(file.old_path, file.old_blob, self.ancestry)
            if found is None and self.stale:
                found = self.history.version(file.old_path, None, self.ancestry)
            self._previous[file.old_path] = found
        return self._previous[file.old_path]

    def origins(self, file: FileRecord) -> Numbers | None:
        """The origin of each line of the file before the change, if that very version is known."""
        previous = self.previous(file)
        if previous is None or previous.file.blob != file.old_blob:
            return None
        return self.history.graph.annotate(previous.id)

    def commits(self, timeline: str) -> Numbers:
        return self.ancestry.select(self.history.timeline(timeline))

    def count(self, timeline: str) -> int:
        return self.ancestry.count(self.history.timeline(timeline))

    def fixes(self, timeline: str) -> Numbers:
        return self.ancestry.select(self.history.fix_timeline(timeline))

    def count_fixes(self, timeline: str) -> int:
        return self.ancestry.count(self.history.fix_timeline(timeline))
