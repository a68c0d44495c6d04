"""Which tests and assertions a change deletes, comments out or skips."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain

lazy from tree_sitter import Node

from jitguard.changes.reading import ChangedFile
from jitguard.findings.clock import Clock
from jitguard.findings.finding import Finding, Severity, quoted
from jitguard.findings.inspection import Inspection
from jitguard.findings.losses.changed_code import ChangedCode, names_in, new_lines, old_lines
from jitguard.findings.losses.tested_code import TestedCode
from jitguard.syntax.cases import (
    FOCUSING,
    RETURNING,
    SKIPPING,
    Case,
    assertions_in,
    cases_at,
    cuts_short,
    is_conditional,
)
from jitguard.syntax.code import Code, compiled
from jitguard.syntax.definitions import nodes
from jitguard.syntax.definitions.nodes import Parse
from jitguard.wording import counted

_MOST_LISTED = 3
"""Tests of one file that each get a finding. More are summed up in one."""
_FEW_NEW_LINES = 12
_CARRIED = 0.6
"""The share of a test's names and values which, if added tests have them, shows that it lives on there."""


def findings(
    inspection: Inspection, files: Sequence[ChangedFile], skipping: Collection[str], losing: Collection[str]
) -> Iterator[Finding]:
    """The findings of `weakened-test`.

    `files` are all that hold tests; `skipping` and `losing` the paths of those that may do so.
    """
    changed = [ChangedCode(inspection.change, file) for file in files]
    suite = _Suite(changed)
    tested = TestedCode(inspection)
    for code in changed:
        inspection.clock.check()
        file = _TestFile(code, suite, tested, inspection.clock)
        if code.file.path in skipping:
            yield from file.skips()
        if code.file.path in losing and code.removed.numbers:
            yield from file.losses()


class _Suite:
    """All the test code that the change adds."""

    def __init__(self, files: Sequence[ChangedCode]) -> None:
        self._files = files

    @cached_property
    def added(self) -> set[bytes]:
        return {token for file in self._files for tokens in file.added.tokens.values() for token in tokens}

    def carries(self, tokens: Collection[bytes]) -> bool:
        """Whether added tests have most of these values, or else most of these names and values."""
        values = {token for token in tokens if token[:1] == b'"' or token[:1].isdigit()}
        words = values | names_in(tokens)
        if len(values) >= 2 and values <= self.added:
            return True
        has_values = 2 * len(values & self.added) >= len(values)
        return has_values and len(words & self.added) >= _CARRIED * len(words)


class _TestFile:
    def __init__(self, code: ChangedCode, suite: _Suite, tested: TestedCode, clock: Clock) -> None:
        self._code, self._suite, self._tested, self._clock = code, suite, tested, clock
        self._path = code.file.path
        self._bodies_by_length: dict[int, set[tuple[bytes, ...]]] = {}

    @cached_property
    def _old(self) -> Parse | None:
        return nodes.parse(self._code.file.diff.old_path, self._code.removed.code)

    @cached_property
    def _new(self) -> Parse | None:
        return nodes.parse(self._path, self._code.added.code)

    def skips(self) -> Iterator[Finding]:
        added, removed = self._code.added, self._code.removed
        found = []
        for span in self._code.spans:
            for pattern in (SKIPPING, FOCUSING, RETURNING):
                marks = [n for n in added.within(new_lines(span)) if compiled(pattern).search(added.text[n])]
                earlier = [n for n in removed.within(old_lines(span)) if compiled(pattern).search(removed.text[n])]
                found += [self._skip(line, is_focus=pattern is FOCUSING) for line in marks[len(earlier) :]]
        return filter(None, found)

    def _skip(self, line: int, *, is_focus: bool) -> Finding | None:
        added = self._code.added
        self._clock.check()
        if not self._new or not self._old:
            return None
        text = added.raw[line].strip().rstrip(b"{; ")
        mark = quoted(text.partition(b"(")[0] if b"=>" in text or b"function" in text else text)
        if is_focus:
            return Finding("warning", self._path, line + 1, f"adds {mark}, so the other tests do not run")
        if compiled(RETURNING).match(added.text[line]) and not cuts_short(self._new, line):
            return None
        case = next(reversed(cases_at(self._new, [line])), None)
        is_in_helper = any(node.type in nodes.FUNCTIONS for node in self._new.at([line])) and (
            not case or case.is_group
        )
        if (case and not self._ran_before(case)) or b"param(" in added.text[line] or b"marks" in added.text[line]:
            return None
        if not case and (is_in_helper or _is_kept_for_later(added.code, line)):
            return None
        what = "this file's tests" if not case else f"the test{'s of' * case.is_group} {quoted(case.name)}"
        is_sure = not is_in_helper and not is_conditional(
            b" ".join(added.code.lines(line, line + 2)).replace(b"( ", b"("), self._new, line
        )
        verb = (
            "expects a failure of" if compiled(rb"xfail|expectedFailure|\.fail").search(added.text[line]) else "skips"
        )
        severity: Severity = "warning" if is_sure else "note"
        if case and not case.is_group and self._tested.loses_part_of(nodes.called_names(case.node)):
            severity = "note"
        return Finding(severity, self._path, line + 1, f"{verb} {what} with {mark}")

    def _ran_before(self, case: Case) -> bool:
        return case.name.replace(b"DISABLED_", b"") in self._old_names

    @cached_property
    def _old_names(self) -> Counter[bytes]:
        every_line = range(len(self._code.removed.raw))
        return Counter(case.name for case in cases_at(self._old, every_line)) if self._old else Counter()

    @cached_property
    def _new_at(self) -> dict[int, list[Case]]:
        """By line, the tests that hold it."""
        found: dict[int, list[Case]] = {}
        for case in self._all_new:
            for line in () if case.is_group else case.lines:
                found.setdefault(line, []).append(case)
        return found

    @cached_property
    def _all_new(self) -> list[Case]:
        return cases_at(self._new, range(len(self._code.added.raw))) if self._new else []

    def losses(self) -> Iterator[Finding]:
        old, new, code = self._old, self._new, self._code
        if not old or not new or (new.root.has_error and not old.root.has_error):
            return
        touched = [case for case in cases_at(old, code.removed.numbers) if not case.is_group]
        if not touched:
            return
        fewer = self._old_names - Counter(case.name for case in self._all_new)
        gone: list[Case] = []
        for case in touched:
            self._clock.check()
            if gone and case.lines.start in gone[-1].lines:
                continue
            if after := self._successor(case, is_renamed=case.name in fewer):
                yield from self._lost_assertion(old, case, new, after)
            elif case.name in fewer and not self._lives_on(old, case, new):
                gone.append(case)
        yield from self._lost_tests(old, gone)

    def _successor(self, case: Case, *, is_renamed: bool) -> Case | None:
        """The test that has some of this one's lines, or else its name."""
        code = self._code
        lines = [n for n in case.lines if n not in code.removed.text and names_in(code.removed.raw[n].split())]
        places = [code.new_line(n) for n in lines if n not in old_lines(code.span_at(n))] or [
            code.new_line(case.lines.start)
        ]
        there = [other for place in places for other in self._new_at.get(place, ())]
        same = [other for other in there if other.name == case.name]
        if same or not is_renamed:
            return same[0] if same else None
        is_mostly_kept = 2 * len(code.removed.within(case.lines)) <= len(case.lines)
        return next((other for other in there if is_mostly_kept and other.name not in self._old_names), None)

    def _lives_on(self, old: Parse, case: Case, new: Parse) -> bool:
        """Whether a test is moved, merged, parametrised or made a helper, or was a copy of one that stays."""
        body = _body(old, case)
        words = names_in(body)
        if not words or compiled(SKIPPING).search(b"\n".join(old.code.lines(case.lines.start, case.lines.stop))):
            return True
        if 2 * len(self._code.removed.within(case.lines)) <= len(case.lines):
            # Its code stays, but no longer as a test.
            line = self._code.new_line(nodes.lines_of(case.node).stop - 1)
            names = [nodes.name_of(node) for node in new.at([line]) if node.type in nodes.FUNCTIONS]
            return line in self._new_at or not names or new.code.text.count(names[0]) > 1
        title = names_in([case.name]) if b" " not in case.name else set()
        is_moved = title & self._suite.added or self._suite.carries(body)
        return bool(is_moved) or tuple(body) in self._bodies(new, len(case.lines))

    def _bodies(self, new: Parse, length: int) -> set[tuple[bytes, ...]]:
        """Those of the remaining tests that have so many lines."""
        if length not in self._bodies_by_length:
            alike = (case for case in self._all_new if len(case.lines) == length)
            self._bodies_by_length[length] = {tuple(_body(new, case)) for case in alike}
        return self._bodies_by_length[length]

    def _lost_tests(self, old: Parse, gone: Sequence[Case]) -> Iterator[Finding]:
        lost = [case for case in gone if not self._tested.loses_part_of(_borrowed(old.tokens(case.node)))]
        # Where most of a file's deleted tests go with their subject, the others are likely to as well.
        is_doubtful = len(gone) - len(lost) > _MOST_LISTED
        is_summed_up = len(lost) > _MOST_LISTED or (len(lost) > 1 and not self._code.file.diff.blob)
        for case in lost[:1] if is_summed_up else lost:
            subject = self._tested.subject_of(case, old, self._path)
            if subject and (not subject.path or (subject.name in self._suite.added and not self._is_bare(case.lines))):
                continue
            what = f"{counted(len(lost), 'test')}, such as" if is_summed_up else "the test"
            message = f"{self._verb(case.node)} {what} {quoted(case.name)}"
            message += f", but {quoted(subject.name)} stays in {subject.path}" if subject else ""
            is_plain = bool(subject and subject.name not in self._suite.added) or self._is_bare(case.lines)
            is_warning = is_plain and not is_doubtful and self._tested.stays(is_named=bool(subject))
            line = self._code.place(case.lines.start)
            yield Finding("warning" if is_warning else "note", self._path, line, message, function="")

    def _lost_assertion(self, old: Parse, before: Case, new: Parse, after: Case) -> Iterator[Finding]:
        code = self._code
        had, has = list(assertions_in(before.node)), list(assertions_in(after.node))
        if len(has) >= len(had):
            return
        fewer = Counter(tuple(old.tokens(node)) for node in had)
        for node in has:
            fewer.pop(tuple(new.tokens(node)), None)
        lost = [node for node in had if tuple(old.tokens(node)) in fewer and code.removed.within(nodes.lines_of(node))]
        lost = [node for node in lost if not self._suite.carries(old.tokens(node)[1:])]
        gained = code.added.count(after.lines) - code.removed.count(before.lines)
        is_rewritten = any(code.added.within(nodes.lines_of(node)) for node in has)
        if not lost or is_rewritten or not gained.keys().isdisjoint(nodes.called_names(after.node)):
            return
        removed = [token for line in code.removed.within(before.lines) for token in code.removed.tokens[line]]
        if self._tested.loses_part_of(_borrowed(removed)):
            return
        first = nodes.lines_of(lost[0]).start
        more = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
        shown = quoted(nodes.text_of(lost[0]).partition(b"{\n")[0].rstrip(b"; "))
        message = f"{self._verb(lost[0])} the assertion {shown}{more} from the test {quoted(after.name)}"
        is_warning = self._is_bare(before.lines) and self._tested.stays(is_named=False)
        yield Finding("warning" if is_warning else "note", self._path, code.place(first), message)

    def _is_bare(self, lines: range) -> bool:
        """Whether next to nothing is written where some lines were, and little elsewhere in the file."""
        code = self._code
        if len(code.added.numbers) > _FEW_NEW_LINES:
            return False
        spans = {code.span_at(line) for line in code.removed.within(lines)}
        return sum(len(code.added.within(new_lines(span))) for span in spans) <= 1

    def _verb(self, node: Node) -> str:
        code, lines = self._code, nodes.lines_of(node)
        if 2 * len(code.removed.within(lines)) <= len(lines):
            return "switches off"
        span = code.span_at(lines.start)
        now = b"\n".join(code.added.raw[span.new_start : span.new_start + span.new_count])
        return "comments out" if code.removed.raw[lines.start].strip() in now else "deletes"


def _body(parse: Parse, case: Case) -> list[bytes]:
    """A test's tokens without its name or title."""
    if body := nodes.field(case.node, "body", "block"):
        return parse.tokens(body)
    arguments = nodes.field(case.node, "arguments")
    return parse.tokens(*nodes.parts(arguments)[1:]) if arguments else parse.tokens(case.node)


def _borrowed(tokens: Sequence[bytes]) -> set[bytes]:
    """A test's tokens without the variables that it sets itself."""
    triples = zip([b"", *tokens], tokens, tokens[1:], strict=False)
    return set(tokens) - {name for left, name, right in triples if right == b"=" and left not in (b"(", b",", b".")}


def _is_kept_for_later(code: Code, line: int) -> bool:
    """Whether a mark is only given a name, by a statement that may start some lines above."""
    own = code.raw_line(line)
    top = next((text for text in chain([own], code.raw_lines_above(line)) if text[:1].strip()), b"")
    return any(b"=" in text.partition(b"(")[0] and b"pytestmark" not in text for text in (own, top))
