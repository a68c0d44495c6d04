"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import RevOption, SzzOption, progress_bars, warn, write


def report(
    rev: RevOption = "HEAD",
    szz: SzzOption = None,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="Where to write the page.")] = Path(
        "jitguard-report.html"
    ),
) -> None:
    """Write one offline HTML page on the model's accuracy, the gate's thresholds and where bugs come from."""
    from jitguard.output.report.page import report_page
    from jitguard.workflow import reporting
    from jitguard.workflow.linking import find_links
    from jitguard.workflow.mined import mined_history
    from jitguard.workflow.project import Project

    with Project() as project, progress_bars() as progress, mined_history(project, rev, progress) as mined:
        facts = reporting.report(mined, find_links(mined), variant=szz and szz.value)
    write(report_page(facts), output)
    warn(f"wrote {output}")
