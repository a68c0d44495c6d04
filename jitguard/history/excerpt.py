"""A throw-away store of some recent commits, for questions that need no older history."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from jitguard.changes.records import CommitRecord
from jitguard.git.commits import Commit, read_commits
from jitguard.history.database import Database
from jitguard.history.mining import mine_in_parallel
from jitguard.history.store import History
from jitguard.project import Project


@contextmanager
def excerpt(project: Project, commits: Sequence[Commit]) -> Iterator[History]:
    """A history of only these commits.

    `commits` come parents first. Their other parents stand as empty first commits, so older lines have no origin.
    """
    edge = {parent for commit in commits for parent in commit.parents} - {commit.oid for commit in commits}
    with TemporaryDirectory() as directory, History(Database.create(directory)) as history:
        for parent in read_commits(project.repository, sorted(edge)):
            history.add(CommitRecord(parent._replace(parents=()), []), is_fix=False)
        for mined in mine_in_parallel(project.repository, project.settings.paths, commits):
            history.add(mined, is_fix=False)
        yield history
