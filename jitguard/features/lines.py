"""One row for each new line of code, to say where in a file to look."""

from collections import Counter
from math import log

from jitguard.syntax.edits import FileEdits
from jitguard.syntax.traits import CODE_TRAITS, code_traits, words_of

LINE_FEATURES = (
    *CODE_TRAITS,
    "replaces",
    "is_similar",
    "site_lines",
    "site_position",
    "file_lines",
    "is_new_file",
    "relative_depth",
    "relative_length",
    "repeats",
    "centrality",
    "novelty",
    "opens_block",
    "nearby_branches",
    "nearby_tokens",
)
MAX_LINES_PER_FILE = 2_000

_DEPTH, _TOKENS, _BRANCHES, _CHARACTERS = map(CODE_TRAITS.index, ("depth", "tokens", "branches", "characters"))


def line_rows(edits: FileEdits, *, is_new_file: bool) -> dict[int, list[float]]:
    """`LINE_FEATURES` by line number, counted from 0 in the new version.

    centrality: how often the other new lines use this line's words.
    novelty: the share of its words that no removed line had.
    """
    fresh = edits.fresh_lines()[:MAX_LINES_PER_FILE]
    if not fresh:
        return {}
    code = edits.new.code
    traits = {line: code_traits([code[line]]) for line in fresh}
    words = {line: set(words_of(code[line])) for line in fresh}
    uses = Counter(word for line in fresh for word in words[line])
    repeats = Counter(code[line].strip() for line in fresh)
    old_words = set(words_of(b" ".join(edits.old.code.values())))
    mean_depth = sum(row[_DEPTH] for row in traits.values()) / len(fresh)
    mean_length = sum(row[_CHARACTERS] for row in traits.values()) / len(fresh)
    rows = {}
    for removed, added in edits.spans:
        site = [line for line in added if line in traits]
        for index, line in enumerate(site):
            own, count = traits[line], max(1, len(words[line]))
            nearby = [traits[other] for other in site[max(0, index - 3) : index + 4]]
            rows[line] = [
                *own,
                bool(removed),
                line in edits.sources,
                len(site),
                index / len(site),
                len(fresh),
                is_new_file,
                own[_DEPTH] - mean_depth,
                own[_CHARACTERS] / (mean_length + 1),
                repeats[code[line].strip()],
                sum(sorted(log(uses[word]) for word in words[line])) / count,
                len(words[line] - old_words) / count,
                code[line].rstrip().endswith((b"{", b":")),
                sum(row[_BRANCHES] for row in nearby),
                sum(row[_TOKENS] for row in nearby) / len(nearby),
            ]
    return rows
