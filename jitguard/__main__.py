"""The `jitguard` program."""

import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A path that the terminal cannot encode must not end a commit.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:] == ["hook"]:
        # Importing typer would cost as much as the whole hook.
        from jitguard.cli.hook import run_hook

        sys.exit(run_hook())
    from jitguard.cli.app import run

    sys.exit(run())


if __name__ == "__main__":
    main()
