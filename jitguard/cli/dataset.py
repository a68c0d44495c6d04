"""`dataset`."""

from enum import StrEnum
from typing import Annotated

import typer

from jitguard.cli.common import ClusterOption, OutputOption, RevOption, Szz, check_output, format_by_suffix
from jitguard.cli.links import IssuesOption, LinkerOption, TrackerOption, open_linked
from jitguard.cli.workers import JobsOption
from jitguard.pool import own_workers
from jitguard.settings import PAPER_VARIANTS
from jitguard.terminal import write
lazy from jitguard.documents import VERSION, csv_text, json_lines, to_json
lazy from jitguard.szz.labelling import label
lazy from jitguard.training.dataset import dataset_columns, dataset_rows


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
    issues: IssuesOption = None,
    tracker: TrackerOption = None,
    linker: LinkerOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    output: OutputOption = None,
    table_format: Annotated[
        TableFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: by --output's suffix, or csv."),
    ] = None,
) -> None:
    """Export each change with its 14 metrics and its labels."""
    check_output(output, issues or [])
    table_format = table_format or format_by_suffix(output, TableFormat.CSV)
    with own_workers(), open_linked(rev, issues, tracker, linker, cluster) as (mined, links):
        variants = (
            [variant.value for variant in szz] if szz else [mined.project.settings.train.szz, *PAPER_VARIANTS[::-1]]
        )
        labels = [label(mined, links, variant) for variant in dict.fromkeys(variants)]
        rows = dataset_rows(mined, labels)
    if table_format is TableFormat.CSV:
        write(csv_text(dataset_columns(labels), rows), output)
    else:
        write(
            json_lines(rows) if table_format is TableFormat.JSONL else to_json({**VERSION, "rows": rows}) + "\n", output
        )
