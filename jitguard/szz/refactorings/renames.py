"""Renamed variables, parameters and fields, from the names that trade places in otherwise equal statements."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from jitguard.syntax.definitions.outline import Definition, DefinitionKind
from jitguard.syntax.definitions.statements import Tokens, is_name, likeness
from jitguard.szz.refactorings.matching import Counterparts, Matching, is_in_place, name_parts

Swaps = Counter[tuple[bytes, bytes]]

_MOST_FIELDS = 50
_MOST_STATEMENT_PAIRS = 2_500


def swaps_between(old: Definition, new: Definition) -> Swaps:
    """How often a name that vanished stood in the same surroundings as one that appeared."""
    gone = {word for word in old.words - new.words if is_name(word)}
    come = {word for word in new.words - old.words if is_name(word)}
    swaps: Swaps = Counter()
    if not gone or not come:
        return swaps
    before = [statement.tokens for statement in old.statements if not gone.isdisjoint(statement.tokens)]
    after = [statement.tokens for statement in new.statements if not come.isdisjoint(statement.tokens)]
    for old_tokens, new_tokens in _counterparts(_masked(before, gone), _masked(after, come)):
        places = dict(_surroundings(after[new_tokens], come))
        swaps.update({(name, places[key]) for key, name in _surroundings(before[old_tokens], gone) if key in places})
    return swaps


def renamed_locals(link: Counterparts, swaps: Swaps) -> Iterator[tuple[str, bytes, bytes]]:
    """Each renamed `parameter` or `variable` of a function, with its old and new name."""
    old, new = link
    if not swaps and old.signature == new.signature:
        return
    (old_parameters, old_variables), (new_parameters, new_variables) = old.locals, new.locals
    aligned = [
        (before, after)
        for before, after in zip(old_parameters, new_parameters, strict=False)
        if before not in {*new_parameters, *new_variables} and after not in {*old_parameters, *old_variables}
    ]
    taken: set[bytes] = set()
    for before, after in dict.fromkeys([*(swap for swap, _ in swaps.most_common()), *aligned]):
        is_parameter = before in old_parameters and after in new_parameters
        if taken & {before, after} or not (is_parameter or (before in old_variables and after in new_variables)):
            continue
        count, uses = swaps[before, after], max(_uses(old, before), _uses(new, after))
        same_type, is_alike = _declared_as(old, before) == _declared_as(new, after), _are_alike(before, after)
        is_thorough = count >= 2 and count >= 0.6 * uses
        if not is_parameter:
            is_renamed = is_thorough and (same_type or (count >= uses and (is_alike or count >= 3)))
        elif (before, after) in aligned:
            is_renamed = (is_thorough and same_type) or count >= uses or (is_alike and (count > 0 or same_type))
        else:
            is_renamed = is_thorough and same_type and is_alike
        if is_renamed:
            taken |= {before, after}
            yield "parameter" if is_parameter else "variable", before, after


def link_renamed_fields(matching: Matching, swaps_in_functions: Iterable[Swaps]) -> None:
    added: dict[Definition | None, list[Definition]] = defaultdict(list)
    for new in matching.added(DefinitionKind.FIELD):
        added[new.parent].append(new)
    candidates = [
        (old, new)
        for old in matching.removed(DefinitionKind.FIELD)
        for home in matching.successors.get(old.parent or old, ())
        for new in added[home][:_MOST_FIELDS]
    ]
    swaps: Swaps = Counter()
    for found in swaps_in_functions if candidates else ():
        swaps.update(found)
    scored = []
    for old, new in candidates:
        uses = swaps[old.name, new.name]
        parts = likeness(name_parts(old.name), name_parts(new.name))
        in_place = is_in_place(old, new)
        same = old.signature == new.signature
        if (uses and (same or (parts and (in_place or uses > 1)))) or (same and in_place and parts > 0.5):
            scored.append((uses + same + parts, old, new))
    for _, old, new in sorted(scored, key=lambda entry: -entry[0]):
        if old not in matching.successors and new not in matching.predecessors:
            matching.link(old, new)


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


def _declared_as(function: Definition, name: bytes) -> Tokens:
    """The token before a name's first appearance, which in many languages ends its type."""
    tokens = next((statement.tokens for statement in function.statements if name in statement.tokens), (name,))
    return tokens[: tokens.index(name)][-1:]


def _are_alike(first: bytes, second: bytes) -> bool:
    shorter, longer = sorted((first.lower(), second.lower()), key=len)
    return shorter in longer or not name_parts(first).isdisjoint(name_parts(second))


def _uses(function: Definition, name: bytes) -> int:
    return sum(name in statement.tokens for statement in function.statements)
