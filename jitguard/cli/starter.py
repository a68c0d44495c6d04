"""`starter`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import progress_bars, warn


def starter(
    repositories: Annotated[list[Path], typer.Argument(exists=True, file_okay=False, help="Full clones.")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="Where to write the model.")],
) -> None:
    """Learn one starter model from many repositories."""
    from jitguard.errors import JitguardError
    from jitguard.model.fitting import can_learn_from
    from jitguard.model.pooling import fit_starter
    from jitguard.model.storage import save_model
    from jitguard.workflow.starter import contribution

    parts = []
    for repository in repositories:
        with progress_bars() as progress:
            part = contribution(repository, progress)
        if can_learn_from(part.table):
            parts.append(part)
        else:
            warn(f"left out {repository}, which has too few fixes")
    if not parts:
        raise JitguardError("none of these repositories has enough fixes to learn from", "Name others.")
    model = fit_starter(parts)
    save_model(model, output)
    print(f"Wrote {output}, learned from {model.provenance.examples:,} commits of {len(parts)} repositories.")
