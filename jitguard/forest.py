"""A random forest as plain arrays, which predicts and explains with the standard library alone."""

import sys
from array import array
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from math import isfinite
from operator import gt
from typing import Any, NamedTuple

LEAF = -1
_ARRAY_TYPES = {"roots": "i", "columns": "h", "thresholds": "f", "rights": "i", "values": "f"}


class UnknownFeatures(ValueError):
    """The forest was made for inputs that this release does not compute."""


class Forest(NamedTuple):
    """Nodes of all trees, depth first: a node's left child is the next node."""

    features: tuple[str, ...]
    positions: tuple[int, ...]
    """Where each of `features` stands in a row."""
    roots: array[int]
    columns: array[int]
    """The index into `features` that a node tests, or `LEAF`."""
    thresholds: array[float]
    rights: array[int]
    values: array[float]
    """The share of buggy examples at each node."""

    def predict(self, row: Sequence[float]) -> float:
        inputs = self._inputs(row)
        roots, columns, thresholds, rights, values = self.roots, self.columns, self.thresholds, self.rights, self.values
        total = 0.0
        for node in roots:
            while (column := columns[node]) != LEAF:
                node = node + 1 if inputs[column] <= thresholds[node] else rights[node]
            total += values[node]
        return total / len(roots)

    def explain(self, row: Sequence[float]) -> dict[str, float]:
        """Each feature's part in moving the prediction away from the forest's average (Saabas 2014)."""
        inputs = self._inputs(row)
        roots, columns, thresholds, rights, values = self.roots, self.columns, self.thresholds, self.rights, self.values
        parts = [0.0] * len(inputs)
        for node in roots:
            while (column := columns[node]) != LEAF:
                child = node + 1 if inputs[column] <= thresholds[node] else rights[node]
                parts[column] += values[child] - values[node]
                node = child
        return {name: part / len(roots) for name, part in zip(self.features, parts, strict=True)}

    def _inputs(self, row: Sequence[float]) -> list[float]:
        # The trees were fitted on single-precision values.
        return array("f", map(row.__getitem__, self.positions)).tolist()


def dump_forest(forest: Forest) -> dict[str, Any]:
    encoded = {
        name: b2a_base64(_little_endian(getattr(forest, name)[:]), newline=False).decode() for name in _ARRAY_TYPES
    }
    return {"features": forest.features, **encoded}


def load_forest(document: dict[str, Any], layout: Sequence[str]) -> Forest:
    """Check and load a forest for rows whose columns are named by `layout`. Raises ValueError."""
    features = tuple(document["features"])
    if unknown := [name for name in features if name not in layout]:
        raise UnknownFeatures(", ".join(map(str, unknown[:3])))
    arrays = {
        name: _little_endian(array(code, a2b_base64(document[name], strict_mode=True)))
        for name, code in _ARRAY_TYPES.items()
    }
    forest = Forest(features, tuple(map(layout.index, features)), **arrays)
    nodes = len(forest.columns)
    # Children lie after their parent and the last node is a leaf, so every walk ends.
    if not (
        nodes == len(forest.thresholds) == len(forest.rights) == len(forest.values)
        and 0 <= min(forest.roots) <= max(forest.roots) < nodes
        and set(forest.columns) <= set(range(LEAF, len(features)))
        and forest.columns[-1] == LEAF
        and max(forest.rights[:-1], default=0) < nodes
        and all(map(gt, forest.rights, range(nodes)))
        and isfinite(sum(forest.values))
        and 0 <= min(forest.values) <= max(forest.values) <= 1
    ):
        raise ValueError("its trees are malformed")
    return forest


def _little_endian(numbers: array[Any]) -> array[Any]:
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
