import pytest

from jitguard.errors import JitguardError
from jitguard.findings.covered_files import CoveredFiles
from jitguard.project import Project
from jitguard.review.assessor import Assessor
from tests.findings.shop import found

CART = "def total(items):\n    price = sum(items)\n    return price\n"
BRANCH = CART.replace("    return", "    if price > 100:\n        price -= 5\n        log(price)\n    return")


def with_habit(repo, together=4, alone=0, source="cart.py", test="tests/test_cart.py"):
    for number in range(together + alone):
        tests = {test: f"assert total({number})\n"} if number < together else {}
        repo.commit("Change the rate", {source: f"{CART}RATE = {number}\n", **tests})


def assessed(repo, coverage):
    with Project.open(repo.path) as project, Assessor(project, coverage=coverage) as assessor:
        assessment = assessor.assess(assessor.changes.named("HEAD"))
    return [(f.severity, f.line, f.message) for f in assessment.findings if f.rule == "untested"], assessment.notes


@pytest.mark.parametrize(
    ("source", "test"),
    [
        ("cart.py", "tests/test_cart.py"),
        ("src/main/java/Cart.java", "src/test/java/CartTest.java"),
        ("cart/index.ts", "cart/__tests__/index.spec.ts"),
        ("cart.go", "cart_test.go"),
    ],
)
def test_a_new_branch_without_its_usual_test_names_the_test(repo, source, test):
    with_habit(repo, source=source, test=test)
    (finding,) = found(repo, "untested", {source: BRANCH})
    assert (finding["severity"], finding["path"], finding["line"]) == ("warning", source, 3)
    assert f"leaves {test} unchanged; 4 of 4 recent commits" in finding["message"]
    assert not found(repo, "usual-partner"), "it is said once"


@pytest.mark.parametrize(("alone", "severities"), [(2, ["note"]), (4, [])])
def test_a_looser_habit_is_a_note_or_nothing(repo, alone, severities):
    with_habit(repo, alone=alone)
    assert [finding["severity"] for finding in found(repo, "untested", {"cart.py": BRANCH})] == severities


@pytest.mark.parametrize(
    "files",
    [
        {"cart.py": CART + "NOTE = 'if so'  # if not\n"},
        {"cart.py": BRANCH, "tests/test_cart.py": "assert total(200)\n"},
        {"cart.py": BRANCH, "tests/test_rebates.py": "import cart\n"},
    ],
)
def test_no_branch_or_a_changed_test_is_no_finding(repo, files):
    with_habit(repo)
    assert not found(repo, "untested", files)


def test_with_coverage_the_new_lines_that_never_ran_are_given(repo):
    repo.commit("Start", {"src/cart.py": CART, "a.py": "x = 1\n"})
    repo.commit("Add a rebate", {"src/cart.py": BRANCH})
    runs = {1: 1, 2: 1, 3: 1, 4: 0, 5: 0, 6: 0}
    assert assessed(repo, {"/ci/src/cart.py": runs})[0] == [("warning", 4, "adds 2 lines that no test ran: 4-5")]
    assert assessed(repo, {"/ci/src/cart.py": runs, "C:/src/cart.py": {4: 1, 5: 1}})[0] == []
    assert assessed(repo, {"a.py": runs})[0] == [("note", 3, "has new code, but is not in the coverage report")]
    ((severity, _, message),) = assessed(repo, {"src/cart.py": {**runs, 40: 1}})[0]
    assert severity == "note" and "lists line 40" in message
    with pytest.raises(JitguardError, match="names none of this repository's files"):
        assessed(repo, {"b.py": runs})


@pytest.mark.parametrize(
    ("reported", "paths", "matched"),
    [
        (["example.com/shop/pay/a.go"], ["pay/a.go", "a.go"], ["pay/a.go"]),
        (["com/shop/A.java"], ["src/main/java/com/shop/A.java"], ["src/main/java/com/shop/A.java"]),
        (["util.py"], ["a/util.py", "b/util.py"], []),
        (["util.py"], ["util.py", "b/util.py"], ["util.py"]),
        (["src/i.js", "src/w.js"], ["src/i.js", "web/src/i.js", "web/src/w.js"], ["web/src/i.js", "web/src/w.js"]),
        (["/app/a.py", "/app/b.py"], ["api/a.py", "api/b.py"], ["api/a.py", "api/b.py"]),
        (["/ci/a/u.py\n/ci/b/u.py"], ["a/u.py", "b/u.py"], []),
        (["/ci/a/u.py\n/ci/b/u.py"], ["a/u.py", "tests/u.py"], ["a/u.py"]),
        (["/ci/a", "/ci/b", "/ci/c", "/lib/u.py"], ["a", "b", "c", "u.py"], ["a", "b", "c"]),
    ],
)
def test_paths_are_matched_by_their_endings_and_never_guessed(reported, paths, matched):
    assert sorted(CoveredFiles({name: {1: 0} for name in reported}, set(paths)).records) == matched


def test_a_namesake_in_another_folder_is_no_match():
    with pytest.raises(JitguardError, match="names none"):
        CoveredFiles({"/lib/requests/utils.py": {1: 0}}, {"shop/utils.py"})
