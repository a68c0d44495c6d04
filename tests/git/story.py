"""One short history with a known bug, and all that jitguard says about it."""

import re
import subprocess

import pytest

from tests.repos import branchy_function

GOOD = branchy_function("load", 4)
BUGGY = GOOD + "def area(width, height):\n    return width + height\n"
FIXED = BUGGY.replace("width + height", "width * height")
STAGED = FIXED + branchy_function("save", 3)

_VERSION = tuple(map(int, re.findall(r"\d+", subprocess.check_output(["git", "--version"], text=True))[:2]))


def needs_git(*version):
    return pytest.mark.skipif(version > _VERSION, reason=f"needs git {version[0]}.{version[1]}")


def tell(repo, path="src/shapes.py", *, newline="\n", author="dev <dev@example.com>"):
    """A bug is written on a branch, merged, moved and fixed. Returns the introducer and the fix."""
    repo.commit("Start", {"src/old.py": GOOD.replace("\n", newline), "lib/tool.py": "size = 1\n"}, author=author)
    repo.git("switch", "--quiet", "-c", "side")
    bug = repo.commit("Add area", {"src/old.py": BUGGY.replace("\n", newline)}, author=author)
    repo.git("switch", "--quiet", "main")
    repo.commit("Grow the tool", {"lib/tool.py": "size = 2\n"})
    repo.merge("side")
    repo.commit("Rename", {"src/old.py": None, path: BUGGY.replace("\n", newline)})
    return bug, repo.commit("Fix wrong area", {path: FIXED.replace("\n", newline)})


def rows(repo, **environment):
    return repo.json("dataset", "--szz", "b", "--szz", "ra", **environment)["rows"]


def buggy(repo):
    return {row["commit"] for row in rows(repo) if row["buggy_b"] and row["buggy_ra"]}


def findings(repo, path="src/shapes.py", *, newline="\n", **environment):
    """The dataset and the assessment of a staged change, without the ids and names that may differ."""
    numbers = [{k: v for k, v in row.items() if isinstance(v, int | float)} for row in rows(repo, **environment)]
    repo.write({path: STAGED.replace("\n", newline)})
    repo.git("add", "--", path)
    staged = repo.json("check", **environment)
    return numbers, staged["risk"], staged["metrics"], [file["lines"] for file in staged["review_order"]]
