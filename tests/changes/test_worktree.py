"""`check --worktree` reads what `git add --all` would stage, and leaves no trace."""

import os
import sys

import pytest

from jitguard import api
from jitguard.changes.sources import Changes
from jitguard.findings.clock import Clock
from jitguard.findings.tree import Tree
from jitguard.project import Project
from tests.findings.shop import FAULTY, FIXED, with_fix
from tests.repos import Repo, branchy_function

CODE = branchy_function("total", 2)
MORE = CODE + branchy_function("more", 3)


def files_of(repo):
    return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}


def checked_like_staged(repo):
    """The paths of the work tree's change, which must change no file and equal the staged one."""
    before = files_of(repo)
    unstaged = repo.json("check", "--worktree")
    assert files_of(repo) == before
    repo.git("add", "--all")
    assert unstaged == repo.json("check") | {"notes": unstaged["notes"]}
    return paths_in(unstaged)


def paths_in(document):
    return {file["path"] for file in document["review_order"] + document["left_out"]}


def test_staged_unstaged_and_untracked_files_count_but_ignored_ones_do_not(repo):
    repo.commit("Start", {"a.py": CODE, "b.py": CODE + "b = 1\n", "gone.py": "x = 1\n", ".gitignore": "build/\n"})
    repo.stage({"a.py": MORE})
    repo.write({"b.py": MORE, "gone.py": None, "new dir/ü.py": "y = f(2)\n", "build/out.py": CODE})
    assert checked_like_staged(repo) == {"a.py", "b.py", "gone.py", "new dir/ü.py"}


def test_a_repository_without_commits_or_an_index(repo):
    repo.write({"a.py": CODE})
    assert paths_in(repo.json("check", "--worktree", "a.py")) == {"a.py"}
    assert checked_like_staged(repo) == {"a.py"}


def test_line_ends_and_clean_filters_apply(repo):
    repo.git("config", "filter.calm.clean", "tr A-Z a-z")
    repo.git("config", "core.safecrlf", "false")
    repo.commit("Start", {".gitattributes": "a.py text eol=crlf\nb.py filter=calm\n", "a.py": CODE, "b.py": CODE})
    repo.write({"a.py": CODE.replace("\n", "\r\n") + "x = 1\r\n", "b.py": CODE.upper()})
    assert [file["churn"] for file in repo.json("check", "--worktree")["review_order"]] == [1]
    assert checked_like_staged(repo) == {"a.py"}


def test_a_file_and_a_folder_change_places(repo):
    repo.commit("Start", {"one": "1\n", "two/a.py": CODE})
    repo.write({"one": None, "two/a.py": None})
    (repo.path / "two").rmdir()
    repo.write({"one/b.py": "b = f(1)\n", "two": "2\n"})
    assert checked_like_staged(repo) == {"one", "one/b.py", "two", "two/a.py"}


def test_files_outside_a_sparse_checkout_are_not_deleted(repo):
    repo.commit("Start", {"in/a.py": CODE, "out/b.py": CODE})
    repo.git("sparse-checkout", "set", "in")
    repo.write({"in/a.py": MORE})
    assert paths_in(repo.json("check", "--worktree", "in")) == {"in/a.py"}
    assert checked_like_staged(repo) == {"in/a.py"}


def test_a_split_index_an_intent_to_add_and_the_index_hook(repo):
    repo.git("config", "core.splitIndex", "true")
    repo.commit("Start", {"a.py": CODE})
    repo.write({"b.py": MORE})
    repo.git("add", "--intent-to-add", "b.py")
    repo.write({".git/hooks/post-index-change": "#!/bin/sh\necho ran >> .git/ran\n"})
    (repo.path / ".git/hooks/post-index-change").chmod(0o755)
    assert checked_like_staged(repo) == {"b.py"}


def test_a_conflict_is_read_as_it_stands(repo):
    repo.commit("Start", {"a.py": "x = 0\n"})
    repo.git("switch", "--quiet", "-c", "side")
    picked = repo.commit("One", {"a.py": "x = 1\n"})
    repo.git("switch", "--quiet", "main")
    repo.commit("Two", {"a.py": "x = 2\n"})
    assert repo.process("git", "cherry-pick", picked).code == 1
    assert repo.json("check", "--worktree")["notes"] == ["a.py has a conflict, and was read as it stands"]
    assert checked_like_staged(repo) == {"a.py"}


def test_another_repository_inside_and_a_huge_untracked_file_are_not_read(repo):
    repo.commit("Start", {"a.py": CODE})
    repo.git("init", "--quiet", "inner")
    repo.write({"a.py": MORE, "inner/b.py": CODE, "data.bin": b""})
    os.truncate(repo.path / "data.bin", 60_000_000)
    document = repo.json("check", "--worktree")
    assert paths_in(document) == {"a.py"}
    assert document["notes"] == ["data.bin is untracked and over 50 MB, so it was not read"]


def test_paths_start_at_the_users_folder_and_findings_are_made(repo):
    fix = with_fix(repo, "src/auth.py")
    repo.stage({"staged.py": CODE})
    repo.write({"src/auth.py": FAULTY, "src/other.py": CODE})
    document = repo.json("-C", "src", "check", "--worktree", "auth.py")
    assert paths_in(document) == {"src/auth.py"}
    assert [finding["commits"] for finding in document["findings"] if finding["rule"] == "undone-fix"] == [[fix]]
    assert api.assess(repo.path, worktree=True, paths=repo.path / "src/auth.py")["findings"] == document["findings"]


def test_edits_outside_the_paths_do_not_reach_the_rules(repo):
    repo.commit("Start", {"a.py": FIXED, "staged.py": "needle()\n", "edited.py": "needle()\n", "gone.py": "needle()\n"})
    repo.stage({"staged.py": "pass\nneedle(1)\n", "added.py": "needle(2)\n", "gone.py": None})
    repo.write({"a.py": FAULTY, "edited.py": "pass\n", "untracked.py": "needle(3)\n"})
    with (
        Project.open(repo.path) as project,
        Changes(project.repository, project.settings.paths).worktree(["a.py"]) as change,
    ):
        hits = Tree(project.repository, change, Clock()).search([b"needle"])()
    assert [tuple(hit) for hit in hits] == [(path, 0, b"needle()") for path in ("edited.py", "gone.py", "staged.py")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--worktree", "--", "nowhere.py"], "no file or folder nowhere.py"),
        (["--worktree", "--", "../elsewhere"], "outside this repository"),
        (["HEAD", "--", "a.py"], "paths go with --worktree"),
        (["--coverage", "lcov.info"], "lcov.info"),
    ],
)
def test_bad_arguments_name_their_cause(repo, arguments, cause):
    repo.commit("Start", {"a.py": CODE})
    result = repo.jitguard("check", *arguments)
    assert result.code == 2 and cause in result.err


def test_assessing_from_python_imports_no_scikit_learn(repo):
    repo.commit("Start", {"a.py": CODE})
    repo.write({"a.py": MORE})
    script = "import sys; from jitguard import api; print(api.assess(worktree=True)['status'], 'numpy' in sys.modules)"
    assert repo.process(sys.executable, "-P", "-c", script).out.split() == ["scored", "False"]


def test_a_coverage_report_reaches_the_rules(repo, tmp_path):
    repo.commit("Start", {"a.py": CODE})
    repo.write({"a.py": MORE})
    old_length, report = CODE.count("\n"), tmp_path / "lcov.info"
    runs = "".join(f"DA:{line},{int(line <= old_length + 1)}\n" for line in range(1, MORE.count("\n") - 1))
    report.write_text(f"SF:a.py\n{runs}end_of_record\n")
    findings = repo.json("check", "--worktree", "--coverage", report)["findings"]
    assert [(found["rule"], found["line"]) for found in findings] == [("untested", old_length + 2)]
    assert api.assess(repo.path, worktree=True, coverage=report)["findings"] == findings


def test_a_linked_work_tree_of_a_sha256_repository(tmp_path):
    repo = Repo.create(tmp_path / "main", "--object-format=sha256")
    fix = with_fix(repo)
    repo.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked", repo.now)
    linked.write({"auth.py": FIXED.replace("expires <", "expires <=")})
    before = files_of(repo)
    assert paths_in(linked.json("check", "--worktree", "auth.py")) == {"auth.py"}
    assert linked.json("blame", "--worktree")["fixes"][0]["introducers"][0]["commit"] == fix
    assert files_of(repo) == before
