import time

import pytest

from jitguard.issues.trackers import connection
from tests.issues.trackers.servers import (
    Answer,
    github,
    gitlab,
)
from tests.issues.trackers.syncing import failure, synced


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
    assert waits == [2, 7, pytest.approx(95, abs=10), pytest.approx(95, abs=10), 60]


def test_a_long_limit_ends_the_run(repo, serve, waits):
    server = serve(gitlab)
    server.faults = {1: Answer({}, 429, [("Retry-After", "3000")])}
    assert "50 more minutes" in failure(repo, server.address)
    assert waits == []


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
