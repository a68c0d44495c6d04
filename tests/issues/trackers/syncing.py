import pytest

from jitguard.errors import JitguardError
from jitguard.issues.loading import load_issues, sync_tracker
from jitguard.project import Project
from tests.issues.trackers.servers import (
    ADDRESSES,
)

every_tracker = pytest.mark.parametrize("api", ADDRESSES, ids=lambda api: api.__name__)


def synced(repo, address):
    with Project.open(repo.path) as project:
        sync_tracker(project, address)
        return load_issues(project)


def failure(repo, address):
    with pytest.raises(JitguardError) as caught:
        synced(repo, address)
    return str(caught.value)


def snapshot(repo):
    return repo.path / ".git/jitguard/issues/snapshot.jsonl.gz"
