import pytest

from tests.issues.trackers.servers import (
    Answer,
    jira_cloud,
    jira_data_center,
)
from tests.issues.trackers.syncing import failure, synced


def test_a_repeated_page_token_ends_the_sync(repo, serve):
    server = serve(jira_cloud)
    server.faults = dict.fromkeys(range(3, 9), Answer({"issues": [], "nextPageToken": "again"}))
    assert "same page" in failure(repo, server.address)


def test_jira_cloud_documents_become_text(repo, serve):
    issue = synced(repo, serve(jira_cloud).address)[0]
    assert (issue.description, issue.comments) == ("It hangs", ("It hangs",))


def test_the_login_is_verified_before_any_search(repo, serve, use_token):
    server = serve(jira_data_center)
    use_token("old")
    assert "rejected the token" in failure(repo, server.address)
    assert [request.path for request in server.requests] == ["/jira/rest/api/2/myself"]


def test_a_page_served_after_the_token_expired_is_not_kept(repo, serve):
    server = serve(jira_data_center)
    server.faults = {4: Answer({"total": 2, "issues": []}), 5: Answer({}, 401)}
    assert "rejected the token" in failure(repo, server.address)
    assert len(synced(repo, server.address)) == 5


@pytest.mark.parametrize("api", [jira_cloud, jira_data_center])
def test_comments_past_those_of_the_search_are_fetched(repo, serve, api):
    server = serve(api)
    server.issues[0]["comments"] = [f"Comment {n}" for n in range(5)]
    assert synced(repo, server.address)[0].comments == tuple(server.issues[0]["comments"])
    assert {request.path.split("/")[-2] for request in server.requests if "/comment" in request.path} == {"AMQ-1"}
