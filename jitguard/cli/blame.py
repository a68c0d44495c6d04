"""`blame`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import Format, FormatOption, SzzOption, progress_bars
from jitguard.errors import JitguardError
from jitguard.terminal import warn
lazy from jitguard.documents import VERSION, to_json
lazy from jitguard.project import Project
lazy from jitguard.szz import blame as blaming
lazy from jitguard.szz.blame_formats import blame_document, blame_text
lazy from jitguard.szz.fix_lists import Fix, read_fix_list
lazy from jitguard.szz.uncommitted import blame_uncommitted


def blame(
    fixes: Annotated[
        list[str] | None, typer.Argument(metavar="FIX", help="Commits that fixed a bug, or .json lists of them.")
    ] = None,
    staged: Annotated[
        bool, typer.Option("--staged", help="Trace the staged fix, and print its Fixes: line and releases.")
    ] = False,
    worktree: Annotated[bool, typer.Option("--worktree", help="As --staged, for all that differs from HEAD.")] = False,
    szz: SzzOption = None,
    file: Annotated[
        Path | None, typer.Option("--file", dir_okay=False, help="A JSON list of fixes, as pyszz takes it.")
    ] = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Show which commits introduced what these commits fixed, and why."""
    wanted = read_fix_list(file) if file else []
    for name in fixes or ():
        # A revision such as ":/Fix package.json" can end that way too.
        is_list = name.lower().endswith(".json") and not name.startswith(":")
        wanted += read_fix_list(Path(name)) if is_list else [Fix(name)]
    if bool(wanted) + staged + worktree > 1:
        raise JitguardError("commits, --staged and --worktree exclude each other", "Choose one.")
    if not (wanted or staged or worktree):
        raise JitguardError(
            "no fix was given", "Name a commit, as in `jitguard blame HEAD`, or use --staged or --file."
        )
    variant = szz.value if szz else None
    with Project.open() as project, progress_bars() as progress:
        if wanted:
            found = blaming.blame(project, wanted, variant or project.settings.train.szz, progress)
        else:
            found = blame_uncommitted(project, variant, worktree=worktree)
    if found.skipped:
        warn(f"skipped {len(found.skipped):,} listed fixes that this repository lacks, such as {found.skipped[0]}")
    print(to_json(VERSION | blame_document(found)) if output_format is Format.JSON else blame_text(found))
