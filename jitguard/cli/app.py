"""The command line, and the one place where failures become exit codes.

Each command imports its work when it runs, so that a quick one never pays for scikit-learn.
"""

import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from jitguard import __version__
from jitguard.cli.plain import plain_command
from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.project import ignored_settings
from jitguard.terminal import warn

_GROUPS = {
    "To set up a clone": {"install": "install", "train": "train", "uninstall": "install"},
    "For developers and coding agents": {"check": "check", "history": "history", "blame": "blame", "mcp": "mcp"},
    "For reviewers, leads and CI": {
        "rank": "rank",
        "gate": "gate",
        "report": "report",
        "export": "train",
        "starter": "starter",
    },
    "For hook managers": {"hook": "install", "pre-push": "gate"},
    "For researchers": {"links": "links", "dataset": "dataset", "study": "study"},
}
"""Each command, with the module of this package that defines it."""


def make_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """The program, with only the commands that `arguments` can mean, since each takes time to load."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(options)
    commands = [(group, name, module) for group, modules in _GROUPS.items() for name, module in modules.items()]
    named = [(group, name, module) for group, name, module in commands if name in arguments]
    for group, name, module in named if named and {"-h", "--help"}.isdisjoint(arguments) else commands:
        definitions = import_module(f"jitguard.cli.{module}")
        if name == "study":
            app.add_typer(definitions.app, name=name, rich_help_panel=group)
        else:
            app.command(rich_help_panel=group)(getattr(definitions, name.replace("-", "_")))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"jitguard {__version__}")
        raise typer.Exit


def options(
    directory: Annotated[
        Path | None, typer.Option("-C", exists=True, file_okay=False, help="Run as if started in this directory.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Learn from a repository's own bugs how risky a change is, and where to look first."""
    if directory:
        os.chdir(directory)
    if not os.path.lexists(".git"):
        # Whatever is wrong with the repository is for the command to say.
        with suppress(JitguardError):
            for remark in ignored_settings(Repository()):
                warn(remark)


def run() -> int:
    """Run the command line and return its exit code. 1 is kept for "too risky", so every failure is 2."""
    # Workers start as `python -m`, which would otherwise import the repository's own modules first.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        if command := plain_command(sys.argv[1:]):
            options()
            command()
            return 0
        make_app(sys.argv[1:])(prog_name="jitguard")
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 2
    except JitguardError as error:
        warn(str(error))
    except OSError as error:
        warn(f"{error.filename or 'a file'}: {error.strerror or error}. Check the path, permissions and free space.")
    except sqlite3.Error as error:
        warn(f"the mined history cannot be used: {error}. Check free space and permissions, then run `jitguard train`.")
    except Exception as error:
        if os.environ.get("JITGUARD_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        warn(f"internal error: {error!r}. Please report it, with the traceback that JITGUARD_DEBUG=1 prints.")
    return 2
