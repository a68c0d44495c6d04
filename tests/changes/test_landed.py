"""A stacked branch is charged for its own lines, and for every line that the base does not have."""

import pytest

from tests.pull_requests import RISKY, START, verdict_of
from tests.repos import branchy_function

APP = START["src/app.py"]
FIRST, SECOND, OWN = (branchy_function(name, 4) for name in ("first", "second", "own"))
OWN_LINES = OWN.count("\n")


@pytest.fixture
def stack(repo):
    """The branch `child` on `parent` on `main`, which is checked out and has moved on."""
    repo.commit("Start", START)
    repo.git("switch", "--quiet", "--create", "parent")
    repo.commit("Add jobs", RISKY | {"src/app.py": APP + FIRST})
    repo.commit("Add more", {"src/app.py": APP + FIRST + SECOND})
    repo.git("switch", "--quiet", "--create", "child")
    repo.commit("Own work", {"src/app.py": APP + FIRST + SECOND + OWN})
    repo.git("switch", "--quiet", "main")
    repo.commit("Other work", {"src/other.py": branchy_function("other", 2)})
    return repo


def squash(repo, branch="parent"):
    repo.git("merge", "--quiet", "--squash", branch)
    return repo.commit(f"Land {branch} (#1)")


def commit_on(repo, branch, files):
    repo.git("switch", "--quiet", branch)
    repo.commit(f"Go on with {branch}", files)
    repo.git("switch", "--quiet", "main")


def charged(repo, branch="child"):
    return {file["path"]: file["churn"] for file in repo.json("check", f"main..{branch}")["review_order"]}


def test_the_gate_and_check_see_only_the_childs_work(stack):
    def gate():
        return verdict_of(stack.jitguard("gate", "--base", "main", "--head", "child", "--format", "json"))

    assert not gate()["passed"]
    squash(stack)
    verdict = gate()
    assert verdict["passed"] and [commit["subject"] for commit in verdict["commits"]] == ["Own work"]
    assert verdict["risk"] == stack.json("check", "parent..child")["risk"] == stack.json("check", "main..child")["risk"]
    assert "the base already has" in verdict["notes"][0]
    assert stack.json("check", "main..parent")["status"] == "skipped"


def test_the_base_may_edit_the_same_file_before_and_after(stack):
    stack.commit("Import", {"src/app.py": f"import os\n{APP}"})
    squash(stack)
    stack.commit("Tune", {"src/app.py": stack.read("src/app.py").replace("first_rate(1)", "first_rate(7)")})
    assert charged(stack) == {"src/app.py": OWN_LINES}


def test_a_parent_that_was_rebased_or_landed_in_parts(stack):
    stack.git("cherry-pick", "parent~")
    assert charged(stack) == {"src/app.py": 2 * OWN_LINES}
    stack.git("cherry-pick", "parent")
    assert charged(stack) == {"src/app.py": OWN_LINES}


def test_a_parent_that_grew_in_review(stack):
    commit_on(stack, "parent", {"src/big0.py": RISKY["src/big0.py"] + "EXTRA = 1\n", "src/new.py": "NEW = 1\n"})
    squash(stack)
    assert charged(stack) == {"src/app.py": OWN_LINES}


def test_a_file_with_lines_that_review_took_out_still_counts(stack):
    commit_on(stack, "parent", {"src/big0.py": RISKY["src/big0.py"].replace("limit + 3 ", "limit ")})
    commit_on(stack, "child", {"src/big0.py": None, "src/moved.py": RISKY["src/big0.py"]})
    squash(stack)
    assert charged(stack) == {"src/app.py": OWN_LINES, "src/moved.py": RISKY["src/big0.py"].count("\n")}


def test_a_child_that_merged_the_base_before_or_after_the_squash(stack):
    for _ in range(2):
        stack.git("switch", "--quiet", "child")
        stack.git("merge", "--quiet", "--no-edit", "-Xours", "main")
        stack.git("switch", "--quiet", "main")
        if "Land" not in stack.git("log", "-1"):
            squash(stack)
        assert charged(stack) == {"src/app.py": OWN_LINES}


def test_a_parent_that_was_reverted_counts_again(stack):
    before = charged(stack)
    stack.git("revert", "--no-edit", squash(stack))
    assert charged(stack) == before


def test_the_same_line_in_another_place_has_not_landed(repo):
    repo.commit("Start", {"a.py": FIRST + SECOND})
    repo.git("branch", "child")
    commit_on(repo, "child", {"a.py": (FIRST + SECOND).replace("    total = first", "    lock()\n    total = first")})
    repo.commit("Lock", {"a.py": (FIRST + SECOND).replace("    total = second", "    lock()\n    total = second")})
    assert charged(repo) == {"a.py": 1}
