"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import RevOption, SzzOption, check_output
from jitguard.cli.links import IssuesOption, LinkerOption, open_linked
from jitguard.pool import own_workers
from jitguard.terminal import warn, write
lazy from jitguard.report import facts as reporting
lazy from jitguard.report.page import report_page


def report(
    rev: RevOption = "HEAD",
    szz: SzzOption = None,
    issues: IssuesOption = None,
    linker: LinkerOption = None,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="Where to write the page.")] = Path(
        "jitguard-report.html"
    ),
) -> None:
    """Write one offline HTML page on past findings, hot spots, the model's accuracy and the gate's thresholds."""
    check_output(output, issues or [])
    with own_workers(), open_linked(rev, issues, None, linker, None) as (mined, links):
        facts = reporting.report(mined, links, variant=szz and szz.value)
    write(report_page(facts), output)
    if facts.has_other_fixes:
        warn("the model in use learned from other fixes; give `report` the --issues and --linker that `train` had")
    warn(f"wrote {output}")
