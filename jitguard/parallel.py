"""Spreading batches of work over processes, and reporting progress."""

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple
lazy from concurrent.futures import BrokenExecutor
lazy from multiprocessing import active_children, parent_process

lazy from joblib import Parallel, delayed, effective_n_jobs
lazy from joblib.externals.loky import get_reusable_executor
lazy from joblib.parallel import get_active_backend

from jitguard.errors import JitguardError
lazy from jitguard.memory import available_bytes

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the items done and the items in all."""

Task = Callable[[], Any]


class Workers(NamedTuple):
    """Processes that take tasks."""

    run: Callable[[list[Task]], Iterator[Any]]
    """Yields the results in order."""
    release: Callable[[], None] = lambda: None
    """Ends those that take this machine's memory. Later tasks start new ones."""


other_workers: ContextVar[Workers | None] = ContextVar("other_workers", default=None)
"""While set, these take the tasks in place of joblib's."""

allowed_workers: ContextVar[int | None] = ContextVar("allowed_workers", default=None)
"""The most workers that the user wants; None for the default."""

_TASKS_PER_ROUND = 40
_WORKER_BYTES = 350 << 20
"""What a worker and its git processes take at most."""
_DEFAULT_WORKERS = 4
"""These and their parent stay under 2 GB."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The progress reporter for callers that show none."""


def map_batches[Item, Result](
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    *,
    batch_size: int,
    stage: str,
    progress: Progress = no_progress,
) -> Iterator[Result]:
    """Yield one result per item, in order. `work` must be picklable; `joblib.parallel_config` applies."""
    starts = range(0, len(items), batch_size)
    tasks: list[Task] = [partial(_run_and_tidy, work, items[start : start + batch_size]) for start in starts]
    if len(tasks) <= 2:
        # Starting workers would take longer than the work.
        results: Iterator[list[Result]] = (task() for task in tasks)
    else:
        results = _workers().run(tasks)
    done = 0
    if items:
        progress(stage, done, len(items))
    for batch_results in results:
        yield from batch_results
        done += len(batch_results)
        progress(stage, done, len(items))


def _run_and_tidy[Item, Result](work: Callable[[Sequence[Item]], list[Result]], batch: Sequence[Item]) -> list[Result]:
    """A batch's caches refer to themselves, so only the collector frees them. It is kept from scanning all the rest."""
    gc.freeze()
    try:
        return work(batch)
    finally:
        gc.collect()
        gc.unfreeze()


def release_workers() -> None:
    """End this machine's idle workers. Later work starts new ones."""
    _workers().release()


def in_order(submit: Callable[[Task], Any], tasks: list[Task], *, workers: int) -> Iterator[Any]:
    """The results of tasks, given a function that hands one out and returns its future."""
    running: deque[Any] = deque()
    for task in tasks:
        running.append(submit(task))
        if len(running) >= _tasks_ahead(workers):
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _tasks_ahead(workers: int) -> int:
    """How many tasks may be given out at once. Their results wait in memory for a slow consumer."""
    return max(_TASKS_PER_ROUND, 8 * workers)


def worker_count(*, cores: int, allowed: int | None, free_bytes: int | None) -> int:
    """The most workers that the user allows, the cores can run and the memory holds."""
    wanted = min(cores, allowed or _DEFAULT_WORKERS)
    return wanted if free_bytes is None else max(1, min(wanted, free_bytes // _WORKER_BYTES))


def killed_worker() -> JitguardError:
    return JitguardError(
        "a worker process was killed, perhaps for lack of memory",
        "Run the command again, with a lower --jobs; what was mined is kept.",
    )


def _workers() -> Workers:
    return other_workers.get() or Workers(_in_joblib, _release_joblib)


def _in_joblib(tasks: list[Task]) -> Iterator[Any]:
    # joblib would advise the user on how to call it, after Ctrl-C or when it replaces a worker that has grown.
    warnings.filterwarnings("ignore", r"\d+ tasks |A worker stopped while", UserWarning, "joblib")
    configured = get_active_backend()[1]
    allowed = allowed_workers.get() or (configured and effective_n_jobs(configured))
    # Each worker costs memory and start-up time, even one that gets no task.
    workers = min(len(tasks), worker_count(cores=effective_n_jobs(-1), allowed=allowed, free_bytes=available_bytes()))
    # joblib runs ahead of a slow consumer without limit, so it gets the work in rounds.
    size = _tasks_ahead(workers)
    for start in range(0, len(tasks), size):
        try:
            yield from Parallel(
                n_jobs=workers, return_as="generator", batch_size=1, initializer=start_worker, initargs=(os.getpid(),)
            )(delayed(task)() for task in tasks[start : start + size])
        except BrokenExecutor:
            raise killed_worker() from None


def _release_joblib() -> None:
    """joblib would keep its idle workers for minutes."""
    if any(child.name.startswith("LokyProcess") for child in active_children()):
        get_reusable_executor(reuse=True).shutdown(wait=False)


def collect_garbage_rarely() -> None:
    """Histories are millions of small objects without cycles, which the collector would scan over and over."""
    gc.set_threshold(50_000, 20, 100)


def start_worker(parent: int) -> None:
    """Make a local worker leave Ctrl-C to its parent, and end when that is killed."""
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """End this process as soon as its parent has ended, which it may have done already."""
    if sys.platform == "win32":
        # Windows goes on giving a dead parent's id, but a worker holds a handle that can be waited on.
        if (handle := parent_process()) is None:
            return
        handle.join()
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
    os._exit(1)
