"""Which of a commit's lines a later fix points to."""

import pytest

from jitguard.changes.texts import Texts
from jitguard.git.commits import read_commits
from jitguard.git.diffs import commit_diffs
from jitguard.git.repository import Repository
from jitguard.training.faults import faulty_lines


def text(letters):
    return "".join(f"{letter}()\n" for letter in letters)


@pytest.mark.parametrize(
    ("between", "fixed", "expected"),
    [
        pytest.param("abXYZcd", "abXQZcd", [3], id="rewritten"),
        pytest.param("abXYZcd", "abXQYZcd", [2, 3], id="inserted between"),
        pytest.param("abXYZcd", "abXYZQcd", [4], id="inserted at the edge"),
        pytest.param("abXYZcd", "abXYZcQ", [], id="another commit's line"),
        pytest.param("mnabXYZcd", "mnabXYcd", [4], id="pushed down since"),
        pytest.param("bYZcd", "bQZcd", [3], id="pulled up since"),
        pytest.param("abXmZcd", "abXQZcd", [], id="rewritten since"),
    ],
)
def test_a_fix_points_to_the_lines_that_it_rewrites_or_inserts_beside(repo, between, fixed, expected):
    repo.commit("Start", {"a.py": text("abcd")})
    cause = repo.commit("Extend", {"a.py": text("abXYZcd"), "b.py": text("efg")})
    repo.commit("Go on", {"a.py": text(between)})
    fix = repo.commit("Fix", {"a.py": text(fixed), "c.py": text("h")})
    with Repository(repo.path) as repository:
        written, repaired = commit_diffs(repository, read_commits(repository, [cause, fix]))
        assert faulty_lines(Texts(repository), written, repaired) == {("a.py", line) for line in expected}
