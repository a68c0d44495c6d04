from tests.issues.trackers.servers import (
    MERGE,
    Answer,
    github,
)
from tests.issues.trackers.syncing import failure, snapshot, synced


def test_fixes_known_only_to_pull_requests(repo, serve):
    issues = synced(repo, serve(github).address)
    assert (issues[2].commits, issues[3].aliases) == ((MERGE,), ("#90",))


def test_errors_beside_partial_data_end_the_sync(repo, serve):
    server = serve(github)
    errors = [{"type": "FORBIDDEN", "message": "Resource not accessible by integration"}]
    nodes = [{"number": 1, "closedByPullRequestsReferences": {"nodes": [None]}}]
    server.faults = {2: Answer({"data": {"nodes": nodes}, "errors": errors})}
    message = failure(repo, server.address)
    assert "not accessible" in message
    assert "pull-requests: read" in message
    assert not snapshot(repo).exists()
