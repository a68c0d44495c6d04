"""Kills, full disks, damage and rivals: nothing is lost, the hook goes on, and `train` repairs."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import joblib
import pytest

from jitguard.errors import JitguardError
from jitguard.linking.linked import mined_history
from jitguard.lock import write_lock
from jitguard.parallel import map_batches
from jitguard.project import Project
from tests.repos import allow_a_slow_hook, branchy_function, build_buggy_history

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and process limits")

KILLED_TRAIN = """
import os, sys
from jitguard.__main__ import main
from jitguard.history import database, update

update._SAVE_EVERY_SECONDS = 0
owner, name, calls = eval(sys.argv.pop())
original = getattr(owner, name)

def dying(*arguments):
    global calls
    if (calls := calls - 1) == 0:
        os.kill(os.getpid(), 9)
    return original(*arguments)

setattr(owner, name, dying)
main()
"""


@pytest.fixture
def behind(trained):
    """A trained repository with a commit made since, and a change staged."""
    allow_a_slow_hook(trained)
    trained.commit("Add more", {"src/m0.py": trained.read("src/m0.py") + branchy_function("more", 6)})
    trained.stage({"src/m0.py": trained.read("src/m0.py") + branchy_function("staged", 6)})
    return trained


def state(repo, name=""):
    return repo.path / ".git/jitguard" / name


_unharmed = []
"""What `check` says in `behind` after a first training, worked out once."""


def assert_train_repairs(repo):
    assert repo.json("train")["model"] == "trained"
    assert not list(state(repo).glob("*.tmp"))
    repaired = repo.json("check")
    if not _unharmed:
        shutil.rmtree(state(repo))
        repo.json("train")
        _unharmed.append(repo.json("check"))
    assert [repaired] == _unharmed


@pytest.mark.parametrize(
    "point", ["database.Database, 'append', 900", "database.Database, 'set_results', 2", "os, 'replace', 1"]
)
def test_a_killed_train_leaves_the_model_usable(behind, point):
    model, before = state(behind, "model.json").read_bytes(), behind.json("check")
    state(behind, "history.sqlite").unlink()
    assert behind.process(sys.executable, "-c", KILLED_TRAIN, "train", point).code == -signal.SIGKILL
    assert state(behind, "model.json").read_bytes() == model
    assert behind.json("check") == before
    assert_train_repairs(behind)


def test_workers_end_with_a_killed_parent(repo):
    build_buggy_history(repo, commits=800)
    point = "database.Database, 'append', 1"
    command = [sys.executable, "-c", KILLED_TRAIN, "links", point]
    # The pipes stay open for as long as any worker lives.
    assert subprocess.run(command, cwd=repo.path, capture_output=True, timeout=120).returncode == -signal.SIGKILL


def test_workers_end_with_a_parent_that_is_killed_while_they_start(repo):
    script = """
import multiprocessing, os, threading, time, joblib
from jitguard.parallel import map_batches

def die():
    while len(multiprocessing.active_children()) < 2:
        time.sleep(0.001)
    os.kill(os.getpid(), 9)

threading.Thread(target=die).start()
with joblib.parallel_config(n_jobs=2):
    list(map_batches(list, range(3), batch_size=1, stage=""))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.path, capture_output=True, timeout=60)
    assert done.returncode == -signal.SIGKILL


def test_a_killed_worker_is_an_error_with_a_next_step():
    with joblib.parallel_config(n_jobs=2), pytest.raises(JitguardError, match="--jobs"):
        list(map_batches(lambda batch: os._exit(1), range(3), batch_size=1, stage=""))


def test_a_full_disk(behind):
    model = state(behind, "model.json").read_bytes()

    def run(*arguments):
        script = 'ulimit -f 1 && exec "$0" -B -P -m jitguard "$@"'
        return behind.process("sh", "-c", script, sys.executable, *arguments)

    hook = run("hook")
    assert (hook.code, "risk" in hook.out) == (0, True), hook
    behind.write({"kept.json": "earlier", ".git/hooks/pre-commit": "earlier"})
    for command in (["train"], ["export", "kept.json"], ["install"]):
        result = run(*command)
        assert (result.code, "free space" in result.err) == (2, True), result.err
    assert behind.read("kept.json") == behind.read(".git/hooks/pre-commit") == "earlier"
    assert state(behind, "model.json").read_bytes() == model
    assert_train_repairs(behind)


@pytest.mark.parametrize("damage", ["emptied", "truncated", "overwritten", "all garbage"])
def test_a_damaged_store(behind, damage):
    store = state(behind, "history.sqlite")
    content = store.read_bytes()
    kept = {"emptied": 0, "all garbage": 0}.get(damage, len(content) // 8)
    store.write_bytes(content[:kept] + (b"\xaa" * (len(content) - kept) if damage == "overwritten" else b""))
    if damage == "all garbage":
        for name in ("history.sqlite", "history.sqlite-wal", "history.sqlite-shm", "lock", "model.json"):
            state(behind, name).write_bytes(b"garbage" * 999)
    hook = behind.jitguard("hook")
    assert hook.code == 0
    assert "risk" in hook.out or "`jitguard train` repairs it" in hook.err
    assert_train_repairs(behind)


def test_a_commit_during_training_neither_waits_nor_is_lost(behind):
    behind.jitguard("install")
    with Project.open(behind.path) as project, mined_history(project) as mined:
        mined.history.database.set_note("unsaved", "a write in progress")
        behind.commit("Add another", {"src/m1.py": branchy_function("another", 2)})
        behind.stage({"src/m2.py": branchy_function("last", 2)})
        result = behind.process("git", "commit", "-m", "Add the last")
    assert (result.code, "scored without the latest commits" in result.err) == (0, True)
    assert behind.json("train")["newly_mined"] == 2


def test_a_store_that_is_only_busy_is_not_replaced(behind):
    with closing(sqlite3.connect(state(behind, "history.sqlite"))) as rival:
        rival.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert "risk" in behind.spawn("hook").out
    assert behind.json("train")["newly_mined"] == 1


def test_two_trains_take_turns(behind):
    command = [sys.executable, "-P", "-m", "jitguard", "train"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with write_lock(str(state(behind)), wait=0):
        trains = [subprocess.Popen(command, cwd=behind.path, **pipes) for _ in range(2)]
        assert all("waiting for another jitguard" in train.stderr.readline() for train in trains)
        time.sleep(0.1)
    assert [(train.communicate()[1], train.returncode) for train in trains] == [("", 0)] * 2
    assert behind.json("train")["newly_mined"] == 0


def test_a_read_only_git_directory(behind):
    # The superuser can write anywhere, until it gives that up.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if unprivileged and (not shutil.which("setpriv") or behind.process(*unprivileged, "true").code):
        pytest.skip("cannot give up the superuser's rights")
    behind.process("chmod", "-R", "a-w", ".git")
    try:
        hook, check, train = (
            behind.process(*unprivileged, sys.executable, "-P", "-m", "jitguard", *command.split())
            for command in ("hook", "check HEAD~3", "train")
        )
    finally:
        behind.process("chmod", "-R", "u+w", ".git")
    assert (hook.code, "scored without the latest commits" in hook.out) == (0, True)
    assert (check.code, check.out) == (0, behind.jitguard("check", "HEAD~3").out)
    assert (train.code, "permissions" in train.err) == (2, True)
