"""`dataset`."""

from enum import StrEnum
from typing import Annotated

import typer

from jitguard.cli.common import OutputOption, RevOption, Szz, progress_bars, write


class TableFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    JSON = "json"


def dataset(
    rev: RevOption = "HEAD",
    szz: Annotated[
        list[Szz] | None,
        typer.Option(case_sensitive=False, help="The labels to give; repeat it for several. Default: ra, ma, ag, b."),
    ] = None,
    output: OutputOption = None,
    table_format: Annotated[TableFormat, typer.Option("--format", case_sensitive=False)] = TableFormat.CSV,
) -> None:
    """Export each change with its 14 metrics and its labels."""
    from jitguard.output.documents import to_json
    from jitguard.output.tables import csv_text, json_lines
    from jitguard.workflow.dataset import dataset_columns, dataset_rows
    from jitguard.workflow.labelling import label
    from jitguard.workflow.linking import find_links
    from jitguard.workflow.mined import mined_history
    from jitguard.workflow.project import Project

    with Project() as project, progress_bars() as progress, mined_history(project, rev, progress) as mined:
        variants = [variant.value for variant in szz] if szz else [project.settings.train.szz, "ra", "ma", "ag", "b"]
        links = find_links(mined)
        labels = [label(mined, links, variant) for variant in dict.fromkeys(variants)]
        rows = dataset_rows(mined, labels)
    if table_format is TableFormat.CSV:
        write(csv_text(dataset_columns(labels), rows), output)
    else:
        write(json_lines(rows) if table_format is TableFormat.JSONL else to_json({"rows": rows}) + "\n", output)
