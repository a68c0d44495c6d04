"""Deleting explicit links at random, and seeing which fixes each linker still finds (Kondo et al. 2022, RQ1)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from jitguard.linking.corpus import Corpus
from jitguard.linking.linkers import PAPER_LINKERS, run_linker
from jitguard.linking.names import parse_linker
from jitguard.study.confusion import Confusion

KEYLESS = ("tf", "ts", "gs", "mt")
"""These read no issue key, so one run serves every deletion."""
_COMBINED = ("tf", "ts", "ph", "rf", "svm")
COMBINATIONS = ["+".join(("ke", *chosen)) for size in range(6) for chosen in combinations(_COMBINED, size)]
"""The paper's table 7: the links that are left, plus any of its five best linkers."""


def parts_of(linker: str) -> list[str]:
    """What must be run for a linker. The paper's run one by one, so that their combinations cost nothing."""
    names = parse_linker(linker)
    return names if PAPER_LINKERS.keys() >= set(names) else [linker]


def deleted_fixes(fixes: Collection[str], percent: int, seed: int, repetition: int) -> list[str]:
    random, count = np.random.default_rng([seed, percent, repetition]), max(1, round(len(fixes) * percent / 100))
    chosen: list[str] = random.choice(sorted(fixes), count, replace=False).tolist()
    return chosen


def find_fixes(corpus: Corpus, parts: Iterable[str], hidden: Sequence[str] = ()) -> dict[str, list[str]]:
    """The commits that each of `parts` links to a fixed bug, when the `hidden` commits name no issue."""
    stripped = corpus.without_keys(hidden)
    return {part: sorted({link.commit for link in run_linker(stripped, part)}) for part in parts}


def united(found: Mapping[str, list[str]], linker: str) -> set[str]:
    return set().union(*(found[part] for part in parts_of(linker)))


def recovery_measures(fixes: set[str], hidden: Collection[str], found: set[str]) -> dict[str, float]:
    """Precision, recall and F1 over all true fixes; the recovery rate (the paper's TP rate) over the hidden ones."""
    counts = Confusion(len(found & fixes), len(found - fixes), len(fixes - found), 0)
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "recovery_rate": len(found.intersection(hidden)) / len(hidden),
    }
