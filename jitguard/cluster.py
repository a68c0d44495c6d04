"""Sending joblib's work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jitguard import __version__
from jitguard.errors import JitguardError

_WAIT_SECONDS = 30
"""For the scheduler to answer, and again for its first worker."""


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Run the parallel work of the block on the workers of a Dask scheduler, or here if there is no address."""
    if address is None:
        yield
        return
    from concurrent.futures import CancelledError

    from joblib import parallel_config

    with _connect(address.strip()) as client:
        _check_workers(client, address)
        from distributed import KilledWorker

        with parallel_config(backend="dask", client=client, n_jobs=-1) as config:
            _report_lost_tasks(config["backend"])
            try:
                yield
            except (CancelledError, KilledWorker) as error:
                lost = (
                    "workers kept dying, perhaps out of memory"
                    if isinstance(error, KilledWorker)
                    else "its scheduler is gone"
                )
                raise JitguardError(
                    f"the cluster at {address} failed: {lost}",
                    "See its logs, then run the command again; what was mined is kept.",
                ) from None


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


def _report_lost_tasks(backend: Any) -> None:
    """joblib's backend does not pass it on when Dask gives a task up, and would wait for ever."""
    submit = backend.submit

    def submit_and_watch(task: Any, callback: Any) -> Any:
        future = submit(task, callback=callback)
        future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
        return future

    backend.submit = submit_and_watch


def _check_workers(client: Any, address: str) -> None:
    """joblib would wait for ever on a worker that cannot load its task."""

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
