"""`removed-guard`: a check, lock, clean-up or permission decorator is gone, with nothing in its place.

This file has the quick look at the text that most changes do not get past. `losses/guards.py` parses the others.
"""

from collections import Counter
from collections.abc import Iterator

from jitguard.changes.edits import FileEdits
from jitguard.findings.finding import Finding
from jitguard.findings.inspection import Inspection
from jitguard.syntax.definitions.grammars import has_grammar
from jitguard.syntax.kinds import FileKind
lazy from jitguard.findings.losses.guards import findings

_BRANCHES = frozenset(b"if unless elif elsif elseif".split())
_KEYWORDS = frozenset(b"and or defer finally ensure with using try delete".split())
_STEMS = (
    b"&& || lock mutex acquire synchroniz assert check ensure valid verif requir throwif bug_on invariant abort "
    b"precondition _for_status _if_fail close free release dispose destroy unref decref clean shutdown disconnect "
    b"rollback unsubscribe munmap cleartimeout clearinterval removeeventlistener auth permi role secured guards "
    b"granted deny admin login csrf forgery passes_test protect"
).split()
_TO_SPACES = bytes.maketrans(b"(){};:!", b"       ")


def find(inspection: Inspection) -> Iterator[Finding]:
    suspects = {
        file.path: lines
        for file in inspection.files(FileKind.SOURCE)
        if file.edits and file.diff.blob and has_grammar(file.path) and (lines := _suspect_lines(file.edits))
    }
    if suspects:
        yield from findings(inspection, suspects)


def _suspect_lines(edits: FileEdits) -> list[int]:
    """The removed lines that go nowhere, and have a word of a guard of which their hunk is left with fewer."""
    found = []
    for removed, added in edits.spans:
        hints = {line: _hints(edits.old.code[line]) for line in removed}
        # A decorator that turns up on another function has not moved.
        gone = [n for n in removed if hints[n] and (n in edits.old.keys or edits.old.code[n].lstrip()[:1] in b"@[#")]
        if gone:
            lost = Counter(hint for line in removed for hint in hints[line])
            lost -= Counter(hint for line in added for hint in _hints(edits.new.code[line]))
            found += [line for line in gone if not lost.keys().isdisjoint(hints[line])]
    return [line for line in found if line not in edits.old.imports]


def _hints(code: bytes) -> list[bytes]:
    lower = code.lower()
    words = [b"if" if word in _BRANCHES else word for word in lower.translate(_TO_SPACES).split()]
    stems = [stem for stem in _STEMS if stem in lower for _ in range(lower.count(stem))]
    return stems + [word for word in words if word == b"if" or word in _KEYWORDS]
