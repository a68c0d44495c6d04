"""The reason for taking a commit to be a bug fix."""

from typing import NamedTuple


class Evidence(NamedTuple):
    """The part of a message that tells of a bug fix."""

    method: str
    """The kind of evidence, as docs/fixes.md names it."""
    text: str
    """The words that gave the fix away."""
    issue: str | None = None
    introducers: tuple[str, ...] = ()
    """Commit ids, perhaps abbreviated, that the message names as the cause."""
    is_sure: bool = False
    """Whether the author declared a fix and nothing speaks against it. Only such a fix may be cited to users."""
