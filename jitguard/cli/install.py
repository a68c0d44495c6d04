"""`install`, `uninstall` and `hook`."""

import typer

from jitguard.git.repository import Repository
from jitguard.hook import installing
from jitguard.hook.commit import run_hook


def install() -> None:
    """Install the hook that runs at `git commit`. Your own hooks stay as they are."""
    print(installing.install(Repository()))


def uninstall() -> None:
    """Remove jitguard's hook."""
    print(installing.uninstall(Repository()))


def hook() -> None:
    """Assess the staged change as the pre-commit hook does, for hook managers to call."""
    raise typer.Exit(run_hook())
