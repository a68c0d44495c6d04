"""What becomes of the code that a deleted test ran: whether it goes too, and where it stays."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from jitguard.findings.inspection import Inspection
from jitguard.findings.losses.changed_code import ChangedCode, names_in
from jitguard.git.repository import encode
from jitguard.syntax.cases import Case, cases_at
from jitguard.syntax.code import INLINE_TESTS, WORD, compiled
from jitguard.syntax.definitions import nodes
from jitguard.syntax.definitions.nodes import Parse
from jitguard.syntax.guard_words import spelled
from jitguard.syntax.kinds import FileKind

_FEW_LINES, _SOME_LINES = 4, 12
"""Of source. A change that drops more may well drop the behaviour that a test was about."""
_MOST_SEARCHES = 5
_MOST_FILES = 10
"""That are parsed in search of one definition."""


class Subject(NamedTuple):
    """The function that a test is named after and calls."""

    name: bytes
    path: str | None
    """The source file that defines it; None if no source file so much as mentions it."""


class TestedCode:
    """What a change does to the production code that its tests ran."""

    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._subjects: dict[bytes, Subject | None] = {}

    def loses_part_of(self, tokens: Iterable[bytes]) -> bool:
        """Whether the change takes out of the source a name or string that a test uses."""
        return not self._abolished.isdisjoint(tokens)

    def stays(self, *, is_named: bool) -> bool:
        """Whether so little source goes that a test's subject surely stays.

        One that was found allows for more. Otherwise the source may be edited, but must not shrink.
        """
        if is_named:
            return self._dropped_lines <= _SOME_LINES
        written = sum(len(code.file.edits.fresh_lines()) for code in self._sources if code.file.edits)
        return self._dropped_lines <= min(_FEW_LINES, written)

    def subject_of(self, case: Case, parse: Parse, path: str) -> Subject | None:
        title = spelled(case.name + b" " + encode(path.rpartition("/")[2].partition(".")[0]))
        calls = nodes.called_names(case.node)
        named = [
            name
            for name in calls
            if len(name) > 2 and spelled(name) in title and spelled(name) not in b" test it should expect "
        ]
        name = min(named, key=lambda name: (title.index(spelled(name)), -len(name)), default=None)
        if name and name not in self._subjects and len(self._subjects) < _MOST_SEARCHES:
            self._subjects[name] = self._look_for(name, path)
        return self._subjects.get(name or b"")

    def _look_for(self, name: bytes, test_path: str) -> Subject | None:
        tree = self._inspection.tree
        word = compiled(rb"\b%b\b" % name)
        lines: dict[str, list[int]] = {}
        for hit in tree.search([name])():
            if word.search(hit.text):
                lines.setdefault(hit.path, []).append(hit.line)
        if not lines:
            return Subject(name, None)
        homes = []
        sources = [path for path in lines if tree.kind(path) is FileKind.SOURCE]
        for path in sources if len(sources) <= _MOST_FILES else ():
            self._inspection.clock.check()
            if (code := tree.code(path)) and (parse := nodes.parse(path, code)):
                kinds = nodes.FUNCTIONS | nodes.CLOSURES | nodes.CLASSES
                homes += [path for node in parse.at(lines[path]) if node.type in kinds and nodes.name_of(node) == name]
        return Subject(name, homes[0]) if len(set(homes)) == 1 else None

    @cached_property
    def _sources(self) -> list[ChangedCode]:
        change = self._inspection.change
        return [ChangedCode(change, file) for file in self._inspection.files(FileKind.SOURCE)]

    @cached_property
    def _dropped_lines(self) -> int:
        return sum(
            len(set(code.file.edits.dropped_lines()) & set(self._outside_tests(code)))
            for code in self._sources
            if code.file.edits
        )

    @cached_property
    def _abolished(self) -> set[bytes]:
        """The names and strings that a source file loses altogether, and that no other gains."""
        lost: set[bytes] = set()
        added: Counter[bytes] = Counter()
        for code in self._sources:
            self._inspection.clock.check()
            added.update(code.added.count())
            tokens = {token for line in self._outside_tests(code) for token in code.removed.tokens[line]}
            if tokens:
                text = code.added.code.text
                lost |= names_in(tokens) - set(WORD.findall(text.partition(INLINE_TESTS)[0]))
                lost |= {token for token in tokens if token.startswith(b'"') and token != b'"0"'}
            if not code.file.diff.blob:
                lost.add(encode(code.file.path.rpartition("/")[2].partition(".")[0]))
        return lost - added.keys()

    @staticmethod
    def _outside_tests(code: ChangedCode) -> list[int]:
        """The removed lines of a source file, without those of Rust's inline tests."""
        removed = code.removed
        if b"test]" in removed.code.text and (parse := nodes.parse(code.file.diff.old_path, removed.code)):
            cases = [c for c in cases_at(parse, removed.numbers) if not c.is_group or b"test" in c.name]
            inside = {line for case in cases for line in case.lines}
            return [line for line in removed.numbers if line not in inside]
        return removed.numbers
