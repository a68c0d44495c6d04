"""The blame test: every SZZ variant beside the peers, on fixes whose authors named the introducer.

python -m benchmarks.blame CLONES DATA CACHE [--set rosa] [--szz ma --szz ra]

No variant reads a fix's message. A project that the ranker learned from is scored by a model fitted without it.
`--set named` is the larger projects' part of the fixes that it learned from.
CACHE keeps what the walks found: empty it after a change to the walk.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import get_args

from benchmarks.blame_data import TEST_SETS, Case, by_clone, read_cases, read_named, read_rows, score
from benchmarks.ranker import fit_without, learning_examples
from benchmarks.ranker_evidence import graph_of, kept, recorded_walker
from jitguard.project import Project
from jitguard.settings import PAPER_VARIANTS, VariantName
from jitguard.szz.ranked.model import RankerModel, load_ranker
from jitguard.szz.ranked.ranking import Ranker
from jitguard.szz.tracing import ignored_at_head, make_tracer

Answers = dict[str, dict[str, set[str]]]
"""By tool, then by fix."""


def own_answers(cases: list[Case], clone: Path, cache: Path, variants: Sequence[str], model: RankerModel) -> Answers:
    """For the fixes of one clone."""
    answers: Answers = defaultdict(dict)
    with kept(cache / f"{clone.name}.test") as known, Project.open(clone) as project, graph_of(project) as graph:
        ignored = ignored_at_head(project)
        # Ranked SZZ first: its lines cover the others', which then need few blames of their own.
        if "ranked" in variants:
            ranker = Ranker(recorded_walker(project, graph, known), project.repository, model.chances, ignored)
            for case in cases:
                answers["jitguard ranked"][case.fix] = {
                    suspect.commit for suspect in ranker.trace(case.fix).ranking[:1]
                }
        for variant in (variant for variant in reversed(PAPER_VARIANTS) if variant in variants):
            trace = make_tracer(project, graph, variant, ignored)
            for case in cases:
                if (variant, case.fix) not in known:
                    known[variant, case.fix] = {suspect.commit for suspect in trace(case.fix).suspects()}
                answers[f"jitguard {variant}"][case.fix] = known[variant, case.fix]
    return answers


def peer_answers(data: Path) -> Answers:
    answers: Answers = defaultdict(dict)
    for row in read_rows(data, "peer-predictions"):
        tool = row["tool"] if row["tool"] == "PyDriller" else f"pyszz {row['tool']}"
        answers[tool][row["fix"]] = set(row["predicted"].split())
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("clones", "data", "cache"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--set", choices=(*TEST_SETS, "named"), action="append", dest="sets")
    parser.add_argument("--szz", choices=get_args(VariantName), action="append", dest="variants")
    arguments = parser.parse_args()
    variants = arguments.variants or get_args(VariantName)
    examples = learning_examples(arguments.clones, arguments.data, arguments.cache) if "ranked" in variants else []
    learned = {example.project for example in examples}
    model_for = lru_cache(lambda project: fit_without(project, examples) if project in learned else load_ranker())
    for name in arguments.sets or TEST_SETS:
        cases = read_named(arguments.data, at_least=100) if name == "named" else read_cases(arguments.data, name)
        print(f"\n{f'{name} ({len(cases)} fixes)':<32}{'Precision':>10}{'Recall':>8}{'F1':>8}")
        own: Answers = defaultdict(dict)
        for clone, fixes in by_clone(cases, arguments.clones).items():
            for tool, answers in own_answers(
                fixes, clone, arguments.cache, variants, model_for(fixes[0].project)
            ).items():
                own[tool] |= answers
        for tool, answers in (own | peer_answers(arguments.data)).items():
            if all(case.fix in answers for case in cases):
                precision, recall, f1 = score(cases, answers)
                print(f"{tool:<32}{precision:>10.3f}{recall:>8.3f}{f1:>8.3f}", flush=True)


if __name__ == "__main__":
    main()
