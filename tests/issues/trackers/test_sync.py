import gzip
import json
import time

import pytest

from jitguard.issues.exports import read_issues
from tests.issues.trackers.servers import (
    TOKEN,
    Answer,
    jira_cloud,
    jira_data_center,
)
from tests.issues.trackers.syncing import every_tracker, failure, snapshot, synced
from tests.repos import DAY, START


@every_tracker
def test_all_pages_then_only_the_changes(repo, serve, api):
    server = serve(api)
    issues = synced(repo, server.address)
    assert [(i.key[-1], i.is_fixed_bug, i.created, i.resolved) for i in issues] == [
        (str(n), n != 2, START + n * DAY, START + 9 * DAY) for n in range(1, 6)
    ]
    assert read_issues(snapshot(repo)) == issues
    assert TOKEN.encode() not in gzip.decompress(snapshot(repo).read_bytes())

    server.issues[0]["title"] = "Changed without saying so"
    server.issues[4] |= {"title": "Retitled", "updated": int(time.time())}
    assert [issue.summary for issue in synced(repo, server.address)][::4] == ["Problem 1", "Retitled"]


@every_tracker
def test_a_bad_token_is_named_but_not_shown_and_the_snapshot_stays(repo, serve, use_token, api):
    server = serve(api)
    synced(repo, server.address)
    before = snapshot(repo).read_bytes()
    use_token("old-token-1")
    message = failure(repo, server.address)
    assert "expired" in message
    assert "old-token-1" not in message
    assert snapshot(repo).read_bytes() == before


@every_tracker
def test_a_wrong_project_is_an_error(repo, serve, api):
    address = serve(api).address.replace("AMQ", "AMX").replace("name", "other").replace("Core", "Other")
    assert "project's name or key" in failure(repo, address)
    assert not snapshot(repo).exists()


@every_tracker
@pytest.mark.parametrize(
    ("fault", "cause"),
    [(b"<html>Log in</html>", "login page"), (b"", "empty reply"), ({"hello": 1}, "did not answer as")],
)
def test_replies_that_are_no_issues(repo, serve, api, fault, cause):
    server = serve(api)
    server.faults = dict.fromkeys(range(1, 5), Answer(fault))
    assert cause in failure(repo, server.address)


def test_only_train_syncs_the_settings_tracker_and_without_a_token(repo, serve):
    server = serve(jira_data_center)
    repo.now += 2 * DAY
    repo.commit("AMQ-1 Guard the queue", {"a.py": "x = 1\n", "jitguard.toml": f'issues.tracker = "{server.address}"'})
    assert "not been synced" in repo.jitguard("links").err
    assert repo.jitguard("train", "--offline").code == 0
    assert server.requests == []
    assert repo.jitguard("train").code == 0
    assert server.requests
    assert not any("Authorization" in request.headers for request in server.requests)

    assert repo.jitguard("train", JITGUARD_TRACKER=server.address).code == 0
    assert server.requests[-1].headers["Authorization"] == f"Bearer {TOKEN}"
    server.requests.clear()
    assert "not syncing" in repo.jitguard("train").err
    assert [link["issue"] for link in repo.json("links")["links"]] == ["AMQ-1"]
    assert server.requests == []


@every_tracker
def test_a_failed_sync_resumes(repo, serve, api):
    server = serve(api)
    second_page = 5 if api is jira_cloud else 4
    server.faults = dict.fromkeys(range(second_page, second_page + 5), Answer(b"", 502))
    assert "HTTP 502" in failure(repo, server.address)
    assert not snapshot(repo).exists()
    before = len(server.requests)
    assert len(synced(repo, server.address)) == 5
    pages = [(r.path, r.query) for r in server.requests if r.query and not r.path.endswith("/2/search")]
    pages = pages or [(r.path, r.query) for r in server.requests if r.query]
    assert pages[0] not in [(r.path, r.query) for r in server.requests[before:]]


def test_what_an_earlier_client_fetched_is_fetched_again(repo, serve):
    server = serve(jira_data_center)
    synced(repo, server.address)
    header, *lines = map(json.loads, gzip.decompress(snapshot(repo).read_bytes()).splitlines())
    del header["client_revision"]
    snapshot(repo).write_bytes(gzip.compress(f"{json.dumps(header)}\n{json.dumps(lines[0])}\n".encode()))
    assert len(synced(repo, server.address)) == 5
