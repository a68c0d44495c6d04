import json
import sys

import pytest

from jitguard import api
from jitguard.features.kamei import METRICS
from tests.repos import branchy_function


def test_labels_and_features_agree_with_the_dataset(trained):
    exported = trained.json("dataset", "--szz", "b")["rows"]
    labels, features = api.label(trained.path, szz="b"), api.features(trained.path, szz="b")
    assert [(r["commit"], r["buggy"], r["fixed_by"]) for r in labels] == [
        (r["commit"], r["buggy"], r["fixed_by"].split()) for r in exported
    ]
    assert [(r["commit"], r["buggy"], r["la"], r["exp"]) for r in features] == [
        (r["commit"], r["buggy"], r["la"], r["exp"]) for r in exported
    ]
    assert len(api.label(str(trained.path), rev="HEAD~390")) == 10


def test_train_and_assess_give_the_commands_documents(trained):
    assert api.train(trained.path) == trained.json("train")
    for change in ("HEAD", "HEAD~3..HEAD"):
        assert api.assess(trained.path, change) == trained.json("check", change)
    trained.stage({"src/new.py": branchy_function("fresh", 12)})
    staged = api.assess(trained.path)
    assert (staged["model"], staged["review_order"][0]["path"]) == ("trained", "src/new.py")


def test_the_exported_estimator_predicts_without_jitguard(trained):
    assert trained.jitguard("study", "estimator", "forest.joblib").code == 0
    trained.write({"rows.json": json.dumps(api.features(trained.path))})
    script = """
import json, sys, joblib, sklearn.metrics
sys.modules["jitguard"] = None
forest, rows = joblib.load("forest.joblib"), json.load(open("rows.json"))
risks = forest.predict_proba([[row[name] for name in forest.feature_names_in_] for row in rows])[:, 1]
print(sklearn.metrics.roc_auc_score([row["buggy"] for row in rows], risks))
"""
    result = trained.process(sys.executable, "-c", script)
    assert result.code == 0, result.err
    assert float(result.out) > 0.8


def test_mistakes_raise_the_one_error(repo, tmp_path):
    repo.commit("Start", {"a.py": "a = 1\n"})
    for call, message in [
        (lambda: api.label(tmp_path / "nowhere"), "no folder"),
        (lambda: api.label(tmp_path), "git repository"),
        (lambda: api.features(repo.path, szz="best"), "unknown SZZ variant"),
        (lambda: api.assess(repo.path, "nothing"), "nothing"),
        (lambda: api.estimator(repo.path), "a forest needs"),
    ]:
        with pytest.raises(api.JitguardError, match=message):
            call()


def test_features_keeps_the_metrics_apart_from_the_models_inputs(repo):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.commit("Add a client", {"a.py": "a = 1\nb = 2\n", "api_pb2.py": "# @generated\nc = 3\nd = 4\n"})
    row, exported = api.features(repo.path)[-1], repo.json("dataset")["rows"][-1]
    assert {name: row[name] for name in METRICS} == {name: exported[name] for name in METRICS}
    assert (row["la"], row["model_la"]) == (4, 1)


@pytest.mark.parametrize("days", [0, 30, 3650])
def test_ripe_commits_are_those_that_train_learns_from(trained, days):
    trained.write({".jitguard.toml": f"[train]\nripening_days = {days}\n"})
    summary, rows = api.train(trained.path), api.features(trained.path)
    assert [row["ripe"] for row in rows] == [True] * summary["examples"] + [False] * summary["too_young"]


def test_reading_with_other_issues_changes_no_later_answer(repo, tmp_path):
    for step in range(4):
        repo.commit(f"APP-{step} Round the total", {"cart.py": branchy_function("total", 3 + step)})
    export = tmp_path / "issues.csv"
    export.write_text("key,type,created,resolved\n" + "".join(f"APP-{n},Bug,2001-01-01,2041-01-01\n" for n in (1, 2)))
    api.train(repo.path)
    before, rows = api.assess(repo.path, "HEAD"), api.features(repo.path)

    assert [row["fixes"] for row in api.features(repo.path, issues=export)] == [0, 0, 1, 2]
    with pytest.raises(api.JitguardError, match="a forest needs"):
        api.estimator(repo.path, issues=export)
    for command in (["dataset"], ["report", "-o", str(tmp_path / "page.html")]):
        assert repo.jitguard(*command, "--issues", str(export)).code == 0
    assert (api.assess(repo.path, "HEAD"), api.features(repo.path)) == (before, rows)

    api.train(repo.path, issues=export)
    assert api.assess(repo.path, "HEAD") != before
