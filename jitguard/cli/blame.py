"""`blame`."""

from typing import Annotated

import typer

from jitguard.cli.common import Format, FormatOption, SzzOption


def blame(
    fixes: Annotated[list[str], typer.Argument(metavar="FIX...", help="Commits that fixed a bug.")],
    szz: SzzOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Show which commits introduced what these commits fixed, and why."""
    from jitguard.output.blame import blame_document, blame_text
    from jitguard.output.documents import to_json
    from jitguard.workflow import blaming
    from jitguard.workflow.project import Project

    with Project() as project:
        found = blaming.blame(project, fixes, szz.value if szz else project.settings.train.szz)
    print(to_json(blame_document(found)) if output_format is Format.JSON else blame_text(found))
