"""`links`, and the options by which other commands choose their issues and linker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jitguard.cli.common import ClusterOption, Format, FormatOption, RevOption, progress_bars, warn
from jitguard.errors import JitguardError

if TYPE_CHECKING:
    from jitguard.linking.links import Link
    from jitguard.workflow.mined import Mined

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
    cluster: ClusterOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """List the commits taken as bug fixes, with their evidence."""
    from jitguard.output.documents import VERSION, to_json
    from jitguard.output.links import links_document, links_text

    with linked_history(rev, issues, tracker, linker, cluster) as (mined, found):
        subjects = {commit.oid: commit.subject for commit in mined.commits}
    print(to_json(VERSION | links_document(found)) if output_format is Format.JSON else links_text(found, subjects))


@contextmanager
def linked_history(
    rev: str,
    files: list[Path] | None,
    tracker: str | None,
    linker: str | None,
    cluster: str | None,
    *,
    online: bool = False,
) -> Iterator[tuple["Mined", list["Link"]]]:
    """Issues come first, so that a bad file or token is found before the mining.

    `online` also syncs a tracker that only the environment or the settings name, or suggests one.
    """
    from jitguard.cluster import on_cluster
    from jitguard.git.commits import resolve
    from jitguard.linking.advice import suggest_tracker
    from jitguard.linking.names import MESSAGES, parse_linker
    from jitguard.workflow.issues import load_issues, origin, sync_tracker
    from jitguard.workflow.linking import find_links
    from jitguard.workflow.mined import mined_history
    from jitguard.workflow.project import Project

    if files and tracker:
        raise JitguardError("--issues and --tracker were both given", "Choose one.")
    with Project() as project, on_cluster(cluster), progress_bars() as progress:
        resolve(project.repository, rev)
        wants_issues = parse_linker(linker or project.settings.links.linker) != [MESSAGES]
        if wants_issues and not files and (tracker or online):
            sync_tracker(project, tracker or os.environ.get("JITGUARD_TRACKER"), warn, progress)
        issues = load_issues(project, files or (), warn) if wants_issues else []
        with mined_history(project, rev, progress) as mined:
            if online and wants_issues and not issues and (address := suggest_tracker(mined.commits, origin(project))):
                warn(f"the project's issues would give better labels: try --tracker {address}, or --issues FILE")
            yield mined, find_links(mined, issues, linker=linker, note=warn, as_of_tip=rev != "HEAD")
