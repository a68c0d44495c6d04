import numpy as np
import pytest
from joblib import parallel_config

from jitguard.features.kamei import METRICS
from jitguard.study.fan import classifiers
from tests.repos import Repo


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    """Small forests, in this process, with a private cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(classifiers, "TREES", 15)
    with parallel_config(backend="sequential"):
        yield


@pytest.fixture
def folder(tmp_path):
    """A place to run commands that is no repository."""
    (tmp_path / "work").mkdir()
    return Repo(tmp_path / "work")


@pytest.fixture
def table():
    """Cells as in Fan et al.'s files. Bugs follow nf; ag's labels are noise, and the others are right."""
    random = np.random.default_rng(0)
    rows = [["buggy_B2", "buggy_AG", "buggy_MA", "buggy_RA", *METRICS]]
    for _ in range(300):
        values = {name: int(random.integers(1, 3000)) for name in METRICS}
        values |= {"nf": int(random.integers(1, 20)), "fix": int(random.random() < 0.2), "entropy": random.random()}
        values["nd"] = values["nf"]
        right, noise = ("buggy" if b else "clean" for b in (values["nf"] + random.normal() > 14, random.random() < 0.3))
        rows.append([right, noise, right, right, *(f"{value:g}" for value in values.values())])
    return rows
