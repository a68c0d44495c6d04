"""The command line, and the one place where failures become exit codes.

Each command imports its work when it runs, so that a quick one never pays for scikit-learn.
"""

import os
import sqlite3
import sys
from pathlib import Path
from typing import Annotated

import typer

from jitguard import __version__
from jitguard.cli import blame, check, dataset, gate, install, links, rank, report, starter, study, train
from jitguard.errors import JitguardError
from jitguard.terminal import warn

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    train.train,
    install.install,
    install.uninstall,
    check.check,
    rank.rank,
    gate.gate,
    blame.blame,
    links.links,
    dataset.dataset,
    report.report,
    train.export,
    starter.starter,
    install.hook,
    gate.pre_push,
):
    app.command()(command)
app.add_typer(study.app, name="study")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"jitguard {__version__}")
        raise typer.Exit


@app.callback()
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


def run() -> int:
    """Exit code 1 is kept for "too risky", so every failure is 2."""
    # Workers start as `python -m`, which would otherwise import the repository's own modules first.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        app(prog_name="jitguard")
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
