import gzip
import json
from datetime import UTC, datetime

import pytest

from jitguard.errors import JitguardError
from jitguard.issues import exports
from jitguard.issues.dates import Dates, read_dates
from jitguard.issues.issue import Issue, Nature, classify
from jitguard.settings import IssueSettings

JIRA_CSV = (
    "Summary,Issue key,Issue id,Issue Type,Resolution,Created,Resolved,Labels,Labels,Comment,Comment\n"
    '"Hang, at times",AMQ-1,901,Bug,Fixed,06/Feb/23 9:16 PM,07/Feb/23 12:20 AM,ui,,"07/Feb/23 21:20;dev;Two\nlines",\n'
    "Faster,AMQ-2,902,Improvement,,06/Feb/23 21:16,,,,,\n"
)
GITHUB = {"number": 1, "title": "Hang", "labels": [{"name": "bug"}], "comments": 3, "state": "closed"} | {
    "created_at": "2023-02-06T21:16:00Z",
    "closed_at": "2023-02-07T00:20:00Z",
}


def utc(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp())


CREATED, RESOLVED = utc(2023, 2, 6, 21, 16), utc(2023, 2, 7, 0, 20)


@pytest.fixture
def read(tmp_path):
    def parse(content, **settings):
        (tmp_path / "export").write_bytes(content if isinstance(content, bytes) else content.encode())
        return exports.read_issues(tmp_path / "export", IssueSettings(**settings))

    return parse


@pytest.mark.parametrize(
    "content",
    [
        JIRA_CSV,
        gzip.compress(JIRA_CSV.encode()),
        JIRA_CSV.encode("utf-16"),
        "\ufeffOpen bugs\n\n" + JIRA_CSV.replace("Issue key", " ISSUE KEY ") + ",,,\nGenerated on Monday\n",
        JIRA_CSV.replace(",", ";").replace("Hang;", "Hang,"),
        JIRA_CSV + JIRA_CSV,
    ],
    ids=["plain", "gzip", "utf-16", "title", "semicolons", "pages"],
)
def test_jira_csv(read, content):
    bug, feature = read(content)
    assert bug == Issue(
        "AMQ-1",
        CREATED,
        RESOLVED,
        "Bug",
        "Fixed",
        ("ui",),
        "Hang, at times",
        "",
        ("Two\nlines",),
        (),
        (),
        Nature.BUG,
        True,
    )
    assert (feature.nature, feature.resolved) == (Nature.FEATURE, None)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([GITHUB], indent=1),
        json.dumps([[GITHUB], []]),
        json.dumps([GITHUB]) * 2,
        json.dumps({"total_count": 1, "items": [GITHUB]}),
        json.dumps(GITHUB).replace("created_at", "createdAt").replace("closed_at", "closedAt") + "\n\n",
        "Title,Issue ID,State,Created At (UTC),Closed At (UTC),Labels\n"
        'Hang,1.0,Closed,2023-02-06 21:16:00,2023-02-07 00:20:00 UTC,"ui,type::bug"\n',
    ],
)
def test_github_and_gitlab(read, content, monkeypatch):
    monkeypatch.setattr(exports, "_PIECE_BYTES", 16)
    (bug,) = read(content)
    assert (bug.key, bug.created, bug.resolved, bug.summary, bug.is_fixed_bug) == (
        "#1",
        CREATED,
        RESOLVED,
        "Hang",
        True,
    )


def test_merged_pull_requests_lend_their_numbers(read):
    home = "https://example.com/owner/name"
    pulls = [
        GITHUB | {"number": n, "body": "Fixes #1", "pull_request": {"merged_at": at}} for n, at in ((2, "x"), (3, None))
    ]
    closers = [{"url": f"{home}/pull/4"}, {"url": f"{home}-fork/pull/5"}]
    (bug,) = read(json.dumps([GITHUB | {"url": f"{home}/issues/1", "closedByPullRequestsReferences": closers}, *pulls]))
    assert bug.aliases == ("owner/name#1", "#4", "#2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no issues"),
        ("[]", "holds no issues"),
        ('{"issues": []}', "holds no issues"),
        ("<!DOCTYPE html><title>Log in</title>", "login page"),
        ('{"message": "Bad credentials"}', "Bad credentials"),
        (json.dumps([GITHUB])[:-1], "cut off"),
        (gzip.compress(JIRA_CSV.encode())[:-20], "damaged gzip"),
        (b"PK\x03\x04", "workbook"),
        ('[{"number": 1}]', "issue 1: an issue has no creation date"),
        ("Name,Age\n", "no CSV header"),
        ("Key,Created\nA-1,2023-02-06\n", "when issues were resolved"),
        (JIRA_CSV.replace("06/Feb/23 21:16", "yesterday"), "line 4: cannot read the date 'yesterday'"),
    ],
)
def test_bad_files(read, content, cause):
    with pytest.raises(JitguardError, match=cause):
        read(content)


def dates(*texts, **settings):
    return [
        created for created, _ in read_dates([Dates("line 2", text, "") for text in texts], IssueSettings(**settings))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2023-02-06T13:16:00.887-0800",
        "2023/02/06 21:16",
        "06.02.2023 21:16",
        "06/févr./23 21:16",
        "February 6, 2023 at 9:16 p.m.",
        "Mon Feb 06 21:16:00 UTC 2023",
        "Mon, 6 Feb 2023 22:16:00 +0100",
        "44963.886111111",
        "1675718160000",
    ],
)
def test_spellings_of_a_date(text):
    assert dates(text) == [CREATED]


def test_day_and_month_are_told_apart_by_the_whole_file_or_not_at_all():
    assert dates("2/6/2023 21:16", "2/13/2023 0:00")[0] == CREATED
    assert dates("6/2/2023 21:16", "13/2/2023 0:00")[0] == CREATED
    assert dates("6/2/2023 21:16", date_order="dmy") == [CREATED]
    with pytest.raises(JitguardError, match=r"line 2: the date '6/2/2023 21:16' is ambiguous.*date_order"):
        dates("6/2/2023 21:16")


def test_zones_and_bare_days():
    assert dates("2023-02-06 22:16", "2023-02-06T21:16Z", timezone="+01:00") == [CREATED] * 2
    assert dates("2023-07-01 02:00", timezone="Europe/Berlin") == [utc(2023, 7, 1)]
    assert read_dates([Dates("", "2023-02-06", "2023-02-06")], IssueSettings()) == [
        (utc(2023, 2, 6), utc(2023, 2, 7) - 1)
    ]
    with pytest.raises(JitguardError, match="unknown time zone"):
        dates("2023-02-06", timezone="Mars/Olympus")


@pytest.mark.parametrize(
    ("fields", "settings", "nature", "is_fixed"),
    [
        ({"labels": ("C-bug",)}, {}, Nature.BUG, True),
        ({"labels": ("Type: Bug", "duplicate")}, {}, Nature.BUG, False),
        ({"labels": ("debug", "not a bug")}, {}, Nature.UNKNOWN, False),
        ({"type": "Bug", "resolution": "NOT_PLANNED"}, {}, Nature.BUG, False),
        ({"type": "Sub-task"}, {}, Nature.UNKNOWN, True),
        ({"type": "Story", "labels": ("regression",)}, {}, Nature.FEATURE, True),
        ({"type": "Story", "labels": ("oops",)}, {"bug_labels": ("Oops",)}, Nature.BUG, True),
        (
            {"type": "Fault", "resolution": "Shipped"},
            {"bug_types": ("fault",), "fixed_resolutions": ("shipped",)},
            Nature.BUG,
            True,
        ),
    ],
)
def test_what_is_a_fixed_bug(fields, settings, nature, is_fixed):
    (issue,) = classify([Issue("A-1", 1, 2, **fields)], IssueSettings(**settings))
    assert (issue.nature, issue.is_fixed) == (nature, is_fixed)
