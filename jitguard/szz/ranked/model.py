"""The model of ranked SZZ: a linear score plus boosted trees, shared out among one fix's candidates."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, sqrt
from operator import mul
from typing import NamedTuple

from jitguard.files import replace_file, shipped
from jitguard.forest import Forest, dump_forest, load_forest

FORMAT = "jitguard-ranker"
FORMAT_VERSION = 1


class RankerModel(NamedTuple):
    """Its inputs are the square roots of the features, so that a small share still counts."""

    weights: dict[str, float]
    bias: float
    forest: Forest
    scale: float
    """A `Forest` averages values from 0 to 1; this turns that average into the trees' sum."""

    def chances(self, candidates: Sequence[Mapping[str, float]]) -> list[float]:
        """What these leave of 1 is the chance that the introducer is none of the candidates."""
        odds = []
        for features in candidates:
            row = [sqrt(features[name]) for name in self.weights]
            score = self.bias + sum(map(mul, row, self.weights.values())) + self.scale * self.forest.predict(row)
            odds.append(exp(score))
        total = 1 + sum(odds)
        return [one / total for one in odds]


@cache
def load_ranker() -> RankerModel:
    with open(shipped("models", "ranked-szz.json"), "rb") as stream:
        document = json.load(stream)
    weights = document["weights"]
    return RankerModel(weights, document["bias"], load_forest(document["forest"], list(weights)), document["scale"])


def save_ranker(model: RankerModel, path: str) -> None:
    document = {"format": FORMAT, "version": FORMAT_VERSION, **model._asdict(), "forest": dump_forest(model.forest)}
    replace_file(path, json.dumps(document, indent=1).encode() + b"\n")
