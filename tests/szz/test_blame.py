"""The `blame` command: what it shows, lists of fixes, and odd commits."""

import json

import pytest

from tests.repos import Repo, build_buggy_history

BUGGY = "def total(price, count):\n    return price * (count + 1)\n"
FIXED = BUGGY.replace("+ 1", "+ 0")
BOTH = pytest.mark.parametrize("szz", ["ra", "ranked"])


@pytest.fixture
def story(repo):
    bug = repo.commit("Add cart", {"cart.py": BUGGY})
    repo.commit("Move cart", {"cart.py": None, "shop/cart.py": BUGGY})
    reformat = repo.commit("Tighten", {"shop/cart.py": BUGGY.replace(" * ", "*")})
    return bug, reformat, repo.commit(f"Fix total\n\nBroken since {bug[:8]}.", {"shop/cart.py": FIXED})


def test_the_text_gives_lines_reason_steps_and_what_the_message_says(repo, story):
    bug, reformat, fix = (oid[:10] for oid in story)
    assert repo.jitguard("blame", "HEAD").out.splitlines() == [
        f"fix {fix} 2020-09-16 Fix total",
        f"  introduced by {bug} 2020-09-13 Add cart",
        f"    the message says: Broken since {bug[:8]}.",
        "    wrote the line that the fix removes or changes",
        "      shop/cart.py:2  return price*(count + 1)",
        f"    stepped over {reformat} 2020-09-15 Tighten (formatting)",
    ]
    (line,) = repo.json("blame", "HEAD")["fixes"][0]["introducers"][0]["lines"]
    assert line["written_as"] == {"path": "cart.py", "line": 2}
    assert not (repo.path / ".git" / "jitguard").exists()


def test_a_commit_that_the_fix_does_not_descend_from_is_no_evidence(repo):
    repo.commit("Add cart", {"cart.py": BUGGY})
    original = repo.commit("Fix total", {"cart.py": FIXED})
    repo.git("switch", "-c", "stable", "HEAD~1")
    repo.git("cherry-pick", "-x", original)
    assert repo.json("blame", "HEAD")["fixes"][0]["named_in_message"] == []


def test_control_characters_in_code_stay_text(repo):
    repo.commit("Add \x1b[2J", {"cart.py": BUGGY.replace("1)", "1)  # \x1b[2J")})
    assert "\x1b" not in repo.jitguard("blame", repo.commit("Fix total", {"cart.py": FIXED})).out


@pytest.mark.parametrize("option", [(), ("--file",)])
def test_a_pyszz_list_may_cover_other_repositories(repo, story, tmp_path, option):
    bug, _, fix = story
    entries = [
        {"repo_name": "shop/cart", "fix_commit_hash": fix.upper(), "best_scenario_issue_date": "2020-09-13"},
        {"repo_name": "other/project", "fix_commit_hash": "f" * 40},
        {"fix_commit_hash": fix[:12], "earliest_issue_date": "2020-09-13T14:00:00+02:00"},
    ]
    (tmp_path / "fixes.json").write_text(json.dumps(entries), encoding="utf-8-sig")
    result = repo.jitguard("blame", *option, tmp_path / "fixes.json", "--format", "json")
    document = json.loads(result.out)
    timely, late = document["fixes"]
    assert [found["commit"] for found in timely["introducers"]] == [bug]
    assert (late["szz_introducers"], [found["commit"] for found in late["after_report"]]) == ([], [bug])
    assert document["skipped"] == ["f" * 40]
    assert "skipped 1 " in result.err


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[{", "not valid JSON"),
        ("[]", "holds no list"),
        ('[{"fix": "abcdef1"}]', "entry 1 has no commit id"),
        ('[{"fix_commit_hash": "abcdef1", "earliest_issue_date": "01/02/2020"}]', "cannot read the date"),
        ('[{"fix_commit_hash": "abcdef1"}]', "none of the listed fixes"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(repo, story, tmp_path, content, complaint):
    (tmp_path / "fixes.json").write_text(content)
    result = repo.jitguard("blame", tmp_path / "fixes.json")
    assert (result.code, result.out) == (2, "")
    assert complaint in result.err


@pytest.mark.parametrize(("arguments", "complaint"), [((), "no fix was given"), (("nowhere",), "unknown revision")])
def test_a_missing_fix_is_an_error(repo, story, arguments, complaint):
    result = repo.jitguard("blame", *arguments)
    assert result.code == 2
    assert complaint in result.err


@BOTH
def test_many_fixes_are_mined_and_get_the_same_answers(tmp_path, szz):
    repo = build_buggy_history(Repo.create(tmp_path / "many"), commits=150)
    fixes = repo.git("rev-list", "--grep=^Fix", "HEAD").split()
    singly = [repo.json("blame", fix, "--szz", szz)["fixes"][0] for fix in fixes[:4]]
    assert not (repo.path / ".git" / "jitguard").exists()
    assert repo.json("blame", *fixes, "--szz", szz)["fixes"][:4] == singly
    assert (repo.path / ".git" / "jitguard").exists()


@BOTH
def test_a_merge_is_taken_as_one_fix(repo, szz):
    bug = repo.commit("Add cart", {"cart.py": BUGGY})
    repo.git("switch", "-c", "mend")
    repo.commit("Try", {"cart.py": BUGGY.replace("+ 1", "+ 2")})
    repo.commit("Try again", {"cart.py": FIXED})
    repo.git("switch", "main")
    (found,) = repo.json("blame", repo.merge("mend"), "--szz", szz)["fixes"]
    assert [introducer["commit"] for introducer in found["introducers"]] == [bug]
    assert "this is a merge" in found["notes"][0]


@BOTH
def test_a_first_commit_has_no_introducer(repo, szz):
    (found,) = repo.json("blame", repo.commit("Add cart", {"cart.py": BUGGY}), "--szz", szz)["fixes"]
    assert found["introducers"] == []
    assert "first commit" in found["notes"][0]


@BOTH
@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_clones_oldest_commit_never_takes_the_blame(repo, story, tmp_path, szz, depth):
    result = repo.clone(tmp_path / "shallow", f"--depth={depth}").jitguard("blame", "HEAD", "--szz", szz)
    assert (result.code, result.out) == (2, "")
    assert "git fetch --unshallow" in result.err


def test_a_shallow_clone_answers_if_it_reaches_far_enough(repo, tmp_path):
    repo.commit("Start", {"notes.md": "one\n"})
    repo.commit("Go on", {"notes.md": "two\n"})
    bug = repo.commit("Add cart", {"cart.py": BUGGY})
    repo.commit("Fix total", {"cart.py": FIXED})
    assert repo.clone(tmp_path / "shallow", "--depth=3").introducers("HEAD") == {bug}


@BOTH
def test_a_fix_that_hits_the_bound_is_reported(repo, szz):
    repo.commit("Add table", {"table.py": "".join(f"row{n} = {n}\n" for n in range(2_100))})
    fix = repo.commit("Fix table", {"table.py": "rows = range(2_100)\n"})
    (found,) = repo.json("blame", fix, "--szz", szz)["fixes"]
    assert found["bounded"]
    assert len(found["introducers"]) == 1
    assert "the answer is partial" in repo.jitguard("blame", fix, "--szz", szz).out


@BOTH
def test_a_missing_version_is_reported(repo, szz):
    repo.commit("Add cart", {"cart.py": BUGGY})
    lost = repo.git("rev-parse", "HEAD:cart.py")
    repo.commit("Describe", {"cart.py": "# Totals\n" + BUGGY})
    fix = repo.commit("Fix total", {"cart.py": "# Totals\n" + FIXED})
    (repo.path / ".git" / "objects" / lost[:2] / lost[2:]).unlink()
    (found,) = repo.json("blame", fix, "--szz", szz)["fixes"]
    assert "the history of cart.py could not be read in full" in found["notes"]
