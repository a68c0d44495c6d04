"""The commits taken as bug fixes, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from jitguard.linking.links import Link
from jitguard.output.terminal import printable


def links_document(links: Sequence[Link]) -> dict[str, Any]:
    return {
        "links": [
            {"commit": link.commit, "issue": link.issue, "method": link.method, "evidence": link.evidence}
            for link in links
        ]
    }


def links_text(links: Sequence[Link]) -> str:
    rows = [f"{link.commit[:10]}  {link.method:<17}  {printable(link.evidence)}" for link in links]
    return "\n".join(rows) or "No commit was taken as a bug fix."
