"""Code as statements of tokens, and how alike two pieces of it are."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from jitguard.syntax.tokens import tokens_of

Tokens = tuple[bytes, ...]
Bag = frozenset[tuple[bytes, bytes]]

_GOES_ON_AFTER = frozenset(b"= + - && || . ? \\ | &".split())
_GOES_ON_BEFORE = frozenset(b". + && || ? = {".split())
_NOISE = frozenset(b"; { } : \\ . , this self final".split())
_MOST_COMPARISONS = 250_000


class Statement(NamedTuple):
    """A simple statement, or the head of a compound one, however many lines it takes."""

    tokens: Tokens
    lines: tuple[tuple[int, Tokens], ...]
    indentation: int


def read_statements(lines: Iterable[tuple[int, bytes]], *, braces_open_blocks: bool) -> list[Statement]:
    """The statements in numbered lines of code without comments."""
    groups: list[tuple[list[tuple[int, Tokens]], int]] = []
    depth = 0
    last = b""
    for number, code in lines:
        if not (tokens := tuple(tokens_of(code))):
            continue
        if groups and (depth > 0 or last in _GOES_ON_AFTER or (tokens[0] in _GOES_ON_BEFORE and last != b";")):
            groups[-1][0].append((number, tokens))
        else:
            groups.append(([(number, tokens)], len(code) - len(code.lstrip())))
            depth = 0
        last = tokens[-1]
        depth += code.count(b"(") + code.count(b"[") - code.count(b")") - code.count(b"]")
        if not braces_open_blocks:
            depth += code.count(b"{") - code.count(b"}")
        elif last in (b"{", b";"):
            depth = 0
    return [
        Statement(
            tuple([token for _, part in group for token in part]) if group[1:] else group[0][1], tuple(group), width
        )
        for group, width in groups
    ]


def is_name(token: bytes) -> bool:
    return token[:1].isalpha() or token[:1] == b"_" or token[0] > 127


def bag_of(statements: Iterable[Sequence[bytes]]) -> Bag:
    """The words, and the pairs of neighbouring tokens, of some statements."""
    bag: set[tuple[bytes, bytes]] = set()
    for statement in statements:
        tokens = [token for token in statement if token not in _NOISE]
        bag.update(pairwise(tokens))
        bag.update([(token, b"") for token in tokens if len(token) > 2 or token.isalnum()])
    return frozenset(bag)


def likeness(first: frozenset[object], second: frozenset[object]) -> float:
    """Dice's coefficient, from 0 to 1; 0 if both are empty."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def align(before: Sequence[Tokens], after: Sequence[Tokens]) -> Iterator[tuple[bool, range, range]]:
    """The stretches of two sequences, in order, each marked as equal or not."""
    shortest = min(len(before), len(after))
    head = next((n for n in range(shortest) if before[n] != after[n]), shortest)
    tail = next((n for n in range(shortest - head) if before[-1 - n] != after[-1 - n]), shortest - head)
    old, new = range(head, len(before) - tail), range(head, len(after) - tail)
    yield True, range(head), range(head)
    if len(old) * len(new) > _MOST_COMPARISONS or len(old) + len(new) < 3:
        yield False, old, new
    else:
        matcher = SequenceMatcher(None, before[head : old.stop], after[head : new.stop], autojunk=False)
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            yield tag == "equal", old[old_start:old_end], new[new_start:new_end]
    yield True, range(old.stop, len(before)), range(new.stop, len(after))
