"""The list of rules.

Each is a module of this package, named after it, with a function `find(inspection)` that returns an iterable of
findings. It is called before the change is scored and iterated after, so it can start a search and return a generator.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from jitguard.findings.finding import Finding


class Rule(NamedTuple):
    """What a rule reports, what to do about it, and what it needs."""

    says: str
    advice: str
    needs_history: bool = False
    only_notes: bool = False


# The quickest come first, so that a slow one cannot take their time.
RULES = {
    "sensitive-change": Rule(
        "A critical path changes, or a migration drops data.", "Ask somebody who knows this area to review it."
    ),
    "weakened-test": Rule(
        "A test or assertion is deleted or skipped while the code that it tests stays.",
        "Keep the test, or say why it no longer applies.",
    ),
    "removed-guard": Rule(
        "A check, lock, clean-up or permission decorator is gone, with nothing in its place.",
        "Make sure that something else now does its job.",
    ),
    "undone-fix": Rule(
        "This removes what a fix added, or restores what it removed.",
        "Read the fix, and make sure that its bug does not come back.",
        needs_history=True,
    ),
    "stale-reference": Rule(
        "This removes or renames a definition, file or key that is still used.", "Change or remove the remaining use."
    ),
    "missed-twin": Rule(
        "This corrects one copy of some code and leaves another.", "See whether the other copy needs the same edit."
    ),
    "repeated-bug": Rule(
        "This new code is what a fix corrected elsewhere.",
        "See whether the same correction applies here.",
        needs_history=True,
    ),
    "untested": Rule("No test covers this new code.", "Add a test that runs it."),
    "usual-partner": Rule(
        "A file that nearly always changes with these did not.",
        "See whether it needs a change too.",
        needs_history=True,
        only_notes=True,
    ),
}


def enforced(findings: Iterable[Finding], rules: Collection[str]) -> list[Finding]:
    """The findings that stop a commit or fail a gate if `rules` are named: warnings, and a notes-only rule's notes."""
    return [f for f in findings if f.rule in rules and (f.severity == "warning" or RULES[f.rule].only_notes)]
