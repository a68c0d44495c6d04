"""The code that a change takes from a file and gives to it, for rules that ask what is gone for good."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from jitguard.changes.change import Change
from jitguard.changes.reading import ChangedFile
from jitguard.changes.spans import code_spans
from jitguard.git.patch import Span
from jitguard.syntax.code import Code
from jitguard.syntax.imports import imports_of
from jitguard.syntax.passages import is_name
from jitguard.syntax.tokens import tokens_of


class ChangedLines:
    """The changed lines of one version of a file, without comments and imports. Lines count from 0."""

    def __init__(self, code: Code, stretches: Iterable[range]) -> None:
        self.code = code
        self.text: dict[int, bytes] = {}
        for lines in filter(None, stretches):
            found = code.lines(lines.start, lines.stop)
            imports = set(imports_of(code.language).among(found, lines.start, code))
            self.text.update(
                (n, text) for n, text in enumerate(found, lines.start) if text.strip() and n not in imports
            )
        self.numbers = list(self.text)

    @cached_property
    def raw(self) -> list[bytes]:
        """Every line of the file, as it is written."""
        return self.code.text.split(b"\n")

    @cached_property
    def tokens(self) -> dict[int, list[bytes]]:
        return {line: tokens_of(text) for line, text in self.text.items()}

    def within(self, lines: range) -> list[int]:
        return self.numbers[bisect_left(self.numbers, lines.start) : bisect_left(self.numbers, lines.stop)]

    def phrase(self, lines: range) -> bytes:
        """The tokens of the changed lines among `lines`, with a space around each."""
        return b" ".join([b"", *(token for line in self.within(lines) for token in self.tokens[line]), b""])

    def count(self, lines: range | None = None) -> Counter[bytes]:
        """The tokens of the changed lines, or of those among `lines`."""
        return Counter(
            token for n in (self.numbers if lines is None else self.within(lines)) for token in self.tokens[n]
        )


class ChangedCode:
    """The code that a change takes from one file, and the code that it gives to it."""

    def __init__(self, change: Change, file: ChangedFile) -> None:
        self.file = file
        old, new = change.versions(file)
        self.spans: Sequence[Span] = file.edits.hunks if file.edits else code_spans(file.diff.hunks, old, new)
        self.removed = ChangedLines(old, map(old_lines, self.spans))
        self.added = ChangedLines(new, map(new_lines, self.spans))

    def span_at(self, old_line: int) -> Span:
        """The last hunk that starts at or above a line of the old version; an empty one if there is none."""
        index = bisect_right(self.spans, old_line, key=lambda span: span.old_start)
        return self.spans[index - 1] if index else Span(0, 0, 0, 0)

    def new_line(self, old_line: int) -> int:
        """Where a line of the old version is now; for a removed line, where its hunk is."""
        span = self.span_at(old_line)
        return span.new_start if old_line in old_lines(span) else new_lines(span).stop + old_line - old_lines(span).stop

    def place(self, old_line: int) -> int:
        """As `new_line`, but counted from 1 and never past the end of the file."""
        return max(1, min(self.new_line(old_line) + 1, len(self.added.raw) - (not self.added.raw[-1])))


def old_lines(span: Span) -> range:
    return range(span.old_start, span.old_start + span.old_count)


def new_lines(span: Span) -> range:
    return range(span.new_start, span.new_start + span.new_count)


def names_in(tokens: Iterable[bytes]) -> set[bytes]:
    return set(filter(is_name, tokens))
