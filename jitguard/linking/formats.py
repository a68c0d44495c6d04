"""The commits taken as bug fixes, as text and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from jitguard.linking.links import Link
from jitguard.terminal import printable
from jitguard.wording import shortened


def links_document(links: Sequence[Link]) -> dict[str, Any]:
    return {
        "links": [
            {"commit": link.commit, "issue": link.issue, "method": link.method, "evidence": link.evidence}
            for link in links
        ]
    }


def links_text(links: Sequence[Link], subjects: Mapping[str, str]) -> str:
    """One line per link: the commit, its issue, the method, the subject and the evidence."""
    issue_width = max((len(link.issue or "-") for link in links), default=0)
    method_width = max((len(link.method) for link in links), default=0)
    rows = [
        f"{link.commit[:10]}  {link.issue or '-':<{issue_width}}  {link.method:<{method_width}}  "
        f"{shortened(subjects[link.commit], 50):<50}  {link.evidence}"
        for link in links
    ]
    return "\n".join(map(printable, rows)) or "No commit was taken as a bug fix."
