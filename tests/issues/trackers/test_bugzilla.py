import pytest

from jitguard.issues.exports import read_issues
from tests.issues.trackers.servers import (
    TOKEN,
    Answer,
    bugzilla,
)
from tests.issues.trackers.syncing import failure, snapshot, synced


def test_an_unreachable_bugzilla_does_not_show_its_key(repo, serve):
    server = serve(bugzilla)
    server.faults = dict.fromkeys(range(3, 8))
    message = failure(repo, server.address)
    assert "cannot be reached" in message
    assert TOKEN not in message


def test_stock_bugzilla_gets_the_key_as_a_parameter(repo, serve):
    server = serve(bugzilla)
    synced(repo, server.address)
    assert server.requests[-1].query["api_key"] == TOKEN


@pytest.mark.parametrize("answers", [{1: Answer({"version": "5.0.4.rh100"})}, {2: Answer({"id": 7, "name": "dev"})}])
def test_a_site_that_takes_a_header_never_sees_the_key_in_an_address(repo, serve, answers):
    server = serve(bugzilla)
    server.faults = answers
    assert len(synced(repo, server.address)) == 5
    assert server.requests[-1].headers["Authorization"] == f"Bearer {TOKEN}"
    assert not any("api_key" in request.query for request in server.requests)


def test_the_cause_of_a_regression_is_kept_in_the_snapshot(repo, serve):
    issues = synced(repo, serve(bugzilla).address)
    assert [issue.regressed_by for issue in issues] == [(), (), ("Bug 2",), (), ()]
    assert read_issues(snapshot(repo)) == issues
