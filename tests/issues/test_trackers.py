import gzip
import time
from types import SimpleNamespace

import pytest

from jitguard.errors import JitguardError
from jitguard.issues import clients, connection
from jitguard.issues.address import TOKEN_VARIABLES, Tracker, credentials_for, parse_tracker
from jitguard.issues.exports import read_issues
from jitguard.workflow.issues import load_issues, sync_tracker
from jitguard.workflow.project import Project
from tests.issues.servers import (
    ADDRESSES,
    MERGE,
    TOKEN,
    Answer,
    Server,
    bugzilla,
    github,
    gitlab,
    jira_cloud,
    jira_data_center,
)
from tests.repos import DAY, START

every_tracker = pytest.mark.parametrize("api", ADDRESSES, ids=lambda api: api.__name__)


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=waited.append, time=time.time))
    return waited


@pytest.fixture
def use_token(monkeypatch):
    def use(token):
        for names in TOKEN_VARIABLES.values():
            for name in names:
                monkeypatch.setenv(name, token)

    use(TOKEN)
    return use


@pytest.fixture
def serve(monkeypatch, waits, use_token):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(api):
        servers.append(server := Server(api))
        server.address = ADDRESSES[api].format(server.url)
        return server

    yield start
    for server in servers:
        server.stop()


def synced(repo, address):
    with Project(repo.path) as project:
        sync_tracker(project, address)
        return load_issues(project)


def failure(repo, address):
    with pytest.raises(JitguardError) as caught:
        synced(repo, address)
    return str(caught.value)


def snapshot(repo):
    return repo.path / ".git/jitguard/issues/snapshot.jsonl.gz"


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
    server.faults = {1: Answer(fault)}
    assert cause in failure(repo, server.address)


@every_tracker
def test_a_failed_sync_resumes(repo, serve, api):
    server = serve(api)
    server.faults = dict.fromkeys(range(3, 8), Answer(b"", 502))
    assert "HTTP 502" in failure(repo, server.address)
    assert not snapshot(repo).exists()
    assert len(synced(repo, server.address)) == 5
    assert server.requests[0][:2] not in [request[:2] for request in server.requests[7:]]


def test_limits_drops_and_time_outs_are_waited_out(repo, serve, waits, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", (5, 1))
    server = serve(github)
    spent = [("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset", str(int(time.time()) + 100))]
    server.faults = {
        1: None,
        2: "stall",
        3: Answer({}, 429, [("Retry-After", "7")]),
        4: Answer({}, 403, spent),
        6: Answer({"errors": [{"type": "RATE_LIMITED"}]}, 200, spent),
        7: Answer({"message": "You have exceeded a secondary rate limit"}, 403),
    }
    assert len(synced(repo, server.address)) == 5
    assert waits == [1, 2, 7, pytest.approx(95, abs=10), pytest.approx(95, abs=10), 60]


def test_a_long_limit_ends_the_run(repo, serve, waits):
    server = serve(gitlab)
    server.faults = {1: Answer({}, 429, [("Retry-After", "3000")])}
    assert "50 more minutes" in failure(repo, server.address)
    assert waits == []


def test_an_unreachable_bugzilla_does_not_show_its_key(repo, serve):
    server = serve(bugzilla)
    server.faults = dict.fromkeys(range(1, 6))
    message = failure(repo, server.address)
    assert "cannot be reached" in message
    assert TOKEN not in message


def test_a_repeated_page_token_ends_the_sync(repo, serve):
    server = serve(jira_cloud)
    server.faults = dict.fromkeys(range(2, 9), Answer({"issues": [], "nextPageToken": "again"}))
    assert "same page" in failure(repo, server.address)


def test_jira_finding_nothing_is_asked_who_we_are(repo, serve, use_token):
    server = serve(jira_data_center)
    use_token("old")
    server.faults = {1: Answer({"total": 0, "issues": []})}
    assert "rejected the token" in failure(repo, server.address)


def test_jira_cloud_documents_become_text(repo, serve):
    issue = synced(repo, serve(jira_cloud).address)[0]
    assert (issue.description, issue.comments) == ("It hangs", ("It hangs",))


def test_fixes_known_only_to_pull_and_merge_requests(repo, serve):
    issues = synced(repo, serve(github).address)
    assert (issues[2].commits, issues[3].aliases) == ((MERGE,), ("#90",))
    issues = synced(repo, serve(gitlab).address)
    assert (issues[2].commits, issues[2].aliases) == ((MERGE,), ("!7",))


def test_gitlab_restarts_before_its_offset_cap(repo, serve, monkeypatch):
    monkeypatch.setattr(clients, "_GITLAB_DEEPEST_PAGE", 2)
    server = serve(gitlab)
    assert len(synced(repo, server.address)) == 5
    assert {request.query.get("page") for request in server.requests} == {None, "2"}


@pytest.mark.parametrize("header", ["Location", "Link"])
def test_no_request_follows_to_another_host(repo, serve, header):
    server, other = serve(gitlab), serve(gitlab)
    moved = Answer([], 302, [(header, other.url)])
    server.faults = {1: moved if header == "Location" else Answer([], 200, [(header, f'<{other.url}>; rel="next"')])}
    assert "another address" in failure(repo, server.address)
    assert other.requests == []


def test_a_renamed_repository_is_followed_and_netrc_is_not_used(repo, serve, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login dev password other\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server = serve(github)
    server.faults = {1: Answer({}, 301, [("Location", "/api/v3/repos/owner/name/issues?state=all")])}
    assert len(synced(repo, server.address.replace("name", "former"))) == 5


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


def test_a_snapshot_of_version_1_opens_and_a_newer_one_is_refused(repo):
    lines = (
        '{"format": "jitguard-issues", "version": %d, "synced": 1600000000, "with_token": false,'
        ' "tracker": {"kind": "jira", "api": "https://example.com/rest/api", "project": "AMQ"}}\n'
        '{"key": "AMQ-1", "created": 1500000000, "resolved": 1500000600, "type": "Bug", "labels": ["ui"]}\n'
    )
    snapshot(repo).parent.mkdir(parents=True)
    snapshot(repo).write_bytes(gzip.compress((lines % 1).encode()))
    assert [(issue.key, issue.labels) for issue in synced(repo, None)] == [("AMQ-1", ("ui",))]
    snapshot(repo).write_bytes(gzip.compress((lines % 2).encode()))
    assert "newer jitguard" in failure(repo, None)


@pytest.mark.parametrize(
    ("text", "tracker"),
    [
        ("github.com/owner/name/issues", ("github", "https://api.github.com", "owner/name")),
        ("GitHub", ("github", "https://code.example.com/api/v3", "owner/name")),
        ("https://gitlab.com/a/b/c.git", ("gitlab", "https://gitlab.com/api/v4", "a/b/c")),
        ("gitlab:https://example.com/lab/api/v4/projects/7", ("gitlab", "https://example.com/lab/api/v4", "7")),
        ("https://example.com/jira/browse/amq-12", ("jira", "https://example.com/jira/rest/api", "AMQ")),
        ("https://example.com/ex/jira/1f/browse/AMQ", ("jira", "https://example.com/ex/jira/1f/rest/api", "AMQ")),
        ("https://example.com/bz/buglist.cgi?product=A+B", ("bugzilla", "https://example.com/bz/rest", "A B")),
    ],
)
def test_addresses(text, tracker):
    assert parse_tracker(text, "git@code.example.com:owner/name.git") == tracker


@pytest.mark.parametrize("text", ["https://example.com", "github", "https://dev:secret@example.com/browse/AMQ"])
def test_bad_addresses(text):
    with pytest.raises(JitguardError) as caught:
        parse_tracker(text)
    assert "secret" not in str(caught.value)


def test_credentials(use_token, monkeypatch):
    monkeypatch.setenv("JIRA_EMAIL", "dev@example.com")
    assert credentials_for(Tracker("jira", "https://example.com", "A")).headers["Authorization"].startswith("Basic ")
    with pytest.raises(JitguardError, match="unencrypted"):
        credentials_for(Tracker("jira", "http://example.com", "A"))
