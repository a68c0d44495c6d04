"""One row for each new line of code, to say where in a change to look."""

import re
from collections import Counter
from collections.abc import Mapping
from math import fsum, log

from jitguard.syntax.edits import FileEdits
from jitguard.syntax.traits import CODE_TRAITS, code_traits, words_of

_SHAPE = ("is_condition", "is_return", "is_throw", "is_call", "is_copy", "opens_block", "open_brackets", "numbers")
_WORDS = ("repeats", "centrality", "rare_words", "novelty", "likeness", "type_names")
_PLACE = ("is_similar", "site_removed", "site_lines", "site_position", "relative_depth", "relative_length")
_FILE = ("is_new_file", "file_lines", "file_share", "change_lines")
LINE_FEATURES = (*CODE_TRAITS, *_SHAPE, *_WORDS, *_PLACE, *_FILE)

MAX_LINES_PER_FILE = 150
"""Only a file's longest new lines are rated: length is the best single clue, and rating takes time."""
_COMPARED_LINES = 12
_DEPTH, _CHARACTERS = CODE_TRAITS.index("depth"), CODE_TRAITS.index("characters")


def line_rows(edits: FileEdits, *, is_new_file: bool, change_lines: float) -> dict[int, list[float]]:
    """`LINE_FEATURES` by line number, counted from 0. `change_lines` counts the whole change's new lines.

    centrality: how often the file's other new lines use this line's words.
    novelty: the share of its words that no removed line had.
    likeness: its greatest overlap in words with a line that its hunk removes.
    """
    fresh = edits.fresh_lines()
    code, keys = edits.new.code, edits.new.keys
    rated = sorted(fresh, key=lambda line: len(keys[line]), reverse=True)[:MAX_LINES_PER_FILE]
    if not rated:
        return {}
    traits = {line: code_traits([code[line]], edits.language) for line in rated}
    words = {line: set(words_of(code[line])) for line in rated}
    uses = Counter(word for line in rated for word in words[line])
    repeats = Counter(map(keys.__getitem__, fresh))
    old_words = set(words_of(b" ".join(edits.old.code.values())))
    mean_depth = sum(row[_DEPTH] for row in traits.values()) / len(rated)
    mean_length = sum(row[_CHARACTERS] for row in traits.values()) / len(rated)
    of_file = (is_new_file, len(fresh), len(fresh) / max(1, change_lines), change_lines)
    rows = {}
    for removed, added in edits.spans:
        site = [line for line in added if line in traits]
        replaced = [set(words_of(edits.old.code[line])) for line in removed[:_COMPARED_LINES]] if site else []
        for index, line in enumerate(site):
            own = traits[line]
            rows[line] = [
                *own,
                *_shape(code[line].strip()),
                repeats[keys[line]],
                *_vocabulary(words[line], uses, old_words, replaced),
                line in edits.sources,
                len(removed),
                len(added),
                index / len(site),
                own[_DEPTH] - mean_depth,
                own[_CHARACTERS] / (mean_length + 1),
                *of_file,
            ]
    return rows


def _shape(text: bytes) -> list[float]:
    return [
        text.lstrip(b"} ").startswith((b"if ", b"if(", b"else if", b"elif ", b"elsif ", b"while ", b"while(")),
        text.startswith(b"return"),
        text.startswith((b"throw ", b"raise ")),
        re.match(rb"[\w.$>-]++\(", text) is not None,
        re.fullmatch(rb"[\w.$>-]++ = [\w.$]++;?", text) is not None,
        text.endswith((b"{", b":")),
        text.count(b"(") - text.count(b")"),
        len(re.findall(rb'(?<![\w"])\d', text)),
    ]


def _vocabulary(
    words: set[bytes], uses: Mapping[bytes, int], old_words: set[bytes], replaced: list[set[bytes]]
) -> list[float]:
    count = max(1, len(words))
    return [
        fsum(log(uses[word]) for word in words) / count,
        sum(uses[word] == 1 for word in words),
        len(words - old_words) / count,
        max((len(words & other) / max(1, len(words | other)) for other in replaced), default=0),
        sum(word[:2].istitle() for word in words),
    ]
