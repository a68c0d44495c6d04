"""Where reading can begin in a file's next version, so that a history's unchanged lines are not lexed again."""

from collections.abc import Sequence

from jitguard.git.patch import FileDiff
from jitguard.syntax.code import Code, Rest

_SPACING = 150
"""Lines between the rests that are kept. Lexing so many takes about as long as carrying one rest along."""
_SMALL_BYTES = 8_000


class Rests:
    """The rests of each file's latest version."""

    def __init__(self) -> None:
        self._by_version: dict[tuple[str, str], list[Rest]] = {}

    def carry(self, diff: FileDiff, old: Code, new: Code) -> None:
        """Tell both versions of an edited file where they can begin reading."""
        if min(len(old.text), len(new.text)) < _SMALL_BYTES:
            return
        known = self._by_version.pop((diff.old_blob, old.language.name), [])
        old.resume_at(known)
        carried: list[Rest] = []
        above_old = above_new = Rest(0, 0)

        def shifted(rests: Sequence[Rest], end: float) -> list[Rest]:
            lines, offset = above_new.line - above_old.line, above_new.offset - above_old.offset
            return [Rest(at.line + lines, at.offset + offset) for at in rests if above_old.line < at.line <= end]

        for start, count, new_start, new_count in (hunk.span for hunk in diff.hunks):
            top = old.rest_at(start)
            unchanged = shifted([*known, top] if top else known, start)
            new.resume_at(unchanged[-1:])
            carried += unchanged
            below_old, below_new = old.rest_at(start + count), new.rest_at(new_start + new_count)
            if not below_old or not below_new:
                # The same text may read differently from here on.
                break
            above_old, above_new = below_old, below_new
        else:
            carried += shifted(known, float("inf"))
        self._by_version[diff.blob, new.language.name] = list({at.line // _SPACING: at for at in carried}.values())
