"""`starter`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import ClusterOption, progress_bars
from jitguard.cli.workers import JobsOption
from jitguard.cluster import on_cluster
from jitguard.terminal import warn


def starter(
    repositories: Annotated[list[Path], typer.Argument(exists=True, file_okay=False, help="Full clones.")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="Where to write the model.")],
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Learn one starter model from many repositories."""
    from jitguard.errors import JitguardError
    from jitguard.model.storage import save_model
    from jitguard.training.pooling import fit_starter
    from jitguard.training.starter import contribution
    from jitguard.training.table import can_learn_from

    parts = []
    with on_cluster(cluster):
        for repository in dict.fromkeys(path.resolve() for path in repositories):
            try:
                with progress_bars() as progress:
                    part = contribution(repository, progress)
            except JitguardError as error:
                raise JitguardError(f"{repository}: {error.cause}", error.next_step) from None
            if can_learn_from(part.table):
                parts.append(part)
            else:
                warn(f"left out {repository}, which has too few fixes")
    if not parts:
        raise JitguardError("none of these repositories has enough fixes to learn from", "Name others.")
    model = fit_starter(parts)
    save_model(model, output)
    print(f"Wrote {output}, learned from {model.provenance.examples:,} commits of {len(parts)} repositories.")
