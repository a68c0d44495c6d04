"""Rebuild the model of ranked SZZ from the `trailers` repositories, and validate it across them.

python -m benchmarks.ranker CLONES DATA [--output models/ranked-szz.json]
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.blame_data import TEST_SETS, Case, by_clone, read_cases, score
from benchmarks.ranker_fitting import Example, fit_ranker
from jitguard.files import shipped
from jitguard.history.mined import Mined
from jitguard.history.store import History
from jitguard.linking.linked import mined_history
from jitguard.project import Project
from jitguard.szz import texts
from jitguard.szz.graph import StoredGraph
from jitguard.szz.ranked import candidates, comparison
from jitguard.szz.ranked import features as features
from jitguard.szz.ranked import lines as lines
from jitguard.szz.ranked.model import RankerModel, save_ranker
from jitguard.szz.tracing import make_walker
from jitguard.szz.variants import ignored_revisions

_MENTION = re.compile(r"\b[0-9a-f]{7,40}\b")
_ACCUSATION = re.compile(r"(?i)\b(?:regress|broke|introduced|caused|fix(?:es|ed|up)?\b)")
_NO_ACCUSATION = re.compile(r"(?i)\b(?:revert|cherry|upstream|backport|see(?: also)?\b)")


def learning_examples(clones: Path, data: Path) -> list[Example]:
    """The trailers, and fixes that accuse a commit in prose, without any fix of the test sets."""
    cases = read_cases(data, "trailers")
    held_out = {case.fix for name in TEST_SETS for case in read_cases(data, name)}
    listed = held_out | {case.fix for case in cases}
    examples: dict[str, Example] = {}
    # The features is kept in each clone's store until the code that computes it changes.
    code = [Path(str(module.__file__)).read_bytes() for module in (candidates, lines, comparison, features, texts)]
    for clone, own in by_clone(cases, clones).items():
        with Project.open(clone) as project, mined_history(project) as mined:
            wanted = [case for case in own if case.fix not in held_out]
            wanted += [case for case in _accusations(mined, own[0].repo) if case.fix not in listed]
            wanted = [case for case in wanted if case.fix not in examples]
            oids = sorted((case.fix for case in wanted), key=mined.history.mined_number)
            packed = mined.compute("ranker-features", _weigher, oids, depends_on=code, stage="Weighing")
        for case in wanted:
            examples[case.fix] = Example(case.project, case.fix, case.introducers, json.loads(packed[case.fix]))
    return list(examples.values())


def _accusations(mined: Mined, repo: str) -> Iterator[Case]:
    """Messages such as "Fix the crash introduced in 4be1a07", which mention exactly one earlier commit."""
    earlier: dict[str, str] = {}
    for commit in mined.commits:
        words = _MENTION.findall(commit.message)
        named = frozenset(earlier[word[:7]] for word in words if earlier.get(word[:7], "").startswith(word))
        if not commit.is_merge:
            if len(named) == 1 and _ACCUSATION.search(commit.message) and not _NO_ACCUSATION.search(commit.message):
                yield Case(repo, commit.oid, named)
            earlier[commit.oid[:7]] = commit.oid


def _weigher(project: Project, history: History) -> Callable[[str], bytes]:
    graph, text = StoredGraph(history), texts.Blobs(project.repository)
    walker = make_walker(project, graph, "ranked", ignored_revisions(project.repository.files_at("HEAD")))
    return lambda oid: json.dumps(
        features.weigh(candidates.Search(walker, text, graph.mined(oid)), graph, text)
    ).encode()


def without_each_project(examples: list[Example]) -> dict[str, RankerModel]:
    projects = dict.fromkeys(example.project for example in examples)
    return {project: fit_ranker([e for e in examples if e.project != project]) for project in projects}


def validate(examples: list[Example], cases: list[Case]) -> None:
    """Score the trailers rows of each project by the model that never saw that project."""
    trailers = {case.fix for case in cases}
    print(f"{'Project left out':<36}{'Fixes':>6}{'Trailers':>9}{'Found':>7}{'F1':>7}")
    outcomes = []
    for project, model in without_each_project(examples).items():
        own = [example for example in examples if example.project == project]
        scored = [example for example in own if example.fix in trailers]
        answers = {}
        for _, fix, introducers, rows in scored:
            best = sorted(zip(model.chances(list(rows.values())), rows, strict=True))[-1:]
            answers[fix] = [oid for _, oid in best]
            outcomes += [(chance, oid in introducers) for chance, oid in best]
        found = sum(not example.introducers.isdisjoint(example.candidates) for example in scored) / len(scored)
        f1 = score([Case(*example[:3]) for example in scored], answers).f1
        print(f"{project:<36}{len(own):>6}{len(scored):>9}{found:>7.0%}{f1:>7.3f}")
    print(f"\n{'Confidence':<12}{'Fixes':>6}{'Right':>7}")
    for fifth in range(5):
        if hits := [hit for chance, hit in outcomes if int(chance * 5) == fifth]:
            print(f"{f'{fifth * 20}-{fifth * 20 + 20}%':<12}{len(hits):>6}{sum(hits) / len(hits):>7.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", default=shipped("models", "ranked-szz.json"))
    arguments = parser.parse_args()
    examples = learning_examples(arguments.clones, arguments.data)
    save_ranker(fit_ranker(examples), arguments.output)
    validate(examples, read_cases(arguments.data, "trailers"))


if __name__ == "__main__":
    main()
