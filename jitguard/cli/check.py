"""`check`."""

import sys
from typing import Annotated

import typer

from jitguard.cli.common import Format, FormatOption, ModelOption
from jitguard.documents import to_json
from jitguard.project import Project
from jitguard.review.assessor import Assessor
from jitguard.review.documents import assessment_document
from jitguard.review.text import View, assessment_text
from jitguard.terminal import wants_colour, warn


def check(
    revision: Annotated[str | None, typer.Argument(metavar="REV | A..B", help="Default: the staged change.")] = None,
    model: ModelOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Assess the staged change, a commit, or a range as one change."""
    with Project.open() as project, Assessor(project, model_path=model) as assessor:
        assessment = assessor.assess(assessor.changes.named(revision))
    if output_format is Format.JSON:
        for note in assessment.notes:
            warn(note)
        print(to_json(assessment_document(assessment)))
    else:
        print(assessment_text(assessment, View(wants_colour(sys.stdout), project.repository.user_folder)))
