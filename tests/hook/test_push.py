import sys

import pytest

from tests.pull_requests import RISKY, ROOT, SMALL, START, path_with_jitguard, write_script
from tests.repos import Repo

HOOK = (ROOT / "hooks/pre-push").read_text()


@pytest.fixture
def push(repo, tmp_path):
    remote = Repo.create(tmp_path / "remote", "--bare")
    repo.commit("Start", START)
    repo.git("remote", "add", "origin", str(remote.path))
    repo.git("push", "--quiet", "origin", "main")

    def push(*refs, block=False):
        write_script(repo.path / ".git/hooks/pre-push", HOOK.replace('"$@"', '--block "$@"') if block else HOOK)
        return repo.process("git", "push", "--quiet", "origin", *refs, PATH=path_with_jitguard(tmp_path / "bin"))

    return push


def publish(repo, remote_branch):
    repo.git("update-ref", f"refs/remotes/{remote_branch}", "HEAD")


def test_each_pushed_branch_is_judged_and_goes_through(repo, push):
    repo.git("switch", "--quiet", "--create", "big")
    repo.commit("Add jobs", RISKY)
    repo.commit("Describe jobs", {"README.md": "Jobs\n"})
    repo.git("switch", "--quiet", "main")
    repo.commit("Add a limit", SMALL)
    result = push("big", "main")
    assert result.code == 0 and "above the limit" in result.out and "small.py" in result.out


@pytest.mark.parametrize("holder", ["upstream/main", "origin/develop", "origin/release/2", "origin/topic"])
def test_what_any_remote_has_is_not_new(repo, push, holder):
    repo.commit("Add jobs", RISKY)
    publish(repo, holder)
    head = repo.commit("Add a limit", SMALL)
    result = push("main:topic", block=True)
    assert (result.code, "small.py" in result.out, "big0.py" in result.out) == (0, True, False)
    assert result.out.startswith(f"jitguard: topic at {head[:10]}, compared with {holder}\n")


def test_a_squash_merged_parent_whose_branch_is_gone_is_not_new(repo, push):
    repo.git("switch", "--quiet", "--create", "stacked")
    repo.commit("Add jobs", RISKY)
    repo.commit("Add a limit", SMALL)
    repo.git("switch", "--quiet", "main")
    repo.commit("Add jobs (#1)", RISKY)
    publish(repo, "origin/main")
    result = push("stacked", block=True)
    assert (result.code, "small.py" in result.out, "big0.py" in result.out) == (0, True, False)


def test_a_plain_sync_says_nothing(repo, push):
    repo.commit("Add jobs", RISKY)
    publish(repo, "upstream/main")
    assert push("main", block=True) == (0, "", "")


def test_the_trunks_newest_settings_apply(repo, push):
    repo.commit("Allow anything", {"jitguard.toml": "[gate]\nfail_above = 100\n"})
    publish(repo, "origin/trunk")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    repo.git("reset", "--quiet", "--hard", "HEAD~")
    repo.commit("Add jobs", RISKY)
    result = push("main:topic", block=True)
    assert (result.code, "compared with origin/trunk" in result.out) == (0, True)


@pytest.mark.parametrize("own", [{}, {"before.py", "after.py"}])
def test_merging_published_work_adds_only_the_branchs_own_commits(repo, push, own):
    repo.git("branch", "topic")
    repo.commit("Add jobs", RISKY)
    assert push("main").code == 0
    repo.git("switch", "--quiet", "topic")
    repo.commit("Add a limit", SMALL)
    assert push("topic").code == 0
    if own:
        repo.commit("Add one", {"before.py": "before = 1\n"})
    repo.merge("main")
    if own:
        repo.commit("Add another", {"after.py": "after = 1\n"})
    result = push("topic", block=True)
    assert (result.code, result.err) == (0, "")
    assert {name for name in ("before.py", "after.py", "small.py", "big0.py") if name in result.out} == set(own)


def test_base_judges_the_whole_branch(repo, push):
    repo.commit("Add jobs", RISKY)
    publish(repo, "origin/topic")
    result = repo.jitguard("pre-push", "--block", "--base", "origin/main", PRE_COMMIT="1")
    assert (result.code, "compared with origin/main" in result.out) == (1, True)


def test_block_refuses_only_a_risky_branch(repo, push):
    repo.commit("Add a limit", SMALL)
    assert push("main", "main:old", block=True).code == 0
    repo.commit("Add jobs", RISKY)
    result = push("main", block=True)
    assert result.code == 1 and "push blocked" in result.out
    repo.git("tag", "v1")
    assert push("v1", ":old", block=True)[:2] == (0, "")


def test_its_own_failure_never_blocks(repo, push):
    repo.git("update-ref", "-d", "refs/remotes/origin/main")
    repo.commit("Add jobs", RISKY)
    result = push("main:new", block=True)
    assert result.code == 0 and "could not check this push" in result.err


def test_pre_commit_names_the_push_in_variables(repo, push):
    head = repo.commit("Add jobs", RISKY)
    repo.git("switch", "--quiet", "--detach", "HEAD^")
    result = repo.jitguard("pre-push", "--block", PRE_COMMIT="1", PRE_COMMIT_TO_REF=head)
    assert result.code == 1 and "big0.py" in result.out


def test_a_finding_alone_is_not_called_too_risky(repo, push):
    repo.commit("Configure", {"jitguard.toml": 'paths.critical = "*.py"\ngate.fail_on = "sensitive-change"\n'})
    publish(repo, "origin/main")
    repo.commit("Add a limit", SMALL)
    result = push("main")
    assert "the gate objects" in result.out and "too risky" not in result.out


def test_with_a_base_it_judges_head_from_a_script_too(repo, push):
    repo.commit("Add a limit", SMALL)
    by_hand, by_git = (
        repo.process("sh", "-c", f'"$0" -m jitguard pre-push --base origin/main {arguments} </dev/null', sys.executable)
        for arguments in ("", "origin ../remote")
    )
    assert "small.py" in by_hand.out
    assert (by_git.code, by_git.out) == (0, "")
