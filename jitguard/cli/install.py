"""`install`, `uninstall` and `hook`."""

import typer

from jitguard.git.repository import Repository
from jitguard.hook import installing
from jitguard.hook.commit import run_hook
from jitguard.hook.next_step import next_step


def install() -> None:
    """Install the hook that runs at `git commit`. Your own hooks stay as they are."""
    repository = Repository()
    print(installing.install(repository))
    print(f"\n{next_step(repository)}")


def uninstall() -> None:
    """Remove jitguard's hook."""
    print(installing.uninstall(Repository()))


def hook() -> None:
    """Assess the staged change as the pre-commit hook does, for hook managers to call."""
    raise typer.Exit(run_hook())
