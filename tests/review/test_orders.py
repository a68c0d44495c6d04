"""The riskiest file shows in every order and format, and commits without production code come last."""

import json
from typing import get_args

import pytest

from jitguard.review.assessment import Assessment, FileRisk
from jitguard.review.briefs import check_brief
from jitguard.review.text import View, hook_text
from jitguard.settings import Order
from tests.repos import branchy_function


def buried(count):
    """A change whose riskiest file comes last in CBS order."""
    return {f"src/f{n}.py": branchy_function(f"f{n}", 12) for n in range(count)} | {
        "src/worst.py": branchy_function("worst", 60)
    }


def test_the_hook_and_agents_see_a_riskiest_file_that_comes_late(trained):
    trained.stage(buried(7))
    result = trained.json("check")
    *others, worst = result["review_order"]
    assert (worst["path"], worst["riskiest"]) == ("src/worst.py", True)
    assert not any(file["riskiest"] or file["risk"] > worst["risk"] for file in others)
    run = trained.jitguard("hook")
    *_, fourth, last, more = (run.out + run.err).splitlines()
    assert fourth.split()[0] == "4"
    assert last.split()[:3] == ["8", f"src/worst.py:{worst['lines'][0]['line']}", "(riskiest)"]
    assert more.strip() == "and 3 more files"
    assert check_brief(result)["read_first"][-1]["path"] == "src/worst.py"


def test_every_format_of_the_gate_shows_it(trained):
    trained.commit("Add", buried(52))

    def gate(*arguments):
        return trained.jitguard("gate", "--base", "HEAD~", *arguments).out

    assert " 53  src/worst.py:" in gate()
    unfolded, _, folded = gate("--format", "markdown").partition("<details>")
    assert "| 53 | `src/worst.py:" in unfolded and "(riskiest)" in unfolded
    assert "| 3 | `src/f" in folded and "| 53 |" not in folded
    assert "Review order 53 of 53 (riskiest)" in gate("--format", "github")
    assert json.loads(gate("--format", "json", "--order", "risk"))["review_order"][0]["path"] == "src/worst.py"


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["worst", "a", "b", "c"], "worst, a, b and 1 more"),
        (["a", "worst"], "a, worst (riskiest)"),
        (["a", "b", "c", "d", "worst"], "a, b, worst (riskiest) and 2 more"),
        (["a" * 70, "b", "worst"], "worst (riskiest) and 2 more"),
    ],
)
def test_the_hooks_one_line_has_room_for_it(names, shown):
    files = [FileRisk(name, 0.1, 1, False, (), None, is_riskiest=name == "worst") for name in names]
    assessment = Assessment("trained", risk=0.1, base_rate=0.1, review_order=files, writes_code=True)
    assert hook_text(assessment, View()).endswith(f"read first: {shown}")


def test_the_risk_order_is_an_option_and_a_setting(trained):
    trained.stage(buried(2) | {"src/tiny.py": "A = 1\n"})
    files = trained.json("check", "--order", "RISK")["review_order"]
    assert [file["path"] for file in files] == ["src/worst.py", "src/f0.py", "src/f1.py", "src/tiny.py"]
    trained.commit("Configure", {"jitguard.toml": 'order = "risk"\n'})
    assert trained.json("check", "HEAD")["review_order"][0]["path"] == "src/worst.py"
    assert trained.json("check", "HEAD", "--order", "cbs")["review_order"][0]["path"] == "src/f0.py"
    ranked = trained.json("rank", "HEAD~8..HEAD")
    risks = [commit["risk"] for commit in ranked["commits"]]
    assert ranked["order"] == "risk" and risks == sorted(risks, reverse=True)


@pytest.mark.parametrize("order", get_args(Order))
def test_commits_without_production_code_come_last(trained, order):
    docs = trained.commit("Document", {"README.md": "Hello\n"})
    tests = trained.commit("Test", {"tests/test_new.py": "A = 1\n"})
    trained.commit("Add constants", {"src/constants.py": "A = 1\nB = 2\n"})
    trained.commit("Add a job", {"src/job.py": branchy_function("job", 20)})
    commits = trained.json("rank", "HEAD~4..HEAD", "--order", order)["commits"]
    assert {commit["commit"] for commit in commits[2:]} == {docs, tests}
