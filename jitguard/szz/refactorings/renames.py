"""Renamed variables, parameters and members, from the names that trade places in otherwise equal statements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from jitguard.syntax.definitions.outline import Definition, DefinitionKind
from jitguard.syntax.definitions.statements import Tokens, is_name, likeness
from jitguard.szz.refactorings.matching import Counterparts, Matching, is_in_place, name_parts

Swaps = Counter[tuple[bytes, bytes]]

_MEMBER = b"\0"
_MOST_MEMBERS = 50
_TELLING_VALUE = 4
_MOST_STATEMENT_PAIRS = 2_500


def swaps_between(old: Definition, new: Definition) -> Swaps:
    """How often a name that vanished stood in the same surroundings as one that appeared.

    A name after a dot is another name than a variable that is spelled the same, and starts with `_MEMBER`.
    """
    olds, news = _with_members_marked(old), _with_members_marked(new)
    old_words, new_words = set(chain(*olds)), set(chain(*news))
    gone = {word for word in old_words - new_words if is_name(word.lstrip(_MEMBER))}
    come = {word for word in new_words - old_words if is_name(word.lstrip(_MEMBER))}
    swaps: Swaps = Counter()
    if not gone or not come:
        return swaps
    before = [tokens for tokens in olds if not gone.isdisjoint(tokens)]
    after = [tokens for tokens in news if not come.isdisjoint(tokens)]
    for old_tokens, new_tokens in _counterparts(_masked(before, gone), _masked(after, come)):
        places = dict(_surroundings(after[new_tokens], come))
        swaps.update({(name, places[key]) for key, name in _surroundings(before[old_tokens], gone) if key in places})
    return swaps


class _RenameSigns(NamedTuple):
    """What speaks for one local name having become another."""

    swaps: int
    uses: int
    same_type: bool
    same_value: bool
    is_alike: bool
    is_only: bool
    """Whether no other name of its kind came or went."""

    @property
    def is_thorough(self) -> bool:
        return self.swaps >= 2 and self.swaps >= 0.6 * self.uses

    def is_renamed_variable(self) -> bool:
        if self.same_type:
            return self.same_value or self.swaps >= 2
        if self.is_alike and self.is_only and self.swaps >= 2:
            return True
        return self.is_thorough and self.swaps >= self.uses and (self.is_only or self.swaps >= 3)

    def is_renamed_parameter(self, *, same_place: bool) -> bool:
        if same_place and self.is_only:
            return self.swaps > 0 or self.same_type or self.is_alike
        if not self.is_alike:
            return False
        if self.same_type:
            return self.is_thorough or (self.swaps > 0 and (self.same_value or self.is_only))
        return same_place and self.same_value


def renamed_locals(link: Counterparts, swaps: Swaps) -> Iterator[tuple[str, bytes, bytes]]:
    """Each renamed `parameter` or `variable` of a function, with its old and new name."""
    old, new = link
    if not swaps and old.signature == new.signature:
        return
    (old_parameters, old_variables), (new_parameters, new_variables) = old.locals, new.locals
    olds, news = {*old_parameters, *old_variables}, {*new_parameters, *new_variables}
    gone, come = olds - news, news - olds
    aligned = [
        (before, after)
        for before, after in zip(old_parameters, new_parameters, strict=False)
        if before in gone and after in come
    ]
    taken: set[bytes] = set()
    for before, after in dict.fromkeys([*(swap for swap, _ in swaps.most_common()), *aligned]):
        is_parameter = before in old_parameters and after in new_parameters
        if taken & {before, after} or not (is_parameter or (before in old_variables and after in new_variables)):
            continue
        old_rivals, new_rivals = (old_parameters, new_parameters) if is_parameter else (old_variables, new_variables)
        (old_type, old_value), (new_type, new_value) = _declaration(old, before), _declaration(new, after)
        candidate = _RenameSigns(
            swaps=swaps[before, after],
            uses=max(_uses(old, before), _uses(new, after)),
            same_type=old_type == new_type,
            same_value=old_value == new_value and len(old_value) >= _TELLING_VALUE,
            is_alike=_are_alike(before, after),
            is_only=len(gone.intersection(old_rivals)) == len(come.intersection(new_rivals)) == 1,
        )
        if (
            candidate.is_renamed_parameter(same_place=(before, after) in aligned)
            if is_parameter
            else candidate.is_renamed_variable()
        ):
            taken |= {before, after}
            yield "parameter" if is_parameter else "variable", before, after


def link_renamed_members(matching: Matching, kind: DefinitionKind, swaps_in_functions: Iterable[Swaps]) -> None:
    """Pair the leftover fields or functions of each home, where the uses of one became uses of the other."""
    added: dict[Definition | None, list[Definition]] = defaultdict(list)
    for new in matching.added(kind):
        added[new.parent].append(new)
    candidates = [
        (old, new)
        for old in matching.removed(kind)
        for home in matching.successors.get(old.parent or old, ())
        for new in added[home][:_MOST_MEMBERS]
    ]
    swaps: Swaps = Counter()
    for found in swaps_in_functions if candidates else ():
        for (before, after), count in found.items():
            swaps[before.lstrip(_MEMBER), after.lstrip(_MEMBER)] += count
    score = _field_score if kind is DefinitionKind.FIELD else _function_score
    matching.link_best([(score(old, new, swaps[old.name, new.name]), old, new) for old, new in candidates])


def _field_score(old: Definition, new: Definition, uses: int) -> float:
    parts = likeness(name_parts(old.name), name_parts(new.name))
    in_place = is_in_place(old, new)
    same = old.signature == new.signature
    is_renamed = (uses and (same or (parts and (in_place or uses > 1)))) or (same and in_place and parts > 0.5)
    return uses + same + parts if is_renamed else 0


def _function_score(old: Definition, new: Definition, uses: int) -> float:
    if not uses or old.is_constructor or new.is_constructor:
        return 0
    alike = likeness(old.bag, new.bag) if old.has_body or new.has_body else old.signature == new.signature
    is_akin = likeness(name_parts(old.name), name_parts(new.name)) >= 0.5
    needed = 0.3 if is_akin and old.signature == new.signature else 0.5 if is_akin or is_in_place(old, new) else 0.7
    return uses + alike if alike >= needed else 0


def _with_members_marked(function: Definition) -> list[Tokens]:
    return [
        tuple([_MEMBER + token if last == b"." else token for last, token in pairwise((b"", *tokens))])
        if b"." in tokens
        else tokens
        for tokens in (statement.tokens for statement in function.statements)
    ]


def _masked(statements: Sequence[Tokens], names: set[bytes]) -> list[Tokens]:
    return [tuple([b"_" if token in names else token for token in tokens]) for tokens in statements]


def _counterparts(before: list[Tokens], after: list[Tokens]) -> Iterator[tuple[int, int]]:
    """Pair equal statements in order, and then the rest by likeness."""
    places: dict[Tokens, list[int]] = {}
    for index, tokens in enumerate(after):
        places.setdefault(tokens, []).append(index)
    olds = []
    for index, tokens in enumerate(before):
        if places.get(tokens):
            yield index, places[tokens].pop(0)
        else:
            olds.append(index)
    news = {index: frozenset(after[index]) for indexes in places.values() for index in indexes}
    if len(olds) * len(news) <= _MOST_STATEMENT_PAIRS:
        scored = [(likeness(frozenset(before[old]), bag), old, new) for old in olds for new, bag in news.items()]
        for score, old, new in sorted(scored, key=lambda entry: -entry[0]):
            if score >= 0.7 and old in olds and new in news:
                olds.remove(old)
                del news[new]
                yield old, new


def _surroundings(tokens: Tokens, names: set[bytes]) -> Iterator[tuple[tuple[Tokens, int], bytes]]:
    masked = (b"", *(b"_" if token in names else token for token in tokens), b"")
    seen: Counter[Tokens] = Counter()
    for index, token in enumerate(tokens):
        if token in names:
            around = (masked[index], masked[index + 2])
            seen[around] += 1
            yield (around, seen[around]), token


def _declaration(function: Definition, name: bytes) -> tuple[Tokens, Tokens]:
    """Where a name first appears: the token before it, which in many languages ends its type, and all that follow."""
    tokens = next((statement.tokens for statement in function.statements if name in statement.tokens), (name,))
    index = tokens.index(name)
    return tokens[:index][-1:], tuple([token for token in tokens[index + 1 :] if token != name])


def _are_alike(first: bytes, second: bytes) -> bool:
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    return shorter in longer or not name_parts(first).isdisjoint(name_parts(second))


def _uses(function: Definition, name: bytes) -> int:
    return sum(name in statement.tokens for statement in function.statements)
