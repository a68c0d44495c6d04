"""Open, mine and link: how every command that learns from a history gets it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from jitguard.changes.records import CommitRecord
from jitguard.errors import JitguardError
from jitguard.git.commits import resolve
from jitguard.history.mined import Mined, mine_history
from jitguard.issues.loading import Note, load_issues, no_note, origin, sync_tracker
from jitguard.linking.advice import suggest_tracker
from jitguard.linking.first_look import FirstLook, keep_looks
from jitguard.linking.fixes import find_links
from jitguard.linking.links import Link
from jitguard.linking.messages import MessageRules
from jitguard.linking.names import MESSAGES, parse_linker
from jitguard.parallel import Progress, no_progress
from jitguard.project import Project


class Linking(NamedTuple):
    """Where the issues come from, and what links them to commits. What is left out follows the settings."""

    files: Sequence[str | Path] = ()
    tracker: str | None = None
    linker: str | None = None
    is_online: bool = False
    """Whether to sync a tracker that only the settings name, or else to suggest one."""


@contextmanager
def mined_history(project: Project, revision: str = "HEAD", progress: Progress = no_progress) -> Iterator[Mined]:
    """The history up to a revision, mined but not linked."""
    messages, looks = MessageRules(project.settings.fixes), {}

    def is_fix(record: CommitRecord) -> bool:
        """`first_guess`, whose work is kept for linking."""
        look = looks[record.commit.oid] = FirstLook.at(record, messages)
        return look.evidence is not None and not record.commit.is_merge

    with mine_history(project, revision, is_fix, progress) as mined:
        keep_looks(mined, looks)
        looks.clear()
        yield mined


@contextmanager
def linked_history(
    project: Project,
    revision: str = "HEAD",
    linking: Linking = Linking(),  # noqa: B008
    note: Note = no_note,
    progress: Progress = no_progress,
) -> Iterator[tuple[Mined, list[Link]]]:
    """The history up to a revision, and its fixes. Issues come first, so that a bad file or token is found at once."""
    if linking.files and linking.tracker:
        raise JitguardError("--issues and --tracker were both given", "Choose one.")
    resolve(project.repository, revision)
    wants_issues = parse_linker(linking.linker or project.settings.links.linker) != [MESSAGES]
    if wants_issues and not linking.files and (linking.tracker or linking.is_online):
        sync_tracker(project, linking.tracker, note, progress)
    issues = load_issues(project, linking.files, note) if wants_issues else []
    with mined_history(project, revision, progress) as mined:
        wants_advice = linking.is_online and wants_issues and not issues
        if wants_advice and (address := suggest_tracker(mined.commits, origin(project))):
            note(f"the project's issues would give better labels: try --tracker {address}, or --issues FILE")
        yield mined, find_links(mined, issues, linker=linking.linker, note=note, as_of_tip=revision != "HEAD")
