"""The command line's worker processes.

joblib's workers, and the process that watches over them, each import numpy, which costs more time and memory than
all of jitguard. The Python API keeps them all the same: unlike these, they do not run the calling script again.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
lazy from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
lazy from multiprocessing import get_context

from jitguard.memory import available_bytes
from jitguard.parallel import (
    Task,
    Workers,
    allowed_workers,
    in_order,
    killed_worker,
    other_workers,
    start_worker,
    worker_count,
)

_MOST_ON_WINDOWS = 61


@contextmanager
def own_workers() -> Iterator[None]:
    """Run the parallel work of the block on processes that start when they are first needed, and end with it."""
    pool = _Pool()
    token = other_workers.set(Workers(pool.run, pool.release))
    try:
        yield
    finally:
        other_workers.reset(token)
        pool.release()


class _Pool:
    def __init__(self) -> None:
        self._executor: Executor | None = None
        self._size = 0

    def run(self, tasks: list[Task]) -> Iterator[Any]:
        if self._executor is None:
            self._size = worker_count(cores=_cores(), allowed=allowed_workers.get(), free_bytes=available_bytes())
            if self._size == 1:
                yield from (task() for task in tasks)
                return
            # It starts no more processes than it has tasks for.
            size = min(self._size, _MOST_ON_WINDOWS) if os.name == "nt" else self._size
            self._executor = ProcessPoolExecutor(size, get_context("spawn"), _start, (os.getpid(),))
        executor = self._executor
        try:
            yield from in_order(lambda task: executor.submit(_interruptible, task), tasks, workers=self._size)
        except BrokenExecutor:
            raise killed_worker() from None

    def release(self) -> None:
        if self._executor:
            executor, self._executor = self._executor, None
            executor.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(parent: int) -> None:
    # Importing numpy would start a thread for each core, in each worker.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    start_worker(parent)


def _interruptible(task: Task) -> Any:
    """Ctrl-C ends a worker at once, but never while it sends a result, whose rest its parent would wait for."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        return task()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
