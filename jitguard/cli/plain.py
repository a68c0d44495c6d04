"""The commonest command lines, known on sight: typer takes longer to load its parser than they take to run."""

from collections.abc import Callable, Sequence
from functools import partial

from jitguard.cli.check import check
from jitguard.cli.common import Format
from jitguard.cli.history import history


def plain_command(arguments: Sequence[str]) -> Callable[[], None] | None:
    """The call that these arguments mean, or None if typer must read them."""
    output_format = Format.TEXT
    if list(arguments[-2:]) == ["--format", "json"]:
        arguments, output_format = arguments[:-2], Format.JSON
    match arguments:
        case ["check"]:
            return partial(check, output_format=output_format)
        case ["check", "--worktree"]:
            return partial(check, worktree=True, output_format=output_format)
        case ["history", place] if not place.startswith("-"):
            return partial(history, place, output_format=output_format)
    return None
