"""However a repository is stored or configured, the results are those of an ordinary one."""

import shlex

import pytest

from tests.git.story import BUGGY, FIXED, STAGED, buggy, findings, needs_git, rows, tell
from tests.repos import Repo


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--object-format=sha256"],
        ["--separate-git-dir=../elsewhere"],
        pytest.param(["--ref-format=reftable"], marks=needs_git(2, 45)),
        pytest.param(["--ref-format=reftable", "--object-format=sha256"], marks=needs_git(2, 45)),
    ],
    ids=" ".join,
)
def test_formats(tmp_path, plain, options):
    repo = Repo.create(tmp_path / "a repo é", *options)
    repo.stage({"src/first.py": STAGED})
    assert repo.json("check")["metrics"]["la"] == STAGED.count("\n")
    repo.stage({"src/first.py": None})
    bug, fix = tell(repo)
    assert repo.introducers(fix) == {bug}
    assert buggy(repo) == {bug}
    assert findings(repo) == plain


@pytest.mark.parametrize(
    "commands",
    [
        "config core.splitIndex true; update-index --split-index",
        "update-index --index-version 4",
        "config feature.manyFiles true; config index.skipHash true; update-index --untracked-cache",
        "sparse-checkout set --cone src",
        "sparse-checkout set --cone --sparse-index src",
        "gc --quiet; commit-graph write --reachable --changed-paths; multi-pack-index write",
        "config core.repositoryFormatVersion 1; config extensions.partialClone origin",
        "switch --quiet --detach",
    ],
)
def test_index_and_storage_options(repo, plain, commands):
    tell(repo)
    for command in commands.split(";"):
        repo.git(*command.split())
    assert findings(repo) == plain


@pytest.mark.parametrize("options", [[], pytest.param(["--relative-paths"], marks=needs_git(2, 48))])
def test_a_linked_worktree_shares_the_store(repo, plain, tmp_path, options):
    tell(repo)
    repo.git("worktree", "add", "--quiet", *options, str(tmp_path / "linked"))
    assert findings(Repo(tmp_path / "linked", repo.now)) == plain
    assert repo.json("train")["newly_mined"] == 0


def test_alternates(repo, plain, tmp_path):
    tell(repo)
    repo.git("clone", "--quiet", "--shared", ".", str(tmp_path / "borrower"))
    assert findings(Repo(tmp_path / "borrower", repo.now)) == plain


def test_a_bare_clone_and_a_subdirectory(repo, tmp_path):
    bug, fix = tell(repo)
    for place in (repo.clone(tmp_path / "bare", "--bare"), Repo(repo.path / "lib")):
        assert place.introducers(fix) == {bug}
        assert place.json("check", fix)["review_order"][0]["path"] == "src/shapes.py"
        assert rows(place) == rows(repo)


def test_submodules_from_inside_and_outside(repo, plain, tmp_path):
    tell(repo)
    outer = Repo.create(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", str(repo.path), "engine.py")
    outer.commit("Add the engine", {"main.py": BUGGY})
    inner = Repo(outer.path / "engine.py", repo.now)
    assert findings(inner) == plain
    inner.commit("Save")
    outer.stage({"main.py": FIXED})
    assert [file["path"] for file in outer.json("check")["review_order"]] == ["main.py"]
    fix = outer.commit("Fix wrong area")
    assert buggy(outer) == outer.introducers(fix) == {outer.git("rev-parse", "HEAD^")}


USER_SETTINGS = """
color.ui=always core.abbrev=4 core.quotePath=false core.bigFileThreshold=1 core.pager=false diff.noprefix=true
diff.mnemonicPrefix=true diff.algorithm=patience diff.context=9 diff.interHunkContext=9 diff.renames=false
diff.renameLimit=1 diff.external=false diff.orderFile=absent diff.relative=true diff.indentHeuristic=false
diff.ignoreSubmodules=all diff.colorMoved=zebra diff.python.textconv=false diff.python.binary=true
log.showSignature=true log.showRoot=false log.follow=true log.diffMerges=first-parent log.date=relative
format.pretty=oneline i18n.logOutputEncoding=UTF-16 blame.ignoreRevsFile=absent blame.showEmail=true
blame.blankBoundary=true safe.bareRepository=explicit
"""


def test_the_users_settings_change_nothing(repo, plain):
    bug, fix = tell(repo)
    for setting in shlex.split(USER_SETTINGS):
        repo.git("config", "--global", *setting.split("="))
    repo.write({".gitattributes": "*.py diff=python\n"})
    assert repo.introducers(fix) == {bug}
    variables = {"GIT_EXTERNAL_DIFF": "false", "GIT_DIFF_OPTS": "-u5", "GIT_LITERAL_PATHSPECS": "1", "GIT_TRACE": "1"}
    assert findings(repo, **variables) == plain


@pytest.mark.parametrize("attribute", ["-diff", "binary", "diff"])
@pytest.mark.parametrize("place", [".gitattributes", ".git/info/attributes", "../config/git/attributes"])
def test_attributes_change_nothing(repo, plain, place, attribute):
    bug, fix = tell(repo)
    repo.write({place: f"* {attribute}\n"})
    assert repo.introducers(fix) == {bug}
    assert findings(repo) == plain


def test_an_uncommitted_linguist_attribute_changes_nothing(repo, plain):
    tell(repo)
    repo.write({".gitattributes": "*.py linguist-generated\n"})
    assert findings(repo) == plain


def test_another_users_repository_gives_gits_own_advice(repo):
    tell(repo)
    result = repo.jitguard("check", GIT_TEST_ASSUME_DIFFERENT_OWNER="1")
    assert result.code == 2
    assert "safe.directory" in result.err
    repo.git("config", "--global", "safe.directory", str(repo.path))
    assert repo.json("check", "HEAD", GIT_TEST_ASSUME_DIFFERENT_OWNER="1")["status"] == "scored"
