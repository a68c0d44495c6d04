import json

import pytest

from jitguard.errors import JitguardError
from jitguard.issues import exports
from tests.issues.samples import CREATED, GITHUB, RESOLVED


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
    monkeypatch.setattr(exports, "_PIECE_CHARACTERS", 16)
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


def test_only_what_is_held_at_once_is_limited(read, monkeypatch):
    monkeypatch.setattr(exports, "_PIECE_CHARACTERS", 100)
    monkeypatch.setattr(exports, "_MAX_CHARACTERS", 1000)
    many = [GITHUB | {"number": number} for number in range(1, 51)]
    assert len(read(json.dumps(many))) == 50
    with pytest.raises(JitguardError, match="Split it"):
        read(json.dumps({"items": many}))


def test_half_an_emoji_does_not_spoil_the_file(read):
    (bug,) = read(json.dumps([GITHUB | {"title": "\ude00 Hang \U0001f600"}]))
    assert bug.summary == "\ufffd Hang \U0001f600"
