"""The `jitguard` program."""

import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A path that the terminal cannot encode must not end a commit.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:] == ["hook"]:
        _hook()
    from jitguard.cli.app import run
    from jitguard.parallel import collect_garbage_rarely

    collect_garbage_rarely()
    try:
        sys.exit(run())
    finally:
        _flush_results()


def _hook() -> None:
    """Importing typer would cost as much as the whole hook, and tidying memory a tenth of it."""
    gc.disable()
    from jitguard.cli.hook import run_hook

    code = run_hook(owns_process=True)
    # At a normal exit, output that cannot be written would fail the commit.
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(code)


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"jitguard: cannot write the result: {error.strerror}. Check the free space.", file=sys.stderr)
        os._exit(2)


if __name__ == "__main__":
    main()
