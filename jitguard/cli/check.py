"""`check`."""

import sys
from typing import Annotated

import typer

from jitguard.cli.common import CoverageOption, Format, FormatOption, ModelOption, OrderOption
from jitguard.errors import JitguardError
from jitguard.terminal import wants_colour, warn
lazy from jitguard.documents import to_json
lazy from jitguard.findings.coverage import read_coverage
lazy from jitguard.project import Project
lazy from jitguard.review.assessor import Assessor
lazy from jitguard.review.documents import assessment_document
lazy from jitguard.review.text import View, assessment_text


def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[REV | A..B | PATH...]", help="Default: the staged change. Paths go with --worktree."),
    ] = None,
    worktree: Annotated[
        bool, typer.Option("--worktree", help="Assess all that differs from HEAD, staged or not.")
    ] = False,
    coverage: CoverageOption = None,
    order: OrderOption = None,
    model: ModelOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Assess the staged change, the work tree, a commit, or a range as one change."""
    names = names or []
    if len(names) > 1 and not worktree:
        raise JitguardError("check takes one commit or range", "Write a range as A..B; paths go with --worktree.")
    revision, paths = (None, names) if worktree else (next(iter(names), None), [])
    covered = None if coverage is None else read_coverage(coverage)
    with (
        Project.open().with_order(order) as project,
        Assessor(project, model_path=model, coverage=covered) as assessor,
        assessor.changes.chosen(revision, worktree=worktree, paths=paths) as change,
    ):
        assessment = assessor.assess(change)
    if output_format is Format.JSON:
        for note in assessment.notes:
            warn(note)
        print(to_json(assessment_document(assessment)))
    else:
        print(assessment_text(assessment, View(wants_colour(sys.stdout), project.repository.user_folder)))
