"""What a real pre-commit hook learns of `git commit --amend`."""

import os
import shlex
import sys

import pytest
import yaml

from jitguard.git.amending import amending
from jitguard.git.repository import Repository
from tests.pull_requests import write_script
from tests.repos import Repo

ASK = "from jitguard.git import amending, repository; print('amending:', amending.amending(repository.Repository()))"
COMMAND = shlex.join([sys.executable, "-c", ASK])
needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self/cmdline"), reason="this system has no /proc")


@pytest.fixture
def hooked(repo):
    repo.commit("Start", {"src/a.py": "a = 1\n"})
    repo.stage({"src/a.py": "a = 2\n"})
    write_script(repo.path / ".git/hooks/pre-commit", f"#!/bin/sh\n({COMMAND}) || exit\n")
    return repo


def answer(repo, command, **environment):
    result = repo.process("git", *shlex.split(command), **environment)
    assert result.code == 0, result.err
    return result.err.partition("amending: ")[2].split()[0]


@needs_proc
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("commit -m Change", "no"),
        ("commit --amend --no-edit", "yes"),
        ("commit -am Change --am", "yes"),
        ("commit --amend --reset-author -m Change", "yes"),
        ("-C src -c a.b=commit commit -mm --amend a.py", "yes"),
        ("-c 'alias.oops=commit --amend --no-edit' oops", "yes"),
        ("-c 'alias.oops=!git commit --amend --no-edit' oops", "yes"),
        ("commit -am --amend", "no"),
        ("commit --mess --amend", "no"),
        ("commit --amend --no-amend -m Change", "no"),
        ("commit -C HEAD", "no"),
        ("commit --fixup HEAD", "no"),
    ],
)
def test_the_command_line_decides(hooked, command, expected):
    assert answer(hooked, command) == expected


@needs_proc
def test_through_pre_commit(hooked, tmp_path):
    hook = {"id": "ask", "name": "ask", "entry": COMMAND, "language": "system", "verbose": True}
    hooked.stage({".pre-commit-config.yaml": yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})})
    home = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    assert hooked.process(sys.executable, "-m", "pre_commit", "install", "--overwrite", **home).code == 0
    assert answer(hooked, "commit --amend --no-edit", **home) == "yes"


def test_an_amendment_of_another_repository_does_not_count(hooked, tmp_path):
    other = Repo.create(tmp_path / "other")
    script = f"#!/bin/sh\ncd '{other.path}' && unset GIT_INDEX_FILE && {COMMAND}\n"
    write_script(hooked.path / ".git/hooks/pre-commit", script)
    assert answer(hooked, "commit --amend --no-edit") == "no"


def test_without_the_command_line_the_author_date_is_a_hint(repo, monkeypatch):
    date = repo.now
    repo.commit("Start")
    with Repository(repo.path) as repository:
        for given, expected in (("", "no"), (f"@{date} +0000", "perhaps"), (f"@{date + 1} +0000", "no")):
            monkeypatch.setenv("GIT_AUTHOR_DATE", given)
            assert amending(repository) == expected
