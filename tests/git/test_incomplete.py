"""Shallow and partial clones, and missing objects."""

import re
import shutil

import pytest

from tests.git.story import BUGGY, FIXED, STAGED, buggy, rows, tell
from tests.repos import Repo


def follow_advice(repo, error):
    repo.git(*re.search(r"`git (.*?)`", error)[1].split())


def take_object(repo, name, destination):
    oid = repo.git("rev-parse", name)
    path = repo.path / ".git/objects" / oid[:2] / oid[2:]
    shutil.move(path, destination)
    return path


@pytest.mark.parametrize("in_worktree", [False, True])
def test_a_shallow_clone_checks_but_does_not_train(repo, tmp_path, in_worktree):
    bug, _ = tell(repo)
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    if in_worktree:
        clone.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
        clone = Repo(tmp_path / "linked")
    clone.stage({"src/shapes.py": STAGED})
    assert clone.json("check")["status"] == "scored"
    for command in (["check", "HEAD"], ["check", "HEAD^"], ["blame", "HEAD"], ["train"]):
        result = clone.jitguard(*command)
        assert (result.code, "git fetch --unshallow" in result.err) == (2, True), command
    follow_advice(clone, result.err)
    assert buggy(clone) == {bug}


def test_a_shallow_clones_oldest_commit_takes_no_blame(repo, tmp_path):
    tell(repo)
    clone = repo.clone(tmp_path / "clone", "--depth=2")
    result = clone.jitguard("blame", "HEAD", "--szz", "b")
    assert (result.code, "git fetch --unshallow" in result.err) == (2, True)


@pytest.mark.parametrize("spec", ["blob:none", "tree:0", "blob:limit=100"])
def test_a_partial_clone_is_refused_and_the_advice_works(repo, tmp_path, spec):
    bug, fix = tell(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", f"--filter={spec}", "--origin=up.stream")
    packs = set(clone.path.glob(".git/objects/pack/*"))
    clone.stage({"src/shapes.py": STAGED})
    assert clone.json("check")["status"] == "scored"
    for command in (["blame", fix], ["train"]):
        result = clone.jitguard(*command)
        assert (result.code, "partial clone" in result.err) == (2, True), command
    assert set(clone.path.glob(".git/objects/pack/*")) == packs, "nothing may be fetched"
    follow_advice(clone, result.err)
    assert buggy(clone) == {bug}


def test_a_clone_without_only_large_files_trains(repo, tmp_path):
    repo.commit("Add data", {"data.csv": "1,2\n" * 300_000})
    repo.commit("Drop data", {"data.csv": None})
    bug, _ = tell(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:limit=1m")
    assert clone.json("train")["unread_files"] == 2
    assert buggy(clone) == {bug}


def test_a_missing_blob_costs_one_file_until_it_arrives(repo, tmp_path):
    repo.commit("Start", {"a.py": "a = 1\n", "b.py": "b = 1\n"})
    bug = repo.commit("Add area", {"a.py": BUGGY, "b.py": "b = 2\n"})
    repo.commit("Fix wrong area", {"a.py": FIXED})
    home = take_object(repo, f"{bug}:a.py", tmp_path / "object")
    assert repo.json("train")["unread_files"] == 2
    assert repo.json("train")["newly_mined"] == 0
    assert [row["la"] for row in rows(repo) if row["commit"] == bug] == [1]
    assert buggy(repo) == set()
    assert "could not read a.py" in repo.jitguard("check", bug).out

    shutil.move(tmp_path / "object", home)
    assert repo.json("train")["unread_files"] == 0
    assert buggy(repo) == {bug}


def test_a_missing_blob_that_becomes_a_symlink_or_is_merged(repo, tmp_path):
    bug, _ = tell(repo)
    repo.git("switch", "--quiet", "-c", "other")
    repo.commit("One way", {"lib/tool.py": "size = 2\nleft = 1\n"})
    repo.git("switch", "--quiet", "main")
    repo.commit("Other way", {"lib/tool.py": "right = 1\nsize = 2\n"})
    merge = repo.merge("other")
    (repo.path / "lib/tool.py").unlink()
    (repo.path / "lib/tool.py").symlink_to("../src/shapes.py")
    repo.commit("Link the tool")
    take_object(repo, f"{merge}:lib/tool.py", tmp_path / "object")
    assert repo.json("train")["unread_files"] == 2
    assert buggy(repo) == {bug}


def test_a_missing_tree_is_an_error_with_a_next_step(repo, tmp_path):
    bug, _ = tell(repo)
    take_object(repo, f"{bug}:src", tmp_path / "object")
    result = repo.jitguard("train")
    assert (result.code, "git fsck" in result.err) == (2, True)
