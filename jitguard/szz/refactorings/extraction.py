"""Extracted and inlined functions: code that left a function as a call to it arrived, or the reverse."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter, ne
from typing import NamedTuple

from jitguard.syntax.definitions.outline import Definition
from jitguard.syntax.definitions.statements import Bag, Tokens, bag_of, likeness
from jitguard.szz.refactorings.calls import Arguments, Functions, calls_in, substitute

_ALIKE = 0.6
_RESPELLED = 0.8
_SEVERAL = 5
_MOST_STATEMENTS = 300
_MOST_CALLS = 40
_WRAPPING = frozenset(b"return ; { } : this self . final".split())
_DEEPEST = 2


class Split(NamedTuple):
    """An extraction or an inlining. `whole` holds the code itself, where its other version calls `helper`."""

    whole: Definition
    helper: Definition
    arguments: Arguments


def splits(whole: Definition, caller: Definition, helpers: Functions, *, is_inlined: bool = False) -> Iterator[Split]:
    """The helpers whose code `whole` holds, among the functions that exist only in the version of `caller`.

    An inlined helper must show as whole statements, since calls to a removed function are often just rewritten.
    """
    if helpers.keys().isdisjoint(caller.words):
        return
    before, after = Counter(whole.body), Counter(caller.body)
    lost = [_Piece.of(tokens) for tokens in before - after if len(tokens) > 1]
    if not lost or len(lost) > _MOST_STATEMENTS:
        return
    gained = [_Piece.of(tokens) for tokens in after - before]
    kept = frozenset().union(*(piece.bag for piece in gained))
    loss = _Loss(lost, gained, [piece.bag - kept for piece in lost])
    only_delegates = sum(len(tokens) > 1 for tokens in caller.body) == 1
    seen = {caller}
    pending = [(list(after - before), caller)]
    for depth in range(_DEEPEST):
        calls = (call for statements, home in pending for call in calls_in(statements, helpers, home))
        pending = []
        for call in list(islice(calls, _MOST_CALLS)):
            options = [
                Split(whole, one, call.arguments(one))
                for one in call.targets
                if one not in seen and not (is_inlined and _is_alias(one))
            ]
            if not options:
                continue
            evidence, split = max(((loss.evidence(option), option) for option in options), key=itemgetter(0))
            if not call.is_sure:
                is_enough = evidence.is_plain()
            elif depth or is_inlined:
                is_enough = evidence.has_statements(len(lost))
            else:
                is_handed_over = only_delegates and evidence.words and likeness(whole.bag, split.helper.bag) >= 0.5
                is_enough = evidence.has_statements(len(lost)) or evidence.has_expression() or bool(is_handed_over)
            if is_enough:
                seen.add(split.helper)
                yield split
            if call.is_sure:
                pending.append(([substitute(tokens, split.arguments) for tokens in split.helper.body], split.helper))


class _Resemblance(NamedTuple):
    """How well a helper stands for the code that its call replaced."""

    share: float = 0
    found: int = 0
    """The share and the number of the helper's statements that the caller lost."""
    words: int = 0
    """How many of the words and token pairs that the caller lost are in the helper."""
    of_helper: float = 0
    of_lost: float = 0
    of_statement: float = 0
    """Their share of the helper, of all that was lost, and of the lost statement that they cover best."""

    def has_statements(self, lost: int) -> bool:
        """Much of the helper is old code, or much of the lost code is in the helper."""
        share, found = self.share, self.found
        return share >= 0.5 or found >= 4 or (share >= 0.25 and found >= 2) or (share >= 0.2 and 2 * found >= lost)

    def has_expression(self) -> bool:
        """What the caller's statements lost is in the helper, though in statements of another shape."""
        is_much = self.of_lost >= 0.5 or (self.of_lost >= 0.3 and (self.of_statement >= 0.75 or self.of_helper >= 0.3))
        return is_much and self.words >= 3 and self.of_helper >= 0.15

    def is_plain(self) -> bool:
        """Enough even where only its name says that the call reaches the helper."""
        is_most = self.words >= 5 and self.of_helper >= 0.35 and self.of_lost >= 0.6
        return is_most or (self.share >= 0.5 and self.found >= 2)


class _Piece(NamedTuple):
    """A statement without what extraction changes, such as `return`."""

    tokens: Tokens
    text: bytes
    bag: Bag

    @classmethod
    def of(cls, tokens: Tokens) -> _Piece:
        kept = tuple([token for token in tokens if token not in _WRAPPING])
        return cls(kept, b" %b " % b" ".join(kept), bag_of([kept]))

    def fit(self, others: Sequence[_Piece]) -> float:
        if any(self.text in other.text for other in others):
            return 1
        if len(self.tokens) >= _SEVERAL and any(map(self._is_respelled, others)):
            return _RESPELLED
        size = len(self.bag)
        return max(
            (likeness(self.bag, other.bag) for other in others if size < 2 * len(other.bag) < 4 * size), default=0
        )

    def _is_respelled(self, other: _Piece) -> bool:
        """Whether one token is all that parts two statements, as after a rename."""
        return len(self.tokens) == len(other.tokens) and sum(map(ne, self.tokens, other.tokens)) == 1


class _Loss(NamedTuple):
    """The statements that only the whole has, and those that only the caller has."""

    lost: Sequence[_Piece]
    gained: Sequence[_Piece]
    vanished: Sequence[Bag]
    """Of each lost statement, what no gained one holds."""

    def evidence(self, split: Split) -> _Resemblance:
        helper = split.helper
        if _is_accessor(helper):
            return _Resemblance()
        versions = [
            [_Piece.of(version) for version in dict.fromkeys((substitute(tokens, split.arguments), tokens))]
            for tokens in helper.body[:_MOST_STATEMENTS]
        ]
        held = frozenset().union(*(piece.bag for pieces in versions for piece in pieces))
        vanished = frozenset().union(*self.vanished)
        words = len(vanished & held)
        # The call repeats its arguments, so it resembles the helper without being a rival for the lost code.
        rivals = [piece for piece in self.gained if words < 2 or helper.name not in piece.tokens]
        telling = [pieces for pieces in versions if len(pieces[-1].tokens) > 2]
        found = sum(self._was_lost(pieces, rivals) for pieces in telling)
        covered = max((len(part & held) / len(part) for part in self.vanished if len(part) > 1), default=0)
        shares = words / (len(helper.bag) or 1), words / (len(vanished) or 1), covered
        return _Resemblance(found / (len(telling) or 1), found, words, *shares)

    def _was_lost(self, versions: Sequence[_Piece], rivals: Sequence[_Piece]) -> bool:
        fit, piece = max(((piece.fit(self.lost), piece) for piece in versions), key=itemgetter(0))
        return fit == 1 or (fit >= _ALIKE and fit >= piece.fit(rivals))


def _is_alias(helper: Definition) -> bool:
    """Whether a function only hands its parameters to another, so that its calls merely take another name."""
    body = [_Piece.of(tokens).tokens for tokens in helper.body if len(tokens) > 1]
    if len(body) != 1 or b"(" not in body[0]:
        return False
    passed = body[0][body[0].index(b"(") + 1 : -1]
    parameters, _ = helper.locals
    return bool(parameters) and [token for token in passed if token != b","] == parameters


def _is_accessor(helper: Definition) -> bool:
    """A getter or setter wraps a field; no code moved into it."""
    body = [[token for token in tokens if token not in (b"this", b"self", b".", b";", b"}")] for tokens in helper.body]
    body = [tokens for tokens in body if tokens]
    if len(body) != 1:
        return False
    (tokens,) = body
    return (len(tokens) == 2 and tokens[0] == b"return") or (len(tokens) == 3 and tokens[1] == b"=")
