import pytest

from jitguard.issues.issue import classify
from jitguard.issues.records import to_issues
from jitguard.settings import IssueSettings
from tests.issues.samples import CREATED, GITHUB, RESOLVED

BUG = {"id": 7, "creation_time": CREATED, "last_change_time": RESOLVED, "status": "RESOLVED", "resolution": "FIXED"}


def read(record):
    (issue,) = classify(to_issues([("record", record)], IssueSettings()), IssueSettings())
    return issue


@pytest.mark.parametrize(
    ("fields", "is_fixed"),
    [
        ({}, True),
        ({"status": "ASSIGNED", "resolution": "", "cf_last_resolved": RESOLVED}, False),
        ({"status": "CLOSED", "resolution": "ERRATA"}, True),
        ({"status": "SHIPPED", "resolution": "CURRENTRELEASE"}, True),
        ({"status": "CLOSED", "resolution": "NOTABUG"}, False),
    ],
)
def test_which_bugzilla_bugs_are_fixed(fields, is_fixed):
    assert read(BUG | fields).is_fixed_bug is is_fixed


def test_a_bugzilla_bug_that_points_to_a_pull_request_stays_a_bug():
    home = "https://example.com/owner/name"
    bug = read(BUG | {"url": f"{home}/pull/3", "see_also": [f"{home}/issues/4"], "regressed_by": [5.0]})
    assert (bug.key, bug.aliases, bug.regressed_by, bug.is_fixed_bug) == ("Bug 7", ("owner/name#3",), ("Bug 5",), True)


@pytest.mark.parametrize(
    ("fields", "is_fixed"),
    [
        ({"moved_to_id": None, "_links": {"closed_as_duplicate_of": None}}, True),
        ({"moved_to_id": 9}, False),
        ({"_links": {"closed_as_duplicate_of": "https://example.com/api/v4/projects/1/issues/2"}}, False),
    ],
)
def test_gitlab_duplicates_and_moved_issues_are_not_fixed(fields, is_fixed):
    assert read(GITHUB | fields).is_fixed_bug is is_fixed


def test_an_atlassian_document_keeps_its_addresses():
    link = {"type": "text", "text": "this", "marks": [{"type": "link", "attrs": {"href": "https://example.com/a"}}]}
    card = {"type": "inlineCard", "attrs": {"url": "https://example.com/b"}}
    body = {"type": "doc", "content": [{"type": "paragraph", "content": [link, card]}]}
    issue = read({"key": "A-1", "fields": {"created": CREATED, "comment": {"comments": [{"body": body}]}}})
    assert issue.comments == ("this https://example.com/a https://example.com/b",)
