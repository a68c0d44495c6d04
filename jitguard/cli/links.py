"""`links`."""

from jitguard.cli.common import Format, FormatOption, RevOption, progress_bars


def links(rev: RevOption = "HEAD", output_format: FormatOption = Format.TEXT) -> None:
    """List the commits taken as bug fixes, with their evidence."""
    from jitguard.output.documents import to_json
    from jitguard.output.links import links_document, links_text
    from jitguard.workflow.linking import find_links
    from jitguard.workflow.mined import mined_history
    from jitguard.workflow.project import Project

    with Project() as project, progress_bars() as progress, mined_history(project, rev, progress) as mined:
        found = find_links(mined)
    print(to_json(links_document(found)) if output_format is Format.JSON else links_text(found))
