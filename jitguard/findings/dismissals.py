"""Accepting one finding where it stands, with a comment such as `# jitguard: accept undone-fix`."""

import re
from collections.abc import Iterator
from typing import Literal

from jitguard.findings.finding import Finding
from jitguard.findings.inspection import Inspection
from jitguard.git.repository import decode

_MARK = rb"(?i)jitguard: *accept +([\w-]+)(?: +in +(\S+))?"
_ABOVE, _BELOW = 3, 2
"""Lines around a finding in which its comment may stand."""


class Dismissals:
    """The comments that accept findings, in the files that a change leaves."""

    def __init__(self, inspection: Inspection) -> None:
        self._tree = inspection.tree
        # A deleted or untouched file has no place for a comment, so any new one can name it: `accept RULE in PATH`.
        self._new = {
            (file.path, mark)
            for file in inspection.change.files
            for hunk in file.diff.hunks
            for mark in _marks(hunk.added)
        }

    def author(self, finding: Finding) -> Literal["change", "base"] | None:
        """Whether a comment accepts the finding, and if so whether the change itself adds that."""
        if any(mark == (finding.rule, finding.path) for _, mark in self._new):
            return "change"
        code = self._tree.code(finding.path)
        if code is None or b"jitguard" not in code.text.lower():
            return None
        near = code.text.split(b"\n")[max(0, finding.line - 1 - _ABOVE) : finding.line + _BELOW]
        if not any(rule == finding.rule for rule, _ in _marks(b"\n".join(near))):
            return None
        is_new = any(path == finding.path and rule == finding.rule for path, (rule, _) in self._new)
        return "change" if is_new else "base"


def _marks(text: bytes) -> Iterator[tuple[str, str]]:
    for rule, path in re.findall(_MARK, text):
        yield decode(rule).lower().replace("_", "-"), decode(path)
