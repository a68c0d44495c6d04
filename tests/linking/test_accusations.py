"""Which words blame a commit, and which only mention one."""

import pytest

from jitguard.linking.messages import MessageRules
from jitguard.linking.messages.introducers import all_accusations
from jitguard.settings import FixSettings


def blamed(body):
    return [accusation.name for accusation in all_accusations(f"Fix the total\n\n{body}")]


@pytest.mark.parametrize(
    "body",
    [
        'Fixes: abc1234 ("Mend a regression from def5678")',
        "Introduced-by: abc1234",
        "Signed-off-by: A <a@example.com>\r\nRegressed-by: commit ABC1234\r\n",
        "Regression from abc1234 (shipped in 2.1)",
        "Regression since 2.1.0 (commit abc1234)",
        "This has been broken since\ncommit abc1234.",
        "Totals are not rounded, a regression from `abc1234`.",
        "The crash was introduced in https://example.com/shop/cart/commit/abc1234",
        "It was introduced in abc1234. See def5678.",
        'Commit abc1234 ("Cache totals") broke rounding.',
        "abc1234 introduced a memory leak.",
        "A regression of abc1234.",
        "Bisected to abc1234.",
        "Follow-up to def5678\nCaused by abc1234",
    ],
)
def test_an_accusation(body):
    assert blamed(body) == ["abc1234"]


@pytest.mark.parametrize(
    "body",
    [
        "Follow-up to abc1234",
        "This is a regression. See abc1234.",
        "The bug is old.\n\n(cherry picked from commit abc1234)",
        "Similar to the bug introduced in abc1234.",
        "This is not a regression from abc1234.",
        "It wasn't caused by abc1234.",
        "Perhaps broken by abc1234.",
        "Regression from abc1234?",
        "Use the helper introduced in abc1234.",
        "Introduced in abc1234, but no longer used.",
        "abc1234 introduced an error code for this.",
        "abc1234 broke up the parser.",
        "#14 fixed a regression caused by #12.",
        'Follow-up to def5678 ("Mend a regression from abc1234")',
        "Add a regression test for #12.",
        "Regression reported in #12.",
        "A regression of #12.",
        "Fixes #12",
        "Fixes: #12",
        "Broken by other/project#12 and other/project@abc1234.",
    ],
)
def test_a_mere_mention(body):
    assert blamed(body) == []


def test_pull_requests_and_lists():
    assert blamed("Introduced in #12.") == blamed("A regression from PR 12") == ["#12"]
    assert blamed("Broken by abc1234 and !12, see def5678") == ["abc1234", "!12"]


def test_a_revert_blames_only_what_it_reverts():
    message = 'Revert "Fix a regression from def5678"\n\nThis reverts commit abc1234.\nBroken since 0123abc.'
    assert [accusation.name for accusation in all_accusations(message)] == ["abc1234"]


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [
        ("Keep the order\n\nIntroduced-by: abc1234", True),
        ("Keep the order\n\nRegressed in abc1234.", True),
        ("Rename the order\n\nIntroduced in abc1234.", False),
        ("docs: keep the order\n\nBroken since abc1234.", False),
    ],
)
def test_blaming_a_commit_for_a_fault_makes_a_fix(message, is_fix):
    assert (MessageRules(FixSettings()).evidence(message) is not None) == is_fix
