import pytest

from jitguard.git.commits import Author
from jitguard.linking.links import merge_description
from jitguard.linking.messages import MessageRules
from jitguard.settings import FixSettings

RULES = MessageRules(FixSettings())
CODE = {"src/a.py": "def total(items):\n    return sum(items)\n"}


@pytest.mark.parametrize(
    ("message", "method"),
    [
        ("fix(parser)!: handle empty input", "conventional"),
        ("Fix crash in comment parser", "keyword"),
        ("Fix crash in the test", "keyword"),
        ("[bugfix] initialise the cache", "keyword"),
        ("ZK-12. Client does not reconnect", "keyword"),
        ("ZK-13: IllegalStateException when closing", "keyword"),
        ("Added a null check to avoid segfault", "keyword"),
        ("Copy the buffer first\n\nIt was a use-after-free.", "keyword"),
        ("Handle empty input\n\nCloses #12", "closing-reference"),
        ("Fixes #12 - Truncate long names", "closing-reference"),
        ("Handle empty input\n\nBug: https://bugs.example.org/12", "closing-reference"),
        ('Revert "Cache totals"\n\nThis reverts commit 0123abcd.', "revert"),
        ('Keep the order\n\nFixes: 0123abcd4567 ("Cache totals")', "trailer"),
    ],
)
def test_fixes(message, method):
    assert RULES.evidence(message).method == method


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Add a prefix to the debugger's fixtures",
        "Use a fixed-size buffer",
        "Add a crash reporter",
        "feat: fix up the options",
        "fix(docs): name the flag",
        "fix: update docs",
        "Fix typo",
        "Fix build warnings",
        "Fix test failures on Windows",
        "net: fix `recv` docs",
        "[doc] fix description",
        "Javadoc fixes",
        "Fix flaky ClientTest",
        "Bump parser to fix overflow",
        "Fixes #12 - Add a download policy",
        "Support wildcards, fix #391",
        "Tune the cache\n\nAdds a regression test.",
        "ZK-14: Reversed ordering (closes #558)",
        "Sort keys\n\nCloses #12 from dev/sort",
        'Revert "Revert "Cache totals""\n\nThis reverts commit 0123abcd.',
    ],
)
def test_not_fixes(message):
    assert RULES.evidence(message) is None


def test_evidence_names_the_issue_and_the_introducers():
    assert RULES.evidence("Fix overflow\n\nResolves owner/name#7").issue == "owner/name#7"
    assert RULES.evidence("Sort\n\nFixes: 0123abc\nFixes: 4567def").introducers == ("0123abc", "4567def")


def test_settings_replace_keywords_and_add_patterns():
    rules = MessageRules(FixSettings(keywords=("behebe",), patterns=(r"^BUG-\d+",), ignore=("^wip",), bots=("^ci ",)))
    assert rules.evidence("Behebe Absturz")
    assert rules.evidence("BUG-1 add a guard").method == "pattern"
    assert not rules.evidence("Fix crash")
    assert not rules.evidence("WIP behebe Absturz")
    assert rules.is_bot(Author("CI runner", "ci@example.com", 0))
    assert not rules.is_bot(Author("Abbot", "abbot@example.com", 0))


def test_a_merge_speaks_for_its_source_and_not_its_target():
    assert RULES.evidence(merge_description("Merge pull request #3 from dev/fix_overflow\n\nClamp totals"))
    assert not RULES.evidence(merge_description("Merge branch 'main' into fix/overflow"))


def test_only_people_changing_production_code_fix_bugs(repo):
    repo.commit("Start", CODE)
    repo.commit("Fix the total", {"tests/test_a.py": "assert total([]) == 0\n", "README.md": "Totals\n"})
    repo.commit("Fix the total", {"src/a.py": "# Sums.\n" + CODE["src/a.py"]})
    repo.commit("Fix the total", {"src/b.py": "x = 1\n"}, author="dependabot[bot] <bot@example.com>")
    fix = repo.commit("Fix the total", {"src/b.py": "x = 2\n"})
    assert [link["commit"] for link in repo.json("links")["links"]] == [fix]


def test_a_fix_named_only_in_a_merge_reaches_the_branch(repo):
    repo.commit("Start", CODE)
    repo.git("switch", "--quiet", "--create", "topic")
    fix = repo.commit("Clamp totals", {"src/b.py": "x = 1\n"})
    repo.commit("Correct spelling", {"src/b.py": "y = 1\n"})
    repo.git("switch", "--quiet", "main")
    repo.merge("topic", "Merge pull request #3 from dev/topic\n\nFix negative totals")
    assert [(link["commit"], link["method"]) for link in repo.json("links")["links"]] == [(fix, "merge")]
