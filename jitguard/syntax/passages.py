"""Code as a run of tokens, and finding one run in another however it is wrapped or its variables are named."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress

from jitguard.syntax.code import Code
from jitguard.syntax.definitions.heads import width
from jitguard.syntax.tokens import CLOSERS, tokens_of

Tokens = Sequence[bytes]

_RESERVED = frozenset(
    b"and as assert async await bool boolean break byte case catch char class const continue def default defer del do "
    b"double elif else elsif end except false False final finally float fn for func function go goto if in instanceof "
    b"int is lambda let long loop match mut new nil None not null NULL nullptr or pass private protected pub public "
    b"raise rescue return self short signed sizeof static struct switch synchronized then this throw true True try "
    b"typeof undefined unless unsigned var void volatile when while with yield".split()
)
_LAYOUT = frozenset([b";", b",", b"\\"])
_MOST_PLACES = 50
"""Places of the right shape that one search looks at, which keeps repetitive code from taking quadratic time."""


def is_name(token: bytes) -> bool:
    """True for an identifier, and false for a keyword, a literal or punctuation."""
    return (token[:1].isalpha() or token[0] == 95 or token[0] > 127) and token not in _RESERVED


def shape_of(tokens: Tokens) -> list[bytes]:
    """The tokens with every name made the same."""
    return list(map(_shape_of_token, tokens))


@lru_cache(1 << 14)
def _shape_of_token(token: bytes) -> bytes:
    return b"_" if is_name(token) else token


class Passage:
    """The tokens of some lines. Comments, semicolons and commas before a closing bracket are left out."""

    def __init__(self, code: Code, start: int, end: int, *, with_layout: bool = False) -> None:
        """`with_layout` keeps all punctuation, and indentation where the language heeds it."""
        self.code = code
        self.tokens: list[bytes] = []
        self.lines: list[int] = []
        """For each token, its line, counted from 0."""
        self.start = max(0, start)
        for line, text in enumerate(code.lines(self.start, end), self.start):
            found = tokens_of(text)
            if with_layout and found and code.language.indented:
                found.insert(0, b"<%d>" % width(text))
            self.tokens += found
            self.lines += [line] * len(found)
        if not with_layout and self.tokens:
            following = [*self.tokens[1:], b""]
            is_kept = [
                token not in _LAYOUT or (token == b"," and after not in CLOSERS)
                for token, after in zip(self.tokens, following, strict=True)
            ]
            self.tokens, self.lines = list(compress(self.tokens, is_kept)), list(compress(self.lines, is_kept))

    def line_of(self, index: int) -> int:
        """The line of the token at `index`; past the end, the last line that has one."""
        return self.lines[min(index, len(self.lines) - 1)] if self.lines else self.start

    def find(self, wanted: Tokens) -> list[int]:
        """The index of each place that has exactly these tokens."""
        return list(_places(self._text, wanted))

    def find_renamed(self, wanted: Tokens, *, kept: Collection[bytes] = ()) -> list[int]:
        """As `find`, but names other than `kept` may have been replaced throughout, as long as one name stays."""
        return [
            index
            for index in _places(self._shape, shape_of(wanted))
            if self._is_renaming(wanted, self.tokens[index : index + len(wanted)], kept)
        ]

    def _is_renaming(self, wanted: Tokens, found: Tokens, kept: Collection[bytes]) -> bool:
        pairs = {(old, new) for old, new in zip(wanted, found, strict=True) if is_name(old)}
        renamed = [old for old, new in pairs if old != new]
        is_one_to_one = len(pairs) == len({old for old, _ in pairs}) == len({new for _, new in pairs})
        if renamed and (len(renamed) == len(pairs) or not is_one_to_one):
            return False
        return not any(name in kept or name in self._words for name in renamed)

    @cached_property
    def _text(self) -> bytes:
        return _joined(self.tokens)

    @cached_property
    def _shape(self) -> bytes:
        return _joined(shape_of(self.tokens))

    @cached_property
    def _words(self) -> frozenset[bytes]:
        return frozenset(self.tokens)


def _joined(tokens: Tokens) -> bytes:
    return b" %b " % b" ".join(tokens)


def _places(text: bytes, wanted: Tokens) -> Iterator[int]:
    needle = _joined(wanted)
    index = counted = 0
    at = text.find(needle) if wanted else -1
    for _ in range(_MOST_PLACES):
        if at < 0:
            return
        index += text.count(b" ", counted, at)
        counted = at
        yield index
        at = text.find(needle, at + 1)
