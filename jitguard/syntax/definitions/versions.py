"""One version of a changed file, before any parsing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from jitguard.syntax.code import Code, compiled
from jitguard.syntax.definitions.folding import Seam, seams_of
from jitguard.syntax.definitions.grammars import Grammar, grammar_of, has_grammar
from jitguard.syntax.definitions.heads import function_from, head_above, is_head

MAX_BYTES = 1_000_000
_MINIFIED_LINE_BYTES = 250


def is_readable(path: str, text: bytes) -> bool:
    """Whether a file is worth giving to a parser: of a known language, and neither huge nor minified."""
    return has_grammar(path, text) and len(text) <= min(MAX_BYTES, _MINIFIED_LINE_BYTES * (text.count(b"\n") + 4))


class Version:
    """One version of a changed file, before any parsing."""

    def __init__(self, position: int, path: str, text: bytes, changed: Sequence[range]) -> None:
        """`changed` has the lines of each hunk on this side, in order; an empty range marks the place of one."""
        self.position = position
        self.path = path
        self.text = text
        self.changed = changed
        self.code = Code.of(path, text)
        self.language = self.code.language
        self._starts = [lines.start for lines in changed]
        self._braces = self.language.name not in ("python", "ruby")
        self._names: dict[range, Counter[bytes]] = {}
        self._heads: dict[int, int | None] = {}
        self._blocks: dict[int, range] = {}

    @cached_property
    def grammar(self) -> Grammar:
        return grammar_of(self.path, self.text)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.text.split(b"\n")

    @cached_property
    def seams(self) -> list[Seam]:
        return seams_of(self.text, self.grammar.seam)

    @cached_property
    def changed_text(self) -> bytes:
        return b"\n".join([b"\n".join(self.lines[lines.start : lines.stop]) for lines in self.changed if lines])

    def hunk_at(self, line: int) -> int | None:
        index = bisect_right(self._starts, line) - 1
        return index if index >= 0 and line in self.changed[index] else None

    def changes(self, lines: range) -> bool:
        index = bisect_right(self._starts, lines.stop - 1) - 1
        return index >= 0 and self.changed[index].stop > lines.start

    def counterpart(self, line: int, other: Version) -> int:
        """Where a line is in the other version; for a changed line, where its hunk is."""
        index = bisect_right(self._starts, line) - 1
        if index < 0:
            return line
        here, there = self.changed[index], other.changed[index]
        return there.start if line in here else there.stop + line - here.stop

    def plain_names(self, block: range) -> Counter[bytes]:
        """The words in the code of some lines that are neither members nor called, as variables are."""
        if block not in self._names:
            code = b"\n".join(self.code.lines(block.start, block.stop))
            self._names[block] = Counter(compiled(rb"(?<![.\w])\w++(?!\()").findall(code))
        return self._names[block]

    def is_head(self, line: int) -> bool:
        return is_head(self.lines[line], braces=self._braces)

    def block(self, line: int) -> range | None:
        """The function that seems to hold a line."""
        if line not in self._heads:
            self._heads[line] = head_above(self.lines, line, braces=self._braces) if line < len(self.lines) else None
        if (head := self._heads[line]) is None:
            return None
        if head not in self._blocks:
            self._blocks[head] = function_from(self.lines, head, braces=self._braces)
        block = self._blocks[head]
        # The next line is usually asked about next.
        if line + 1 in block and not self.is_head(line + 1):
            self._heads[line + 1] = head
        return block if line in block else None
