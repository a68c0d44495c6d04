"""Spreading batches of work over processes, and reporting progress."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the items done and the items in all."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The progress reporter for callers that show none."""


def map_batches(
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    *,
    batch_size: int,
    stage: str,
    progress: Progress = no_progress,
) -> Iterator[Result]:
    """Yield one result per item, in order. `work` must be picklable; `joblib.parallel_config` applies."""
    batches = [items[start : start + batch_size] for start in range(0, len(items), batch_size)]
    if len(batches) <= 2:
        # Starting workers would take longer than the work.
        results: Iterator[list[Result]] = map(work, batches)
    else:
        from joblib import Parallel, delayed

        results = Parallel(n_jobs=_workers(), return_as="generator", batch_size=1)(
            delayed(work)(batch) for batch in batches
        )
    done = 0
    if items:
        progress(stage, done, len(items))
    for batch_results in results:
        yield from batch_results
        done += len(batch_results)
        progress(stage, done, len(items))


def _workers() -> int:
    from joblib.parallel import get_active_backend

    _, configured = get_active_backend()
    return int(configured or -1)
