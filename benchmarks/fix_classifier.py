"""Rebuild the classifier of fix messages, and validate it across repositories.

    python -m benchmarks.fix_classifier CLONES [--output models/fix-messages.json]

Three models of words learn from the labels that histories hold. A last one weighs their scores, the word lists and
the diff against `fix-examples.csv`. All are linear, so they add up to one table of weights.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.fix_data import Labelled, open_clone, read_labelled
from benchmarks.fixes import Answer, summary
from jitguard.files import replace_file, shipped
from jitguard.git.commits import list_commits
from jitguard.linking.links import changes_production_code, own_evidence
from jitguard.linking.messages import Evidence, MessageRules, classifier, named_introducers
from jitguard.linking.messages.chores import is_chore
from jitguard.linking.messages.classifier import body_inputs, diff_inputs, message_inputs, title_inputs, weighted_sum
from jitguard.linking.messages.conventions import declared_type, without_references
from jitguard.linking.messages.english import KEYWORDS, is_feature, keyword_in
from jitguard.linking.messages.wrappers import unwrap
from jitguard.settings import FixSettings

EXAMPLES = Path(__file__).with_name("fix-examples.csv")
CARD = Path(shipped("models", "fix-messages.md"))
_COMMITS_PER_REPOSITORY = 8000
_FEWEST_REPOSITORIES = 5
"""A word that fewer projects use is one project's jargon."""
_SMALLEST_WEIGHT = 0.1
_DIFF_SCALE = 0.3
"""Smaller inputs are held back more. The diff's counts overlap, and would otherwise fit noise."""
_FOLDS = 4
_KEYWORD = rf"(?i)\b(?:{'|'.join(KEYWORDS)})\b"
_TELLING_BODY = r"(?im)\b(?:this (?:\w+ )?fixes|regression (?:from|in|intro)|bug (?:was )?introduced)|^fixes: \w*bug"

Weights = dict[str, float]


class Example(NamedTuple):
    repo: str
    inputs: dict[str, float]
    is_fix: bool


def history_examples(clones: Path, repos: dict[str, str]) -> dict[str, list[Example]]:
    """For each model of words, the examples whose labels come from another part of the message than its inputs."""
    examples = defaultdict(list)
    for repo, tip in repos.items():
        with open_clone(clones, repo) as repository:
            commits = [commit for commit in list_commits(repository, tip) if not commit.is_merge]
        for commit in random.Random(0).sample(commits, min(len(commits), _COMMITS_PER_REPOSITORY)):
            for model, inputs, is_fix in _hidden_labels(commit.message):
                examples[model].append(Example(repo, inputs, is_fix))
    return examples


def _hidden_labels(message: str) -> Iterator[tuple[str, dict[str, float], bool]]:
    description = unwrap(message)
    declared = declared_type(description.title)
    title = declared.rest if declared else without_references(description.title)
    if title.lower().startswith("revert") or is_chore(title):
        return
    has_keyword = keyword_in(title) is not None and not is_feature(title)
    is_marked = declared.is_fix if declared else named_introducers(message) is not None
    if not has_keyword:
        yield "silent title", title_inputs(title), is_marked or bool(re.search(_TELLING_BODY, description.body))
    words = {name: 0.4 for name in title_inputs(re.sub(_KEYWORD, "", title)) if re.fullmatch(r"title \w+", name)}
    yield "any title", words, has_keyword or is_marked
    if body := body_inputs(description.body):
        yield "body", body, has_keyword or is_marked


def fit(examples: Sequence[Example], *, strength: float, fewest_repositories: int) -> Weights:
    """A logistic regression over the inputs that enough repositories use."""
    users = Counter(name for _, name in {(example.repo, name) for example in examples for name in example.inputs})
    rows = [{n: value for n, value in e.inputs.items() if users[n] >= fewest_repositories} for e in examples]
    vectorizer = DictVectorizer()
    model = LogisticRegression(alpha=1 / strength, max_iter=300)
    model.fit(vectorizer.fit_transform(rows), [example.is_fix for example in examples])
    weights = dict(zip(vectorizer.feature_names_, map(float, model.coef_[0]), strict=True))
    return weights | {"constant": weights.get("constant", 0) + float(model.intercept_[0])}


def fit_word_models(examples: dict[str, list[Example]], left_out: Collection[str] = ()) -> dict[str, Weights]:
    models = {}
    for name, own in examples.items():
        kept = [example for example in own if example.repo not in left_out]
        models[name] = fit(kept, strength=0.5, fewest_repositories=_FEWEST_REPOSITORIES)
        del models[name]["constant"]
    return models


def fit_classifier(word_models: dict[str, Weights], labelled: Sequence[Labelled]) -> Weights:
    """The one table that is shipped."""
    examples = []
    for row in filter(_teaches, labelled):
        inputs = _inputs(row)
        inputs |= {name: weighted_sum(weights, inputs) for name, weights in word_models.items()}
        examples.append(Example(row.repo, {name: value * _scale(name) for name, value in inputs.items()}, row.is_fix))
    last = fit(examples, strength=1, fewest_repositories=2)
    table: Weights = defaultdict(float)
    for name, weight in last.items():
        if name in word_models:
            for word, word_weight in word_models[name].items():
                table[word] += word_weight * weight
        else:
            table[name] += weight * _scale(name)
    table[classifier.NO_DIFF] = median(weighted_sum(table, diff_inputs(r.mined.files)) for r in labelled)
    return {name: round(weight, 2) for name, weight in sorted(table.items()) if _matters(name, weight)}


def _matters(name: str, weight: float) -> bool:
    return abs(weight) >= _SMALLEST_WEIGHT or not name.startswith(("title ", "body ", "fixing "))


def _scale(name: str) -> float:
    return _DIFF_SCALE if name.startswith("diff ") else 1


def _inputs(row: Labelled) -> dict[str, float]:
    """The inputs of a labelled commit, with any declared type hidden."""
    description = unwrap(row.mined.commit.message)
    if declared := declared_type(description.title):
        description = description._replace(title=declared.rest)
    inputs = message_inputs(description) | dict(diff_inputs(row.mined.files))
    del inputs["constant"]
    return inputs


def _teaches(row: Labelled) -> bool:
    """False for reverts, chores and changes of no code, which the classifier is never asked about."""
    title = without_references(unwrap(row.mined.commit.message).title)
    return changes_production_code(row.mined.files) and not (is_chore(title) or title.lower().startswith('revert "'))


def validate(
    examples: dict[str, list[Example]], labelled: Sequence[Labelled]
) -> Iterator[tuple[Labelled, Evidence | None]]:
    """What the rules say of each random row, with a classifier that did not learn from its repository."""
    repos = sorted({row.repo for row in labelled})
    for fold in range(_FOLDS):
        left_out = set(repos[fold::_FOLDS])
        word_models = fit_word_models(examples, left_out)
        table = fit_classifier(word_models, [row for row in labelled if row.repo not in left_out])
        rules = MessageRules(FixSettings(), table)
        yield from ((row, own_evidence(row.mined, rules)) for row in labelled if row.validates and row.repo in left_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--output", default=shipped("models", classifier.FILE_NAME))
    arguments = parser.parse_args()
    repos = dict(re.findall(r"(?m)^\| (\S+/\S+) \| `([0-9a-f]+)`", CARD.read_text(encoding="utf-8")))
    examples = history_examples(arguments.clones, repos)
    labelled = list(read_labelled(arguments.clones, EXAMPLES))
    table = fit_classifier(fit_word_models(examples), labelled)
    document = {"format": classifier.FORMAT, "version": classifier.FORMAT_VERSION, "weights": table}
    replace_file(arguments.output, json.dumps(document, indent=0).encode() + b"\n")
    print(f"{len(table):,} weights from {len(examples['any title']):,} messages and {len(labelled):,} examples")
    judged = list(validate(examples, labelled))
    print("all:", summary([Answer(row, found.method if found else None) for row, found in judged]))
    print("sure:", summary([Answer(row, found.method if found and found.is_sure else None) for row, found in judged]))


if __name__ == "__main__":
    main()
