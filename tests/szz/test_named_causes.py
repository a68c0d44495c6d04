"""A developer's word outranks SZZ in `train` and `blame`, and nowhere in the papers' variants."""

import pytest

from jitguard import api
from tests.issues.test_naming import bugzilla_bug, export
from tests.repos import DAY

CART = "def total(price, count):\n    return price * (count + 1)\n"
FIXED = {"cart.py": CART.replace("+ 1", "+ 0")}


@pytest.fixture
def start(repo):
    """The commit that SZZ blames."""
    return repo.commit("Add cart", {"cart.py": CART})


def believed(repo):
    """The introducers of HEAD, on which `blame` without a store, the labels and `blame` with a store must agree."""

    def by_blame():
        return {found["commit"] for found in repo.json("blame", "HEAD")["fixes"][0]["introducers"]}

    first = by_blame()
    repo.json("train")
    assert first == {row["commit"] for row in api.label(repo.path) if row["buggy"]} == by_blame()
    return first


def test_the_named_commit_is_believed_and_all_say_so(repo, start):
    cause = repo.commit("Count from one", {"stock.py": "FIRST = 1\n"})
    sentence = f"This is a regression from {cause[:8]}."
    repo.commit(f"Fix total\n\nIt was too high. {sentence}", FIXED)
    assert believed(repo) == {cause}
    assert repo.jitguard("blame", "HEAD").out.splitlines()[1:] == [
        f"  introduced by {cause[:10]} 2020-09-14 Count from one",
        f"    the message says: {sentence}",
        f"  SZZ alone would name {start[:10]} 2020-09-13 Add cart",
    ]
    (fix,) = repo.json("blame", "HEAD")["fixes"]
    (named,), (traced,) = fix["introducers"], fix["szz_introducers"]
    assert (named["source"], named["sentence"], traced["commit"]) == ("message", sentence, start)
    assert named.keys() == traced.keys()
    assert repo.json("train")["named_causes_by_source"] == {"message": 1}
    assert "1 fix has a named cause" in repo.jitguard("train").out


def test_the_papers_variants_read_no_named_cause(repo, start):
    cause = repo.commit("Count from one", {"stock.py": "FIRST = 1\n"})
    repo.commit(f"Fix total\n\nFixes: {cause[:12]}", FIXED)
    rows = repo.json("dataset")["rows"]
    assert [row["commit"] for row in rows if row["buggy"]] == [cause]
    for variant in ("b", "ag", "ma", "ra"):
        assert [row["commit"] for row in rows if row[f"buggy_{variant}"]] == [start]
        assert [row["commit"] for row in api.label(repo.path, szz=variant) if row["buggy"]] == [start]


@pytest.mark.parametrize(
    ("subject", "words", "is_believed"),
    [
        ("Count from one (#12)", "Introduced in #12.", True),
        ("Count from one\n\nSee merge request shop/cart!12", "Broken since !12.", True),
        ("Count from one (#123)", "Introduced in #12.", False),
        ("Count from one (#12)", "Follow-up to #12.", False),
        ("Count from one (#12)", "Broken by https://example.com/other/project/pull/12", False),
    ],
)
def test_a_pull_request_is_its_squash(repo, start, subject, words, is_believed):
    squash = repo.commit(subject, {"stock.py": "FIRST = 1\n"})
    repo.commit(f"Fix total\n\n{words}", FIXED)
    assert believed(repo) == {squash if is_believed else start}


@pytest.mark.parametrize("touches_the_file", [True, False])
def test_a_merged_pull_request_is_those_of_its_commits_that_the_fix_has_to_do_with(repo, start, touches_the_file):
    repo.git("switch", "-c", "topic")
    one = repo.commit("Count from one", {"stock.py": "FIRST = 1\n"})
    tail = "\n\nTAX = 2\n"
    other = repo.commit("Add tax", {"cart.py": CART + tail} if touches_the_file else {"tax.py": tail})
    repo.git("switch", "-")
    repo.git("merge", "--no-ff", "-m", "Merge pull request #12 from shop/topic", "topic")
    repo.commit("Fix total\n\nRegression from #12.", {"cart.py": repo.read("cart.py").replace("+ 1", "+ 0")})
    assert believed(repo) == ({other} if touches_the_file else {one, other})


def test_only_an_ancestor_can_be_a_cause(repo, start):
    repo.git("switch", "-c", "topic")
    aside = repo.commit("Count from one (#12)", {"stock.py": "FIRST = 1\n"})
    repo.json("train")
    repo.git("switch", "-")
    repo.commit(f"Fix total (#13)\n\nBroken by {aside[:10]}, #12 and #13.", FIXED)
    assert believed(repo) == {start}


def test_a_revert_blames_what_it_reverts(repo, start):
    cause = repo.commit("Drop the total", {"cart.py": "def total(price, count):\n"})
    repo.git("revert", "--no-edit", cause)
    assert believed(repo) == {cause}
    assert repo.json("train")["named_causes_by_source"] == {"revert": 1}


def test_blame_knows_the_trackers_word_once_train_has_read_it(repo, start):
    cause = repo.commit("Bug 5 - Count from one", {"stock.py": "FIRST = 1\n"})
    repo.commit("Bug 7 - Lower the total", FIXED)
    issues = export(repo, bugzilla_bug(7, DAY + 600, 3 * DAY) | {"regressed_by": [5]})
    assert repo.json("train", "--linker", "explicit", "--issues", issues)["named_causes_by_source"] == {"tracker": 1}
    (found,) = repo.json("blame", "HEAD")["fixes"][0]["introducers"]
    assert (found["commit"], found["reasons"]) == (cause, ["the tracker says that it caused Bug 7"])
