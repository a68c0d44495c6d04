"""Which lines of a fixed file may point at the bug's author, and how strongly."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice
from math import exp

from jitguard.changes.records import FileRecord
from jitguard.git.patch import Span
from jitguard.syntax.code import code_of_file
from jitguard.syntax.definitions.heads import heads_above, is_unindented, opens_function, width
from jitguard.syntax.languages import PLAIN, language_of
from jitguard.szz.texts import Blobs, likeness, names_in, tokens_in, words_in

SUSPECT_FEATURES = (
    "removed",  # code that the fix removes or changes
    "hunks",  # the same, with each hunk counting once
    "disturbed",  # any line that the fix's diff removes, even a comment or a line that it only moves
    "adjacent",  # the code just above and below an insertion
    "near",
    "around",
    "enclosing",  # the heads of the blocks around a hunk
    "head",  # the head of its function
    "function",
    "names",  # lines that use rare names of the changed lines
    "new_names",  # or names that only the fix's added lines use
    "local_names",  # or names of either kind, close by
    "alike",  # lines that resemble an added line
)
LineFeatures = dict[int, dict[str, float]]
"""For lines (from 0) of the file before the fix, the weight of each feature that the line gives."""

MAX_HUNKS = 30
_WINDOW = 25
_FUNCTION_REACH = 80
_MAX_NAMES = 80
_MAX_USES = 25
_MAX_NAMED_LINES = 60
_NOISE = b"{}()[];, \t\r"


class FixedFile:
    """One file of a fix, as it was before."""

    def __init__(self, file: FileRecord, texts: Blobs) -> None:
        self._text = texts.blob(file.old_blob)
        self._old, self._new = texts.lines(file.old_blob), texts.lines(file.blob)
        self._language = language_of(file.path, self._text) or PLAIN
        self._code = code_of_file(self._text, self._language).split(b"\n")
        self._spans = sorted(file.spans(), key=self._is_import)[:MAX_HUNKS]
        self.rarity: dict[bytes, float] = {}
        """For the names in the changed lines: 1 for one that the file hardly uses, falling towards 0."""

    def features(self, buggy: Sequence[int]) -> LineFeatures:
        """`buggy` are the removed lines that SZZ would follow."""
        found: LineFeatures = defaultdict(lambda: defaultdict(float))
        is_buggy = set(buggy).__contains__
        for line in buggy:
            found[line]["removed"] = 1.0 if self._is_code(line) else 0.2
        for span in self._spans:
            removed = range(span.old_start, span.old_start + span.old_count)
            changed = list(filter(is_buggy, removed))
            for line in removed[:200]:
                found[line]["disturbed"] = 1.0
            for line in changed:
                found[line]["hunks"] = 1 / len(changed)
            if not self._is_import(span):
                for line, feature, weight in self._surroundings(span, inserts=not changed):
                    found[line][feature] += weight
        self._add_names(found)
        return found

    def place_words(self) -> set[bytes]:
        """The words in the heads of the blocks that the fix changes."""
        return words_in(b" ".join(self._old[line] for span in self._spans for line in self._heads(span)))

    def changed_tokens(self, line: int) -> set[bytes]:
        """The tokens of a removed line that the fix does not keep in its place."""
        for start, count, new_start, new_count in self._spans:
            if start <= line < start + count:
                tokens = tokens_in(self._old[line])
                added = map(tokens_in, self._new[new_start : new_start + min(new_count, 50)])
                closest = max(added, key=lambda other: likeness(tokens, other), default=set())
                return tokens - closest
        return set()

    def _is_code(self, line: int) -> bool:
        return line < len(self._code) and self._code[line].strip(_NOISE) not in (b"", b"end")

    def _is_import(self, span: Span) -> bool:
        lines = self._new[span.new_start : span.new_start + span.new_count]
        return bool(lines) and all(line.startswith((b"import ", b"from ", b"#include", b"use ")) for line in lines)

    def _surroundings(self, span: Span, *, inserts: bool) -> Iterator[tuple[int, str, float]]:
        start, end = span.old_start, span.old_start + span.old_count
        above = range(start - 1, max(-1, start - 1 - _WINDOW), -1)
        for side in (above, range(end, min(len(self._code), end + _WINDOW))):
            for distance, line in enumerate(filter(self._is_code, side)):
                if inserts and distance == 0:
                    yield line, "adjacent", 1.0
                yield line, "near", exp(-distance / 2)
                yield line, "around", exp(-distance / 10)
        heads = list(self._heads(span))
        functions = [n for n in heads if opens_function(self._code[n])]
        head = functions[-1] if functions else -1
        yield from ((line, "enclosing", 1 / depth) for depth, line in enumerate(heads, 1) if line >= head)
        if functions:
            yield head, "head", 1.0
            body = list(filter(self._is_code, range(max(head, start - _FUNCTION_REACH), end)[:200]))
            for line in filter(self._is_code, range(end, min(len(self._code), end + _FUNCTION_REACH))):
                if width(self._code[line]) <= width(self._code[head]) and not is_unindented(self._code[line]):
                    break
                body.append(line)
            yield from ((line, "function", 1 / len(body)) for line in body)

    def _heads(self, span: Span) -> Iterator[int]:
        """The heads of the blocks around a hunk, innermost first."""
        lines = self._old[span.old_start :][: span.old_count] or self._new[span.new_start :][: span.new_count]
        depth = next((width(line) for line in lines if line.strip()), 0)
        return heads_above(self._code, span.old_start, depth, self._is_code, braces=not self._language.indented)

    def _add_names(self, found: LineFeatures) -> None:
        added = [line for _, _, start, count in self._spans for line in self._new[start : start + min(count, 100)]]
        removed = [line for start, count, _, _ in self._spans for line in self._old[start : start + min(count, 100)]]
        after, before = names_in(b" ".join(added)), names_in(b" ".join(removed))
        names = sorted(after | before, key=lambda name: (name in after and name in before, -len(name), name))
        weights = {feature: defaultdict[int, float](float) for feature in ("names", "new_names", "local_names")}
        for name in names[:_MAX_NAMES]:
            uses = list(islice(self._uses(name), 4 * _MAX_USES))
            self.rarity[name] = (1 + len(uses)) ** -0.5
            for line in uses:
                if len(uses) <= _MAX_USES:
                    weights["names"][line] += 1 / len(uses)
                    weights["new_names"][line] += (name not in before) / len(uses)
                if line in found:
                    weights["local_names"][line] += self.rarity[name]
        best = {
            *nlargest(_MAX_NAMED_LINES, weights["names"], key=weights["names"].__getitem__),
            *weights["local_names"],
        }
        patterns = [tokens for tokens in map(tokens_in, added[:40]) if len(tokens) > 1]
        for line in sorted(best):
            for feature, by_line in weights.items():
                found[line][feature] = by_line[line]
            if "disturbed" not in found[line]:
                tokens = tokens_in(self._old[line])
                found[line]["alike"] = max((likeness(tokens, other) for other in patterns), default=0.0) ** 3

    def _uses(self, name: bytes) -> Iterator[int]:
        text = self._text
        line = counted = 0
        at = text.find(name)
        while at >= 0:
            end = at + len(name)
            if not _joins(text[at - 1 : at]) and not _joins(text[end : end + 1]):
                line += text.count(b"\n", counted, at)
                counted = at
                if self._is_code(line):
                    yield line
            at = text.find(name, end)


def _joins(character: bytes) -> bool:
    return character.isalnum() or character == b"_"
