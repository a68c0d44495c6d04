"""The lefthook recipe of docs/ci.md, under the real lefthook."""

import os
import re
from importlib.metadata import files

from tests.pull_requests import RISKY, ROOT, START, path_with_jitguard
from tests.repos import Repo


def test_the_recipe_checks_a_branch_that_is_not_checked_out(repo, tmp_path):
    recipe = (ROOT / "docs/ci.md").read_text().partition("**lefthook**")[2]
    settings, commands = re.findall(r"(?s)```\w+\n(.*?)```", recipe)[:2]
    launcher = next(file.locate() for file in files("lefthook") if file.parent.name == "bin")
    path = os.pathsep.join([path_with_jitguard(tmp_path / "tools"), str(launcher.parent)])
    repo.commit("Start", START | {"lefthook.yml": settings})
    repo.git("remote", "add", "origin", str(Repo.create(tmp_path / "remote", "--bare").path))
    repo.git("push", "--set-upstream", "origin", "main")
    repo.git("switch", "--create", "topic")
    repo.commit("Add jobs", RISKY)
    repo.git("switch", "main")
    assert repo.process("sh", "-ec", commands, PATH=path).code == 0
    pushed = repo.process("git", "push", "origin", "topic", PATH=path)
    assert pushed.code == 0 and "src/big0.py" in pushed.out + pushed.err
