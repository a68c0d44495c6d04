"""What a rule reports, and the words that rules share."""

import time
from typing import Literal, NamedTuple

from jitguard.git.commits import Commit
from jitguard.wording import shortened

Severity = Literal["warning", "note"]


class Finding(NamedTuple):
    """A fact about a change, with its place. A rule gives the first five fields."""

    severity: Severity
    path: str
    line: int
    """Counted from 1, in the file as it will be committed."""
    message: str
    """A sentence without its subject or full stop, such as "removes the check ..."."""
    commits: tuple[str, ...] = ()
    """The commits that it cites."""
    rule: str = ""
    function: str | None = None
    """The function that holds the line. A rule gives "" where that function has no part in the finding."""
    fingerprint: str = ""
    """The same for the same finding, wherever its line has moved to."""
    dismissed_by: Literal["change", "base"] | None = None
    """Who wrote the comment that accepts it, if there is one."""

    @property
    def sentence(self) -> str:
        """The message, with the function that it is about."""
        is_named = not self.function or f"`{self.function}`" in self.message
        return self.message if is_named else f"in `{self.function}`, {self.message}"


def cited(commit: Commit) -> str:
    """A commit as findings name it: id, subject and date."""
    date = time.strftime("%Y-%m-%d", time.gmtime(commit.author.time))
    return f'{commit.oid[:7]} "{shortened(commit.subject, 60)}" ({date})'


def quoted(code: bytes) -> str:
    """A line of the user's code, or a name, short enough for a sentence."""
    return f"`{shortened(' '.join(code.decode(errors='replace').split()), 70)}`"
