"""Every test runs sealed off from the user's git settings, on repositories that it builds itself."""

import os
import shutil

import pytest

from tests.repos import Repo, build_buggy_history


def _seal(patch, home):
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "GITLAB_", "CI_", "JIRA_", "JITGUARD_", "PRE_COMMIT")):
            patch.delenv(name)
    patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    patch.setenv("GIT_CEILING_DIRECTORIES", str(home.parent))
    patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    patch.setenv("JITGUARD_DEBUG", "1")
    for role in ("AUTHOR", "COMMITTER"):
        patch.setenv(f"GIT_{role}_NAME", "dev")
        patch.setenv(f"GIT_{role}_EMAIL", "dev@example.com")


@pytest.fixture(autouse=True)
def sealed(monkeypatch, tmp_path):
    _seal(monkeypatch, tmp_path)


@pytest.fixture
def repo(tmp_path):
    """An empty repository on the branch `main`."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture(scope="session")
def _trained_once(tmp_path_factory):
    home = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        _seal(patch, home)
        repo = build_buggy_history(Repo.create(home / "repo"))
        assert repo.json("train")["model"] == "trained"
    return repo


@pytest.fixture
def trained(_trained_once, tmp_path):
    """A private copy of a trained repository of 400 commits, with modules `src/m0.py` to `src/m11.py`."""
    shutil.copytree(_trained_once.path, tmp_path / "trained")
    return Repo(tmp_path / "trained", _trained_once.now)
