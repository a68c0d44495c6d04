"""Which added lines are new code, and which only carry old code to a new shape or place.

It compares the changed lines without parsing them, so it is cheap enough for every commit and for the hook.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from jitguard.git.patch import Span
from jitguard.syntax.code import SPACES, WORD, Code
from jitguard.syntax.imports import imports_of
from jitguard.syntax.tokens import CLOSERS, same_imports, same_tokens

PUNCTUATION = b"{}()[];,"
_NEARBY = 2
"""Hunks this close are aligned together, since git splits a re-indented block at its braces."""
_DISTINCTIVE = 12
"""Characters of code in a line that is unlikely to recur by chance."""
_RESERVED = frozenset(
    b"true false True False null None nil NULL if while and or not break continue return throw int long short "
    b"float double byte char bool boolean unsigned signed public private protected static final const let var "
    b"min max".split()
)


class Carry(IntEnum):
    """How an added line relates to a removed one."""

    FORMAT = 0
    """The same tokens in the same place."""
    INDENT = 1
    """The same but for indentation or a final comma, where only the lines around show whether that matters."""
    MOVED = 2
    """The same tokens from another place."""
    RENAMED = 3
    """The same but for names that the change replaces throughout."""
    SIMILAR = 4
    """The same but for some names: new code, unless a parser finds a refactoring."""


class CarriedFrom(NamedTuple):
    """The removed line that an added line carries, and how."""

    carry: Carry
    file: int
    """The position, among the change's files, of the file that the line came from."""
    line: int


class Side:
    """The code lines that a diff removes from, or adds to, one file. Lines count from 0."""

    def __init__(self, version: Code) -> None:
        self.version = version
        self.code: dict[int, bytes] = {}
        self.keys: dict[int, bytes] = {}
        """Code without spaces, for the lines that are not yet paired."""
        self.imports: set[int] = set()
        self.comments = 0

    @cached_property
    def raw_lines(self) -> list[bytes]:
        return self.version.text.split(b"\n")

    def read(self, start: int, count: int) -> list[int]:
        """Take in some changed lines, and return those that hold code."""
        if not count:
            return []
        code = self.version.lines(start, start + count)
        keys = b"\n".join(code).translate(None, SPACES).split(b"\n")
        lines = [line for line, key in enumerate(keys, start) if key]
        self.code.update(enumerate(code, start))
        self.imports.update(imports_of(self.version.language).among(code, start, self.version))
        self.keys.update(zip(lines, filter(None, keys), strict=True))
        self.comments += len(keys) - len(lines)
        return lines


class FileEdits:
    """One file's changed lines, and the sources of those that are carried over."""

    def __init__(self, position: int, hunks: Sequence[Span], old: Code, new: Code) -> None:
        self.position = position
        self.hunks = hunks
        self.new_starts = [hunk.new_start for hunk in hunks]
        self.language = new.language
        self.old, self.new = Side(old), Side(new)
        self.sources: dict[int, CarriedFrom] = {}
        self.spans = [
            (self.old.read(hunk.old_start, hunk.old_count), self.new.read(hunk.new_start, hunk.new_count))
            for hunk in hunks
        ]

    def fresh_lines(self) -> list[int]:
        """The added lines that are new code: not carried, not imports, not only punctuation."""
        return _substantial(self.new)

    def dropped_lines(self) -> list[int]:
        """The removed lines of code that the change carries nowhere."""
        return _substantial(self.old)

    def pair(self, line: int, carry: Carry, origin: FileEdits, old_line: int) -> None:
        self.sources[line] = CarriedFrom(carry, origin.position, old_line)
        self.new.keys.pop(line, None)
        origin.old.keys.pop(old_line, None)


def match_edits(files: Sequence[FileEdits]) -> None:
    """Pair the added lines of a change with the removed lines that they carry over."""
    for file in files:
        if file.old.keys and file.new.keys:
            for old_lines, new_lines in _regions(file):
                _match_format(file, old_lines, new_lines)
    if any(file.old.keys for file in files) and any(file.new.keys for file in files):
        _match_moves(files)
        _match_renames(files)


def indentation(code: bytes) -> bytes:
    return code[: len(code) - len(code.lstrip())]


def _substantial(side: Side) -> list[int]:
    return [
        line for line, key in side.keys.items() if key.strip(PUNCTUATION) and key != b"end" and line not in side.imports
    ]


def _regions(file: FileEdits) -> Iterator[tuple[list[int], list[int]]]:
    old_lines: list[int] = []
    new_lines: list[int] = []
    end = 0
    for hunk, (removed, added) in zip(file.hunks, file.spans, strict=True):
        if hunk.old_start - end > _NEARBY:
            if old_lines and new_lines:
                yield old_lines, new_lines
            old_lines, new_lines = [], []
        old_lines += removed
        new_lines += added
        end = hunk.old_start + hunk.old_count
    if old_lines and new_lines:
        yield old_lines, new_lines


def _match_format(file: FileEdits, old_lines: list[int], new_lines: list[int]) -> None:
    """Pair equal lines in order, then the stretches between them that only wrap differently."""
    if _match_rewrapped(file, old_lines, new_lines):
        return
    old_keys, new_keys = file.old.keys, file.new.keys
    places: dict[bytes, list[int]] = {}
    for index, line in enumerate(old_lines):
        places.setdefault(old_keys[line].rstrip(b","), []).append(index)
    old_done = new_done = 0
    for new_index, line in enumerate(new_lines):
        key = new_keys[line].rstrip(b",")
        candidates = places.get(key)
        if not candidates or candidates[-1] < old_done:
            continue
        old_index = candidates[bisect_right(candidates, old_done - 1)]
        # A brace or `else` recurs everywhere, so it may not pull the alignment ahead.
        if (old_index > old_done and len(key) < 6) or _is_reordered(file, old_lines[old_index], line):
            continue
        if (carry := _line_carry(file, old_lines[old_index], line)) is None:
            continue
        _match_rewrapped(file, old_lines[old_done:old_index], new_lines[new_done:new_index])
        file.pair(line, carry, file, old_lines[old_index])
        old_done, new_done = old_index + 1, new_index + 1
    if old_done:
        _match_rewrapped(file, old_lines[old_done:], new_lines[new_done:])


def _match_rewrapped(file: FileEdits, old_lines: list[int], new_lines: list[int]) -> bool:
    if not old_lines or not new_lines:
        return False
    old_keys = [file.old.keys[line] for line in old_lines]
    new_keys = [file.new.keys[line] for line in new_lines]
    if _joined(old_keys) != _joined(new_keys) or _is_reordered(file, old_lines[0], new_lines[0]):
        return False
    before = b"\n".join([file.old.code[line] for line in old_lines])
    after = b"\n".join([file.new.code[line] for line in new_lines])
    ending = _comma_carry(file, old_lines[-1], new_lines[-1])
    if ending is None or not same_tokens(before, after, file.language):
        return False
    old_ends = list(accumulate(len(key.rstrip(b",\\")) for key in old_keys))
    offset = 0
    for index, (line, key) in enumerate(zip(new_lines, new_keys, strict=True)):
        length = len(key.rstrip(b",\\"))
        same_lines = len(old_lines) == len(new_lines)
        old_line = old_lines[index if same_lines else min(bisect_right(old_ends, offset), len(old_lines) - 1)]
        carry = ending if ending and line == new_lines[-1] else _format_carry(file, old_line, line)
        file.pair(line, carry, file, old_line)
        offset += length
    for line in old_lines:
        file.old.keys.pop(line, None)
    return True


def _joined(keys: list[bytes]) -> bytes:
    """Equal for all code that `same_tokens` could accept, and far cheaper."""
    return b"".join(keys).translate(None, b",\\")


def _is_reordered(file: FileEdits, old_line: int, new_line: int) -> bool:
    """A line that git could have left in place, but shows in another hunk, has changed its order."""
    if len(file.hunks) == 1:
        return False
    index = bisect_right(file.new_starts, new_line) - 1
    hunk = file.hunks[index]
    if hunk.old_start <= old_line < hunk.old_start + hunk.old_count:
        return False
    # So has one that crosses unchanged lines on its own, unlike a re-indented block that git split.
    return file.old.code[old_line] == file.new.code[new_line] or (not hunk.old_count and len(file.spans[index][1]) < 3)


def _line_carry(file: FileEdits, old_line: int, new_line: int) -> Carry | None:
    """How two lines relate that differ at most in spaces and a final comma; None if in their meaning."""
    ending = _comma_carry(file, old_line, new_line)
    if ending is None or not same_tokens(file.old.code[old_line], file.new.code[new_line], file.language):
        return None
    return ending or _format_carry(file, old_line, new_line)


def _comma_carry(file: FileEdits, old_line: int, new_line: int) -> Carry | None:
    """A final comma is style before a closing bracket. Elsewhere it may make a tuple or part two strings."""
    old_key, new_key = file.old.keys[old_line], file.new.keys[new_line]
    if old_key.endswith(b",") == new_key.endswith(b","):
        return Carry.FORMAT
    following = [side.code.get(_next_code(side, n, 1)) for side, n in ((file.old, old_line), (file.new, new_line))]
    after_bare, after_comma = reversed(following) if old_key.endswith(b",") else following
    if after_bare is not None:
        return Carry.FORMAT if after_bare.lstrip().startswith(CLOSERS) else None
    may_matter = file.language.indented or old_key.rstrip(b",").endswith(b'"')
    return Carry.INDENT if may_matter and after_comma is None else Carry.FORMAT


def _format_carry(file: FileEdits, old_line: int, new_line: int) -> Carry:
    if file.language.indented and indentation(file.old.code[old_line]) != indentation(file.new.code[new_line]):
        return Carry.INDENT
    return Carry.FORMAT


def _match_moves(files: Sequence[FileEdits]) -> None:
    """Pair distinctive lines wherever they went, and let their neighbours follow."""
    places: dict[bytes, list[tuple[FileEdits, int]]] = {}
    for file in files:
        for line, key in file.old.keys.items():
            if len(key) >= _DISTINCTIVE or line in file.old.imports:
                places.setdefault(key, []).append((file, line))
    for file in files:
        new_keys = file.new.keys
        for line in [line for line, key in new_keys.items() if key in places]:
            candidates = places.get(new_keys.get(line, b""), [])
            while candidates and candidates[0][1] not in candidates[0][0].old.keys:
                del candidates[0]
            if not candidates:
                continue
            free = [place for place in candidates[:8] if place[1] in place[0].old.keys]
            origin, old_line = max(free, key=lambda place: _affinity(file, line, *place))
            if _pair_moved(file, line, origin, old_line):
                for step in (-1, 1):
                    _follow(file, line, origin, old_line, step)


def _pair_moved(file: FileEdits, line: int, origin: FileEdits, old_line: int) -> bool:
    before, after = origin.old.code[old_line], file.new.code[line]
    if not same_tokens(before, after, file.language):
        return False
    # An import that enters or leaves a function runs at another time.
    is_sorted = origin is file and line in file.new.imports and indentation(before) == indentation(after)
    file.pair(line, Carry.FORMAT if is_sorted else Carry.MOVED, origin, old_line)
    return True


def _affinity(file: FileEdits, line: int, origin: FileEdits, old_line: int) -> int:
    following = (file.new.keys.get(line + n, b"") == origin.old.keys.get(old_line + n) for n in (1, 2, 3))
    return 2 * sum(following) + (origin is file)


def _follow(file: FileEdits, line: int, origin: FileEdits, old_line: int, step: int) -> None:
    while True:
        line, old_line = _next_code(file.new, line, step), _next_code(origin.old, old_line, step)
        key = file.new.keys.get(line)
        if key is None or key != origin.old.keys.get(old_line) or not _pair_moved(file, line, origin, old_line):
            return


def _next_code(side: Side, line: int, step: int) -> int:
    line += step
    while line in side.code and line not in side.keys and not side.code[line].strip():
        line += step
    return line


def _match_renames(files: Sequence[FileEdits]) -> None:
    """Pair lines that differ only in names. A swap made on several lines, and never undone, is a rename."""
    pairs = [(file, *pair) for file in files if file.old.keys and file.new.keys for pair in _look_alikes(file)]
    uses = Counter(swap for *_, swaps in pairs for swap in swaps)
    targets = Counter(old for old, _ in uses)
    vocabularies: dict[int, tuple[set[bytes], set[bytes]]] = {}

    def is_rename(file: FileEdits, old: bytes, new: bytes) -> bool:
        if uses[old, new] < 2 or targets[old] > 2:
            return False
        if file.position not in vocabularies:
            before, after = (set(WORD.findall(b" ".join(side.code.values()))) for side in (file.old, file.new))
            vocabularies[file.position] = before, after
        before, after = vocabularies[file.position]
        return old not in after or new not in before

    for file, line, old_line, swaps in pairs:
        if all(is_rename(file, old, new) for old, new in swaps):
            file.pair(line, Carry.RENAMED, file, old_line)
        else:
            file.sources[line] = CarriedFrom(Carry.SIMILAR, file.position, old_line)


def _look_alikes(file: FileEdits) -> Iterator[tuple[int, int, set[tuple[bytes, bytes]]]]:
    for removed, added in file.spans:
        if not removed or not added:
            continue
        by_shape: dict[bytes, list[int]] = {}
        for line in removed:
            if line in file.old.keys:
                by_shape.setdefault(_shape(file.old.keys[line]), []).append(line)
        for line in added:
            candidates = by_shape.get(_shape(file.new.keys[line])) if line in file.new.keys else None
            if not candidates:
                continue
            before, after = WORD.findall(file.old.code[candidates[0]]), WORD.findall(file.new.code[line])
            swaps = {(old, new) for old, new in zip(before, after, strict=False) if old != new}
            if len(before) == len(after) and line in file.new.imports and same_imports(before, after):
                file.pair(line, Carry.FORMAT, file, candidates.pop(0))
            elif len(before) == len(after) and 0 < len(swaps) <= max(1, len(after) // 2):
                old_line = candidates.pop(0)
                if all(old not in _RESERVED and new not in _RESERVED for old, new in swaps):
                    yield line, old_line, swaps


def _shape(key: bytes) -> bytes:
    return WORD.sub(b"w", key)
