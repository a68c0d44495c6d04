"""Running a study's jobs in parallel, and keeping each result as JSON so that an interrupted study resumes."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

from jitguard.files import replace_file
from jitguard.parallel import Progress, map_batches

METHOD_VERSION = 1
"""Raise it when a job's result changes for the same input, so that old results are not mixed with new."""


class Job(NamedTuple):
    """One piece of a study, named so that its result can be kept."""

    name: str
    """Stands for everything that the result depends on."""
    run: Callable[[], Any]


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "jitguard", "studies")


def fingerprint(arrays: Iterable[ArrayLike]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array, "<f8").tobytes())
    return digest.hexdigest()[:20]


def results(jobs: Sequence[Job], folder: Path, *, stage: str, progress: Progress) -> list[Any]:
    """Each job's result, in order. Only the jobs that `folder` lacks are run."""
    found = {job.name: saved(job, folder) for job in jobs}
    missing = list({job.name: job for job in jobs if found[job.name] is None}.values())
    if missing:
        _path(missing[0], folder).parent.mkdir(parents=True, exist_ok=True)

    def report(stage: str, done: int, total: int) -> None:
        progress(stage, len(found) - total + done, len(found))

    for job, result in zip(
        missing, map_batches(_run, missing, batch_size=1, stage=stage, progress=report), strict=True
    ):
        replace_file(_path(job, folder), json.dumps(result).encode())
        found[job.name] = result
    return [found[job.name] for job in jobs]


def saved(job: Job, folder: Path) -> Any:
    """A job's saved result; None if it is missing or damaged."""
    try:
        return json.loads(_path(job, folder).read_bytes())
    except FileNotFoundError, ValueError:
        return None


def _path(job: Job, folder: Path) -> Path:
    return folder / f"v{METHOD_VERSION}" / f"{job.name}.json"


def _run(jobs: Sequence[Job]) -> list[Any]:
    # On matrices this narrow, BLAS threads only wait for each other.
    with threadpool_limits(1):
        return [job.run() for job in jobs]
