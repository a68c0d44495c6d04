"""`links`, and the options by which other commands choose their issues and linker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from jitguard.cli.common import ClusterOption, Format, FormatOption, RevOption, progress_bars
from jitguard.cli.workers import JobsOption
from jitguard.pool import own_workers
from jitguard.terminal import warn
lazy from jitguard.cluster import on_cluster
lazy from jitguard.documents import VERSION, to_json
lazy from jitguard.history.mined import Mined
lazy from jitguard.linking.formats import links_document, links_text
lazy from jitguard.linking.linked import Linking, linked_history
lazy from jitguard.linking.links import Link
lazy from jitguard.project import Project

IssuesOption = Annotated[
    list[Path] | None,
    typer.Option("--issues", metavar="FILE", dir_okay=False, help="A tracker's export. Repeat it for several."),
]
TrackerOption = Annotated[
    str | None,
    typer.Option(
        "--tracker", metavar="ADDRESS", help="Sync this project's issues; `github` or `gitlab` for the remote's."
    ),
]
LinkerOption = Annotated[
    str | None, typer.Option("--linker", metavar="L", help="default, paper, messages, or linkers joined as in ke+tf.")
]


def links(
    rev: RevOption = "HEAD",
    issues: IssuesOption = None,
    tracker: TrackerOption = None,
    linker: LinkerOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """List the commits taken as bug fixes, with their evidence."""
    with own_workers(), open_linked(rev, issues, tracker, linker, cluster) as (mined, found):
        subjects = {commit.oid: commit.subject for commit in mined.commits}
    print(to_json(VERSION | links_document(found)) if output_format is Format.JSON else links_text(found, subjects))


@contextmanager
def open_linked(
    rev: str,
    files: list[Path] | None,
    tracker: str | None,
    linker: str | None,
    cluster: str | None,
    *,
    online: bool = False,
) -> Iterator[tuple[Mined, list[Link]]]:
    """The current repository's mined history and fixes, as the options ask, with progress bars."""
    if online and not files:
        tracker = tracker or os.environ.get("JITGUARD_TRACKER")
    linking = Linking(files or (), tracker, linker, online)
    with (
        Project.open() as project,
        on_cluster(cluster),
        progress_bars() as progress,
        linked_history(project, rev, linking, warn, progress) as linked,
    ):
        yield linked
