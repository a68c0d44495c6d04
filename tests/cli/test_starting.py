"""Where users start jitguard, and what it tells them first."""

import re


def test_settings_in_a_subfolder_are_named(repo):
    repo.commit(
        "Start",
        {
            "apps/jitguard.toml": "",
            "apps/web/pyproject.toml": "[tool.jitguard.hook]\nblock_above = 0.5\n",
            "apps/web/src/pyproject.toml": '[project]\ndependencies = [\n  "jitguard",\n]\n',
        },
    )
    result = repo.jitguard("-C", "apps/web/src", "check")
    assert result.code == 0
    assert re.findall(r"settings in (\S+) are ignored", result.err) == ["apps/web/pyproject.toml", "apps/jitguard.toml"]
    assert repo.jitguard("check").err == ""


def test_jujutsu_without_a_git_folder_is_told_what_to_do(repo, tmp_path):
    for folder in (tmp_path / "alone", repo.path / "inside"):
        (folder / ".jj/repo").mkdir(parents=True)
        (folder / "src").mkdir()
        result = repo.jitguard("-C", folder / "src", "check")
        assert result.code == 2 and "jj git colocation enable" in result.err
    repo.write({"second/.jj/repo": "../../.jj/repo"})
    assert "main workspace" in repo.jitguard("-C", "second", "check").err


def test_install_offers_the_next_step(repo, trained):
    repo.commit("Start", {"a.py": "x = 1\n"})
    assert "Next: run `jitguard train`" in repo.jitguard("install").out
    assert "jitguard train" not in trained.jitguard("install").out
    (repo.path / ".jj/repo").mkdir(parents=True)
    assert "jj runs no git hooks" in repo.jitguard("install").out


def test_help_groups_the_commands_by_who_uses_them(repo):
    text = repo.jitguard("--help").out
    words = ("To set up", "install", "For developers", " history ", "For reviewers", "gate", "For researchers", "study")
    assert re.search(".*".join(words), text, re.DOTALL)
