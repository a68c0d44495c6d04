"""How often a truly buggy line is among the five lines that jitguard rates highest in a buggy commit.

python -m benchmarks.lines CLONES DATA [--split valid]
"""

import argparse
from collections import defaultdict
from math import comb
from pathlib import Path
from statistics import mean

from benchmarks.forward_data import read_rows
from jitguard.files import shipped
from jitguard.project import Project
from jitguard.review.assessor import Assessor

Line = tuple[str, int]

_SHOWN = 5


def buggy_lines(data: Path, split: str) -> dict[str, dict[str, set[Line]]]:
    found: dict[str, dict[str, set[Line]]] = defaultdict(lambda: defaultdict(set))
    for row in read_rows(data / "labels" / "jit-defects4j-lines.csv.gz"):
        if row["split"] == split and row["change"] == "added" and row["label"] == "1":
            found[row["repo"]][row["commit"]].update((row["file"], int(line)) for line in row["lines"].split())
    return found


def hits(assessor: Assessor, oid: str, buggy: set[Line]) -> dict[str, float]:
    change = assessor.changes.named(oid)
    rated = [
        (line.risk, (file.path, line.line)) for file in assessor.assess(change).review_order for line in file.lines
    ]
    lengths = {
        (file.path, line + 1): len(file.edits.new.code[line].strip())
        for file in change.files
        if file.edits
        for line in file.edits.fresh_lines()
    }
    drawn = min(_SHOWN, len(lengths))
    return {
        "five new production lines at random": 1 - comb(len(lengths.keys() - buggy), drawn) / comb(len(lengths), drawn),
        "the five longest": not buggy.isdisjoint(sorted(lengths, key=lengths.__getitem__)[-_SHOWN:]),
        "jitguard's starter": not buggy.isdisjoint(line for _, line in sorted(rated)[-_SHOWN:]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", choices=("valid", "test"))
    parser.add_argument("--model", default=shipped("models", "starter.json"))
    options = parser.parse_args()
    results = []
    for repository, commits in buggy_lines(options.data, options.split).items():
        clone = options.clones / repository.replace("/", "+")
        with Project.open(clone) as project, Assessor(project, model_path=options.model) as assessor:
            results += [hits(assessor, oid, buggy) for oid, buggy in commits.items()]
    print(f"{len(results)} buggy commits")
    for name in results[0]:
        print(f"{name}: {mean(result[name] for result in results):.1%}")


if __name__ == "__main__":
    main()
