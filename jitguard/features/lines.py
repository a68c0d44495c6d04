"""One row for each new line of code, to say where in a change to look."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from math import exp, fsum, log, sqrt
from typing import NamedTuple

from jitguard.changes.edits import FileEdits
from jitguard.changes.features import CODE_FEATURES, code_features, words_of
from jitguard.syntax.code import WORD
from jitguard.syntax.definitions.heads import is_head, width


class _Shape(NamedTuple):
    """What kind of statement a line is."""

    is_condition: bool
    is_return: bool
    is_throw: bool
    is_call: bool
    is_copy: bool
    opens_block: bool
    open_brackets: int
    numbers: int


class _Words(NamedTuple):
    """How a line's words relate to the rest of the file's edit."""

    repeats: int
    centrality: float
    """How often the file's other new lines use this line's words."""
    rare_words: int
    novelty: float
    """The share of its words that no removed line had."""
    likeness: float
    """Its greatest overlap in words with a line that its hunk removes."""
    type_names: int


class _Setting(NamedTuple):
    """Where a line stands in its hunk, its file and its change."""

    is_similar: bool
    site_removed: int
    site_lines: int
    site_position: float
    relative_depth: float
    relative_length: float
    is_new_file: bool
    file_lines: int
    file_share: float
    change_lines: float


class _Context(NamedTuple):
    """How a line relates to the text around it, whether new or not."""

    is_head: bool
    continues: bool
    is_continued: bool
    ends_block: bool
    lines_into_hunk: int
    width: int
    same_shape: int
    """The file's new lines that differ from this one only in their words, as rows of a table do."""
    old_copies: int
    """How often the file had this very line before."""
    file_length: int


LINE_FEATURES = (*CODE_FEATURES, *_Shape._fields, *_Words._fields, *_Setting._fields, *_Context._fields, "originality")

MAX_LINES_PER_FILE = 150
"""Only a file's longest new lines are rated: length tells the most, and rating takes time."""
_COMPARED_LINES = 12
_OPEN_ENDINGS = (b",", b"(", b"&&", b"||", b"\\")
_SUBSTANCE = {
    CODE_FEATURES.index(name): weight
    for name, weight in {"tokens": 1, "calls": 1, "members": 1, "comparisons": 2, "logic": 2}.items()
}
_DEPTH, _CHARACTERS = CODE_FEATURES.index("depth"), CODE_FEATURES.index("characters")


def line_rows(edits: FileEdits, *, is_new_file: bool, change_lines: float) -> dict[int, list[float]]:
    """`LINE_FEATURES` by line number, counted from 0. `change_lines` counts the whole change's new lines."""
    fresh = edits.fresh_lines()
    code, keys = edits.new.code, edits.new.keys
    rated = sorted(fresh, key=lambda line: len(keys[line]), reverse=True)[:MAX_LINES_PER_FILE]
    if not rated:
        return {}
    features = {line: code_features([code[line]], edits.language) for line in rated}
    words = {line: set(words_of(code[line])) for line in rated}
    uses = Counter(word for line in rated for word in words[line])
    repeats = Counter(map(keys.__getitem__, fresh))
    old_words = set(words_of(b" ".join(edits.old.code.values())))
    mean_depth = sum(row[_DEPTH] for row in features.values()) / len(rated)
    mean_length = sum(row[_CHARACTERS] for row in features.values()) / len(rated)
    contexts = _contexts(edits, rated)
    rows = {}
    for removed, added in edits.spans:
        site = [line for line in added if line in features]
        replaced = [set(words_of(edits.old.code[line])) for line in removed[:_COMPARED_LINES]] if site else []
        for index, line in enumerate(site):
            own = features[line]
            setting = _Setting(
                is_similar=line in edits.sources,
                site_removed=len(removed),
                site_lines=len(added),
                site_position=index / len(site),
                relative_depth=own[_DEPTH] - mean_depth,
                relative_length=own[_CHARACTERS] / (mean_length + 1),
                is_new_file=is_new_file,
                file_lines=len(fresh),
                file_share=len(fresh) / max(1, change_lines),
                change_lines=change_lines,
            )
            vocabulary = _words(words[line], repeats[keys[line]], uses, old_words, replaced)
            originality = _originality(own, vocabulary, contexts[line])
            rows[line] = [*own, *_shape(code[line].strip()), *vocabulary, *setting, *contexts[line], originality]
    return rows


def _originality(own: list[int], words: _Words, context: _Context) -> float:
    """How much a line says that the file, the removed lines and the other new lines do not.

    It is the best single sign of a faulty line, and a tree cannot form such a product by itself.
    """
    substance = sum(own[column] * weight for column, weight in _SUBSTANCE.items())
    repetition = sqrt(context.same_shape * (1 + context.old_copies) * exp(words.centrality))
    return substance * (1 - 0.8 * words.likeness) / repetition / (1 + context.is_continued)


def _contexts(edits: FileEdits, lines: list[int]) -> dict[int, _Context]:
    raw = edits.new.raw_lines
    old_lines = Counter(map(bytes.strip, edits.old.raw_lines))
    shapes = {line: WORD.sub(b"w", edits.new.keys[line]).translate(None, b"0123456789") for line in lines}
    shape_counts = Counter(shapes.values())
    braces = not edits.language.indented
    return {
        line: _Context(
            is_head=is_head(raw[line], braces=braces),
            continues=line > 0 and raw[line - 1].rstrip().endswith(_OPEN_ENDINGS),
            is_continued=edits.new.code[line].rstrip().endswith(_OPEN_ENDINGS),
            ends_block=width(next(filter(bytes.strip, raw[line + 1 : line + 4]), b"")) < width(raw[line]),
            lines_into_hunk=line - edits.new_starts[bisect_right(edits.new_starts, line) - 1],
            width=len(raw[line].strip()),
            same_shape=shape_counts[shapes[line]],
            old_copies=old_lines[raw[line].strip()],
            file_length=len(raw),
        )
        for line in lines
    }


def _shape(text: bytes) -> _Shape:
    conditions = (b"if ", b"if(", b"else if", b"elif ", b"elsif ", b"while ", b"while(")
    return _Shape(
        is_condition=text.lstrip(b"} ").startswith(conditions),
        is_return=text.startswith(b"return"),
        is_throw=text.startswith((b"throw ", b"raise ")),
        is_call=re.match(rb"[\w.$>-]++\(", text) is not None,
        is_copy=re.fullmatch(rb"[\w.$>-]++ = [\w.$]++;?", text) is not None,
        opens_block=text.endswith((b"{", b":")),
        open_brackets=text.count(b"(") - text.count(b")"),
        numbers=len(re.findall(rb'(?<![\w"])\d', text)),
    )


def _words(
    words: set[bytes], repeats: int, uses: Mapping[bytes, int], old_words: set[bytes], replaced: list[set[bytes]]
) -> _Words:
    count = max(1, len(words))
    return _Words(
        repeats=repeats,
        centrality=fsum(log(uses[word]) for word in words) / count,
        rare_words=sum(uses[word] == 1 for word in words),
        novelty=len(words - old_words) / count,
        likeness=max((len(words & other) / max(1, len(words | other)) for other in replaced), default=0),
        type_names=sum(word[:2].istitle() for word in words),
    )
