"""The chance that a commit is a fix: a linear model over the words of its message and the counts of its diff.

`models/fix-messages.md` says what it learned from.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import exp, log1p, sqrt
lazy import json

from jitguard.changes.features import EDIT_FEATURES
from jitguard.changes.records import FileRecord
from jitguard.files import shipped
from jitguard.linking.messages.chores import mentions_upkeep
from jitguard.linking.messages.conventions import closing_reference, without_references
from jitguard.linking.messages.english import failure_in, is_feature, is_guarding, keyword_in, symptom_in
from jitguard.linking.messages.words import words_of
from jitguard.linking.messages.wrappers import Description
from jitguard.syntax.kinds import FileKind

FORMAT = "jitguard-fix-messages"
FORMAT_VERSION = 1
FILE_NAME = "fix-messages.json"

_BODY_READ = 800
_NOT_PROSE = r"(?m)^[\w-]+-(?:[Bb]y|[Ii][Dd]|hash|at|to|on|number):.*|^(?:Fixes|Cc|CC):.*|\w+://\S+"
_COMPONENT = r"^(?:[\W\d]*(?:[A-Z]+-\d+\W*|\[[^]]*\]:? *|[^\s:]+(?:, [^\s:]+)*: +))*"
_LARGEST_COUNT = 300
NO_DIFF = "diff unknown"
"""The input that stands for a usual change when a message is judged alone."""

DiffInputs = Mapping[str, float]
Weights = Mapping[str, float]


def fix_chance(description: Description, diff: DiffInputs | None = None, weights: Weights | None = None) -> float:
    """The chance that a message describes a fix.

    From 0 to 1. Without `diff` the words alone decide, and without `weights` the shipped model does.
    """
    inputs = message_inputs(description)
    inputs.update(diff or {NO_DIFF: 1})
    return 1 / (1 + exp(-weighted_sum(weights or shipped_weights(), inputs)))


def message_inputs(description: Description) -> dict[str, float]:
    """The message's words, and what the word lists find in it."""
    words = title_inputs(description.title) | body_inputs(description.body)
    summary = _summary_inputs(description)
    if "has keyword" in summary:
        # Beside "fix", words say what was fixed: "missing" then tells little, and "type" much.
        words |= {f"fixing {name}": value for name, value in words.items() if not name.startswith("first ")}
    return words | summary


def diff_inputs(files: Sequence[FileRecord]) -> DiffInputs:
    """The size and the sort of a change's production code, and whether tests or docs change with it."""
    source = [file for file in files if file.kind is FileKind.SOURCE]
    features = [file.features() for file in source if file.packed_features]
    totals = dict(zip(EDIT_FEATURES, map(sum, zip(*features, strict=True)), strict=False))
    counts = {name: totals.get(name, 0) for name in EDIT_FEATURES} | {
        "files": len(source),
        "has new file": any(not file.old_blob for file in source),
        "has test": any(file.kind is FileKind.TEST for file in files),
        "has docs": any(file.kind is FileKind.DOCS for file in files),
        "only deletes": not totals.get("new_lines"),
    }
    return {f"diff {name}": log1p(min(count, _LARGEST_COUNT)) for name, count in counts.items()}


def weighted_sum(weights: Weights, inputs: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in inputs.items())


def title_inputs(title: str) -> dict[str, float]:
    """The title's first word, its words and their pairs, after any component's name."""
    stems = _stems(re.sub(_COMPONENT, "", without_references(title)))
    first = {f"first {stems[0]}": 1.0} if stems else {}
    return first | _shared("title", [*stems, *map(" ".join, pairwise(stems))])


def body_inputs(body: str) -> dict[str, float]:
    """The first words of the body, without its trailers and addresses."""
    return _shared("body", _stems(_prose(body)))


def _summary_inputs(description: Description) -> dict[str, float]:
    title, prose = without_references(description.title), _prose(description.body)
    closing = closing_reference(description.text)
    keyword = keyword_in(title)
    facts = {
        "constant": True,
        "has keyword": keyword,
        "has keyword and feature verb": keyword and is_feature(title),
        "has keyword and word of upkeep": keyword and mentions_upkeep(title),
        "has symptom": symptom_in(title),
        "has failure": failure_in(title),
        "has guard": is_guarding(title),
        "has feature verb": is_feature(title),
        "has word of upkeep": mentions_upkeep(title),
        "has reference and feature verb": closing and is_feature(title),
        "has keyword in body": not description.items and keyword_in(prose),
        "has symptom in body": symptom_in(prose),
        "has failure in body": failure_in(prose),
        "has fixes reference": closing and closing.says_fix,
        "has closes reference": closing and not closing.says_fix,
    }
    return {name: 1.0 for name, holds in facts.items() if holds}


def _prose(body: str) -> str:
    return re.sub(_NOT_PROSE, "", body[:_BODY_READ]) if body else ""


def _stems(text: str) -> list[str]:
    """The words of letters alone, cut short so that the forms of one word agree."""
    words = (word.replace("'", "") for word in words_of(text))
    return [
        word if len(word) < 5 else word.removesuffix("ing").removesuffix("ed").removesuffix("s").removesuffix("e")
        for word in words
        if word.isalpha()
    ]


def _shared(part: str, terms: Iterable[str]) -> dict[str, float]:
    """Inputs of length 1 together, so that a long text does not outweigh a short one."""
    names = dict.fromkeys(f"{part} {term}" for term in terms)
    return dict.fromkeys(names, 1 / sqrt(len(names) or 1))


@cache
def shipped_weights() -> dict[str, float]:
    with open(shipped("models", FILE_NAME), "rb") as stream:
        weights: dict[str, float] = json.load(stream)["weights"]
    return weights
