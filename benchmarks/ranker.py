"""Rebuild the model of ranked SZZ from the regressions that developers named, and validate it across projects.

python -m benchmarks.ranker CLONES DATA CACHE [--output models/ranked-szz.json]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.blame_data import by_clone, read_named
from benchmarks.ranker_evidence import weigh_fixes
from benchmarks.ranker_fitting import Example, fit_ranker
from jitguard.files import shipped
from jitguard.szz.ranked.model import RankerModel, save_ranker

_BANDS = 5


class Outcome(NamedTuple):
    """The answer to one fix, from a model that never saw its project."""

    confidence: float
    is_right: bool
    is_found: bool
    """Whether any candidate is right."""
    introducers: int


def learning_examples(clones: Path, data: Path, cache: Path) -> list[Example]:
    examples = []
    for clone, cases in by_clone(read_named(data), clones).items():
        candidates = weigh_fixes(clone, [case.fix for case in cases], cache)
        examples += [Example(case.project, case.fix, case.introducers, candidates[case.fix]) for case in cases]
    return examples


def fit_without(project: str, examples: list[Example]) -> RankerModel:
    return fit_ranker([example for example in examples if example.project != project])


def outcomes_of(project: str, examples: list[Example]) -> Iterator[Outcome]:
    model = fit_without(project, examples)
    for _, _, introducers, rows in (example for example in examples if example.project == project):
        confidence, best = max(zip(model.chances(list(rows.values())), rows, strict=True), default=(0.0, ""))
        yield Outcome(confidence, best in introducers, not introducers.isdisjoint(rows), len(introducers))


def validate(examples: list[Example]) -> None:
    print("| Project left out | Fixes | Introducer among the candidates | F1 |\n|---|--:|--:|--:|")
    everything: list[Outcome] = []
    for project, _ in Counter(example.project for example in examples).most_common():
        everything += (own := list(outcomes_of(project, examples)))
        _print_scores(project, own)
    _print_scores("All", everything)
    print("\n| Confidence | Fixes | Mean confidence | Right |\n|---|--:|--:|--:|")
    error = 0.0
    for band in range(_BANDS):
        if own := [outcome for outcome in everything if int(outcome.confidence * _BANDS) == band]:
            said, right = mean(outcome.confidence for outcome in own), mean(outcome.is_right for outcome in own)
            error += abs(said - right) * len(own) / len(everything)
            print(f"| {100 * band // _BANDS} to {(band + 1) / _BANDS:.0%} | {len(own)} | {said:.0%} | {right:.0%} |")
    print(f"\nCalibration error {error:.3f}")


def _print_scores(name: str, outcomes: list[Outcome]) -> None:
    pairs = sum((outcome.confidence > 0) + outcome.introducers for outcome in outcomes)
    f1 = 2 * sum(outcome.is_right for outcome in outcomes) / pairs
    print(f"| {name} | {len(outcomes)} | {mean(outcome.is_found for outcome in outcomes):.0%} | {f1:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("clones", "data", "cache"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--output", default=shipped("models", "ranked-szz.json"))
    arguments = parser.parse_args()
    examples = learning_examples(arguments.clones, arguments.data, arguments.cache)
    save_ranker(fit_ranker(examples), arguments.output)
    validate(examples)


if __name__ == "__main__":
    main()
