"""Real `git commit`s, through the plain hook and through pre-commit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import jitguard
from tests.repos import Repo, allow_a_slow_hook, branchy_function

SMALL = branchy_function("small", 1)
LARGE = "".join(branchy_function(f"large{n}", 12) for n in range(8))
ROOT = Path(jitguard.__file__).parents[1]


@pytest.fixture(params=["plain", "pre-commit"])
def hooked(request, repo, tmp_path, monkeypatch):
    allow_a_slow_hook(repo)
    if request.param == "plain":
        assert repo.jitguard("install").code == 0
        return repo
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    hook |= {"language": "system", "entry": f"'{sys.executable}' -P -m {hook['entry']}"}
    config = tmp_path / "pre-commit.yaml"
    config.write_text(yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]}))
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    repo.write({".pre-commit-config.yaml": config.read_text()})
    repo.git("add", ".pre-commit-config.yaml")
    assert repo.process(sys.executable, "-m", "pre_commit", "install").code == 0
    return repo


def commit(repo, *options):
    """What the hook printed during a commit that went through."""
    result = repo.process("git", "commit", "--quiet", "-m", "Change", *options)
    assert result.code == 0, result.err
    return result.err


def test_the_hook_sees_what_git_will_commit(hooked):
    hooked.stage({"one.py": SMALL, "two.py": "two = 1\n"})
    assert "one.py" in commit(hooked), "the first commit"

    hooked.write({"one.py": SMALL * 2})
    assert "one.py" in commit(hooked, "-a")

    hooked.stage({"one.py": SMALL * 3})
    hooked.write({"two.py": SMALL})
    said = commit(hooked, "two.py")
    assert ("two.py" in said, "one.py" in said) == (True, False)

    hooked.write({"two.py": LARGE, "intended.py": LARGE})
    hooked.git("add", "--intent-to-add", "intended.py")
    said = commit(hooked)
    assert ("one.py" in said, "two.py" in said, "intended.py" in said) == (True, False, False)


def test_in_a_linked_worktrees_subdirectory(hooked, tmp_path):
    hooked.commit("Start", {"src/one.py": SMALL, "src/two.py": SMALL})
    hooked.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    hooked.stage({"src/two.py": LARGE})
    Repo(tmp_path / "linked").write({"src/one.py": SMALL * 2, "jitguard.toml": hooked.read("jitguard.toml")})
    said = commit(Repo(tmp_path / "linked/src"), "-a")
    assert ("one.py" in said, "two.py" in said) == (True, False)


def test_merges_and_docs_get_nothing(hooked):
    hooked.commit("Start", {"one.py": "one = 1\n"})
    hooked.git("switch", "--quiet", "-c", "side")
    hooked.commit("One way", {"one.py": LARGE})
    hooked.git("switch", "--quiet", "main")
    hooked.commit("Other way", {"one.py": SMALL})
    assert hooked.process("git", "merge", "side").code == 1
    hooked.stage({"one.py": LARGE + SMALL})
    said = commit(hooked)
    hooked.stage({"README.md": "Words\n"})
    said += commit(hooked)
    assert "risk" not in said
    assert "could not" not in said


def test_a_failure_is_one_line_and_lets_the_commit_through(hooked):
    hooked.stage({"one.py": SMALL, "jitguard.toml": "[hook]\nblok_above = 5\n"})
    (line,) = [line for line in commit(hooked).splitlines() if "could not check" in line]
    assert "hook.block_above" in line


def test_it_blocks_only_when_told_to(hooked):
    hooked.stage({"one.py": LARGE, "jitguard.toml": hooked.read("jitguard.toml") + "block_above = 50\n"})
    result = hooked.process("git", "commit", "-m", "Change")
    assert (result.code, "blocked" in result.err) == (1, True)


def test_it_catches_up_and_imports_nothing_heavy(trained):
    allow_a_slow_hook(trained)
    trained.commit("Add more", {"src/m0.py": trained.read("src/m0.py") + SMALL})
    trained.stage({"src/m0.py": trained.read("src/m0.py") + LARGE})
    result = trained.spawn("hook", PYTHONPROFILEIMPORTTIME="1")
    assert "chance of needing a fix" in result.out
    assert "note" not in result.out
    imported = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
    assert "jitguard.history.update" in imported
    assert not imported & {"sklearn", "numpy", "joblib", "typer", "rich", "pygit2", "tree_sitter", "requests"}
    assert trained.json("train")["newly_mined"] == 0


def test_past_its_budget_it_scores_with_what_it_has(trained):
    trained.commit("Add more", {"src/m0.py": trained.read("src/m0.py") + SMALL})
    trained.stage({"src/m0.py": LARGE, "jitguard.toml": "[hook]\ncatch_up_seconds = 0\nblock_above = 0\n"})
    result = trained.jitguard("hook")
    assert result.code == 0
    assert "jitguard train" in result.out


@pytest.mark.skipif(sys.platform == "win32", reason="only a signal interrupts a regular expression")
def test_it_gives_up_rather_than_keep_a_commit_waiting(trained):
    trained.commit("a" * 60 + "!", {"src/m0.py": SMALL})
    trained.stage({"src/m0.py": LARGE, "jitguard.toml": "[fixes]\nignore = ['(a+)+$']\n[hook]\ncatch_up_seconds = 1"})
    result = trained.spawn("hook")
    assert (result.code, result.out) == (0, "")
    assert "could not check this commit" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="only a signal interrupts a regular expression")
def test_it_prints_the_score_when_a_rule_is_stuck(repo):
    repo.commit("Start", {"one.py": SMALL})
    repo.commit("a" * 60 + "!", {"one.py": SMALL + "limit = 1\n"})
    repo.stage({"one.py": LARGE, "jitguard.toml": "[fixes]\nignore = ['(a+)+$']\n[hook]\ncatch_up_seconds = 1"})
    result = repo.spawn("hook")
    assert (result.code, result.err) == (0, "")
    assert "the typical risk" in result.out and "the rules ran out of time" in result.out


def test_output_that_cannot_be_encoded_or_written_does_not_block(repo):
    allow_a_slow_hook(repo)
    repo.stage({"日本.py": SMALL})
    assert "\\u65e5" in repo.spawn("hook", PYTHONIOENCODING="cp1252").out
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        assert subprocess.run([sys.executable, "-m", "jitguard", "hook"], cwd=repo.path, stdout=closed).returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no /dev/full")
@pytest.mark.parametrize("command", ["hook", "-C . hook", "pre-push --base HEAD~ <pushed", "pre-push <pushed"])
@pytest.mark.parametrize("streams", [">&- 2>&-", ">/dev/full 2>/dev/full"])
def test_closed_and_full_streams_do_not_block(repo, command, streams):
    repo.commit("Start")
    head = repo.commit("Add", {"one.py": SMALL})
    repo.stage({"two.py": SMALL, "pushed": f"refs/heads/main {head} refs/heads/main {'0' * 40}\n"})
    assert repo.process("sh", "-c", f'"$0" -P -m jitguard {command} {streams}', sys.executable).code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pipe that does not wait")
def test_a_pipe_that_nobody_reads_does_not_hold_the_commit(repo):
    repo.stage({"one.py": SMALL})
    reader, writer = os.pipe()
    with open(reader, "rb"), open(writer, "wb", buffering=0) as full:
        os.set_blocking(writer, False)
        while full.write(b"x" * 4096):
            pass
        os.set_blocking(writer, True)
        command = [sys.executable, "-P", "-m", "jitguard", "hook"]
        assert subprocess.run(command, cwd=repo.path, stdout=full, stderr=full, timeout=60).returncode == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [(SMALL.encode("utf-16"), "not text"), (b"x = 1\n" * 700_000, "over 4 MB"), (b"x = 1\n" * 50_001, "50,000 new")],
    ids=["utf-16", "large", "long"],
)
def test_what_could_not_be_read_is_named_and_never_low(repo, content, cause):
    repo.stage({"unread.py": content, "tiny.py": "tiny = 1\n"})
    found = repo.json("check")
    assert found["level"] != "low"
    assert [(file["path"], cause in file["cause"]) for file in found["unread"]] == [("unread.py", True)]
    assert "could not read unread.py" in repo.jitguard("hook").out


def test_a_very_deep_path(repo):
    blob = repo.git("hash-object", "-w", "--stdin", stdin=SMALL.encode())
    repo.git("update-index", "--add", "--cacheinfo", f"100644,{blob},{'d/' * 1500}deep.py")
    assert repo.json("check")["status"] == "scored"
