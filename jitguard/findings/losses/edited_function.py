"""A function before and after a change, and the guards that it has lost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

lazy from tree_sitter import Node

from jitguard.findings.losses.changed_code import ChangedCode, names_in, new_lines
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions import nodes
from jitguard.syntax.definitions.nodes import Parse, lines_of
from jitguard.syntax.guard_words import is_permission, spelled
from jitguard.syntax.guards import Guard, GuardKind, guards_of
from jitguard.syntax.passages import is_name
from jitguard.syntax.tokens import tokens_of

_STRAY_NAMES, _STRAY_TOKENS = 4, 16
"""What may come or go beside a guard in an edit that does little else."""
_PROTECTIVE = frozenset(
    b"if unless ? or || && and try catch except rescue match switch case with using defer else".split()
)
_KEYWORDS = frozenset(b"if unless return raise throw goto with synchronized assert".split())
_REPORTING = rb" (?:log|logger|logging|print\w*|debug|trace|info|warn\w*|console) (?!test |check |and |ret)"
"""A call that only reports, unlike a macro such as `LOG_AND_RETURN`."""
_TYPE_TEST = rb"isinstance\(|Array\.isArray\(|\S+ instanceof "
_HARMLESS_ON_NULL = rb"^(?:\w*free|delete)\b"


def edited_functions(file: ChangedCode, lines: Sequence[int]) -> Iterator[EditedFunction]:
    """The functions that held some removed lines and are still there. A class stands in for its own decorators."""
    old = nodes.parse(file.file.diff.old_path, file.removed.code) if lines else None
    new = nodes.parse(file.file.path, file.added.code) if old else None
    if not old or not new:
        return
    befores = _scopes(old, lines)
    now = {
        n for own in map(lines_of, befores) for n in range(file.new_line(own.start), file.new_line(own.stop - 1) + 1)
    }
    afters: dict[tuple[bool, bytes], list[Node]] = {}
    for scope in _scopes(new, sorted(now)):
        afters.setdefault(_identity(scope), []).append(scope)
    for before in befores:
        own = lines_of(before)
        there = range(file.new_line(own.start), file.new_line(own.stop - 1) + 1)
        if alike := [scope for scope in afters.get(_identity(before), ()) if nodes.touches(lines_of(scope), there)]:
            after = min(alike, key=lambda scope: abs(lines_of(scope).start - there.start))
            if before.type in nodes.CLASSES or not after.has_error or before.has_error:
                yield EditedFunction(file, old, new, before, after)


def _scopes(parse: Parse, lines: Sequence[int]) -> list[Node]:
    found = [
        nodes.decorated(node) if node.type in nodes.DECORATORS else node
        for node in parse.at(lines, for_definitions=True)
    ]
    return [node for node in dict.fromkeys(found) if node and _is_scope(node)]


def _is_scope(node: Node) -> bool:
    if node.type in nodes.CLOSURES:
        return not any(outer.type in nodes.FUNCTIONS or outer.type in nodes.CLOSURES for outer in nodes.ancestors(node))
    if node.type in nodes.FUNCTIONS:
        return not any(outer.type in nodes.FUNCTIONS for outer in nodes.ancestors(node))
    return node.type in nodes.CLASSES and node.is_named


def _identity(scope: Node) -> tuple[bool, bytes]:
    """Whether it is a class, and its name. A callback is known by the first argument beside it, such as a route."""
    name = nodes.name_of(scope)
    if not name and scope.parent and (first := nodes.parts(scope.parent)[0]) != scope:
        name = nodes.text_of(first)
    return scope.type in nodes.CLASSES, name


class EditedFunction:
    """A function before and after a change."""

    def __init__(self, file: ChangedCode, old: Parse, new: Parse, before: Node, after: Node) -> None:
        self.file, self.old, self._new = file, old, new
        self._before, self._after = before, after
        self.name = nodes.name_of(after)
        self.old_lines, self.new_lines = nodes.extent_of(before), nodes.extent_of(after)

    def lost_guards(self) -> list[Guard]:
        """Those that are gone, though what they protected stays and nothing in the function takes their place."""
        return [guard for guard in self._gone if self._subject_stays(guard) and not self._is_replaced(guard)]

    @property
    def is_bare(self) -> bool:
        """Whether taking out guards is nearly all that the edit does."""
        stray = self._gained + self._lost_besides
        return len(names_in(stray)) <= _STRAY_NAMES and stray.total() <= _STRAY_TOKENS

    @property
    def gains_work(self) -> bool:
        """Whether it has new code other than logging, which may be what makes a check needless."""
        added = self.file.added
        lines = (n for n in added.within(self.new_lines) if not compiled(_REPORTING).search(spelled(added.text[n])))
        return any(names_in(added.tokens[line]) & self._gained.keys() - {b"_"} for line in lines)

    @property
    def still_asks_permission(self) -> bool:
        return any(guard.kind is GuardKind.PERMISSION for guard in self._new_guards)

    @cached_property
    def guard_lines(self) -> set[int]:
        return {n for guard in self._gone for n in lines_of(guard.whole) if n not in self._body_lines(guard)}

    @property
    def new_callees(self) -> set[bytes]:
        calls = (node for node in nodes.walk(self._after) if node.type in nodes.CALLS)
        names = {
            nodes.called_name(call) for call in calls if not compiled(_REPORTING).search(spelled(nodes.callee(call)))
        }
        return names & self._gained.keys()

    def own_tokens(self, guard: Guard) -> Counter[bytes]:
        """A guard's tokens without those of the code inside it."""
        return Counter(self.old.tokens(guard.whole)) - Counter(self.old.tokens(guard.body) if guard.body else ())

    def _body_lines(self, guard: Guard) -> range:
        inside = nodes.statements(guard.body) if guard.body else []
        return range(lines_of(inside[0]).start, lines_of(inside[-1]).stop) if inside else range(0)

    @cached_property
    def _gone(self) -> list[Guard]:
        """The guards on removed lines that the function now has fewer of, however they are negated or ordered."""
        old = self._old_guards
        kept = Counter(_key(self._new, guard) for guard in self._new_guards)
        fewer = Counter(_key(self.old, guard) for guard in old) - kept
        changed = [guard for guard in old if nodes.touches(lines_of(guard.core), self.file.removed.numbers)]
        gone = [guard for guard in changed if _key(self.old, guard) in fewer and self._is_taken_out(guard)]
        # The terms of a check go with it.
        cores = {guard.core for guard in gone}
        return [guard for guard in gone if cores.isdisjoint(nodes.ancestors(guard.core))]

    def _is_taken_out(self, guard: Guard) -> bool:
        """Whether the function loses the guard's own tokens and keeps those inside it."""
        lost, own = self._lost, self.own_tokens(guard)
        if guard.body:
            inside = Counter(filter(is_name, self.old.tokens(guard.body)))
            if 2 * (inside & (lost - own)).total() >= inside.total():
                return False
        if guard.whole == guard.core:
            core = self.old.tokens(guard.core)
            phrase = b" ".join([b"", *core, b""])
            was, now = self.file.removed.phrase(self.old_lines), self.file.added.phrase(self.new_lines)
            return (names_in(core) or set(core)) <= lost.keys() and now.count(phrase) < max(1, was.count(phrase))
        return (own.keys() & _KEYWORDS) <= lost.keys()

    @cached_property
    def _old_guards(self) -> list[Guard]:
        return list(guards_of(self._before))

    @cached_property
    def _new_guards(self) -> list[Guard]:
        return list(guards_of(self._after))

    @cached_property
    def _lost(self) -> Counter[bytes]:
        return self.file.removed.count(self.old_lines) - self.file.added.count(self.new_lines)

    @cached_property
    def _gained(self) -> Counter[bytes]:
        return self.file.added.count(self.new_lines) - self.file.removed.count(self.old_lines)

    @cached_property
    def _lost_besides(self) -> Counter[bytes]:
        lost = self._lost.copy()
        for guard in {guard.whole: guard for guard in self._gone}.values():
            lost -= self.own_tokens(guard)
        return lost

    def _subject_stays(self, guard: Guard) -> bool:
        if guard.core.type in nodes.DECORATORS or self._before.type in nodes.CLASSES:
            return True
        statement = next((n for n in (guard.whole, *nodes.ancestors(guard.whole)) if _is_statement(n)), guard.whole)
        if guard.whole == guard.core and statement != guard.whole and guard.kind is not GuardKind.LOCK:
            # One condition of several: another must stay.
            others = names_in(self.old.tokens(guard.whole.parent or statement)) - names_in(self.old.tokens(guard.core))
            if others & self._lost_besides.keys() or any(o.whole == statement for o in self._gone):
                return False
        if self._loses_surroundings(statement, guard):
            return False
        if guard.kind is GuardKind.PERMISSION:
            return True
        subject = names_in(self.old.tokens(guard.core))
        body = nodes.field(self._before, "body")
        head = range(self.old_lines.start, lines_of(body).start + nodes.text_of(body).startswith(b"{") if body else 0)
        for line in self._other_removed_lines:
            tokens = self.file.removed.tokens[line]
            lost = names_in(tokens) & self._lost_besides.keys()
            if b"=" not in tokens or line in head:
                if lost & subject:
                    return False
            elif b"(" in tokens and subject.intersection(tokens) and lost - subject:
                # The call whose result it asked about is gone.
                return False
            elif (lost & subject).difference(tokens[: tokens.index(b"=")]):
                return False
        return True

    @cached_property
    def _other_removed_lines(self) -> set[int]:
        return set(self.file.removed.within(self.old_lines)) - self.guard_lines

    def _loses_surroundings(self, statement: Node, guard: Guard) -> bool:
        """Whether the code that a guard stands beside, or the statement that holds it, goes as well."""
        block = statement.parent
        if not block:
            return False
        wholes = {other.whole for other in self._gone}
        beside = [node for node in nodes.parts(block) if node not in wholes and node != statement]
        is_last = guard.kind is GuardKind.CLEAN_UP
        near = [node for node in beside if (node.start_byte < statement.start_byte) == is_last]
        near = near[-1:] if is_last else near[:1]
        if not near and not guard.body and block.parent and block.parent != self._before:
            near = [] if is_last else [nodes.field(block.parent, "condition") or block.parent]
        for node in near if not guard.body else ():
            names = names_in(self.old.tokens(node))
            lost = names & self.file.removed.count(lines_of(node)).keys() & self._lost_besides.keys()
            if 2 * len(lost) > len(names):
                return True
        return False

    def _is_replaced(self, guard: Guard) -> bool:
        is_grave = guard.kind in (GuardKind.PERMISSION, GuardKind.LOCK)
        if self._has_new_decorator() or (is_grave and any(other.kind is guard.kind for other in self._fresh_guards)):
            return True
        if guard.core.type in nodes.DECORATORS or self._before.type in nodes.CLASSES:
            return False
        if self._is_needless(guard):
            return True
        subject = names_in(self.old.tokens(guard.core))
        if any(subject & names_in(self._new.tokens(other.core)) for other in self._fresh_guards):
            return True
        added, removed = self.file.added, self.file.removed
        others = (token for line in self._other_removed_lines for token in removed.tokens[line])
        own = names_in(self.own_tokens(guard)).difference(others)
        in_place = new_lines(self.file.span_at(lines_of(guard.core).start))
        protective = self.new_callees | (_PROTECTIVE & self._gained.keys())
        for line in added.within(self.new_lines):
            tokens = set(added.tokens[line])
            if (line in in_place or subject & tokens) and tokens & protective:
                return True
            is_whole_check = guard.kind is GuardKind.CHECK and not guard.body
            if is_whole_check and line in in_place and b"return" in tokens and tokens & own:
                return True
            is_other_condition = tokens & _PROTECTIVE and names_in(tokens) & self._gained.keys()
            if line in in_place and (
                is_other_condition or (subject & tokens and b"assert" in added.text[line].lower())
            ):
                return True
        return False

    def _is_needless(self, guard: Guard) -> bool:
        """Whether a check is about what does no harm anyway, or the same check still comes before it."""
        if guard.body and compiled(_HARMLESS_ON_NULL).search(nodes.text_of(guard.body).lstrip(b"{ \t\r\n")):
            return True
        if guard.kind is GuardKind.CONDITION and (following := guard.core.next_named_sibling):
            return bool(
                _key(self.old, guard) & set(self.old.tokens(following))
                and compiled(_TYPE_TEST).match(nodes.text_of(following))
            )
        return guard.kind is GuardKind.CHECK and self._is_repeat(guard)

    def _is_repeat(self, guard: Guard) -> bool:
        """Whether the same check still comes first, and nothing that it asks about is set in between."""
        core, line = self.old.tokens(guard.core), self.file.new_line(lines_of(guard.core).start)
        earlier = [
            lines_of(other.core).stop
            for other in self._new_guards
            if self._new.tokens(other.core) == core and lines_of(other.core).start < line
            if line in lines_of(other.body or other.whole.parent or other.whole)
        ]
        between = self._new.code.lines(max(earlier), line) if earlier else []
        is_set = any(names_in(core).intersection(tokens_of(text.rpartition(b"=")[0])) for text in between)
        return (
            bool(earlier)
            and not is_set
            and not nodes.called_names(guard.core)
            and not nodes.field(guard.whole, "initializer")
        )

    @cached_property
    def _fresh_guards(self) -> list[Guard]:
        """The new ones, without what is only left of a longer condition."""
        old = {(guard.kind, _key(self.old, guard)) for guard in self._old_guards}
        return [
            guard
            for guard in self._new_guards
            if nodes.touches(lines_of(guard.core), self.file.added.numbers)
            and (guard.kind, key := _key(self._new, guard)) not in old
            and not any(key < longer for _, longer in old)
        ]

    def _has_new_decorator(self) -> bool:
        """On the function where the guard stood, or a guarding one on a class around it."""
        for owner in (self._after, *nodes.ancestors(self._after)):
            for decorator in nodes.decorators_of(owner):
                if nodes.touches(lines_of(decorator), self.file.added.numbers):
                    is_new = owner != self._after or names_in(self._new.tokens(decorator)) & self._gained.keys()
                    if is_new and (owner == self._after or is_permission(nodes.text_of(decorator))):
                        return True
        if self._before.type in nodes.CLASSES:
            return any(is_permission(name) for name in names_in(self.file.added.count(self.new_lines)))
        return False


def _is_statement(node: Node) -> bool:
    return bool(node.parent and node.parent.type in nodes.BLOCKS)


def _key(parse: Parse, guard: Guard) -> frozenset[bytes]:
    """What a guard is about: its names and values, without its operators."""
    tokens = parse.tokens(guard.core)
    return frozenset(t for t in tokens if (t[:1].isalnum() or t[:1] in b'_"') and t not in (b"not", b"is"))
