"""Bad input: exit 2, the cause and the next step on stderr, and no traceback."""

import pytest

from tests.repos import Repo

COMMANDS = ["train", "check", "rank A..B", "blame HEAD", "links", "dataset", "install", "uninstall", "export m.json"]


def assert_refused(result, *words):
    assert (result.code, result.out) == (2, "")
    assert result.err.count("\n") == 1
    assert "internal error" not in result.err
    for word in words:
        assert word in result.err


@pytest.mark.parametrize("command", COMMANDS)
def test_outside_a_repository(tmp_path, command):
    assert_refused(Repo(tmp_path).jitguard(*command.split()), "not in a git repository", "-C PATH")


@pytest.mark.parametrize("command", ["train", "check HEAD", "rank ..", "blame HEAD", "links", "dataset"])
def test_without_commits(repo, command):
    assert_refused(repo.jitguard(*command.split()), "no commits yet", "Make a commit")


@pytest.mark.parametrize("name", ["nope", "HEAD~9", "HEAD:a.py", "HEAD^{tree}", "@{u}", "HEAD@{9}", "a\nb", "0" * 40])
def test_an_unknown_revision(repo, name):
    repo.commit("Start", {"a.py": "a = 1\n"})
    for command in (["check", name], ["blame", name], ["train", "--rev", name], ["rank", f"{name}..HEAD"]):
        assert_refused(repo.jitguard(*command), "unknown revision", "Check the name")


def test_a_revision_is_never_an_option_to_git(repo):
    repo.commit("Start")
    assert_refused(repo.jitguard("train", "--rev=--output=written"), "unknown revision")
    assert not (repo.path / "written").exists()


def test_tags_and_a_file_named_like_a_branch(repo):
    oid = repo.commit("Start", {"main": "text\n", "a.py": "a = 1\n"})
    repo.git("tag", "-a", "-m", "Release", "v1")
    assert repo.json("check", "v1") == repo.json("check", "main") == repo.json("check", oid[:8])


def test_ranges_that_are_none(repo):
    repo.commit("Start")
    repo.git("switch", "--quiet", "--orphan", "other")
    repo.commit("Start again")
    assert_refused(repo.jitguard("rank", "main"), "A..B")
    assert_refused(repo.jitguard("check", "main..other"), "no common ancestor")


@pytest.mark.parametrize(
    ("text", "word"), [("[train]\nszzz = 'b'", "train.szz"), ("order = 3", "cbs"), ("= broken", "TOML")]
)
def test_a_bad_setting(repo, text, word):
    repo.commit("Start", {"jitguard.toml": text})
    for command in ("train", "check"):
        assert_refused(repo.jitguard(command), "jitguard.toml", word)


def test_unresolved_conflicts(repo):
    repo.commit("Start", {"a.py": "a = 1\n"})
    second = repo.commit("Second", {"a.py": "a = 2\n"})
    repo.commit("Third", {"a.py": "a = 3\n"})
    assert repo.process("git", "revert", second).code == 1
    assert_refused(repo.jitguard("check"), "conflicts", "git add")


def test_an_output_that_cannot_be_written(trained):
    assert_refused(trained.jitguard("gate", "--base", "HEAD~1", "-o", "absent/gate.md"), "gate.md", "Check the path")


@pytest.mark.parametrize("command", ["dataset", "report"])
def test_a_bad_output_is_refused_before_the_work(repo, command):
    repo.commit("Start", {"bugs.csv": "key,type\n"})
    assert_refused(repo.jitguard(command, "-o", "absent/result"), "no folder absent")
    assert_refused(repo.jitguard(command, "--issues", "bugs.csv", "-o", "bugs.csv"), "replace the input")
    assert repo.read("bugs.csv") == "key,type\n"


@pytest.mark.parametrize("command", ["check", "rank HEAD~1..", "gate --base HEAD~1"])
def test_a_mistyped_model_is_not_replaced_by_the_starter(repo, command):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.commit("Edit", {"a.py": "a = 2\n"})
    assert_refused(repo.jitguard(*command.split(), "--model", "nope.json"), "no model at nope.json")


def test_without_git(repo, tmp_path):
    assert_refused(repo.jitguard("check", PATH=str(tmp_path)), "git was not found")
