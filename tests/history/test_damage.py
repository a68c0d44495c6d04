"""A store that cannot be trusted or brought up to date says so, and `train` mends it."""

import sqlite3
from contextlib import closing

import pytest


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("results", "value"),
        ("revisions", "features"),
        ("commits", "ancestry"),
        ("arrays", "numbers"),
        ("notes", "value"),
    ],
)
def test_train_rebuilds_a_damaged_value(repo, table, column):
    repo.commit("Start", {"a.py": "x = 1\n"})
    repo.commit("Fix x", {"a.py": "x = 2\n"})
    before = repo.json("train")
    with closing(sqlite3.connect(repo.path / ".git/jitguard/history.sqlite")) as store, store:
        store.execute(f"UPDATE {table} SET {column} = zeroblob(length({column}))")
    assert repo.json("train") == before


def test_a_failing_git_is_reported(repo):
    repo.commit("Start", {"a.py": "x = 1\n"})
    repo.json("train")
    repo.commit("Add", {"lib/b.py": "y = 1\n"})
    lost = repo.git("rev-parse", "HEAD:lib")
    repo.commit("Edit", {"lib/b.py": "y = 2\n"})
    (repo.path / ".git/objects" / lost[:2] / lost[2:]).unlink()
    repo.stage({"a.py": "x = 2\n"})
    result = repo.json("check")
    assert result["stale"] and "git diff-tree failed" in result["notes"][0]
