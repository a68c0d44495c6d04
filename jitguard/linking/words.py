"""Texts as sparse vectors of word stems."""

import re
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix: TypeAlias = Any
"""A `scipy.sparse.csr_matrix` with one row per text."""
Indices: TypeAlias = NDArray[np.intp]
Values: TypeAlias = NDArray[Any]

_WIDTH = 1 << 21
"""Columns of every matrix, so that those made earlier still fit once the vocabulary has grown."""
_TEXTS_AT_ONCE = 1000
_PAIRS_AT_ONCE = 20_000
_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_SUFFIX = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ed|ers?|ly|ies|es|(?<!s)s|[ey])$")
_STOP_WORDS = frozenset(
    "a about after all also am an and any are as at be because been before being but by can could did do does for "
    "from had has have he her here his how i if in into is it its just me more my of on or our out she should so "
    "some such than that the their them then there these they this those to too up us was we were what when where "
    "which while who why will with would you your http https www".split()
)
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


class Vocabulary(dict[bytes, tuple[int, ...]]):
    """Maps a token to the columns of its stems: `readLock` gives those of readlock, read and lock."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}

    def __missing__(self, token: bytes) -> tuple[int, ...]:
        word = token.decode(errors="ignore")
        # Numbers and commit ids are no words.
        is_number = not word.isalpha() and not word.strip("0123456789abcdef")
        pieces = [] if is_number or len(word) > 80 else _PIECE.findall(word)
        if len(pieces) > 1:
            pieces.append("".join(pieces))
        elif pieces and word[-1] >= "\u2e80":
            # Chinese and Japanese put no spaces between words.
            pieces = [word[start : start + 2] for start in range(len(word) - 1)]
        words = (piece.lower() for piece in pieces if len(piece) > 1)
        stems = (_SUFFIX.sub("", _SYNONYMS.get(word, word)) for word in words if word not in _STOP_WORDS)
        columns = self[token] = tuple(self._columns.setdefault(stem, len(self._columns) % _WIDTH) for stem in stems)
        return columns

    def count(self, texts: Iterable[str]) -> Matrix:
        """How often each text holds each stem."""
        blocks = [sparse.csr_matrix((0, _WIDTH), dtype=np.float32)]
        remaining = iter(texts)
        while batch := list(islice(remaining, _TEXTS_AT_ONCE)):
            columns, ends = array("i"), [0]
            for text in batch:
                tokens = text.encode(errors="ignore").translate(_WORD_BYTES).split()
                columns.extend(chain.from_iterable(map(self.__getitem__, tokens)))
                ends.append(len(columns))
            block = sparse.csr_matrix(
                (np.ones(len(columns), np.float32), np.array(columns), ends), (len(batch), _WIDTH)
            )
            block.sum_duplicates()
            blocks.append(block.copy())
        return sparse.vstack(blocks, "csr")


def incidence(*tables: Iterable[Iterable[str]]) -> Sequence[Matrix]:
    """For each table, a row per entry with 1 for each of its names. The tables share their columns."""
    columns: dict[str, int] = {}
    parts = []
    for table in tables:
        indices, ends = array("i"), [0]
        for names in table:
            indices.extend(sorted({columns.setdefault(name, len(columns)) for name in names}))
            ends.append(len(indices))
        parts.append((np.ones(len(indices), np.float32), np.array(indices), ends))
    return [sparse.csr_matrix(part, (len(part[2]) - 1, len(columns) + 1)) for part in parts]


def tf_idf(*counts: Matrix) -> Sequence[Matrix]:
    """Rows of length 1, so that their product is a cosine. Rarity is judged over all the matrices."""
    used = 1 + max(matrix.indices.max(initial=0) for matrix in counts)
    holders = sum(np.bincount(matrix.indices, minlength=used) for matrix in counts)
    rarity = (1 + np.log((1 + sum(matrix.shape[0] for matrix in counts)) / (1 + holders))).astype(np.float32)
    weighted = []
    for matrix in counts:
        weights = (1 + np.log(matrix.data)) * rarity[matrix.indices]
        shape = (matrix.shape[0], used)
        lengths = np.sqrt(sparse.csr_matrix((weights**2, matrix.indices, matrix.indptr), shape).sum(axis=1).A1)
        weights /= np.repeat(lengths, np.diff(matrix.indptr))
        weighted.append(sparse.csr_matrix((weights, matrix.indices, matrix.indptr), shape))
    return weighted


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
