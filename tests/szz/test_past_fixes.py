"""`history`: the fixes made at a place."""

import pytest

from jitguard.linking.kept import keep_links
from jitguard.linking.linked import Linking, linked_history
from jitguard.project import Project
from jitguard.szz.past_fixes import candidates
from tests.findings.shop import FAULTY, FIXED

SECOND = FIXED.replace("session.key)", "session.key, everywhere=True)")


@pytest.fixture(params=["store", "git"])
def source(request, monkeypatch):
    if request.param == "git":
        monkeypatch.setattr(candidates, "_MOST_MINED", 0)


def two_fixes(repo):
    start = repo.commit("Start", {"src/auth.py": FAULTY, "src/other.py": "x = f(1)\n", "main.py": "run()\n"})
    guard = repo.commit("Fix: reject expired tokens", {"src/auth.py": FIXED})
    log_out = repo.commit("Fix log-out on other devices\n\nFixes #12", {"src/auth.py": SECOND})
    return start, guard, log_out


def fixes_at(repo, place, *options):
    return [fix["commit"] for fix in repo.json("history", place, *options)["fixes"]]


def test_lines_a_file_and_a_folder_through_a_rename(repo, source):
    start, guard, log_out = two_fixes(repo)
    repo.git("mv", "src/auth.py", "src/log in.py")
    assert fixes_at(repo, "src/log in.py:3") == [guard]
    repo.commit("Rename the module")
    repo.commit("Add logging", {"src/log in.py": "log = logger()\n" + SECOND})
    outside = repo.commit("Fix crash at start", {"main.py": "run(safely=True)\n"})
    assert fixes_at(repo, "src/log in.py:4-5") == [guard]
    assert fixes_at(repo, "src/log in.py:1") == []
    assert fixes_at(repo, "src/log in.py") == fixes_at(repo, "src/") == [log_out, guard]
    assert fixes_at(repo, ".") == [outside, log_out, guard]
    assert fixes_at(repo, repo.path / "src/log in.py:12:5") == [log_out]
    (fix,) = repo.json("-C", "src", "history", "log in.py:12")["fixes"]
    assert (fix["issue"], fix["date"], [c["commit"] for c in fix["introducers"]]) == ("#12", "2020-09-15", [start])
    assert repo.jitguard("history", "src/log in.py:12").out.splitlines()[:3] == [
        "src/log in.py:12: 1 fix",
        f"  {log_out[:10]} 2020-09-15 Fix log-out on other devices [#12]",
        f"      traced to {start[:10]} 2020-09-13 Start",
    ]


def test_code_is_followed_into_another_file(repo):
    _, guard, _ = two_fixes(repo)
    check, log_out = SECOND.split("\n\n\n")
    repo.commit("Move the check", {"src/auth.py": log_out, "src/other.py": f"x = f(1)\n{check}\n"})
    assert fixes_at(repo, "src/other.py:4") == fixes_at(repo, "src/other.py") == [guard]


def test_lines_are_those_of_the_file_on_disk(repo, source):
    _, guard, _ = two_fixes(repo)
    repo.write({"src/auth.py": ("# one\n# two\n# three\n" + SECOND).replace("\n", "\r\n"), "new.py": "x = 1\n"})
    assert fixes_at(repo, "src/auth.py:6") == [guard]
    for place in ("src/auth.py:3", "new.py", "new.py:1"):
        assert repo.json("history", place)["notes"] == ["this is not committed yet, so it has no history"]


def test_only_real_fixes_of_this_branch_are_cited(repo, source):
    _, guard, log_out = two_fixes(repo)
    repo.commit("Fix typo in a comment", {"src/auth.py": "# Sessions.\n" + SECOND})
    repo.commit("feat: fix the length of sessions", {"src/auth.py": SECOND + "LENGTH = hours(8)\n"})
    unsure = repo.commit("Don't crash without a length", {"src/auth.py": SECOND + "LENGTH = hours(8) or 1\n"})
    repo.git("switch", "--quiet", "-c", "side")
    repo.commit("Fix the length", {"src/auth.py": SECOND + "LENGTH = hours(9) or 1\n"})
    assert len(fixes_at(repo, "src/auth.py")) == 3
    repo.git("switch", "--quiet", "main")
    assert fixes_at(repo, "src/auth.py") == [log_out, guard]
    assert [fix["commit"] for fix in repo.json("history", "src/auth.py")["likely_fixes"]] == [unsure]
    repo.write({"jitguard.toml": f'[links]\nveto = ["{guard[:8]}"]\n'})
    assert fixes_at(repo, "src/auth.py") == [log_out]


def test_a_fix_of_a_build_file_and_a_named_introducer(repo, source):
    start = repo.commit("Start", {"deploy.yml": "timeout: 1\n"})
    repo.commit("Wait longer", {"deploy.yml": "timeout: 2\n"})
    repo.commit(f'Fix lost jobs\n\nFixes: {start[:12]} ("Start")', {"deploy.yml": "timeout: 60\n"})
    (fix,) = repo.json("history", "deploy.yml")["fixes"]
    assert [commit["commit"] for commit in fix["introducers"]] == [start]


def test_a_trackers_word_makes_a_fix_sure_and_gives_its_issue(repo, tmp_path):
    repo.commit("Start", {"auth.py": FAULTY})
    fix = repo.commit("Don't crash on expired tokens (SHOP-7)", {"auth.py": FIXED})
    assert fixes_at(repo, "auth.py") == []
    issues = tmp_path / "issues.csv"
    issues.write_text(
        "Issue key,Issue Type,Summary,Status,Resolution,Created,Resolved\n"
        "SHOP-7,Bug,Expired tokens,Closed,Fixed,2020-09-13T20:00:00Z,2020-09-14T20:00:00Z\n"
    )
    with Project.open(repo.path) as project, linked_history(project, "HEAD", Linking([issues])) as (mined, links):
        keep_links(mined.history, links)
        mined.keep_fixes()
    assert [(found["commit"], found["issue"]) for found in repo.json("history", "auth.py")["fixes"]] == [
        (fix, "SHOP-7")
    ]


def test_after_train_the_traces_are_those_of_blame_and_the_limit_holds(trained):
    document = trained.json("history", "src", "--limit", "3")
    assert document["has_more"] and len(document["fixes"]) == 3
    for fix in document["fixes"]:
        assert {commit["commit"] for commit in fix["introducers"]} == trained.introducers(fix["commit"])
    everything = trained.git("log", "--format=%H", "--grep=^Fix", "--", "src").split()
    assert fixes_at(trained, "src", "--limit", "0") == everything


def test_a_shallow_clone_says_what_is_missing(repo, tmp_path):
    _, _, log_out = two_fixes(repo)
    document = repo.clone(tmp_path / "shallow", "--depth=2").json("history", "src/auth.py")
    assert [(fix["commit"], fix["traced"]) for fix in document["fixes"]] == [(log_out, False)]
    assert "--unshallow" in document["notes"][0]


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("gone.py", "no file or folder gone.py"),
        ("gone.py:3", "no file or folder gone.py "),
        ("src/auth.py:12", "line 12 is past the end of src/auth.py, which has 11 lines"),
        ("src/auth.py:0", "names no lines"),
        ("src/auth.py:5-2", "names no lines"),
        ("src:3", "is a folder"),
        ("../x", "outside this repository"),
    ],
)
def test_a_bad_place_names_its_cause(repo, place, cause):
    two_fixes(repo)
    result = repo.jitguard("history", place)
    assert result.code == 2 and cause in result.err
