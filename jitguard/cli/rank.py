"""`rank`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from jitguard.cli.common import ModelOption, OrderOption, progress_bars
from jitguard.documents import VERSION, to_json
from jitguard.git.commits import resolve_range
from jitguard.project import Project
from jitguard.review.assessor import Assessor
from jitguard.review.documents import commit_documents
from jitguard.review.text import View
from jitguard.terminal import wants_colour, warn, write
lazy from jitguard.review.hosts import host_of_remote
lazy from jitguard.review.ranking_formats import ranking_markdown, ranking_text


class RankFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def rank(
    commits: Annotated[str, typer.Argument(metavar="A..B", help="The commits in B but not in A.")],
    order: OrderOption = None,
    model: ModelOption = None,
    output_format: Annotated[
        RankFormat, typer.Option("--format", case_sensitive=False, help="How to print the result.")
    ] = RankFormat.TEXT,
) -> None:
    """List the commits of a range in the order to review them, and mark those already fixed or reverted."""
    with (
        Project.open().with_order(order) as project,
        Assessor(project, model_path=model) as assessor,
        progress_bars() as progress,
    ):
        ranked = assessor.rank(*resolve_range(project.repository, commits), progress=progress)
    for note in assessor.notes:
        warn(note)
    if output_format is RankFormat.JSON:
        about = {**VERSION, "model": assessor.model.kind, "order": project.settings.order}
        print(to_json({**about, "commits": commit_documents(ranked)}))
    elif output_format is RankFormat.MARKDOWN:
        write(ranking_markdown(ranked, commits, host_of_remote(project), assessor.notes), None)
    else:
        print(ranking_text(ranked, View(wants_colour(sys.stdout), project.repository.user_folder)))
