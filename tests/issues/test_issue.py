import pytest

from jitguard.issues.issue import Issue, Nature, classify, unknown_resolutions
from jitguard.settings import IssueSettings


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


def test_resolutions_of_unknown_meaning_are_counted():
    bugs = [Issue(f"A-{n}", 1, 2, "Bug", name) for n, name in enumerate(["Shipped", "Shipped", "Fixed", "Won't Do"])]
    assert unknown_resolutions(classify(bugs, IssueSettings()), IssueSettings()) == {"Shipped": 2}
