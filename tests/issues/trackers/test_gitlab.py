from tests.issues.trackers.servers import (
    MERGE,
    Answer,
    gitlab,
)
from tests.issues.trackers.syncing import failure, synced


def test_gitlab_restarts_before_its_offset_cap(repo, serve, monkeypatch):
    monkeypatch.setattr("jitguard.issues.trackers.gitlab._DEEPEST_PAGE", 2)
    server = serve(gitlab)
    assert len(synced(repo, server.address)) == 5
    assert {request.query.get("page") for request in server.requests} == {None, "2"}


def test_fixes_known_only_to_merge_requests(repo, serve):
    issue = synced(repo, serve(gitlab).address)[2]
    assert (issue.commits, issue.aliases) == ((MERGE,), ("!7",))


def test_an_anonymous_sync_gets_on_with_one_request_a_run(repo, serve, use_token):
    server = serve(gitlab)
    use_token("")
    server.faults = dict.fromkeys((2, 4, 6), Answer({}, 429, [("Retry-After", "3000")]))
    for _ in server.faults:
        assert "GITLAB_TOKEN allows more" in failure(repo, server.address)
    issues = synced(repo, server.address)
    assert (len(issues), issues[2].commits, issues[2].aliases) == (5, (MERGE,), ("!7",))


def test_visitors_may_be_shown_issues_but_no_merge_requests(repo, serve, use_token):
    server = serve(gitlab)
    use_token("")
    server.faults = {4: Answer({"message": "403 Forbidden"}, 403)}
    assert len(synced(repo, server.address)) == 5
