import json
import sys

import pytest

from jitguard import api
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
