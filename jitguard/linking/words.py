"""Texts as sparse vectors of word stems."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
import snowballstemmer
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, HashingVectorizer, TfidfTransformer
from sklearn.preprocessing import MultiLabelBinarizer

type Matrix = Any
"""A `scipy.sparse.csr_matrix` with one row per text."""
type Indices = NDArray[np.intp]
type Values = NDArray[Any]

_WIDTH = 1 << 22
"""Stems are hashed to this many columns, so few of them share one."""
_PAIRS_AT_ONCE = 20_000
_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_STOP_WORDS = ENGLISH_STOP_WORDS | {"http", "https", "www"}
_SYNONYMS = {
    word: group.split()[0]
    for group in (
        "bug defect fault",
        "fix repair resolve solve",
        "remove delete",
        "wrong incorrect",
        "nullpointerexception npe",
        "configuration config",
        "documentation doc docs",
        "parameter param argument arg",
        "message msg",
        "directory dir folder",
        "fail failure",
    )
    for word in group.split()
}


class Vocabulary(dict[bytes, tuple[str, ...]]):
    """The stems of each token met so far: `readLock` has read, lock and readlock."""

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        words = (_SYNONYMS.get(word, word) for word in _words(token.decode(errors="ignore")))
        stems = self[token] = tuple(_stem(word) for word in words if word not in _STOP_WORDS)
        return stems

    def count(self, texts: Iterable[str]) -> Matrix:
        """How often each text holds each stem."""
        hasher = HashingVectorizer(
            analyzer=self._stems, n_features=_WIDTH, alternate_sign=False, norm=None, dtype=np.float32
        )
        # scikit-learn refuses to count no texts at all.
        return hasher.transform(chain([""], texts))[1:]

    def _stems(self, text: str) -> Iterator[str]:
        tokens = text.encode(errors="ignore").translate(_WORD_BYTES).split()
        return chain.from_iterable(map(self.__getitem__, tokens))


def _words(token: str) -> list[str]:
    # Numbers and commit ids are no words.
    is_number = not token.isalpha() and not token.strip("0123456789abcdef")
    pieces = [] if is_number or len(token) > 80 else _PIECE.findall(token)
    if len(pieces) > 1:
        pieces.append("".join(pieces))
    elif pieces and token[-1] >= "\u2e80":
        # Chinese and Japanese put no spaces between words.
        pieces = [token[start : start + 2] for start in range(len(token) - 1)]
    return [piece.lower() for piece in pieces if len(piece) > 1]


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer keeps its word as state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def incidence(*tables: Iterable[Iterable[str]]) -> Sequence[Matrix]:
    """For each table, a row per entry with 1 for each of its names. The tables share their columns."""
    entries = [list(table) for table in tables]
    stacked = MultiLabelBinarizer(sparse_output=True).fit_transform(chain(*entries))
    return _unstacked(stacked.astype(np.float32), map(len, entries))


def tf_idf(*counts: Matrix) -> Sequence[Matrix]:
    """Rows of length 1, so that their product is a cosine. Rarity is judged over all the matrices."""
    stacked = sparse.vstack(counts, "csr")
    if not stacked.nnz:
        return [matrix[:, :0] for matrix in counts]
    # Products take time for every column, even an empty one.
    stacked = stacked[:, np.unique(stacked.indices)]
    weighted = TfidfTransformer(sublinear_tf=True).fit(stacked).transform(stacked, copy=False)
    return _unstacked(weighted, (matrix.shape[0] for matrix in counts))


def _unstacked(stacked: Matrix, heights: Iterable[int]) -> list[Matrix]:
    return [stacked[start:end] for start, end in pairwise(accumulate(heights, initial=0))]


def all_products(left: Matrix, right: Matrix) -> Values:
    """Every row of `left`, which has few, against every row of `right`."""
    products: Values = (right @ left.T).toarray().T
    return products


def paired_products(left: Matrix, rows: Indices, right: Matrix, others: Indices) -> Values:
    """`left[rows[n]]` against `right[others[n]]`, for each n."""
    products = np.zeros(len(rows), np.float32)
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        products[part] = left[rows[part]].multiply(right[others[part]]).sum(axis=1).A1
    return products
