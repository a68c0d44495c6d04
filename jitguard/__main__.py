"""The `jitguard` program."""

import gc
import os
import sys

lazy from jitguard.cli.app import run
lazy from jitguard.hook.commit import run_hook
lazy from jitguard.parallel import collect_garbage_rarely


def main() -> None:
    _open_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        # A path that the terminal cannot encode must not end a commit.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:] == ["hook"]:
        _hook()

    collect_garbage_rarely()
    try:
        sys.exit(run())
    finally:
        _flush_results()


def _hook() -> None:
    """Importing typer would cost as much as the whole hook, and tidying memory a tenth of it."""
    gc.disable()

    os._exit(run_hook(owns_process=True))


def _open_closed_streams() -> None:
    """In this order each gets its own descriptor back, which the next file to be opened would take otherwise."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"jitguard: cannot write the result: {error.strerror}. Check the free space.", file=sys.stderr)
        os._exit(2)


if __name__ == "__main__":
    main()
