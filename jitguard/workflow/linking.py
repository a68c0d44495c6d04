"""Finding the bug fixes of a mined history."""

from jitguard.linking.links import Link, message_links
from jitguard.workflow.mined import Mined


def find_links(mined: Mined) -> list[Link]:
    """The bug fixes of the history."""
    return message_links(mined.history, mined.commits, mined.project.messages, mined.rules)
