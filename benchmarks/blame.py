"""The blame test: every SZZ variant beside the peers, on fixes whose authors named the introducer.

python -m benchmarks.blame CLONES DATA [--set rosa] [--szz ma --szz ra]

No variant reads a fix's message. A project that the ranker learned from is scored by a model fitted without it.
"""

import argparse
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import get_args

from benchmarks.blame_data import TEST_SETS, Case, by_clone, read_cases, read_rows, score
from benchmarks.ranker import learning_examples, without_each_project
from jitguard.history.update import open_history
from jitguard.project import Project
from jitguard.settings import VariantName
from jitguard.szz.graph import BlameGraph, StoredGraph
from jitguard.szz.ranked.model import RankerModel
from jitguard.szz.tracing import make_tracer
from jitguard.szz.variants import ignored_revisions

Answers = dict[str, dict[str, set[str]]]
"""By tool, then by fix."""


def own_answers(cases: list[Case], clones: Path, variants: Sequence[str], unseen: Mapping[str, RankerModel]) -> Answers:
    """From the store in the repositories that were mined to learn from, and from `git blame` in all others."""
    answers: Answers = defaultdict(dict)
    for clone, own in by_clone(cases, clones).items():
        with Project.open(clone) as project:
            repository = project.repository
            history = open_history(repository) if own[0].project in unseen else None
            with nullcontext() if history is None else history:
                graph = BlameGraph(repository, project.settings.paths) if history is None else StoredGraph(history)
                ignored = ignored_revisions(project.repository.files_at("HEAD"))
                # Ranked SZZ first: its lines cover the others', which then need few blames of their own.
                for variant in (variant for variant in reversed(get_args(VariantName)) if variant in variants):
                    trace = make_tracer(project, graph, variant, ignored, unseen.get(own[0].project))
                    for case in own:
                        suspects = trace(case.fix).suspects()[: 1 if variant == "ranked" else None]
                        answers[f"jitguard {variant}"][case.fix] = {suspect.commit for suspect in suspects}
    return answers


def peer_answers(data: Path) -> Answers:
    answers: Answers = defaultdict(dict)
    for row in read_rows(data, "peer-predictions"):
        tool = row["tool"] if row["tool"] == "PyDriller" else f"pyszz {row['tool']}"
        answers[tool][row["fix"]] = set(row["predicted"].split())
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", choices=TEST_SETS, action="append", dest="sets")
    parser.add_argument("--szz", choices=get_args(VariantName), action="append", dest="variants")
    arguments = parser.parse_args()
    variants = arguments.variants or get_args(VariantName)
    unseen = without_each_project(learning_examples(arguments.clones, arguments.data)) if "ranked" in variants else {}
    for name in arguments.sets or TEST_SETS:
        cases = read_cases(arguments.data, name)
        print(f"\n{f'{name} ({len(cases)} fixes)':<32}{'Precision':>10}{'Recall':>8}{'F1':>8}")
        own = own_answers(cases, arguments.clones, variants, unseen)
        for tool, answers in (own | peer_answers(arguments.data)).items():
            if all(case.fix in answers for case in cases):
                precision, recall, f1 = score(cases, answers)
                print(f"{tool:<32}{precision:>10.3f}{recall:>8.3f}{f1:>8.3f}", flush=True)


if __name__ == "__main__":
    main()
