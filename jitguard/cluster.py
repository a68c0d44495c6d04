"""Sending the parallel work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
lazy from concurrent.futures import CancelledError

lazy from distributed import KilledWorker

from jitguard import __version__
from jitguard.errors import JitguardError
from jitguard.parallel import Task, Workers, in_order, other_workers

_WAIT_SECONDS = 30
"""For the scheduler to answer, and again for its first worker."""


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Run the parallel work of the block on the workers of a Dask scheduler, or here if there is no address."""
    if address is None:
        yield
        return
    with _connect(address.strip()) as client:
        _check_workers(client, address)
        token = other_workers.set(Workers(partial(_run_tasks, client, address)))
        try:
            yield
        finally:
            other_workers.reset(token)


def _run_tasks(client: Any, address: str, tasks: list[Task]) -> Iterator[Any]:
    """Through Dask's own client, because joblib's backend waits for ever on a task that Dask has given up."""
    try:
        threads = sum(_while_connected(client).nthreads().values())
        yield from in_order(lambda task: _while_connected(client).submit(task, pure=False), tasks, workers=threads)
    except (CancelledError, KilledWorker) as error:
        is_killed = isinstance(error, KilledWorker)
        cause = "workers kept dying, perhaps out of memory" if is_killed else "its scheduler is gone"
        raise JitguardError(
            f"the cluster at {address} failed: {cause}",
            "See its logs, then run the command again; what was mined is kept.",
        ) from None


def _while_connected(client: Any) -> Any:
    if client.status != "running":
        raise CancelledError
    return client


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise JitguardError("--cluster needs Dask", "Install jitguard with its extra: jitguard[dask].") from None
    connect: Any = distributed.Client
    advice = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
    if not address:
        raise JitguardError("--cluster is empty", advice)
    try:
        return connect(address, timeout=_WAIT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        raise JitguardError(f"cannot reach a Dask scheduler at {address}: {error}", advice) from None


def _check_workers(client: Any, address: str) -> None:
    """Refuse a cluster that has no worker, or one with another release of jitguard."""

    # Nested, so that it travels as code and not as a name to import.
    def release() -> str:
        from jitguard import __version__

        return __version__

    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError:
        raise JitguardError(f"the scheduler at {address} has no workers", f"Run `dask worker {address}`.") from None
    for worker, found in client.run(release, on_error="return").items():
        if found != __version__:
            raise JitguardError(
                f"the worker {worker} lacks jitguard {__version__} ({found})", "Install that release on every worker."
            )
