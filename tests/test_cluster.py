"""`--cluster` and `starter`, on a real Dask scheduler and workers at the loopback address."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import jitguard
from jitguard.cluster import on_cluster
from jitguard.errors import JitguardError
from jitguard.linking.fixes import find_links
from jitguard.linking.linked import mined_history
from jitguard.parallel import map_batches
from jitguard.project import Project
from jitguard.training import train as training
from tests.repos import Repo, build_buggy_history

distributed = pytest.importorskip("distributed")


@pytest.fixture
def scheduler():
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50) as cluster:
        yield cluster


@pytest.fixture
def start_worker(scheduler, tmp_path):
    workers = []

    def start(path=Path(jitguard.__file__).parents[1]):
        options = ["--nthreads=2", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, *options]
        environment = {**os.environ, "PYTHONPATH": str(path)}
        workers.append(subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()


def test_losing_a_worker_leaves_the_result_as_on_one_machine(repo, scheduler, start_worker, tmp_path):
    build_buggy_history(repo, commits=1100)
    alone = repo.clone(tmp_path / "alone")
    workers = [start_worker(), start_worker()]
    scheduler.wait_for_workers(2, timeout=120)

    def kill_one(stage, done, total):
        if stage == "Reading history" and 0 < done < total:
            workers[0].kill()

    def train(path, progress):
        with Project.open(path) as project, mined_history(project, "HEAD", progress) as mined:
            training.keep(mined, training.train(mined, find_links(mined)))
        return (path / ".git/jitguard/model.json").read_bytes()

    with on_cluster(scheduler.scheduler_address):
        shared = train(repo.path, kill_one)
        assert set(map_batches(lambda batch: [os.getpid()], range(4), batch_size=1, stage="")) == {workers[1].pid}
    assert workers[0].poll() is not None
    assert shared == train(alone.path, lambda *_: None)


def test_a_task_that_kills_its_workers_is_an_error_not_a_wait(scheduler, start_worker):
    scheduler.scheduler.allowed_failures = 0
    start_worker()
    scheduler.wait_for_workers(1, timeout=120)
    with pytest.raises(JitguardError, match="workers kept dying"), on_cluster(scheduler.scheduler_address):
        list(map_batches(lambda batch: os._exit(1), range(3), batch_size=1, stage=""))


def test_losing_the_scheduler_is_an_error_not_a_wait(scheduler, start_worker, monkeypatch):
    monkeypatch.setattr("jitguard.cluster._WAIT_SECONDS", 5)
    start_worker()
    scheduler.wait_for_workers(1, timeout=120)
    with pytest.raises(JitguardError, match="scheduler is gone"), on_cluster(scheduler.scheduler_address):
        for _ in map_batches(list, range(100), batch_size=1, stage=""):
            scheduler.close()


def test_a_worker_with_another_release_is_refused(trained, scheduler, start_worker, tmp_path):
    (tmp_path / "old/jitguard").mkdir(parents=True)
    (tmp_path / "old/jitguard/__init__.py").write_text("__version__ = '0.0.0'")
    start_worker(tmp_path / "old")
    scheduler.wait_for_workers(1, timeout=120)
    result = trained.jitguard("starter", ".", "-o", "ours.json", "--cluster", scheduler.scheduler_address)
    assert result.code == 2
    assert "Install that release on every worker" in result.err


def test_a_scheduler_without_workers_is_an_error(trained, scheduler, monkeypatch):
    monkeypatch.setattr("jitguard.cluster._WAIT_SECONDS", 1)
    result = trained.jitguard("starter", ".", "-o", "ours.json", "--cluster", scheduler.scheduler_address)
    assert result.code == 2
    assert "dask worker" in result.err


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1:x"])
def test_a_malformed_address_is_an_error(trained, address):
    result = trained.jitguard("starter", ".", "-o", "ours.json", "--cluster", address)
    assert result.code == 2
    assert "dask scheduler" in result.err


def test_an_organisations_starter_scores_a_new_repository(trained, repo, tmp_path):
    other = build_buggy_history(Repo.create(tmp_path / "other"), seed=2)
    repo.commit("Start", {"a.py": "a = 1\n"})
    model = tmp_path / "ours.json"
    result = repo.jitguard("starter", trained.path, other.path, other.path, repo.path, "-o", model)
    assert result.code == 0, result.err
    assert "2 repositories" in result.out
    assert f"left out {repo.path.resolve()}" in result.err
    assert "example.com" not in model.read_text()

    repo.stage({"b.py": trained.read("src/m0.py")})
    ours, shipped = repo.json("check", "--model", model), repo.json("check")
    assert ours["model"] == "starter"
    assert ours["risk"] != shipped["risk"]


def test_starter_names_the_repository_that_it_cannot_read(trained, tmp_path):
    shallow = trained.clone(tmp_path / "thin", "--depth=1")
    result = trained.jitguard("starter", shallow.path, "-o", "ours.json")
    assert result.code == 2
    assert "thin: this is a shallow clone" in result.err
