"""`untested`: new lines that no test ran or, without a coverage report, new branches whose usual test is unchanged."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, splitext

from jitguard.changes.features import CODE_FEATURES, EDIT_FEATURES, code_features
from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import Finding, Severity
from jitguard.findings.habits import Habit, Habits, begin_habits
from jitguard.findings.inspection import Coverage, Inspection
from jitguard.git.repository import encode
from jitguard.syntax.kinds import FileKind
from jitguard.wording import counted, listed
lazy from jitguard.findings.covered_files import CoveredFiles

_LEAST_COMMITS = 3
_USUAL_SHARE = 0.6
_FIRM_SHARE = 0.75
"""Of a file's recent commits that changed its test too. From here on, the finding is a warning."""
_MOST_RANGES = 8
_TEST_AFFIX = r"^(?:tests?[-_]|Test(?=[A-Z]))|(?:[-_](?:tests?|spec|unittest)|Tests?|TestCase|Spec|IT)$"
_NAMED_BY_FOLDER = ("__init__", "index", "mod", "plugin", "test", "tests")


def find(inspection: Inspection) -> Iterator[Finding]:
    if inspection.coverage is not None:
        return _by_coverage(inspection, inspection.coverage)
    if any(map(_gains_branches, inspection.files(FileKind.SOURCE))):
        return _by_habit(inspection, begin_habits(inspection))
    return iter(())


def missed_test(habit: Habit, inspection: Inspection) -> str | None:
    """The test that is named after a file with new branches, usually changes with it, and did not."""
    least, name = max(_LEAST_COMMITS, _USUAL_SHARE * habit.commits), _subject(habit.file.path)
    usual = sorted((path for path, count in habit.partners.items() if count >= least and _subject(path) == name))
    if not usual or not _gains_branches(habit.file) or _is_tested_elsewhere(habit.file, inspection):
        return None
    tests = (path for path in usual if inspection.tree.kind(path) is FileKind.TEST and inspection.tree.code(path))
    return max(tests, key=habit.partners.__getitem__, default=None)


def _by_habit(inspection: Inspection, habits: Habits) -> Iterator[Finding]:
    for habit in habits():
        inspection.clock.check()
        if (test := missed_test(habit, inspection)) and (line := _first_branch(habit.file)) is not None:
            is_firm = habit.partners[test] >= _FIRM_SHARE * habit.commits
            severity: Severity = "warning" if is_firm and not any(inspection.files(FileKind.TEST)) else "note"
            message = f"adds a branch but leaves {test} unchanged; {habit.evidence(test)} to this file changed both"
            yield Finding(severity, habit.file.path, line + 1, message)


def _gains_branches(file: ChangedFile) -> bool:
    counts = dict(zip(EDIT_FEATURES, file.record.features(), strict=False))
    return bool(counts) and counts["branches"] > counts["dropped_branches"]


def _first_branch(file: ChangedFile) -> int | None:
    """The first new line that branches, if possible in a hunk that replaces no branch."""
    if not (edits := file.edits):
        return None

    def branches(code: bytes) -> int:
        return code_features([code], edits.language)[CODE_FEATURES.index("branches")]

    fresh = set(edits.fresh_lines())
    places = [
        (any(branches(edits.old.code[old_line]) for old_line in removed), line)
        for removed, added in edits.spans
        if (line := next((n for n in added if n in fresh and branches(edits.new.code[n])), None)) is not None
    ]
    return next((line for _, line in sorted(places)), None)


def _subject(path: str) -> str:
    """The name that a file and its test share: "cart" for cart.py, test_cart.py, CartTest.java and cart.spec.ts."""
    stem = basename(path).partition(".")[0]
    stem = re.sub(_TEST_AFFIX, "", stem) or stem
    if stem in _NAMED_BY_FOLDER:
        stem = basename(dirname(path).removesuffix("/__tests__")) or stem
    return stem.lower().replace("_", "").replace("-", "")


def _is_tested_elsewhere(file: ChangedFile, inspection: Inspection) -> bool:
    """Whether the change adds a test within the file, or to another test file that names it."""
    if any(b"#[test]" in hunk.added or b">>> " in hunk.added for hunk in file.diff.hunks):
        return True
    name = encode(basename(file.path).partition(".")[0])
    return any(
        _subject(test.path) == _subject(file.path) or name in inspection.change.versions(test).new.text
        for test in inspection.files(FileKind.TEST)
    )


def _by_coverage(inspection: Inspection, coverage: Coverage) -> Iterator[Finding]:
    covered = CoveredFiles(coverage, inspection.tree.paths)
    suffixes = {splitext(path)[1] for path in covered.records.keys() | covered.ambiguous}
    for file in inspection.files(FileKind.SOURCE):
        if not (new := _new_lines(file)):
            continue
        if records := covered.records.get(file.path):
            length = inspection.change.versions(file).new.text.count(b"\n")
            # Some tools count the empty line after the last line break.
            if (last := max(max(record) for record in records)) > length + 1:
                message = (
                    f"has {counted(length, 'line')} but the coverage report lists line {last}, so it is not judged"
                )
                yield Finding("note", file.path, new[0], message)
            elif unrun := [line for line in new if all(record.get(line) == 0 for record in records)]:
                message = f"adds {counted(len(unrun), 'line')} that no test ran: {_ranges(unrun)}"
                yield Finding("warning", file.path, unrun[0], message)
        elif file.path in covered.ambiguous:
            message = "is not judged: its path in the coverage report fits several files"
            yield Finding("note", file.path, new[0], message)
        elif splitext(file.path)[1] in suffixes:
            yield Finding("note", file.path, new[0], "has new code, but is not in the coverage report")


def _new_lines(file: ChangedFile) -> list[int]:
    """Counted from 1, without those that are only moved, renamed or reformatted."""
    if file.edits:
        return sorted(line + 1 for line in file.edits.fresh_lines())
    return [hunk.new_start + offset + 1 for hunk in file.diff.hunks for offset in range(hunk.new_count)]


def _ranges(lines: Sequence[int]) -> str:
    """Ascending line numbers in short.

    >>> _ranges([3, 4, 5, 9])
    '3-5 and 9'
    """
    members = set(lines)
    starts, ends = [n for n in lines if n - 1 not in members], [n for n in lines if n + 1 not in members]
    ranges = [f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True)]
    return listed(ranges if len(ranges) <= _MOST_RANGES else [*ranges[:_MOST_RANGES], "more"])
