"""`blame --staged` and `--worktree`."""

from jitguard.linking.messages import named_introducers
from tests.findings.shop import FAULTY, FIXED


def with_bug(repo):
    repo.commit("Start", {"main.py": "run()\n"})
    repo.git("tag", "v1.8")
    repo.git("branch", "release/1.8")
    repo.git("branch", "release/1.7")
    bug = repo.commit('Add "tokens"', {"auth.py": FAULTY})
    repo.git("tag", "v1.9")
    repo.commit("Add a page", {"page.py": "show(page)\n"})
    repo.git("tag", "-a", "-m", "Release", "v1.10")
    return bug


def test_a_staged_fix_that_only_adds_gets_its_line_and_releases(repo):
    bug = with_bug(repo)
    repo.git("update-ref", "refs/remotes/origin/1.9.x", bug)
    repo.git("branch", "my-topic")
    repo.git("update-ref", "refs/remotes/origin/dependabot/pip/requests-2.32", bug)
    repo.git("switch", "--quiet", "release/1.8")
    repo.git("cherry-pick", bug)
    repo.git("switch", "--quiet", "main")
    repo.json("history", ".")
    repo.stage({"auth.py": FIXED})
    repo.write({"page.py": "show(page, unstaged=True)\n"})
    before = {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    (fix,) = repo.json("blame", "--staged")["fixes"]
    (introducer,) = fix["introducers"]
    assert (fix["fix"], introducer["commit"], introducer["first_tag"]) == (None, bug, "v1.9")
    assert (introducer["tags"], sorted(introducer["branches"])) == (["v1.9", "v1.10"], ["1.9.x", "release/1.8"])
    line = repo.jitguard("blame", "--staged").out.splitlines()[-1]
    assert line == introducer["fixes_line"] == f'Fixes: {bug[:12]} ("Add "tokens"")'
    assert named_introducers(f"Reject expired tokens\n\n{line}").introducers == (bug[:12],)
    assert {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()} == before


def test_the_work_tree_with_another_variant(repo):
    bug = with_bug(repo)
    repo.write({"auth.py": FAULTY.replace("keys=KEYS", "keys=current_keys()")})
    (fix,) = repo.json("blame", "--worktree", "--szz", "ra")["fixes"]
    assert [introducer["commit"] for introducer in fix["introducers"]] == [bug]


def test_nothing_to_trace_is_refused(repo, tmp_path):
    with_bug(repo)
    assert "no work tree" in repo.clone(tmp_path / "bare", "--bare").jitguard("blame", "--staged").err
    for arguments, cause in (
        (["--staged"], "nothing is staged"),
        (["--worktree"], "same as HEAD"),
        (["--staged", "HEAD"], "exclude each other"),
    ):
        result = repo.jitguard("blame", *arguments)
        assert result.code == 2 and cause in result.err
