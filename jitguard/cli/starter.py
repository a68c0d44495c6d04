"""`starter`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import ClusterOption, SzzOption, progress_bars
from jitguard.cli.workers import JobsOption
from jitguard.cluster import on_cluster
from jitguard.pool import own_workers
from jitguard.terminal import warn
lazy from jitguard.errors import JitguardError
lazy from jitguard.model.storage import save_model
lazy from jitguard.training.pooling import fit_starter
lazy from jitguard.training.starter import contribution


def starter(
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="Where to write the model.")],
    repositories: Annotated[
        list[Path] | None, typer.Argument(exists=True, file_okay=False, help="Full clones.")
    ] = None,
    named: Annotated[
        list[Path] | None,
        typer.Option(
            "--named",
            exists=True,
            file_okay=False,
            help="A clone of which only the causes that fixes name are learned. It is not mined. Repeatable.",
        ),
    ] = None,
    szz: SzzOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Learn one starter model from many repositories."""
    is_named = {path.resolve(): False for path in repositories or ()} | {path.resolve(): True for path in named or ()}
    if not is_named:
        raise JitguardError("no repository was given", "Name the clones to learn from.")
    parts = []
    with own_workers(), on_cluster(cluster):
        for repository, named_only in is_named.items():
            try:
                with progress_bars() as progress:
                    part = contribution(repository, progress, szz=szz and szz.value, named_only=named_only)
            except JitguardError as error:
                raise JitguardError(f"{repository}: {error.cause}", error.next_step) from None
            if part.is_enough:
                parts.append(part)
            else:
                warn(f"left out {repository}, which has too few fixes")
    if not parts:
        raise JitguardError("none of these repositories has enough fixes to learn from", "Name others.")
    model = fit_starter(parts)
    save_model(model, output)
    print(f"Wrote {output}, learned from {model.provenance.examples:,} commits of {len(parts)} repositories.")
