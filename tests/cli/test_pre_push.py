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


def test_each_pushed_branch_is_judged_whole_and_goes_through(repo, push):
    repo.git("switch", "--quiet", "--create", "big")
    repo.commit("Add jobs", RISKY)
    repo.git("push", "--quiet", "origin", "big")
    repo.commit("Describe jobs", {"README.md": "Jobs\n"})
    repo.git("switch", "--quiet", "main")
    repo.commit("Add a limit", SMALL)
    result = push("big", "main")
    assert result.code == 0 and "above the limit" in result.out and "small.py" in result.out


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
