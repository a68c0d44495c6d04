"""The commits that changed a place and may be fixes, newest first: from the store, or else from git."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from jitguard.changes.records import CommitRecord
from jitguard.git import logs
from jitguard.git.blame import count_commits
from jitguard.git.commits import read_commits
from jitguard.history import places
from jitguard.history.mining import mine
from jitguard.history.past import Past
from jitguard.history.update import catch_up, start_history
from jitguard.linking.links import first_guess, own_evidence
from jitguard.linking.messages import MessageRules
from jitguard.project import Project
from jitguard.szz.past_fixes.place import Place
from jitguard.szz.tracing import current_history

_MOST_MINED = 1_000
"""Commits, which take a few seconds. More are left for `train` to read."""
_MINING_SECONDS = 60.0
_BATCH = 100


class PossibleFix(NamedTuple):
    """A commit that changed a place, and may be a fix."""

    record: CommitRecord
    is_linked: bool
    """Whether jitguard counts it as a fix of production code."""


def past_of(project: Project, head: str) -> Past | None:
    """The mined history up to `head`, if there is one or it takes only seconds to make. The caller closes it."""
    repository, history = project.repository, current_history(project)
    if history is not None and (number := history.number(head)) is not None:
        return Past(history, number)
    is_near = count_commits(repository, [head], () if history is None else history.landmarks()) <= _MOST_MINED
    if (
        is_near
        and history is None
        and (begun := start_history(repository, project.settings.paths, head, 0)) is not None
    ):
        # This may also be an outdated store.
        begun.close()
        history = current_history(project)
    if history is None:
        return None
    past = (
        catch_up(history, repository, head, first_guess(project), _MINING_SECONDS, lambda _: None) if is_near else None
    )
    if past and not past.stale:
        return past
    history.close()
    return None


def from_store(project: Project, past: Past, place: Place) -> Iterator[PossibleFix]:
    history = past.history
    if place.is_folder:
        numbers = places.edits_in_folder(past, place.blobs)
    else:
        ((path, blob),) = place.blobs.items()
        numbers = places.edits_in_file(past, path, blob, place.lines)
    remaining = iter(places.newest_first(history, numbers))
    while batch := list(islice(remaining, _BATCH)):
        commits = read_commits(project.repository, (history.commit(number).oid for number in batch))
        for number, commit in zip(batch, commits, strict=True):
            yield PossibleFix(CommitRecord(commit, history.files(number)), bool(history.fixes[number]))


def from_git(project: Project, head: str, place: Place, messages: MessageRules) -> Iterator[PossibleFix]:
    repository = project.repository
    if place.is_folder:
        oids = logs.log_of_folder(repository, head, place.path)
    elif place.lines is None:
        oids = logs.log_of_file(repository, head, *place.blobs)
    else:
        oids = logs.log_of_lines(repository, head, next(iter(place.blobs)), place.lines)
    remaining = iter(sorted(read_commits(repository, oids), key=lambda commit: -commit.author.time))
    # A shallow clone's oldest commit seems to have written everything.
    hopeful = (commit for commit in remaining if commit.parents and messages.evidence(commit.message))
    while batch := list(islice(hopeful, _BATCH // 5)):
        for record in mine(repository, project.settings.paths, batch):
            yield PossibleFix(record, own_evidence(record, messages) is not None)
