"""`rank` for a release: each commit's reasons and findings, and what is still open."""

import pytest
from markdown_it import MarkdownIt

from tests.findings.shop import FAULTY, with_fix
from tests.repos import branchy_function

RATE = "def rate(total, count):\n    share = total / count\n    return round(share, 2)\n"
SAFE_RATE = RATE.replace("total / count", "total / max(count, 1)")


def by_commit(repo, commits="v1..v2"):
    return {commit["commit"]: commit for commit in repo.json("rank", commits)["commits"]}


def sequels(repo, commits="v1..v2"):
    found = by_commit(repo, commits).items()
    return {oid: (c["fixed_by"], c["reverted_by"]) for oid, c in found if c["fixed_by"] or c["reverted_by"]}


def revert(repo, *arguments):
    repo.git("revert", "--no-edit", *arguments)
    repo.now += 60
    return repo.git("rev-parse", "HEAD")


@pytest.fixture(params=["repo", "trained"])
def project(request):
    """With and without a store, at the tag v1."""
    repo = request.getfixturevalue(request.param)
    repo.commit("Start", {"old.py": RATE.replace("rate", "old_rate")})
    repo.git("tag", "v1")
    return repo


def test_fixes_and_reverts_count_up_to_head(project):
    buggy = project.commit("Add rates", {"rate.py": RATE})
    unwanted = project.commit("Add jobs", {"jobs.py": branchy_function("job", 3)})
    project.commit("Add tasks", {"tasks.py": branchy_function("task", 3)})
    undoing = revert(project, unwanted)
    project.git("tag", "v2")
    fix = project.commit("Fix division by zero", {"rate.py": SAFE_RATE})
    project.commit("Fix the old crash", {"old.py": SAFE_RATE.replace("rate", "old_rate")})
    project.commit("Allow more tasks", {"tasks.py": branchy_function("task", 3).replace("limit + 1", "limit + 9")})
    assert sequels(project) == {buggy: ([fix], []), unwanted: ([], [undoing])}

    still_open, _, settled = project.jitguard("rank", "v1..v2").out.partition("Already fixed or reverted")
    assert "Add tasks" in still_open and "Add rates" not in still_open and "3 new branches" in still_open
    assert f'fixed by {fix[:10]} "Fix division by zero"' in settled and f"reverted by {undoing[:10]}" in settled
    assert "4 commits: 2 already fixed or reverted, 2 still open" in settled

    project.git("switch", "--quiet", "--detach", "v1")
    assert sequels(project) == {unwanted: ([], [undoing])}


def test_a_fix_or_revert_that_was_taken_back_leaves_the_commit_open(project):
    project.commit("Add rates", {"rate.py": RATE})
    returning = project.commit("Add jobs", {"jobs.py": branchy_function("job", 3)})
    project.git("tag", "v2")
    revert(project, project.commit("Fix division by zero", {"rate.py": SAFE_RATE}))
    revert(project, revert(project, returning))
    assert sequels(project) == {}


def test_a_fix_that_names_its_cause_is_believed(project):
    project.commit("Add rates", {"rate.py": RATE})
    cause = project.commit("Allow empty groups", {"groups.py": "SMALLEST = 0\n"})
    project.git("tag", "v2")
    fix = project.commit(f'Guard the rate\n\nFixes: {cause[:12]} ("Allow empty groups")', {"rate.py": SAFE_RATE})
    assert sequels(project) == {cause: ([fix], [])}


def test_merged_branches_are_followed(project):
    project.git("switch", "--quiet", "--create", "jobs")
    unwanted = project.commit("Add jobs", {"jobs.py": branchy_function("job", 3)})
    project.git("switch", "--quiet", "main")
    buggy = project.commit("Add rates", {"rate.py": RATE})
    merge = project.merge("jobs")
    project.git("tag", "v2")
    project.git("switch", "--quiet", "--create", "repair", buggy)
    fix = project.commit("Fix division by zero", {"rate.py": SAFE_RATE})
    project.git("switch", "--quiet", "main")
    project.merge("repair")
    undoing = revert(project, "-m1", merge)
    assert sequels(project) == {buggy: ([fix], []), unwanted: ([], [undoing])}


def test_a_vetoed_fix_does_not_count(project):
    project.commit("Add rates", {"rate.py": RATE})
    project.git("tag", "v2")
    fix = project.commit("Fix division by zero", {"rate.py": SAFE_RATE})
    project.write({"jitguard.toml": f'[links]\nveto = ["{fix}"]\n'})
    assert sequels(project) == {}


def test_a_shallow_clone_is_enough_and_no_store_is_left(repo, tmp_path):
    repo.commit("Start", {"a.py": "A = 1\n"})
    repo.commit("Go on", {"a.py": "A = 2\n"})
    buggy = repo.commit("Add rates", {"rate.py": RATE})
    fix = repo.commit("Fix division by zero", {"rate.py": SAFE_RATE})
    assert sequels(repo, "HEAD~2..") == sequels(repo.clone(tmp_path / "clone", "--depth=3"), "HEAD~2..")
    assert sequels(repo, "HEAD~2..") == {buggy: ([fix], [])} and not (repo.path / ".git/jitguard").exists()


def test_reasons_and_findings_are_those_of_check(project):
    with_fix(project)
    project.commit(
        "Add two rates", {"rate.py": RATE, "copy.py": RATE, "use.py": "from rate import rate\n\nrate(1, 2)\n"}
    )
    project.commit("Fix division by zero", {"rate.py": SAFE_RATE})
    project.commit("Rename", {"rate.py": SAFE_RATE.replace("def rate", "def share_of")})
    project.commit("Simplify", {"auth.py": FAULTY})
    for number in range(3):
        project.commit("Add more", {"auth.py": project.read("auth.py") + branchy_function(f"more{number}", 4)})
    ranked = by_commit(project, "v1..")
    for oid, commit in ranked.items():
        checked = project.json("check", oid)
        assert (commit["reasons"], commit["findings"]) == (checked["reasons"], checked["findings"])
    assert any(commit["findings"] for commit in ranked.values())


def test_workers_give_what_one_process_does(trained, monkeypatch):
    with_fix(trained)
    trained.commit("Simplify", {"auth.py": FAULTY})
    alone = trained.json("rank", "HEAD~12..")
    monkeypatch.setattr("jitguard.review.ranking.batch_size", lambda commits: 4)
    assert trained.json("rank", "HEAD~12..") == alone


def test_a_long_range_mines_the_history_and_says_the_same(repo, monkeypatch):
    with_fix(repo)
    repo.commit("Simplify", {"auth.py": FAULTY})
    without_store = repo.json("rank", "HEAD~2..")
    monkeypatch.setattr("jitguard.review.ranking._LEAST_FOR_STORE", 2)
    assert repo.json("rank", "HEAD~2..") == without_store and (repo.path / ".git/jitguard").exists()


def test_markdown_leads_with_open_warnings_and_links_to_the_remote(repo):
    fix = with_fix(repo)
    repo.git("tag", "v1")
    repo.git("remote", "add", "origin", "https://user:secret@gitlab.com/team/sub/app.git")
    buggy = repo.commit("Add <b>rates</b> for @all", {"rate.py": RATE})
    undoing = repo.commit("Simplify", {"auth.py": FAULTY})
    repo.commit("Fix division by zero", {"rate.py": SAFE_RATE})
    text = repo.jitguard("rank", "v1..", "--format", "markdown").out
    shown, _, folded = MarkdownIt().render(text).partition("<details>")
    pages = "https://gitlab.com/team/sub/app/-"
    assert f'"{pages}/blob/{undoing}/auth.py#L3"' in shown and f'"{pages}/commit/{fix}"' in shown
    assert buggy not in shown and "<code>Add &lt;b&gt;rates&lt;/b&gt; for @all</code>" in folded
    assert "secret" not in text
