"""What old and odd histories hold."""

import os
import sys

import pytest

from tests.git.story import BUGGY, FIXED, GOOD, buggy, findings, rows, tell
from tests.repos import DAY


def rewrite_head(repo, author, extra=b"", message=b"Add area\n"):
    """Give HEAD a header that git itself would no longer write."""
    tree, parent = repo.git("rev-parse", "HEAD^{tree}", "HEAD^").encode().split()
    committer = b"dev <dev@example.com> %d +0000" % repo.now
    raw = b"tree %b\nparent %b\nauthor %b\ncommitter %b\n%b\n%b" % (tree, parent, author, committer, extra, message)
    oid = repo.git("hash-object", "-t", "commit", "-w", "--literally", "--stdin", stdin=raw)
    repo.git("update-ref", "HEAD", oid)
    return oid


@pytest.mark.parametrize(
    "header",
    [
        (b"dev <> 1600000000 +0000",),
        (b" <> 1600000000 +0000",),
        (b"no brackets 1600000000 +0000",),
        (b"dev <d@example.com> -5000 +0000",),
        (b"dev <d@example.com> 99999999999999999999 +9999999",),
        (b"dev <d@example.com>",),
        (b"d\xe9v <d\xe9v@example.com> 1600000000 +0000", b"", b"Caf\xe9\n"),
        (b"d\xe9v <d@example.com> 1600000000 +0000", b"encoding ISO-8859-1\n", b"Caf\xe9\n"),
        (b"d\xe9v <d@example.com> 1600000000 +0000", b"encoding nonsense\n", b"Caf\xe9\n"),
        (b"d\xe9v <d@example.com> 1600000000 +0000", b"encoding UTF-8\n", b"Caf\xe9\n"),
        (b"dev <d@example.com> 1600000000 +0000", b"", b""),
        (b"dev <d@example.com> 1600000000 +0000", b"", b"Add\0area\n"),
    ],
)
def test_odd_commit_headers(repo, header):
    repo.commit("Start", {"a.py": GOOD})
    repo.commit("Add area", {"a.py": BUGGY})
    bug = rewrite_head(repo, *header)
    fix = repo.commit("Fix wrong area", {"a.py": FIXED})
    assert repo.introducers(fix) == buggy(repo) == {bug}
    assert repo.json("check", bug)["metrics"]["la"] == 2
    assert repo.jitguard("blame", fix).code == 0


def test_people_without_an_address_are_told_apart_by_name(repo):
    for number, name in enumerate(["one", "two", "one"]):
        repo.commit("Change", {"a.py": f"a = {number}\n"}, author=f"{name} <>")
    assert [(row["exp"], row["ndev"]) for row in rows(repo)] == [(0, 0), (0, 1), (1, 2)]


def test_a_new_mailmap_regroups_authors_in_any_letter_case(repo):
    repo.commit("One", {"a.py": "a = 1\n"}, author="dev <Old@Example.com>")
    repo.commit("Two", {"a.py": "a = 2\n"}, author="dev <new@example.com>")
    assert rows(repo)[1]["exp"] == 0
    repo.commit("Map", {".mailmap": "# people\r\ndev <NEW@example.com> <old@example.COM>\r\n"})
    assert rows(repo)[1]["exp"] == 1


ODD_PATHS = ["src/plan U.py", "src/-dash *[x].py", 'src/a"b\\c\td.py', "src/a\ndiff --git b.py", "src/日本.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these names")
@pytest.mark.parametrize("path", [*ODD_PATHS, os.fsdecode(b"src/caf\xe9.py")], ids=ascii)
def test_odd_paths(repo, plain, path):
    bug, fix = tell(repo, path)
    assert repo.introducers(fix) == {bug}
    assert findings(repo, path) == plain
    assert repo.json("check")["review_order"][0]["path"] == path
    assert repo.jitguard("hook").err == ""


def test_a_path_that_ends_like_a_conflict_is_none(repo):
    repo.stage({"plan U": "text\n", "a.py": GOOD})
    assert repo.json("check")["status"] == "scored"


def test_crlf(repo, plain):
    bug, fix = tell(repo, newline="\r\n")
    assert repo.introducers(fix) == {bug}
    assert findings(repo, newline="\r\n") == plain


def test_only_a_line_feed_ends_a_line_and_bytes_need_not_be_utf8(repo):
    head = b"# caf\xe9\r# \x0c\x0b\x1c\xc2\x85\xe2\x80\xa8\nname = '\xff'\n"
    repo.commit("Start", {"a.py": head + GOOD.encode()})
    bug = repo.commit("Add area", {"a.py": head + BUGGY.encode().rstrip()})
    fix = repo.commit("Fix wrong area", {"a.py": head + FIXED.encode()})
    assert repo.introducers(fix) == buggy(repo) == {bug}
    assert [row["la"] for row in rows(repo)] == [2 + GOOD.count("\n"), 2, 1]


def test_a_symlink_is_not_source(repo):
    repo.commit("Start", {"a.py": GOOD})
    (repo.path / "link.py").symlink_to("a.py")
    repo.stage({})
    assert repo.json("check")["status"] == "skipped"
    repo.commit("Link")
    (repo.path / "link.py").unlink()
    bug = repo.commit("Make it a file", {"link.py": BUGGY})
    fix = repo.commit("Fix wrong area", {"link.py": FIXED})
    assert repo.introducers(fix) == buggy(repo) == {bug}


def test_an_octopus_of_thirty_branches(repo):
    lines = [f"value{n} = {n}\n" for n in range(120)]
    repo.commit("Start", {"a.py": "".join(lines)})
    tips = []
    for n in range(30):
        repo.git("switch", "--quiet", "--detach", "main")
        tips.append(repo.commit(f"Raise {n}", {"a.py": "".join(lines).replace(f" = {4 * n}\n", " = high\n")}))
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "-m", "Merge them all", *tips)
    fix = repo.commit("Fix wrong value", {"a.py": repo.read("a.py").replace("value112 = high", "value112 = 0")})
    assert repo.introducers(fix) == buggy(repo) == {tips[28]}


def test_a_merge_of_a_rename_with_an_edit(repo):
    repo.commit("Start", {"old.py": GOOD})
    repo.git("switch", "--quiet", "-c", "side")
    bug = repo.commit("Add area", {"old.py": BUGGY})
    repo.git("switch", "--quiet", "main")
    repo.commit("Rename", {"old.py": None, "new.py": GOOD})
    repo.merge("side")
    fix = repo.commit("Fix wrong area", {"new.py": FIXED})
    assert repo.introducers(fix) == buggy(repo) == {bug}


def test_several_roots(repo):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.git("switch", "--quiet", "--orphan", "other")
    bug = repo.commit("Start elsewhere", {"b.py": BUGGY})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--allow-unrelated-histories", "-m", "Join", "other")
    fix = repo.commit("Fix wrong area", {"b.py": FIXED})
    assert repo.introducers(fix) == buggy(repo) == {bug}
    assert [(row["ld"], row["exp"]) for row in rows(repo) if row["commit"] == bug] == [(0, 0)]


def test_a_clock_that_runs_backwards(repo):
    commits = []
    for message, text in [("Start", GOOD), ("Add area", BUGGY), ("Fix wrong area", FIXED)]:
        commits.append(repo.commit(message, {"a.py": text}))
        repo.now -= 400 * DAY
    assert buggy(repo) == {commits[1]}
    table = {row["commit"]: row for row in rows(repo)}
    assert [table[oid]["exp"] for oid in commits] == [0, 1, 2]
    assert all(0 <= row["rexp"] <= row["exp"] for row in table.values())


@pytest.mark.parametrize("how", ["replace --graft", "grafts file", "replace"])
def test_replaced_history_is_read_as_git_shows_it_even_after_training(repo, how):
    start = repo.commit("Start", {"a.py": GOOD})
    bug = repo.commit("Add area", {"a.py": BUGGY})
    later = repo.commit("Add a tool", {"b.py": "b = 1\n"})
    fix = repo.commit("Fix wrong area", {"a.py": FIXED})
    assert buggy(repo) == {bug}
    if how == "replace --graft":
        repo.git("replace", "--graft", later, start)
    elif how == "grafts file":
        repo.write({".git/info/grafts": f"{later} {start}\n"})
    else:
        repo.git("replace", bug, repo.git("commit-tree", "-p", start, "-m", "Nothing", f"{start}^{{tree}}"))
    assert buggy(repo) == repo.introducers(fix) == {later}
