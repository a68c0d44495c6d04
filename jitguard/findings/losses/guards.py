"""Which guards a change loses, and which of those losses deserve a warning."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

lazy from tree_sitter import Node

from jitguard.findings.finding import Finding, quoted
from jitguard.findings.inspection import Inspection
from jitguard.findings.losses.changed_code import ChangedCode, names_in
from jitguard.findings.losses.edited_function import EditedFunction, edited_functions
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions import nodes
from jitguard.syntax.guard_words import is_permission
from jitguard.syntax.guards import Guard, GuardKind
from jitguard.syntax.kinds import FileKind

_SWEEP = 3
"""Functions. A change that takes guards out of more than so many does it on purpose."""
_SMALL_CHANGE = 12
"""New and dropped lines of source, besides the guards. A larger change may well have made a guard needless."""
_TEMPORARY = rb"(?i)not.?(?:yet|implemented|supported)|no longer|todo|deprecat|version_info|_version\b"
_NARROWING = rb"assert (?:isinstance\(|[\w.]+ is not None\b)"
_CONDITION = rb"(?i)\b(?:if|elif|unless|and|or|while)\b|assert|check|require|&&|\|\||\?|[=!]=| [<>]"
_MOST_PLACES = 200
"""Added lines with one name that are compared with a guard, which keeps the time linear."""


def findings(inspection: Inspection, suspects: Mapping[str, Sequence[int]]) -> Iterator[Finding]:
    """The findings of `removed-guard`. `suspects` has, by path, the removed lines that may hold a guard."""
    files = [ChangedCode(inspection.change, file) for file in inspection.files(FileKind.SOURCE)]
    rest = _RestOfChange(files)
    losses: list[tuple[EditedFunction, list[Guard]]] = []
    for file in files:
        for function in edited_functions(file, suspects.get(file.file.path, ())):
            inspection.clock.check()
            if lost := [guard for guard in function.lost_guards() if not rest.accounts_for(guard, function)]:
                losses.append((function, lost))
    guard_lines = sum(len(function.guard_lines) for function, _ in losses)
    is_small = rest.size - guard_lines <= _SMALL_CHANGE and len(losses) <= _SWEEP
    tests = (hunk for file in inspection.files(FileKind.TEST) for hunk in file.diff.hunks)
    # New tests show that the change of behaviour is meant.
    adds_tests = any(hunk.new_count > hunk.old_count for hunk in tests)
    for function, lost in losses:
        guard = min(lost, key=lambda guard: list(GuardKind).index(guard.kind))
        if guard.kind is GuardKind.PERMISSION:
            is_reworked = function.still_asks_permission and not function.is_bare
            is_warning = not rest.adds_permission and not is_reworked
        elif guard.kind is GuardKind.LOCK:
            is_warning = function.is_bare and not rest.adds_lock
        else:
            is_meant = adds_tests or function.gains_work or _is_temporary(guard) or _only_narrows(guard)
            is_warning = function.is_bare and is_small and not is_meant
        yield Finding(
            "warning" if is_warning else "note",
            function.file.file.path,
            function.file.place(nodes.lines_of(guard.core).start),
            f"removes the {guard.kind} {quoted(_shown(guard))}",
            function=function.name.decode(errors="replace") or None,
        )


def _is_temporary(guard: Guard) -> bool:
    """Whether a guard says that it is there for an old version, or until something is implemented."""
    return not guard.body and bool(compiled(_TEMPORARY).search(nodes.text_of(guard.whole)))


def _only_narrows(guard: Guard) -> bool:
    """Whether a guard is an assertion of the kind that is written for a type checker."""
    return compiled(_NARROWING).match(nodes.text_of(guard.whole)) is not None


def _shown(guard: Guard) -> bytes:
    """A guard up to the end of its condition, or else its first line."""
    text = nodes.text_of(guard.whole)
    if guard.whole.type.endswith("modifier") or guard.whole == guard.core:
        return text.rstrip(b";")
    end = text.find(b"\n", guard.core.end_byte - guard.whole.start_byte)
    return (text if end < 0 else text[:end]).rstrip(b" \t\r{:;")


class _RestOfChange:
    """All the source that a change adds and removes, in which a guard may have found a new home."""

    def __init__(self, files: Sequence[ChangedCode]) -> None:
        self._files = files

    @property
    def size(self) -> int:
        edits = [file.file.edits for file in self._files if file.file.edits]
        return sum(len(edit.fresh_lines()) + len(edit.dropped_lines()) for edit in edits)

    @cached_property
    def adds_permission(self) -> bool:
        return any(is_permission(name, in_condition=True) for name in names_in(self._gained))

    @cached_property
    def adds_lock(self) -> bool:
        return any(
            stem in name.lower() for name in self._gained for stem in (b"lock", b"atomic", b"sync", b"concurrent")
        )

    def accounts_for(self, guard: Guard, function: EditedFunction) -> bool:
        """Whether the guard turns up elsewhere, or what it asked about is abolished."""
        if guard.core.type in nodes.DECORATORS:
            return self._is_wrapped_elsewhere(guard.core, function)
        tokens = function.old.tokens(guard.core)
        subject = names_in(tokens) or set(tokens)
        messages = {t for t in function.own_tokens(guard) if t.startswith(b'"')}
        if any(self._is_added({message}, function) for message in messages):
            return True
        # A condition may be no more than a common name, which alone shows nothing.
        is_condition = guard.kind in (GuardKind.CHECK, GuardKind.CONDITION) and guard.core.type not in nodes.CALLS
        if self._is_added(subject, function, as_condition=is_condition):
            return True
        if any(name in self._added_heads for name in function.new_callees):
            return True
        return guard.kind is not GuardKind.PERMISSION and any(self._is_abolished(name, function) for name in subject)

    def _is_wrapped_elsewhere(self, decorator: Node, function: EditedFunction) -> bool:
        """As in `path("users/", login_required(users))`."""
        name = nodes.text_of(decorator).partition(b"(")[0].strip(b"@#[]").rpartition(b".")[2]
        return self._is_added({name, function.name}, function)

    def _is_added(self, names: set[bytes], function: EditedFunction, *, as_condition: bool = False) -> bool:
        """Whether one added line outside the function has all these names."""
        places = min((self._places.get(name, []) for name in names), key=len, default=[])
        return any(
            names.issubset(file.added.tokens[line]) and not (file is function.file and line in function.new_lines)
            for file, line in places[:_MOST_PLACES]
            if not as_condition or compiled(_CONDITION).search(file.added.text[line])
        )

    def _is_abolished(self, name: bytes, function: EditedFunction) -> bool:
        """Whether a name that is not the function's own also goes from other lines, and from the file altogether."""
        return self._lost[name] > self._lost_with_guards(name, function) and name not in function.file.added.code.text

    def _lost_with_guards(self, name: bytes, function: EditedFunction) -> int:
        return function.file.removed.count(function.old_lines)[name]

    @cached_property
    def _places(self) -> dict[bytes, list[tuple[ChangedCode, int]]]:
        places: dict[bytes, list[tuple[ChangedCode, int]]] = {}
        for file in self._files:
            for line, tokens in file.added.tokens.items():
                for token in set(tokens):
                    places.setdefault(token, []).append((file, line))
        return places

    @cached_property
    def _added_heads(self) -> set[bytes]:
        """The names that more than one added line has, as a new function and its call do."""
        return {name for name, places in self._places.items() if len(places) > 1}

    @cached_property
    def _balance(self) -> Counter[bytes]:
        balance: Counter[bytes] = Counter()
        for file in self._files:
            balance.update(file.added.count())
            balance.subtract(file.removed.count())
        return balance

    @cached_property
    def _gained(self) -> Counter[bytes]:
        return +self._balance

    @cached_property
    def _lost(self) -> Counter[bytes]:
        return -self._balance
