import csv
import io
import shutil
from math import log

import numpy as np
import pytest
from joblib import parallel_config

from jitguard.features.kamei import METRICS
from jitguard.study.fan import classifiers
from jitguard.study.fan.bootstrap import permutation_importance, undersampled
from jitguard.study.fan.changes import transformed
from jitguard.study.results import grouped


@pytest.fixture
def study(folder, table):
    folder.write({"pig.csv": "\n".join(map(",".join, table))})
    return lambda bootstraps, *more: folder.json("study", "szz", "pig.csv", "--bootstraps", bootstraps, *more)


def test_the_study_finds_the_bad_labels_and_the_true_cause(study, table):
    result = study(6)
    models = {key: rows[0] for key, rows in grouped(result["models"], "labels", "classifier", "balanced").items()}
    assert len(models) == 24
    assert all(row["auc"] > 0.9 if row["labels"] != "ag" else row["auc"] < 0.7 for row in models.values())
    assert len(result["effort"]) == 8
    wrong = sum(row[1] != row[3] for row in table[1:])
    assert [row["mislabelled"] for row in result["disagreement"]] == [0, wrong, 0, 0]
    assert {"table": "pig", "metric": "nd", "reason": "correlated with nf (1.00)"} in result["dropped"]
    worse = [row for row in result["comparisons"] if row["measure"] == "auc" and row["worse"]]
    assert [(row["labels"], row["p_value"], row["cliffs_delta"]) for row in worse] == [("ag", 3 / 64, -1)] * 6
    assert {row["metric"] for row in result["importance"] if row["rank"] == 1 and row["labels"] == "ra"} == {"nf"}
    assert {row["shift"] for row in result["rank_shifts"] if row["rank"] == 1 and row["labels"] == "ma"} == {0}


def test_a_resumed_study_repeats_nothing_and_gives_the_same_result(study, tmp_path):
    whole = study(3, "--state-dir", tmp_path / "whole")
    study(2)
    damaged, kept = sorted((tmp_path / "cache").rglob("*.json"))
    damaged.write_text('{"models": [')
    written = kept.stat().st_mtime_ns
    assert study(3) == whole
    assert kept.stat().st_mtime_ns == written
    assert study(1, "--seed", 1)["models"] != study(1)["models"]


def test_an_edited_table_is_studied_anew(study, folder):
    before = study(1)
    folder.write({"pig.csv": folder.read("pig.csv").replace(",clean,clean,clean,", ",clean,clean,buggy,", 20)})
    assert study(1)["models"] != before["models"]


def test_worker_processes_and_importance_change_no_score(study, monkeypatch):
    # Workers import the module anew.
    monkeypatch.setattr(classifiers, "TREES", 100)
    alone = study(3, "--importance-bootstraps", 0)
    with parallel_config(backend="loky", n_jobs=2):
        assert study(3)["models"] == alone["models"]


def test_every_format_shows_the_result_and_keeps_a_name_as_text(study, folder):
    auc = study(1)["models"][0]["auc"]
    name = "=<b>|$x$"
    shutil.copy(folder.path / "pig.csv", folder.path / f"{name}.csv")

    def output(*options):
        result = folder.jitguard("study", "szz", "pig.csv", f"{name}.csv", "--bootstraps", 1, *options)
        assert result.code == 0, result.err
        return result.out

    assert f"(mean)    {auc:.3f}" in output()
    assert rf"| =\<b\>\|\$x\$ | {auc:.3f}" in output("--format", "markdown")
    rows = [row for row in csv.DictReader(io.StringIO(output("--format", "csv"))) if row["section"] == "models"]
    assert (rows[-1]["table"], float(rows[0]["auc"])) == (f"'{name}", auc)
    output("-o", "page.html")
    page = folder.read("page.html")
    assert page.count("<svg") == 6
    assert "=&lt;b&gt;|$x$" in page
    assert name not in page


def test_the_result_never_replaces_a_table(study, folder):
    before = folder.read("pig.csv")
    result = folder.jitguard("study", "szz", "pig.csv", "-o", "./pig.csv")
    assert (result.code, folder.read("pig.csv")) == (2, before)
    assert "would replace the input" in result.err


def test_a_table_with_one_bug_is_refused(folder, table):
    for number, row in enumerate(table[1:]):
        row[3] = "clean" if number else "buggy"
    folder.write({"pig.csv": "\n".join(map(",".join, table))})
    result = folder.jitguard("study", "szz", "pig.csv", "--bootstraps", 1)
    assert (result.code, "too few buggy" in result.err) == (2, True)


def test_a_table_whose_metrics_never_vary_is_refused(folder, table):
    folder.write({"pig.csv": "\n".join(map(",".join, [table[0], *(row[:4] + ["0"] * 14 for row in table[1:])]))})
    assert "every metric of pig is constant" in folder.jitguard("study", "szz", "pig.csv").err


def test_a_repository_gives_what_its_exports_give(trained):
    def models(*tables):
        return [row | {"table": ""} for row in trained.json("study", "szz", *tables, "--bootstraps", 1)["models"]]

    own = models()
    assert own[0]["auc"] > 0.7
    for kind in ("csv", "jsonl", "json"):
        assert trained.jitguard("dataset", "--format", kind, "-o", f"export.{kind}").code == 0
        assert models(f"export.{kind}") == own


def test_transform():
    raw = dict.fromkeys(METRICS, np.ones(2))
    raw |= {"la": np.array([30.0, 7]), "lt": np.array([5.0, 0]), "nf": np.array([2.0, 1]), "age": np.array([-9.0, 1])}
    columns = transformed(raw)
    assert columns["la"] == pytest.approx([log(1 + 30 / 10), log(1 + 7)])
    assert columns["age"] == pytest.approx([0, log(2)])
    assert columns["fix"].tolist() == [1, 1]


def test_undersampling_keeps_every_buggy_draw():
    sample = undersampled(np.array([0, 0, 1, 2, 3, 4, 4]), np.arange(5) == 0, np.random.default_rng(0))
    assert (len(sample), sample.tolist().count(0)) == (4, 2)


def test_permutation_importance_is_the_rise_in_wrong_calls():
    rows = np.column_stack([np.tile([0.0, 1.0], 5000), np.arange(10_000)])
    scores = permutation_importance(lambda x: x[:, 0], rows, rows[:, 0] == 1, rows[:, 0], np.random.default_rng(0))
    assert scores == [pytest.approx(0.5, abs=0.02), 0]
