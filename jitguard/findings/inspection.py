"""All that a rule may look at: the change, the tree that it makes, and its ancestors."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from jitguard.changes.change import Change
from jitguard.changes.reading import ChangedFile
from jitguard.errors import JitguardError
from jitguard.findings.clock import Clock
from jitguard.findings.past_edits import PastEdits
from jitguard.findings.tree import Tree
from jitguard.git.patch import Content
from jitguard.history.past import Past
from jitguard.project import Project
from jitguard.syntax.kinds import FileKind

Coverage = Mapping[str, Mapping[int, int]]
"""By a path as the report writes it: how often each line, counted from 1, ran."""


class BadCoverage(JitguardError):
    """A coverage report is not this repository's. Passing over that would pass untested code."""


class Inspection(NamedTuple):
    """All that a rule may look at."""

    project: Project
    change: Change
    tree: Tree
    past: Past | None
    """The mined history before the change, if there is a store."""
    past_edits: PastEdits
    clock: Clock
    coverage: Coverage | None = None

    def files(self, *kinds: FileKind) -> Iterator[ChangedFile]:
        """The change's text files of these kinds, deleted ones included, for as long as there is time."""
        for file in self.change.files:
            self.clock.check()
            if file.sorting.kind in kinds and file.diff.content == Content.TEXT:
                yield file
