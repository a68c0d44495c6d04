"""`install`, `uninstall` and `hook`."""

import typer

from jitguard.cli.hook import run_hook
from jitguard.git.repository import Repository
from jitguard.workflow import installing


def install() -> None:
    """Install the pre-commit hook. An existing hook keeps running."""
    print(installing.install(Repository()))


def uninstall() -> None:
    """Remove the pre-commit hook, and restore any earlier one."""
    print(installing.uninstall(Repository()))


def hook() -> None:
    """Assess the staged change as the pre-commit hook does, for hook managers to call."""
    raise typer.Exit(run_hook())
