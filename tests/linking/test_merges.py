import pytest

START = {"src/a.py": "def total(items):\n    return sum(items)\n"}


def merged_links(repo, merge_message, *subjects):
    """The subjects of a branch's commits that `links` lists, with their methods."""
    repo.commit("Start", START)
    repo.git("switch", "--quiet", "--create", "topic")
    commits = {repo.commit(subject, {"src/b.py": f"x = {n}\n"}): subject for n, subject in enumerate(subjects)}
    repo.git("switch", "--quiet", "main")
    repo.merge("topic", merge_message)
    return {commits[link["commit"]]: link["method"] for link in repo.json("links")["links"]}


def test_a_merge_passes_over_the_chores_and_preparations_of_its_branch(repo):
    message = "Merge pull request #3 from dev/topic\n\nFix negative totals"
    subjects = ("Extract a helper", "Clamp totals", "Correct spelling", "refactor: tidy")
    assert merged_links(repo, message, *subjects) == {"Clamp totals": "merge"}


def test_a_commit_that_says_so_itself_is_the_branchs_only_fix(repo):
    message = "Merged PR 3: Fix negative totals"
    assert merged_links(repo, message, "Clamp totals", "Fix the sign") == {"Fix the sign": "keyword"}


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [
        ("Merge pull request #3 from dev/fix_overflow\n\nTotals", True),
        ("Merge branch 'bugfix/totals'", True),
        ("Merged PR 3: Total of a cart: fix crash when it is empty", True),
        ("Merge pull request #3 from dev/fix-3\n\nAdd coupons", False),
        ("Merge pull request #3 from dev/fix-lint", False),
        ("Merge remote-tracking branch 'origin/fix/totals' into fix/totals", False),
        ("Merge branch 'topic' into fix/overflow", False),
        ("Merge branch 'main' into topic\n\nFix the conflicting totals", False),
    ],
)
def test_a_merge_speaks_for_its_source_and_not_its_target(repo, message, is_fix):
    assert merged_links(repo, message, "Work on the cart") == ({"Work on the cart": "merge"} if is_fix else {})
