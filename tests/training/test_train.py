"""`train` and `export`, from the user's side."""

import random
import shutil

import numpy as np
import pytest

from jitguard import api
from jitguard.features.rows import CHANGE_FEATURES
from jitguard.training.growing import as_forest, fit_estimator, predict_many
from tests.repos import branchy_function


def model_file(repo):
    return repo.path / ".git" / "jitguard" / "model.json"


def import_history(repo, changes, step=86_400):
    """`changes` holds (message, path, content); `step` is the time between commits."""
    stream = ""
    for message, path, content in changes:
        stream += (
            f"commit refs/heads/main\ncommitter dev <dev@example.com> {repo.now} +0000\n"
            f"data {len(message)}\n{message}\nM 644 inline {path}\ndata {len(content)}\n{content}\n"
        )
        repo.now += step
    repo.git("fast-import", "--quiet", stdin=stream.encode())
    repo.git("reset", "--quiet", "--hard")


def history_where(is_buggy, commits=500):
    """Changes that all look alike, of which `is_buggy(path, chance)` decides which get a fix."""
    chance, texts = random.Random(3), {}
    for number in range(commits):
        path = f"{chance.choice(['calm', 'calm', 'wild'])}/m{chance.randrange(4)}.py"
        texts[path] = texts.get(path, "") + branchy_function(f"f{number}", chance.randrange(3))
        yield "Extend", path, texts[path]
        if is_buggy(path, chance):
            texts[path] = texts[path].replace(f"f{number}_start(limit)", f"f{number}_start(limit - 1)")
            yield "Fix a total", path, texts[path]


def test_a_second_train_mines_only_new_commits_and_equals_a_fresh_one(trained):
    trained.commit("Add", {"src/new.py": branchy_function("fresh", 3)})
    assert trained.json("train")["newly_mined"] == 1
    incremental = model_file(trained).read_bytes()
    shutil.rmtree(model_file(trained).parent)
    assert trained.json("train")["newly_mined"] == 401
    assert model_file(trained).read_bytes() == incremental


def test_training_at_a_revision_knows_nothing_later(trained, tmp_path):
    earlier = trained.clone(tmp_path / "earlier")
    earlier.git("reset", "--hard", "HEAD~100")
    earlier.json("train")
    trained.json("train", "--rev", "HEAD~100")
    assert model_file(trained).read_bytes() == model_file(earlier).read_bytes()


def test_the_backtest_stands_beside_lines_added(trained):
    summary = trained.json("train")
    assert summary["too_young"] > 0
    assert summary["backtest"]["jitguard"]["auc"] > 0.7
    assert summary["backtest"]["lines_added"]["auc"] > 0.7
    assert "lines added" in trained.jitguard("train").out


def test_the_summary_describes_the_installed_model(trained):
    summary = trained.json("train")
    assert summary["local_trust"] == 0
    assert "adds nothing to the starter's ranking of commits; it adds this" in trained.jitguard("train").out
    tested = [row["commit"] for row in api.features(trained.path) if row["ripe"]][-summary["backtest"]["commits"] :]
    stated = np.mean([api.assess(trained.path, oid)["risk"] for oid in tested])
    assert summary["backtest"]["jitguard"]["mean_chance"] == pytest.approx(stated, abs=1e-3)
    assert summary["backtest"]["jitguard"]["auc"] == summary["backtest"]["starter"]["auc"]


def test_a_local_pattern_earns_trust(repo):
    import_history(repo, history_where(lambda path, chance: chance.random() < (0.8 if "wild" in path else 0.03)))
    summary = repo.json("train")
    assert summary["local_trust"] > 0
    assert summary["backtest"]["jitguard"]["auc"] > summary["backtest"]["starter"]["auc"] + 0.1
    calm, wild = (
        repo.commit("Extend", {path: repo.read(path) + branchy_function("last", 1)})
        for path in ("calm/m0.py", "wild/m0.py")
    )
    assert repo.json("check", wild)["risk"] > 2 * repo.json("check", calm)["risk"]


@pytest.mark.parametrize("step", [0, -3_600], ids=["one date", "dates run backwards"])
def test_odd_dates_and_one_author_give_a_model_without_false_confidence(repo, step):
    import_history(repo, history_where(lambda path, chance: chance.random() < 0.2), step)
    assert repo.json("train")["model"] == "trained"
    repo.stage({"calm/m0.py": repo.read("calm/m0.py") + branchy_function("last", 1)})
    assert 0.05 < repo.json("check")["risk"] < 0.4


@pytest.mark.parametrize("message", ["Extend", "Fix a total"], ids=["no fixes", "only fixes"])
def test_one_class_of_labels_keeps_the_starter(repo, message):
    import_history(repo, [(message, "a.py", f"total = {n} + step\n") for n in range(120)])
    result = repo.jitguard("train")
    assert result.code == 0
    assert "keeps the starter" in result.out
    assert repo.json("check", "HEAD")["model"] == "starter"


def test_bots_and_vendored_files_give_no_examples(repo):
    repo.commit("Add", {"a.py": "x = 1\n"})
    repo.commit("Bump the version", {"b.py": "y = 1\n"}, author="updater[bot] <bot@example.com>")
    repo.commit("Add", {"third_party/c.py": "z = 1\n"})
    summary = repo.json("train")
    assert summary["examples"] + summary["too_young"] == 1


def test_an_exported_model_scores_the_same_in_another_clone(trained, tmp_path):
    exported = tmp_path / "team.json"
    assert trained.jitguard("export", exported).code == 0
    assert b"example.com" not in exported.read_bytes()
    other = trained.clone(tmp_path / "other")
    risk = trained.json("check", "HEAD")["risk"]
    assert other.json("check", "HEAD", "--model", exported)["risk"] == risk
    other.write({"jitguard.toml": 'model = "team.json"\n', "team.json": exported.read_bytes()})
    assert other.json("check", "HEAD")["risk"] == risk


def test_a_damaged_model_gives_way_to_the_starter_and_says_so(trained):
    model_file(trained).write_bytes(model_file(trained).read_bytes()[:5000])
    result = trained.json("check", "HEAD")
    assert result["model"] == "starter"
    assert "is damaged" in result["notes"][0]


def test_plain_arrays_predict_as_scikit_learn_does():
    chance = np.random.default_rng(0)
    rows = chance.random((300, 6), np.float32)
    estimator = fit_estimator(rows, rows[:, 0] + chance.random(300) > 1, n_estimators=5)
    forest = as_forest(estimator, CHANGE_FEATURES, CHANGE_FEATURES[:6])
    expected = estimator.predict_proba(rows)[:, 1]
    assert predict_many(forest, rows) == pytest.approx(expected)
    assert [forest.predict(row.tolist()) for row in rows] == pytest.approx(expected)
    average = np.mean([forest.values[root] for root in forest.roots])
    assert average + sum(forest.explain(rows[0].tolist()).values()) == pytest.approx(expected[0])
