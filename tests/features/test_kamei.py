"""The 14 metrics on a history small enough to work out on paper."""

import csv
import io

import pytest

ONE = "one <one@example.com>"
TWO = "two <two@example.com>"


def lines(count, word):
    return "".join(f"{word}_{number} = {number}\n" for number in range(count))


def dataset(repo):
    return {row["commit"]: row for row in repo.json("dataset")["rows"]}


def test_each_metric_of_a_worked_example(repo):
    repo.commit("Start", {"core/a.py": lines(10, "a"), "core/io/b.py": lines(20, "b")}, author=ONE)
    repo.commit("Grow a", {"core/a.py": lines(12, "a")}, author=TWO)
    repo.now += 363 * 86_400
    files = {"core/a.py": lines(8, "a"), "core/io/b.py": lines(22, "b"), "README": lines(2, "c")}
    last = repo.commit("Fix sizes", files, author=ONE)
    expected = {"ns": 2, "nd": 3, "nf": 3, "entropy": 1.5, "la": 4, "ld": 4}
    expected |= {"lt": round(32 / 3, 2), "ndev": 2, "age": (364 + 365) / 3, "nuc": 0.67}
    expected |= {"exp": 1, "rexp": 0.5, "sexp": 1, "fix": 1}
    row = dataset(repo)[last]
    assert {name: row[name] for name in expected} == expected
    assert repo.json("check", last)["metrics"] == expected | {"fix": None}


def test_a_rename_keeps_the_files_history_and_counts_both_paths(repo):
    repo.commit("Start", {"old/a.py": lines(30, "a")}, author=ONE)
    moved = repo.commit("Move", {"old/a.py": None, "new/a.py": lines(30, "a")}, author=TWO)
    edited = repo.commit("Edit", {"new/a.py": lines(31, "a")})
    rows = dataset(repo)
    assert [rows[moved][name] for name in ("nf", "ns", "nd", "la")] == [1, 2, 2, 0]
    assert [rows[edited][name] for name in ("lt", "ndev", "nuc")] == [30, 2, 2]


def test_other_branches_count_only_once_merged(repo):
    repo.commit("Start", {"a.py": lines(30, "a")})
    repo.git("switch", "-c", "side")
    repo.commit("Side", {"a.py": "top = 1\n" + lines(30, "a")}, author=TWO)
    repo.git("switch", "main")
    parallel = repo.commit("Main", {"a.py": lines(31, "a")}, author=TWO)
    repo.merge("side")
    after = repo.commit("After", {"a.py": "top = 1\n" + lines(32, "a")}, author=TWO)
    rows = dataset(repo)
    assert [rows[parallel][name] for name in ("nuc", "exp", "lt")] == [1, 0, 30]
    assert [rows[after][name] for name in ("nuc", "exp", "lt")] == [3, 2, 32]


def test_mailmap_joins_identities_even_when_added_later(repo):
    repo.commit("Start", {"a.py": lines(1, "a")}, author="one <Old@example.com>")
    second = repo.commit("Grow", {"a.py": lines(2, "a")}, author=ONE)
    assert dataset(repo)[second]["exp"] == 0
    repo.commit("Map", {".mailmap": "one <one@example.com> <old@example.com>\n"})
    assert dataset(repo)[second]["exp"] == 1


def test_a_cherry_pick_gets_no_row_and_hands_its_label_to_the_original(repo):
    repo.commit("Start", {"a.py": lines(3, "a")})
    repo.git("switch", "-c", "side")
    original = repo.commit("Add b", {"b.py": "limit = size + 1\n"})
    repo.git("switch", "main")
    repo.commit("Grow", {"a.py": lines(4, "a")})
    repo.git("cherry-pick", original)
    copy = repo.git("rev-parse", "HEAD")
    repo.commit("Fix the limit", {"b.py": "limit = size - 1\n"})
    repo.git("merge", "--strategy=ours", "-m", "Merge side", "side")
    rows = dataset(repo)
    assert copy not in rows
    assert rows[original]["buggy"] == 1


@pytest.mark.parametrize(
    "files", [{f"f{n}.py": "x = 1\n" for n in range(101)}, {"big.py": lines(10_001, "a")}], ids=["files", "lines"]
)
def test_a_huge_change_gets_no_row_but_is_scored(repo, files):
    huge = repo.commit("Import", files)
    assert huge not in dataset(repo)
    assert repo.json("check", huge)["status"] == "scored"


def test_csv_keeps_a_subject_from_becoming_a_formula(repo):
    repo.commit('=HYPERLINK("x"), really', {"a.py": "x = 1\n"})
    (row,) = csv.DictReader(io.StringIO(repo.jitguard("dataset").out))
    assert row["subject"] == '\'=HYPERLINK("x"), really'
