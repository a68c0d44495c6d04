"""Running the rules on a change, within a time limit, and finishing what they find."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import NamedTuple
from zlib import adler32, crc32

from jitguard.errors import JitguardError
from jitguard.findings.dismissals import Dismissals
from jitguard.findings.finding import Finding
from jitguard.findings.inspection import BadCoverage, Inspection
from jitguard.findings.rules import RULES
from jitguard.git.repository import encode
from jitguard.wording import listed
lazy from jitguard.syntax.definitions.nodes import function_names

_NAMING_SECONDS = 0.08
"""After this, the hook's further findings go without their function's name."""
_LEAST_SECONDS = 0.02
"""What a rule gets even when the others have used up the time."""


class Results(NamedTuple):
    """What the rules found in one change."""

    findings: list[Finding]
    """Warnings first, and dismissed ones included."""
    notes: list[str]
    """Sentences on the rules that could not run to their end."""


class Run:
    """The rules, started on one change. Their searches go on in the background until `finish`."""

    def __init__(self, inspection: Inspection, seconds: float | None) -> None:
        self._inspection = inspection
        self._end = None if seconds is None else time.monotonic() + seconds
        self._late: list[str] = []
        self._notes: list[str] = []
        names = [name for name in RULES if name not in inspection.project.settings.findings.off]
        if inspection.project.repository.is_shallow and (needy := [n for n in names if RULES[n].needs_history]):
            self._notes.append(f"this clone is shallow, so {listed(needy)} could not read the whole history")
        inspection.clock.deadline = self._end
        self._started = {name: self._start(name) for name in names}
        if "missed-twin" in self._started:
            # Nearly every change has it search the whole tree, which goes on while the other rules work.
            self._started["missed-twin"] = self._started.pop("missed-twin")

    def finish(self) -> Results:
        found: list[Finding] = []
        for done, (name, findings) in enumerate(self._started.items()):
            if self._end is not None:
                share = 1 if done == len(self._started) - 1 else 0.6
                now = time.monotonic()
                self._inspection.clock.deadline = now + max(_LEAST_SECONDS, share * (self._end - now))
            try:
                found.extend(finding._replace(rule=name) for finding in findings)
            except Exception as error:
                self._stopped(name, error)
        self._inspection.clock.deadline = None if self._end is None else time.monotonic() + _NAMING_SECONDS
        self._inspection.tree.close()
        if self._late:
            quicker = "" if self._inspection.past else ", and `jitguard train` makes the hook quicker"
            self._notes.append(f"{listed(self._late)} ran out of time; `jitguard check` has no limit{quicker}")
        return Results(
            sorted(_finished(sorted(found, key=_importance), self._inspection), key=_importance), self._notes
        )

    def _start(self, name: str) -> Iterable[Finding]:
        try:
            module = import_module(f"{__package__}.{name.replace('-', '_')}")
            findings: Iterable[Finding] = module.find(self._inspection)
        except Exception as error:
            self._stopped(name, error)
            return ()
        return findings

    def _stopped(self, name: str, error: Exception) -> None:
        if isinstance(error, TimeoutError):
            self._late.append(name)
        elif isinstance(error, BadCoverage):
            raise error
        elif isinstance(error, JitguardError):
            self._notes.append(f"{name} could not run: {error}")
        elif os.environ.get("JITGUARD_DEBUG"):
            raise error
        else:
            # A fault in one rule must not cost the score and the other rules.
            self._notes.append(f"{name} failed with {error!r}; please report it, with what JITGUARD_DEBUG=1 prints")


def _finished(findings: list[Finding], inspection: Inspection) -> Iterator[Finding]:
    """With their functions, fingerprints and dismissals."""
    if not findings:
        return

    dismissals = Dismissals(inspection)
    by_path: dict[str, list[Finding]] = {}
    # Two functions, or two copies of some code, can lead a rule to say the same of one line.
    for finding in {finding._replace(function=None): finding for finding in findings}.values():
        by_path.setdefault(finding.path, []).append(finding)
    for path, of_file in by_path.items():
        code = inspection.tree.code(path)
        lines = code.text.split(b"\n") if code else []
        functions = {}
        if code and inspection.clock.remaining() != 0:
            functions = function_names(path, code, [finding.line - 1 for finding in of_file])
        seen: Counter[bytes] = Counter()
        for finding in sorted(of_file, key=lambda finding: finding.line):
            function = functions.get(finding.line - 1) if finding.function is None else finding.function or None
            text = b"".join(b"".join(lines[finding.line - 1 : finding.line]).split())
            identity = encode(f"{finding.rule}:{path}:{function}:") + text
            seen[identity] += 1
            identity += b":%d" % seen[identity]
            fingerprint = f"{crc32(identity):08x}{adler32(identity):08x}"
            yield finding._replace(function=function, fingerprint=fingerprint, dismissed_by=dismissals.author(finding))


def _importance(finding: Finding) -> tuple[bool, bool, int]:
    """Warnings first, and among them those that cite a fix."""
    return finding.severity != "warning", not finding.commits, list(RULES).index(finding.rule)
