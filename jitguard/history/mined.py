"""A project's whole history up to a revision, mined and held for writing."""

import hashlib
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from jitguard import __version__
from jitguard.errors import JitguardError
from jitguard.files import remove_drafts
from jitguard.git.commits import Commit, list_commits, resolve
from jitguard.history.ancestry import Numbers
from jitguard.history.database import Database
from jitguard.history.store import History
from jitguard.history.update import LOCK_WAIT_SECONDS, IsFix, build_history
from jitguard.lock import write_lock
from jitguard.parallel import Progress, map_batches
from jitguard.project import Project

CommitJob = Callable[[Project, History], Callable[[str], bytes]]
"""Given a worker's own view of the project, makes the function that computes one commit's result."""


class _AssumedHistory(History):
    """A view of the store with other fix flags, which are never written to it."""

    def __init__(self, database: Database, fixes: Numbers) -> None:
        super().__init__(database)
        self._assumed = fixes

    @property
    def fixes(self) -> Numbers:
        return self._assumed


@dataclass
class Mined:
    """A project's history up to a revision, mined and held for writing."""

    project: Project
    history: History
    commits: list[Commit]
    """The revision and all its ancestors, parents first."""
    newly_mined: int
    progress: Progress

    @property
    def tip(self) -> str:
        return self.commits[-1].oid

    def assume_fixes(self, fixes: Collection[str]) -> None:
        """Take these commits, and no others of this revision, as the fixes. Only this run and its workers see it."""
        flags = array("q", self.history.fixes)
        for commit in self.commits:
            flags[self.history.mined_number(commit.oid)] = commit.oid in fixes
        if flags != self.history.fixes:
            self.history = _AssumedHistory(self.history.database, flags)

    def keep_fixes(self) -> None:
        """Store the assumed fixes, for the hook and every later command. They go with a model, so only `train` does."""
        self.history.set_fixes(self.history.fixes)
        self.history.save()

    def forget_after_changed_fixes(self, kind: str) -> None:
        """Drop the results of `compute` from the first commit whose fix flag differs from when they were made."""
        database, flags, name = self.history.database, self.history.fixes, f"fixes behind {kind}"
        then = database.array(name)
        agreeing = next((number for number, flag in enumerate(then) if flag != flags[number]), len(then))
        database.drop_results_after(kind, agreeing - 1)
        database.set_array(name, flags[:])

    def results(self, kind: str, *, depends_on: object) -> dict[str, bytes]:
        """By commit, what was kept under the same `depends_on`."""
        return self.history.database.results(kind, _signature(depends_on))

    def keep_results(self, kind: str, results: dict[str, bytes], *, depends_on: object) -> None:
        self.history.database.set_results(kind, _signature(depends_on), results)
        self.history.save()

    def compute(
        self, kind: str, job: CommitJob, oids: Sequence[str], *, depends_on: object, stage: str
    ) -> dict[str, bytes]:
        """One result per commit, in parallel, reusing those stored under the same `depends_on`."""
        results = self.results(kind, depends_on=depends_on)
        missing = [oid for oid in oids if oid not in results]
        # Workers read the store through their own connections.
        self.history.save()
        frozen = self.history.database.freeze()
        work = partial(_compute_batch, self.project, job, self.history.fixes, frozen)
        size = max(100, min(1000, len(missing) // 12))
        computed = map_batches(work, missing, batch_size=size, stage=stage, progress=self.progress)
        new = dict(zip(missing, computed, strict=True))
        self.keep_results(kind, new, depends_on=depends_on)
        results |= new
        return {oid: results[oid] for oid in oids}


@contextmanager
def mine_history(project: Project, revision: str, is_fix: IsFix, progress: Progress) -> Iterator[Mined]:
    """Bring the store up to a revision, and hold it for writing. `is_fix` gives new commits their first flag."""
    repository = project.repository
    tip = resolve(repository, revision)
    if repository.is_shallow:
        raise JitguardError(
            "this is a shallow clone, so its oldest commit would take the blame for all earlier work",
            "Run `git fetch --unshallow` first.",
        )
    commits = list_commits(repository, tip)
    with write_lock(repository.state_dir, wait=LOCK_WAIT_SECONDS):
        remove_drafts(repository.state_dir)
        paths = project.settings.paths
        history, new = build_history(repository, paths, commits, is_fix, progress)
        with history:
            yield Mined(project, history, commits, new, progress)


def _signature(depends_on: object) -> str:
    return hashlib.sha256(ascii((__version__, depends_on)).encode()).hexdigest()[:16]


def _compute_batch(project: Project, job: CommitJob, fixes: Numbers, frozen: bool, oids: Sequence[str]) -> list[bytes]:
    # SQLite's log needs memory shared with the writer, which a worker on another machine lacks.
    database = Database.open(project.repository.state_dir, frozen=frozen)
    if database is None:
        raise JitguardError(
            f"a worker cannot read the history in {project.repository.state_dir}",
            "Every worker must reach the repository at the same path.",
        )
    with project, _AssumedHistory(database, fixes) as history:
        return list(map(job(project, history), oids))
