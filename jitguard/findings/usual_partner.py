"""`usual-partner`: a file that nearly always changes with these did not."""

from collections.abc import Iterator
from posixpath import basename

from jitguard.findings.finding import Finding
from jitguard.findings.habits import Habit, Habits, begin_habits
from jitguard.findings.inspection import Inspection
from jitguard.findings.untested import missed_test
from jitguard.syntax.kinds import FileKind

_LEAST_COMMITS = 4
_LEAST_SHARE = 0.8
_MOST_NOTES = 3


def find(inspection: Inspection) -> Iterator[Finding]:
    return _findings(inspection, begin_habits(inspection))


def _findings(inspection: Inspection, habits: Habits) -> Iterator[Finding]:
    pairs = [(habit, partner) for habit in habits() for partner in _usual_partners(habit)]
    strongest: dict[str, Habit] = {}
    for habit, partner in sorted(pairs, key=lambda pair: -_strength(*pair)):
        inspection.clock.check()
        if len(strongest) < _MOST_NOTES and inspection.tree.code(partner):
            strongest.setdefault(partner, habit)
    untested_speaks = inspection.coverage is None and "untested" not in inspection.project.settings.findings.off
    for partner, habit in strongest.items():
        if not (untested_speaks and missed_test(habit, inspection) == partner):
            message = f"is unchanged, but changed in {habit.evidence(partner)} to {habit.file.path}"
            yield Finding("note", partner, 1, message)


def _usual_partners(habit: Habit) -> list[str]:
    least = max(_LEAST_COMMITS, _LEAST_SHARE * habit.commits)
    partners = sorted(path for path, together in habit.partners.items() if together >= least)
    # A monorepo's manifests all change at each release, and that says nothing about any other edit.
    namesakes = sum(basename(path) == basename(habit.file.path) for path in partners)
    return [] if namesakes > 1 and habit.file.sorting.kind is FileKind.OTHER else partners


def _strength(habit: Habit, partner: str) -> float:
    """The share of commits, shrunk so that 19 of 20 counts for more than 4 of 4."""
    return habit.partners[partner] / (habit.commits + 2)
