"""The option that limits worker processes."""

from typing import Annotated

import typer

from jitguard.parallel import allowed_workers


def _allow(jobs: int | None) -> int | None:
    allowed_workers.set(jobs)
    return jobs


JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", callback=_allow, help="The most worker processes. Default: up to 4."
    ),
]
