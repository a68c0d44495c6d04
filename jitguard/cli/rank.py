"""`rank`."""

import sys
from enum import StrEnum
from typing import Annotated, get_args

import typer

from jitguard.cli.common import Format, FormatOption, ModelOption
from jitguard.documents import VERSION, to_json
from jitguard.git.commits import resolve_range
from jitguard.project import Project
from jitguard.review.assessor import Assessor
from jitguard.review.documents import commit_documents
from jitguard.review.text import ranking_text
from jitguard.settings import Order
from jitguard.terminal import wants_colour, warn

ReviewOrder = StrEnum("ReviewOrder", {name: name for name in get_args(Order)})  # type: ignore[misc]


def rank(
    commits: Annotated[str, typer.Argument(metavar="A..B", help="The commits in B but not in A.")],
    order: Annotated[ReviewOrder | None, typer.Option(case_sensitive=False, help="Default: cbs, or as set.")] = None,
    model: ModelOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """List the commits of a range in the order to review them."""
    with Project.open() as project, Assessor(project, model_path=model) as assessor:
        chosen = order.value if order else project.settings.order
        ranked = assessor.rank(*resolve_range(project.repository, commits), chosen)
    for note in assessor.notes:
        warn(note)
    if output_format is Format.JSON:
        print(to_json({**VERSION, "model": assessor.model.kind, "order": chosen, "commits": commit_documents(ranked)}))
    else:
        print(ranking_text(ranked, colour=wants_colour(sys.stdout)))
