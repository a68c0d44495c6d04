"""`history`."""

from typing import Annotated

import typer

from jitguard.cli.common import Format, FormatOption
lazy from jitguard.documents import to_json
lazy from jitguard.project import Project
lazy from jitguard.szz.past_fixes.formats import history_document, history_text
lazy from jitguard.szz.past_fixes.search import past_fixes


def history(
    place: Annotated[str, typer.Argument(metavar="PATH[:LINE[-LINE]]", help="A file, some of its lines, or a folder.")],
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many fixes to list; 0 for all.")] = 20,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """List the fixes made at a place, and the commits that they were traced to."""
    with Project.open() as project:
        found = past_fixes(project, place, limit)
    print(to_json(history_document(found)) if output_format is Format.JSON else history_text(found))
