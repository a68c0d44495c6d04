"""A store that was kept up to date gives what a new one would."""

import shutil
from array import array

from jitguard.history.database import Database
from jitguard.history.update import open_history
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from tests.repos import branchy_function


def edit(repo, name, module=0):
    return {f"src/m{module}.py": repo.read(f"src/m{module}.py") + branchy_function(name, 6)}


def model_of(repo):
    return (repo.path / ".git/jitguard/model.json").read_bytes()


def test_a_rebase_and_a_pruned_tip_after_training(trained):
    trained.git("reset", "--quiet", "--hard", "HEAD~5")
    trained.git("reflog", "expire", "--expire=now", "--all")
    trained.git("gc", "--quiet", "--prune=now")
    trained.commit("Add another way", edit(trained, "other"))
    with Project.open(trained.path) as project, open_history(project.repository) as history:
        unread = trained.git("rev-list", "--count", "--ignore-missing", "HEAD", "--not", *history.landmarks())
    assert int(unread) < 20
    trained.stage(edit(trained, "later"))
    assert not trained.json("check")["stale"]

    assert trained.json("train")["newly_mined"] == 0
    kept_up = model_of(trained), trained.json("check"), trained.json("dataset")
    shutil.rmtree(trained.path / ".git/jitguard")
    assert trained.json("train")["newly_mined"] == 396
    assert (model_of(trained), trained.json("check"), trained.json("dataset")) == kept_up


def test_a_long_array_survives_growing_and_shrinking(tmp_path):
    database = Database.create(str(tmp_path))
    for count in (2047, 1, 1, 5000):
        for _ in range(count):
            database.append("squares", len(database.array("squares")) ** 2)
        database.save()
        database.refresh()
    assert list(database.array("squares")) == [n * n for n in range(7049)]
    database.set_array("squares", array("q", [1]))
    database.save()
    database.refresh()
    assert list(database.array("squares")) == [1]
    database.close()


def test_stored_fix_flags_outlive_rebuilds_by_other_commands(repo):
    subjects = ["Start", "Fix a crash", "Tidy", "Go on"]
    commits = [repo.commit(subject, {"a.py": branchy_function("a", size)}) for size, subject in enumerate(subjects, 2)]
    with Project.open(repo.path) as project, mined_history(project) as mined:
        mined.assume_fixes({commits[2]})
        mined.keep_fixes()
    for excluded, revision in [("x", "HEAD~2"), ("y", "HEAD")]:
        repo.write({"jitguard.toml": f'[paths]\nexclude = ["{excluded}/"]\n'})
        with Project.open(repo.path) as project, mined_history(project, revision) as mined:
            assert mined.newly_mined == len(mined.commits)
    with Project.open(repo.path) as project, open_history(project.repository) as history:
        assert list(history.fixes) == [0, 0, 1, 0]
