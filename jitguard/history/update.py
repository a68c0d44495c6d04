"""Bringing the mined history up to a commit: fully for `train`, within a time budget for the hook."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress

from jitguard.changes.records import CommitRecord
from jitguard.errors import JitguardError
from jitguard.git.commits import Commit, list_commits, replacements
from jitguard.git.repository import Repository
from jitguard.history.database import Database
from jitguard.history.mining import mine, mine_in_parallel
from jitguard.history.past import Past
from jitguard.history.store import History
from jitguard.history.tables import ResultRow
from jitguard.lock import Busy, write_lock
from jitguard.parallel import Progress, no_progress
from jitguard.settings import PathSettings

IsFix = Callable[[CommitRecord], bool]

LOCK_WAIT_SECONDS = 3600.0
_SAVE_EVERY_SECONDS = 10.0
"""What a killed `train` loses at most."""
_READER_WAIT_SECONDS = 0.05
_WRITER_WAIT_SECONDS = 30.0
_CANNOT_WRITE = (Busy, sqlite3.OperationalError, OSError)
_INHERITED_FLAGS = "fix flag in the replaced store"
"""The flags go with the model in use, so they outlive a rebuild, even one that covers only some commits."""


def open_history(repository: Repository) -> History | None:
    """The store as it is, or None if there is no usable one."""
    if repository.is_shallow:
        return None
    try:
        return _open(repository, wait=_READER_WAIT_SECONDS)
    except sqlite3.Error:
        return None


def start_history(repository: Repository, paths: PathSettings, tip: str | None, budget: float | None) -> History | None:
    """A store to catch up from nothing, for a model that was trained elsewhere; None if none can be made."""
    if repository.is_shallow:
        return None
    with suppress(*_CANNOT_WRITE), _lock(repository, budget):
        if (history := _open(repository, wait=_READER_WAIT_SECONDS)) is None:
            history = _empty_history(repository, paths)
            _use_mailmap(history, repository, tip)
            history.save()
        return history
    return None


def build_history(
    repository: Repository, paths: PathSettings, commits: Sequence[Commit], is_fix: IsFix, progress: Progress
) -> tuple[History, int]:
    """A store that holds `commits` (a whole history, parents first), and how many of them were new.

    The caller holds the write lock. A store that is damaged, or disagrees with git or the settings, is replaced.
    """
    history = _open(repository, wait=_WRITER_WAIT_SECONDS)
    known = history.parents() if history is not None and history.database.is_whole() else {}
    regrafted = any(known.get(commit.oid, commit.parents) != commit.parents for commit in commits)
    if history is None or not known or regrafted or is_outdated(history, repository, paths):
        flags = _fix_flags(history, known) if history is not None and known else {}
        if history is not None:
            history.close()
        history, known = _empty_history(repository, paths), {}
        history.database.set_results(_INHERITED_FLAGS, "", flags)
        history.save()
    try:
        _use_mailmap(history, repository, commits[-1].oid)
        new = [commit for commit in commits if commit.oid not in known]
        _record(history, repository, new, is_fix, progress)
    except BaseException:
        history.close()
        raise
    return history, len(new)


def catch_up(
    history: History, repository: Repository, tip: str, is_fix: IsFix, budget: float | None, note: Callable[[str], None]
) -> Past | None:
    """The past as of `tip`, after mining what is missing.

    Where that takes over `budget` seconds, the store cannot be written or git fails, the result is a stale
    past, as of the nearest mined ancestor, or None if none was found. `note` is told of git's failure.
    """
    if (number := history.number(tip)) is not None:
        return Past(history, number)
    deadline = None if budget is None else time.monotonic() + budget
    try:
        # Without this list there is not even a stale past, so it gets a little time of its own.
        listed = list_commits(repository, tip, history.landmarks(), timeout=None if budget is None else budget + 0.2)
    except TimeoutError:
        return None
    try:
        with suppress(*_CANNOT_WRITE), _lock(repository, budget):
            history.refresh()
            new = [commit for commit in listed if history.number(commit.oid) is None]
            if deadline is None:
                _record(history, repository, new, is_fix, no_progress)
            else:
                _record_until(deadline, history, repository, new, is_fix)
    except JitguardError as error:
        note(f"the latest commits cannot be read: {error}")
    history.refresh()
    first_parents = {commit.oid: commit.parents[0] for commit in listed if commit.parents}
    nearest: str | None = tip
    while nearest and (number := history.number(nearest)) is None:
        nearest = first_parents.get(nearest)
    return None if number is None else Past(history, number, stale=nearest != tip)


def _open(repository: Repository, *, wait: float) -> History | None:
    """Raises for a store that is only busy, which must not be mistaken for none and replaced."""
    database = Database.open(repository.state_dir, wait=wait)
    return History(database) if database else None


def _mined_under(history: History) -> PathSettings:
    """A store keeps the settings that it began with, so that all its commits are read alike until `train`."""
    return PathSettings(
        **{name: tuple(patterns) for name, patterns in json.loads(history.database.note("paths")).items()}
    )


def is_outdated(history: History, repository: Repository, paths: PathSettings) -> bool:
    """Whether mining the same commits now would store something else."""
    if _mined_under(history) != paths._replace(critical=()) or history.database.note("replacements") != ascii(
        replacements(repository)
    ):
        return True
    # A file that has arrived since changes the origins of lines in all its later versions.
    needs = history.graph.missing_blobs()
    arrived = repository.blob_sizes([blob for blobs in needs for blob in blobs]).keys()
    return any(blobs <= arrived for blobs in needs)


def _lock(repository: Repository, budget: float | None) -> AbstractContextManager[None]:
    return write_lock(repository.state_dir, wait=LOCK_WAIT_SECONDS if budget is None else 0)


def _empty_history(repository: Repository, paths: PathSettings) -> History:
    history = History(Database.create(repository.state_dir))
    history.database.set_note("paths", json.dumps(paths._replace(critical=())._asdict()))
    history.database.set_note("replacements", ascii(replacements(repository)))
    return history


def _fix_flags(history: History, oids: Iterable[str]) -> dict[str, bytes]:
    own = {oid: bytes([history.fixes[history.mined_number(oid)]]) for oid in oids}
    return history.database.results(_INHERITED_FLAGS, "") | own


def _add(history: History, mined: CommitRecord, is_fix: IsFix) -> None:
    inherited = history.database.select(ResultRow, "kind = ? AND oid = ?", _INHERITED_FLAGS, mined.commit.oid)
    history.add(mined, is_fix=any(inherited[0].value) if inherited else is_fix(mined))


def _use_mailmap(history: History, repository: Repository, tip: str | None) -> None:
    content = repository.blob(f"{tip}:.mailmap") if tip else None
    history.use_mailmap((content or b"").decode("utf-8-sig", "replace"))


def _record(
    history: History,
    repository: Repository,
    commits: Sequence[Commit],
    is_fix: IsFix,
    progress: Progress,
) -> None:
    saved_at = time.monotonic()
    for mined in mine_in_parallel(repository, _mined_under(history), commits, progress):
        _add(history, mined, is_fix)
        if time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
            history.save()
            saved_at = time.monotonic()
    history.save()


def _record_until(
    deadline: float,
    history: History,
    repository: Repository,
    commits: Sequence[Commit],
    is_fix: IsFix,
) -> None:
    with suppress(TimeoutError):
        for mined in mine(repository, _mined_under(history), commits, deadline=deadline):
            _add(history, mined, is_fix)
            if time.monotonic() > deadline:
                break
    history.save()
