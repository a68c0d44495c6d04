"""What the commands share: options, the project, progress bars and printing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, get_args

import typer
lazy from rich import progress
lazy from rich.console import Console

from jitguard.errors import JitguardError
from jitguard.parallel import Progress, no_progress
from jitguard.settings import Order, VariantName

_FORMAT_OF_SUFFIX = {"md": "markdown", "htm": "html"}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


Szz = StrEnum("Szz", {name: name for name in get_args(VariantName)})  # type: ignore[misc]

FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]
RevOption = Annotated[str, typer.Option("--rev", help="Know only the history up to this commit.")]
SzzOption = Annotated[
    Szz | None, typer.Option("--szz", case_sensitive=False, help="The SZZ variant. Default: ra, or as set.")
]
OrderOption = Annotated[
    Order | None, typer.Option("--order", case_sensitive=False, help="The review order. Default: cbs, or as set.")
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="FILE", help="Use a model that `jitguard export` wrote.")
]
CoverageOption = Annotated[
    str | None, typer.Option("--coverage", metavar="FILE", help="An lcov or Cobertura report, to find untested lines.")
]
ClusterOption = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Work on the cluster of this Dask scheduler.")
]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", dir_okay=False, help="Write to this file.")]


def check_output(output: Path | None, inputs: list[Path]) -> None:
    """Refuse an output file that cannot or must not be written, before the work, which can take hours."""
    if output and not output.parent.is_dir():
        raise JitguardError(f"there is no folder {output.parent} to write to", "Create it, or correct --output.")
    if output and output.resolve() in map(Path.resolve, inputs):
        raise JitguardError(f"the result would replace the input {output}", "Give --output another name.")


def format_by_suffix[AnyFormat: StrEnum](output: Path | None, default: AnyFormat) -> AnyFormat:
    """The format of `default`'s kind that the file's name asks for, or else `default`."""
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    name = _FORMAT_OF_SUFFIX.get(suffix, suffix)
    return next((known for known in type(default) if known == name), default)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar per stage on a terminal's stderr, and silence elsewhere."""
    if not sys.stderr.isatty():
        yield no_progress
        return

    columns = (
        "{task.description:<20}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield report
