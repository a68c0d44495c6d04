"""Every sentence about a change is true."""

import pytest

from jitguard import __version__
from jitguard.model.storage import load_starter
from jitguard.review.scoring import level_of
from tests.repos import allow_a_slow_hook, branchy_function

CODE = branchy_function("load", 12)


def reasons(repo, path, before, after):
    repo.commit("Start", {path: before})
    repo.stage({path: after})
    return repo.json("check")["reasons"]


def repeated(line):
    return "".join(line.replace("N", str(number)) + "\n" for number in range(12))


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.js", "select.options[N] = Symbol.for(match[N], guard.case);"),
        ("a.py", "match = select(when, N)"),
        ("a.js", "label({for: N, if: shown, case: upper});"),
        ("a.swift", "func titleN(for state: State) { set(title, for: .normal) }"),
        ("a.kt", "run(case, N)"),
        ("a.rs", "impl Load for PartN { const SIZE: u8 = N; }"),
    ],
)
def test_a_name_is_no_keyword(repo, path, line):
    assert not any("branch" in why or "loop" in why for why in reasons(repo, path, "", repeated(line)))


def test_branches_are_counted_as_a_reader_would(repo):
    line = "if (rows[N] > limit) { show(N); } else if (rows[N]) { hide(N); } else { rows.map(skip); }"
    assert "24 new branches" in reasons(repo, "a.js", "", repeated(line))


def test_a_rewritten_condition_is_no_new_branch(repo):
    assert not any("branch" in why for why in reasons(repo, "a.py", CODE, CODE.replace(" and load_ready(items)", "")))


@pytest.mark.parametrize(
    ("path", "text", "entry"),
    [
        ("a.go", 'package a\n\nimport (\n\t"fmt"\n@)\n', '\t"os"\n\tweb "net/http"\n'),
        ("a.py", "from cart import (\n    total,  # (in cents)\n@)\n", "    fee,\n    tax as rate,\n"),
        ("a.ts", "import {\n  total,\n@} from './cart';\n", "  fee,\n  type Tax,\n"),
        ("a.rs", "use cart::{\n    total,\n@};\n", "    fee::{Flat, Share},\n    tax,\n"),
    ],
)
def test_entries_of_an_import_list_are_no_new_code(repo, path, text, entry):
    said = reasons(repo, path, text.replace("@", ""), text.replace("@", entry))
    assert said == ["no new code: only changes comments, imports or layout"]


@pytest.mark.parametrize(("path", "line"), [("a.go", "from := clamp(a)"), ("a.py", "package = 1"), ("a.js", "use (a)")])
def test_a_name_is_no_import(repo, path, line):
    assert reasons(repo, path, "", f"{line}\n") == ["1 new line of production code"]


def test_a_change_of_mode_is_no_rename(repo):
    repo.commit("Start", {"a.py": CODE})
    repo.git("update-index", "--chmod=+x", "a.py")
    assert repo.json("check")["reasons"] == ["no new code: only changes file modes"]


def test_a_deleted_test_is_mentioned(repo):
    assert reasons(repo, "tests/test_a.py", CODE, None) == ["only tests changed: deletes 1 test file"]


def test_a_fix_and_its_backport_are_one_fix(repo):
    repo.commit("Start", {"a.py": CODE})
    repo.git("branch", "stable")
    fixed = CODE.replace("rate(3)", "rate(4)")
    repo.commit("Fix the rate", {"a.py": fixed})
    repo.git("switch", "--quiet", "stable")
    repo.commit("[1.x] Fix the rate (#2)", {"a.py": fixed})
    repo.git("switch", "--quiet", "main")
    repo.merge("stable")
    repo.json("train")
    repo.stage({"a.py": fixed + "y = 1\n"})
    assert repo.json("check")["review_order"][0]["fixes_in_past_year"] == 1


@pytest.mark.parametrize("kind", ["starter", "trained"])
def test_a_risk_that_prints_as_typical_is_low(kind):
    starter = load_starter()
    model = starter._replace(kind=kind, changes=starter.changes._replace(base_rate=0.18))
    assert (level_of(model, 0.184, 70), level_of(model, 0.2, 70)) == ("low", "medium")


def test_unstaged_edits_are_mentioned(repo):
    repo.commit("Start", {"a.py": CODE})
    assert repo.json("check")["reasons"] == ["nothing changed"]
    repo.write({"a.py": "x = 1\n"})
    assert "nothing is staged" in repo.jitguard("check").out


def test_an_amendment_is_scored_with_the_commit_that_it_amends(repo):
    allow_a_slow_hook(repo)
    repo.commit("Start", {"a.py": "x = 1\n"})
    repo.commit("Add", {"b.py": "".join(branchy_function(f"part{n}", 12) for n in range(40))})
    repo.spawn("install")
    repo.stage({"a.py": "x = 2\n"})
    said = repo.process("git", "commit", "--amend", "--no-edit").err
    assert said.splitlines()[0] == repo.jitguard("check", "HEAD").out.splitlines()[0]
    assert "HIGH" in said and "whole amended commit" in said


def test_paths_open_from_the_users_folder(repo):
    allow_a_slow_hook(repo)
    deep = "src/" + "a-long-folder/" * 6 + "a.py"
    repo.spawn("install")
    repo.stage({deep: "x = 1\n", "docs/a.md": "Hello\n"})
    assert f" {deep}:1 " in repo.jitguard("check").out
    assert f" ../{deep}:1 " in repo.jitguard("-C", "docs", "check").out
    assert f" ../{deep}:1" in repo.process("git", "-C", "docs", "commit", "-m", "Add").err


@pytest.mark.parametrize(
    "command", ["check HEAD", "rank HEAD~..HEAD", "gate --base HEAD~", "blame HEAD", "links", "train"]
)
def test_documents_carry_the_version(repo, command):
    repo.commit("Start", {"a.py": "x = 1\n"})
    repo.commit("Fix x", {"a.py": "x = 2\n"})
    assert repo.json(*command.split())["jitguard_version"] == __version__


def test_moving_code_to_the_tests_is_more_than_a_change_of_tests(repo):
    repo.commit("Start", {"app.py": CODE})
    repo.stage({"app.py": None, "tests/app.py": CODE})
    assert repo.json("check")["reasons"] == ["moves 1 file to the tests, and adds no production code"]
