"""Which old definition became which new one: by name, and among those left over by likeness."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.outline import Definition, DefinitionKind, Outline
from jitguard.syntax.definitions.statements import likeness

_TELLING = 6
_MOST_PAIRS = 20_000
"""Beyond this many leftover pairs, only those that share a name or a home are compared."""


class Counterparts(NamedTuple):
    """A definition's old version and its new one."""

    old: Definition
    new: Definition


class Matching:
    """Which old definition became which new one."""

    def __init__(self, files: Sequence[tuple[Outline | None, Outline | None]]) -> None:
        self.links: list[Counterparts] = []
        self.successors: dict[Definition, list[Definition]] = {}
        self.predecessors: dict[Definition, list[Definition]] = {}
        self.old = [found for before, _ in files if before for found in before.root.walk()]
        self.new = [found for _, after in files if after for found in after.root.walk()]
        self._supers: dict[bytes, set[bytes]] = defaultdict(set)
        for found in self.new:
            if found.supers:
                self._supers[found.name] |= found.supers
        self._fields_named: dict[bytes, list[Definition]] = defaultdict(list)
        self._folded = {side.version.position for file in files for side in file if side and side.is_folded}
        for before, after in files:
            if before and after:
                self.link(before.root, after.root)
        self._match_leftovers(DefinitionKind.TYPE, self._type_score)
        self._match_leftovers(DefinitionKind.FUNCTION, self._function_score)
        if self._match_by_members():
            self._match_leftovers(DefinitionKind.FUNCTION, self._function_score)
        self._match_hollowed()
        for field in self.removed(DefinitionKind.FIELD):
            self._fields_named[field.name].append(field)
        self._match_leftovers(DefinitionKind.FIELD, self._field_score)

    def removed(self, kind: DefinitionKind) -> list[Definition]:
        return [
            found for found in self.old if found.kind is kind and found not in self.successors and self._counts(found)
        ]

    def added(self, kind: DefinitionKind) -> list[Definition]:
        return [
            found for found in self.new if found.kind is kind and found not in self.predecessors and self._counts(found)
        ]

    def stays(self, old: Definition, new: Definition) -> bool:
        """Whether two definitions belong to the same thing."""
        return new.parent in self.successors.get(old.parent or old, ())

    def rises(self, old: Definition, new: Definition) -> bool:
        return any(self.inherits(home, new.parent) for home in self.successors.get(old.parent or old, ()))

    def sinks(self, old: Definition, new: Definition) -> bool:
        return any(self.inherits(new.parent, home) for home in self.successors.get(old.parent or old, ()))

    def inherits(self, sub: Definition | None, base: Definition | None) -> bool:
        if sub is None or base is None or sub is base or base.kind is not DefinitionKind.TYPE:
            return False
        seen: set[bytes] = set()
        pending = set(sub.supers)
        while pending:
            seen |= pending
            pending = {name for known in pending for name in self._supers.get(known, ())} - seen
        return base.name in seen

    def link(self, old: Definition, new: Definition) -> None:
        """Pair two definitions, and then their members of the same name."""
        self.links.append(Counterparts(old, new))
        self.successors.setdefault(old, []).append(new)
        self.predecessors.setdefault(new, []).append(old)
        before, after = _by_key(old.members, self.successors), _by_key(new.members, self.predecessors)
        for key, olds in before.items():
            news = after.get(key, ())
            if len(olds) == len(news) == 1 and not (self._folded and _only_one_changed(olds[0], news[0])):
                self.link(olds[0], news[0])
            elif olds[0].kind is DefinitionKind.FIELD:
                for first, second in zip(olds, news, strict=False):
                    self.link(first, second)
            else:
                self.link_best((_overload_score(first, second), first, second) for first in olds for second in news)

    def _counts(self, found: Definition) -> bool:
        """The other version of a definition out of focus may just have been folded away."""
        if found.version.position not in self._folded or not found.lines:
            return True
        return found.version.hunk_at(found.name_line) is not None and found.outline.is_in_focus(found.lines)

    def link_best(self, scored: Iterable[tuple[float, Definition, Definition]]) -> None:
        for _, old, new in sorted((entry for entry in scored if entry[0] > 0), key=lambda entry: -entry[0]):
            if (old not in self.successors and new not in self.predecessors) or self._is_another_copy(old, new):
                self.link(old, new)

    def _is_another_copy(self, old: Definition, new: Definition) -> bool:
        """Several copies of a member can rise into one, and one can sink into several."""
        if old.key != new.key or old.kind is DefinitionKind.TYPE:
            return False
        if old not in self.successors:
            copy, others, is_related = old, self.predecessors[new], self.rises(old, new)
        else:
            copy, others, is_related = new, self.successors[old], new not in self.predecessors and self.sinks(old, new)
        return is_related and all(other.parent is not copy.parent and other.key == copy.key for other in others)

    def _match_leftovers(self, kind: DefinitionKind, score: Callable[[Definition, Definition], float]) -> None:
        self.link_best((score(old, new), old, new) for old, new in self._candidates(kind))

    def _match_by_members(self) -> bool:
        """A type whose functions went together to a new type became that type. True if any did."""
        count = len(self.links)
        added = set(self.added(DefinitionKind.TYPE))
        scored = []
        for old in self.removed(DefinitionKind.TYPE) if added else ():
            homes = Counter(new.parent for member in _functions(old) for new in self.successors.get(member, ()))
            for home, moved in homes.items():
                if home in added and moved >= 2 and 2 * moved >= max(len(_functions(old)), len(_functions(home))):
                    scored.append((moved, old, home))
        self.link_best(scored)
        return len(self.links) > count

    def _match_hollowed(self) -> None:
        """A method that became abstract may have left its body to the subtypes."""
        hollowed = [
            old for old, new in self.links if old.has_body and not new.has_body and old.kind is DefinitionKind.FUNCTION
        ]
        for new in self.added(DefinitionKind.FUNCTION) if hollowed else ():
            for old in hollowed:
                if old.key == new.key and self.sinks(old, new) and likeness(old.bag, new.bag) >= 0.5:
                    self.link(old, new)
                    break

    def _candidates(self, kind: DefinitionKind) -> list[tuple[Definition, Definition]]:
        olds, news = self.removed(kind), self.added(kind)
        if len(olds) * len(news) <= _MOST_PAIRS:
            return [(old, new) for old in olds for new in news]
        groups: dict[object, list[Definition]] = defaultdict(list)
        for new in news:
            groups[new.key].append(new)
            groups[new.parent].append(new)
        homes = {old: (old.key, *self.successors.get(old.parent or old, ())) for old in olds}
        return [(old, new) for old in olds for home in homes[old] for new in groups[home][:50]][:_MOST_PAIRS]

    def _type_score(self, old: Definition, new: Definition) -> float:
        alike = likeness(old.bag, new.bag) if old.lines and new.lines else _members_alike(old, new)
        # Outer types go first, and take their inner ones with them.
        bonus = 2 if old.parent and old.parent.kind is DefinitionKind.FILE else 0
        if old.name == new.name:
            return alike + 1 + bonus if alike >= 0.3 else 0
        needed = 0.4 if is_in_place(old, new) else 0.65 if _names_alike(old, new) >= 0.5 else 0.9
        if min(len(old.members), len(new.members)) >= 4 and _members_alike(old, new) >= 0.75:
            needed = min(needed, 0.6)
        has_other_members = old.members and new.members and _members_alike(old, new) < 0.5
        if has_other_members and alike < (0.6 if old.version.position == new.version.position else 0.8):
            return 0
        return alike + bonus + _names_alike(old, new) / 4 if alike >= needed else 0

    def _function_score(self, old: Definition, new: Definition) -> float:
        same_head = old.signature == new.signature
        alike = likeness(old.bag, new.bag) if old.bag or new.bag else float(same_head)
        size = min(len(old.bag), len(new.bag))
        score = alike + _names_alike(old, new) / 3 + likeness(frozenset(old.signature), frozenset(new.signature)) / 5
        if self.stays(old, new):
            if old.is_constructor or new.is_constructor:
                return 0
            in_place = is_in_place(old, new)
            if size < _TELLING and _has_namesake(old):
                return 0
            if not size:
                is_renamed = alike > 0 and in_place and _names_alike(old, new) > 0.5
            else:
                is_renamed = alike >= 0.5 and score >= (0.75 if in_place else 0.9)
            return score + 0.2 + in_place / 4 if is_renamed else 0
        is_related = self.rises(old, new) or self.sinks(old, new)
        if old.key == new.key:
            if is_related:
                return score + 1 if alike >= 0.4 else 0
            if old.is_constructor or (old.parent not in self.successors and size < 12):
                return 0
            return score + 0.3 if alike >= (1 if not size else 0.5 if self._is_settled(old, new) else 0.9) else 0
        is_moved = (
            size >= 12
            and alike >= (0.8 if _names_alike(old, new) >= 0.5 else 0.9)
            and not (old.is_constructor or new.is_constructor)
        )
        return score if is_moved else 0

    def _field_score(self, old: Definition, new: Definition) -> float:
        """Renamed fields are found later, from their uses. An attribute has no declaration that could move."""
        if old.name != new.name or old.is_attribute or new.is_attribute:
            return 0
        alike = likeness(old.bag, new.bag) + 0.01
        if self.rises(old, new) or self.sinks(old, new):
            return alike + 1
        if len(self._fields_named[old.name]) > 1:
            return 0
        return alike if alike >= 0.4 and self._is_settled(old, new) else 0

    def _is_settled(self, old: Definition, new: Definition) -> bool:
        """Whether either home exists in both versions. If not, more was replaced than moved."""
        return old.parent in self.successors or new.parent in self.predecessors


def _by_key(members: Iterable[Definition], taken: dict[Definition, list[Definition]]) -> dict[object, list[Definition]]:
    groups: dict[object, list[Definition]] = {}
    for member in members:
        if member not in taken:
            groups.setdefault(member.key, []).append(member)
    return groups


def _has_namesake(found: Definition) -> bool:
    """As the callbacks of a script have, which a few words of code cannot tell apart."""
    siblings = found.parent.members if found.parent and found.parent.kind is not DefinitionKind.TYPE else []
    return any(other.key == found.key and other is not found for other in siblings)


def _functions(home: Definition) -> list[Definition]:
    return [member for member in home.members if member.kind is DefinitionKind.FUNCTION and not member.is_constructor]


def _only_one_changed(old: Definition, new: Definition) -> bool:
    """A changed head beside an unchanged one means overloads, of which folding hid the partners."""
    is_new = [found.version.hunk_at(found.name_line) is not None for found in (old, new)]
    return old.kind is DefinitionKind.FUNCTION and is_new[0] != is_new[1]


def _overload_score(old: Definition, new: Definition) -> float:
    if old.signature == new.signature:
        return 3 + (old.is_changed and likeness(old.bag, new.bag))
    if _parameter_types(old) == _parameter_types(new):
        return 2.5 + likeness(old.bag, new.bag) / 2
    if _only_one_changed(old, new) and not (old.is_changed and new.is_changed):
        return 0
    return 0.01 + likeness(frozenset(old.signature), frozenset(new.signature)) + likeness(old.bag, new.bag)


def _parameter_types(function: Definition) -> list[bytes]:
    """The signature without the word that ends each parameter, which is its name wherever there are overloads."""
    return [token for token, following in pairwise(function.signature) if following not in (b",", b")")]


def is_in_place(old: Definition, new: Definition) -> bool:
    """Whether one hunk replaces the one name with the other."""
    hunk = old.version.hunk_at(old.name_line)
    return (
        old.version.position == new.version.position and hunk is not None and hunk == new.version.hunk_at(new.name_line)
    )


def _members_alike(old: Definition, new: Definition) -> float:
    return likeness(frozenset(member.key for member in old.members), frozenset(member.key for member in new.members))


def _names_alike(old: Definition, new: Definition) -> float:
    return likeness(name_parts(old.name), name_parts(new.name))


def name_parts(name: bytes) -> frozenset[bytes]:
    return frozenset([part.lower() for part in compiled(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(name)])
