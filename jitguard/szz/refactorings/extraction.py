"""Extracted and inlined functions: code that left a function as a call to it arrived, or the reverse."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from jitguard.syntax.definitions.outline import Definition
from jitguard.syntax.definitions.statements import Bag, Tokens, bag_of, likeness
from jitguard.syntax.tokens import CLOSERS, OPENERS

Arguments = Mapping[bytes, Tokens]

_ALIKE = 0.6
_MOST_STATEMENTS = 300
_MOST_CALLS = 40
_WRAPPING = frozenset(b"return ; { } : this self . final".split())
_DEEPEST = 2


class Split(NamedTuple):
    """`whole` holds the code itself, where its other version calls `helper`."""

    whole: Definition
    helper: Definition
    arguments: Arguments


def splits(whole: Definition, caller: Definition, helpers: Mapping[bytes, Sequence[Definition]]) -> Iterator[Split]:
    """`helpers` are the functions, by name, that exist only in the version of `caller`."""
    if helpers.keys().isdisjoint(caller.words):
        return
    before, after = Counter(whole.body), Counter(caller.body)
    lost = [_Piece.of(tokens) for tokens in before - after if len(tokens) > 1]
    gained = [_Piece.of(tokens) for tokens in after - before]
    if not lost or len(lost) > _MOST_STATEMENTS:
        return
    seen = {caller}
    pending = [(list(after - before), caller)]
    for _ in range(_DEEPEST):
        calls = [call for statements, home in pending for call in _calls(statements, helpers, home)]
        pending = []
        for candidates, values, is_sure in calls[:_MOST_CALLS]:
            if not (options := [Split(whole, h, _bind(h.locals[0], values)) for h in candidates if h not in seen]):
                continue
            (share, found), split = max(((_evidence(o, lost, gained), o) for o in options), key=itemgetter(0))
            if _is_enough(share, found, len(lost)) if is_sure else (share >= 0.5 and found >= 2):
                seen.add(split.helper)
                yield split
            if is_sure:
                pending.append(([substitute(tokens, split.arguments) for tokens in split.helper.body], split.helper))


def _is_enough(share: float, found: int, lost: int) -> bool:
    """Much of the helper is old code, or much of the lost code is in the helper."""
    return share >= 0.5 or found >= 4 or (share >= 0.25 and found >= 2) or (share >= 0.2 and 2 * found >= lost)


class _Piece(NamedTuple):
    """A statement without what extraction changes, such as `return`."""

    text: bytes
    bag: Bag

    @classmethod
    def of(cls, tokens: Tokens) -> "_Piece":
        kept = [token for token in tokens if token not in _WRAPPING]
        return cls(b" %b " % b" ".join(kept), bag_of([kept]))

    def fit(self, others: Sequence["_Piece"]) -> float:
        if any(self.text in other.text for other in others):
            return 1
        size = len(self.bag)
        return max(
            (likeness(self.bag, other.bag) for other in others if size < 2 * len(other.bag) < 4 * size), default=0
        )


def _evidence(split: Split, lost: Sequence[_Piece], gained: Sequence[_Piece]) -> tuple[float, int]:
    """The share and the number of a helper's statements that stand for code which its call replaced."""
    found = total = 0
    for tokens in split.helper.body[:_MOST_STATEMENTS]:
        plain, bound = _Piece.of(tokens), _Piece.of(substitute(tokens, split.arguments))
        if plain.text.count(b" ") > 3:
            total += 1
            fit, piece = max(
                ((piece.fit(lost), piece) for piece in (bound, plain)[: 1 + (bound != plain)]), key=itemgetter(0)
            )
            found += fit == 1 or (fit >= _ALIKE and fit > piece.fit(gained))
    return (0, 0) if _is_accessor(split.helper) else (found / (total or 1), found)


def substitute(tokens: Tokens, arguments: Arguments) -> Tokens:
    return tuple([part for token in tokens for part in arguments.get(token, (token,))])


def _calls(
    statements: Sequence[Tokens], helpers: Mapping[bytes, Sequence[Definition]], home: Definition
) -> Iterator[tuple[list[Definition], list[Tokens], bool]]:
    """What each call may reach, its arguments, and whether more than the name says so."""
    language = home.version.language.name
    for tokens in statements:
        for index, token in enumerate(tokens):
            values = _arguments(tokens, index + 1) if token in helpers else None
            if token not in helpers or (values is None and language in ("java", "csharp", "c", "cpp", "php")):
                continue
            found = helpers[token][:_MOST_CALLS]
            fitting = [helper for helper in found if len(helper.locals[0]) == len(values or ())]
            fitting = fitting or [helper for helper in found if language != "java" or b"." in helper.signature]
            receiver = _receiver(tokens, index)
            if receiver is None:
                sure = [helper for helper in fitting if not helper.is_constructor and _is_in_scope(helper, home)]
                sure = [helper for helper in sure if helper.outline is home.outline] or sure
                fitting = [helper for helper in fitting if helper.is_constructor]
            else:
                sure = [helper for helper in fitting if helper.parent and _may_be(receiver, helper.parent)]
            if sure:
                yield sure, values or [], True
            elif len(found) == 1 and fitting and _is_mentioned(fitting[0].parent, home):
                yield fitting, values or [], False


def _receiver(tokens: Tokens, index: int) -> bytes | None:
    before = tokens[max(0, index - 3) : index]
    if before[-1:] == (b".",) or before[-2:] in ((b":", b":"), (b"-", b">")):
        name = before[0] if before[-1] != b"." else before[-2:][0]
        return None if name in (b"this", b"self", b"Self", b"cls", b"super") else name
    return None


def _is_in_scope(helper: Definition, caller: Definition) -> bool:
    home = helper.parent
    if home is None or home.parent is None or helper.outline is caller.outline:
        return True
    if caller.parent and home.name in caller.parent.supers:
        return True
    return any(b"%b.%b;" % (home.name, name) in caller.version.text for name in (helper.name, b"*"))


def _is_mentioned(home: Definition | None, caller: Definition) -> bool:
    return home is not None and home.name in caller.version.text


def _may_be(receiver: bytes, home: Definition) -> bool:
    return receiver == home.name or home.parent is None


def _arguments(tokens: Tokens, start: int) -> list[Tokens] | None:
    if tokens[start : start + 1] != (b"(",):
        return None
    values: list[list[bytes]] = [[]]
    depth = 0
    for token in tokens[start + 1 :]:
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth < 0:
            break
        if token == b"," and not depth:
            values.append([])
        else:
            values[-1].append(token)
    return [tuple(value) for value in values if value]


def _bind(parameters: Sequence[bytes], values: Sequence[Tokens]) -> Arguments:
    named = {value[0]: value[2:] for value in values if value[1:2] in ((b"=",), (b":",)) and value[0] in parameters}
    return {**dict(zip(parameters, values[: len(values) - len(named)], strict=False)), **named}


def _is_accessor(helper: Definition) -> bool:
    """A getter or setter wraps a field; no code moved into it."""
    body = [[token for token in tokens if token not in (b"this", b"self", b".", b";", b"}")] for tokens in helper.body]
    body = [tokens for tokens in body if tokens]
    if len(body) != 1:
        return False
    (tokens,) = body
    return (len(tokens) == 2 and tokens[0] == b"return") or (len(tokens) == 3 and tokens[1] == b"=")
