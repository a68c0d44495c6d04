"""What a starter learns from, and how."""

import numpy as np

from jitguard.linking.linked import linked_history
from jitguard.project import Project
from jitguard.training.causes import named_causes_only, traced_causes
from jitguard.training.growing import predict_many
from jitguard.training.measures import auc
from jitguard.training.smoothing import Group, Growth, smoothed_forest
from tests.repos import branchy_function


def test_only_a_message_that_blames_a_commit_names_a_cause(repo):
    first, second, third, fourth = (repo.commit("Add", {f"{name}.py": "x = 1\n"}) for name in "abcd")
    trailer = repo.commit(f'Mend a\n\nFixes: {first[:12]} ("Add")', {"a.py": "x = 2\n"})
    prose = repo.commit(f"Mend b\n\nThis regression was introduced by {second[:8]}.", {"b.py": "x = 2\n"})
    repo.commit(f'Revert "Add"\n\nThis reverts commit {third}.', {"c.py": None})
    repo.commit(f"Go on as in {fourth[:12]}\n\nFixes: 0123456789ab", {"d.py": "x = 2\n"})
    with Project.open(repo.path) as project:
        causes = named_causes_only(project)
    assert causes.fixes == {first: [trailer], second: [prose]}
    assert {commit.oid for commit in causes.commits} & {third, fourth} == {fourth}


def test_szz_is_believed_only_for_a_small_fix(repo):
    small = repo.commit("Add", {"a.py": branchy_function("load", 1)})
    repo.commit("Add", {"b.py": branchy_function("save", 30)})
    fix = repo.commit("Fix a crash", {"a.py": branchy_function("load", 1).replace("(limit)", "(limit - 1)")})
    repo.commit("Fix another crash", {"b.py": branchy_function("save", 30).replace("] > limit", "] >= limit")})
    with Project.open(repo.path) as project, linked_history(project) as (mined, links):
        assert len(links) == 2
        assert traced_causes(mined, links, "ra").fixes == {small: [fix]}


def test_a_starter_learns_commits_and_lines_from_named_causes_without_mining(repo, tmp_path):
    def module(number, *, divides):
        last = f"    return total / count{number} - 1\n" if divides else "    return total\n"
        return "def run(items):\n" + "".join(f"    step{number}_{n}(items)\n" for n in range(8)) + last

    for number in range(24):
        repo.commit("Add", {f"calm{number}.py": module(number, divides=False)})
        cause = repo.commit("Add", {f"wild{number}.py": module(number, divides=True)})
        mended = module(number, divides=True).replace(" - 1", "")
        repo.commit(f'Mend\n\nFixes: {cause[:12]} ("Add")', {f"wild{number}.py": mended})
    model = tmp_path / "ours.json"
    result = repo.jitguard("starter", "--named", repo.path, "-o", model)
    assert result.code == 0, result.err
    assert not list((repo.path / ".git").glob("jitguard/*"))

    calm, wild = (repo.commit("Add", {f"{divides}.py": module(99, divides=divides)}) for divides in (False, True))
    calm, wild = (repo.json("check", oid, "--model", model) for oid in (calm, wild))
    assert wild["risk"] > calm["risk"]
    assert wild["review_order"][0]["lines"][0]["line"] == 10


def test_starter_needs_a_repository(repo):
    result = repo.jitguard("starter", "-o", "ours.json")
    assert result.code == 2
    assert "no repository was given" in result.err


def test_a_smoothed_forest_ranks_within_groups_and_ignores_what_a_group_shares():
    chance = np.random.default_rng(0)

    def group(shared):
        rows = np.c_[chance.random(40) * 10, np.full(40, shared)].astype(np.float32)
        return Group(rows, chance.random(40) < rows[:, 0] * shared / 100)

    growth = Growth(("own", "shared"), (), penalty=1, rate=0.5, trees=20, leaves=200, rows_each=40)
    forest = smoothed_forest([group(shared) for shared in range(2, 10) for _ in range(8)], [1] * 64, growth)
    rows, buggy = group(9)
    assert auc(buggy, predict_many(forest, rows)) > auc(buggy, rows[:, 0]) - 0.03
    assert abs(forest.predict([5, 2]) - forest.predict([5, 9])) < 0.05
