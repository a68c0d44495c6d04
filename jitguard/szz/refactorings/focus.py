"""What the text alone says about where a refactoring could be, and so which lines to parse."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from jitguard.changes.edits import indentation
from jitguard.syntax.code import SPACES, compiled
from jitguard.syntax.definitions.versions import Version
from jitguard.syntax.imports import imports_of

_DISTINCTIVE = 10
_STRETCH = 16
_BLOCK = 5
_MOST_DECLARATIONS = 4
_MOST_MENTIONS = 40


class Focus(NamedTuple):
    """The lines of a file to parse, in each version."""

    old: frozenset[range] = frozenset()
    new: frozenset[range] = frozenset()

    def __or__(self, other: Focus) -> Focus:
        return Focus(self.old | other.old, self.new | other.new)

    def size(self) -> int:
        return sum(map(len, self.old)) + sum(map(len, self.new))

    def __bool__(self) -> bool:
        return bool(self.old or self.new)


class Pair:
    """Both versions of a file. One that does not exist is empty."""

    def __init__(self, old: Version, new: Version) -> None:
        self.old = old
        self.new = new
        self._surroundings: dict[tuple[bool, range], Focus] = {}

    def around(self, version: Version, line: int) -> Focus:
        """The function around a line of one version, and wherever the other version could have it."""
        block = _extent(version, line)
        key = (version is self.old, block)
        if key not in self._surroundings:
            other = self.new if version is self.old else self.old
            is_function = version.block(line) is not None
            ends = [block.start] if is_function else [block.start, block.stop - 1]
            there = {_extent(other, version.counterpart(end, other)) for end in ends if other.text}
            if is_function and version.hunk_at(block.start) is not None:
                there |= declarations(other, frozenset([_name_at(version, line)]) - {b""})
            sides = (frozenset([block]), frozenset(there))
            self._surroundings[key] = Focus(*sides) if version is self.old else Focus(*reversed(sides))
        return self._surroundings[key]

    def may_rename_local(self, old_line: int, line: int, gone: frozenset[bytes], come: frozenset[bytes]) -> bool:
        """Whether a plain name of an old line left its function, as one of the new line entered it."""
        before, after = self.old.block(old_line), self.new.block(line)
        if before is None or after is None:
            return False
        old_names, new_names = self.old.plain_names(before), self.new.plain_names(after)
        has_left = any(old_names[name] > (old_line != before.start) and not new_names[name] for name in gone)
        is_swapped = has_left and any(new_names[name] and not old_names[name] for name in come)
        return is_swapped or self._is_nested(before)

    def likely_origin(self, line: int) -> int | None:
        """A removed line that a new function's line may repeat, with parameters for names or after `return`."""
        code = b"".join(self.new.lines[line : line + 1]).translate(None, SPACES)
        if len(code) < _DISTINCTIVE or not self.new.block(line) or not is_new_function(self.new, line):
            return None
        if code.startswith(b"return"):
            value = code.removeprefix(b"return").rstrip(b";")
            return next((old_line for old_line, text in self._removed.items() if value in text), None)
        shape = _shape(code)
        return self._shapes.get(shape) if len(shape) >= _DISTINCTIVE else None

    def _is_nested(self, block: range) -> bool:
        """A closure also sees the variables of the function around it."""
        return self.old.grammar.nests and self.old.lines[block.start].startswith((b"\t\t", b" " * 8))

    @cached_property
    def _removed(self) -> dict[int, bytes]:
        numbers = [line for lines in self.old.changed for line in lines]
        return dict(zip(numbers, self.old.changed_text.translate(None, SPACES).split(b"\n"), strict=False))

    @cached_property
    def _shapes(self) -> dict[bytes, int]:
        return dict(zip(_shape(b"\n".join(self._removed.values())).split(b"\n"), self._removed, strict=False))


def is_new_function(version: Version, line: int) -> bool:
    """Whether the head of a line's function changed too. Code that moves between lasting functions is an edit."""
    block = version.block(line)
    return block is None or version.hunk_at(block.start) is not None


def is_moved_block(old: Version, new: Version, block: Sequence[tuple[int, int]], line: int) -> bool:
    """Whether some equal lines, as pairs of new and old numbers, are a block that went to another function or file."""
    if len(block) < _BLOCK:
        return False
    old_line = dict(block)[line]
    if old.position == new.position and _name_at(old, old_line) == _name_at(new, line):
        return False
    shifts = [
        len(indentation(new.lines[after]).expandtabs()) - len(indentation(old.lines[before]).expandtabs())
        for after, before in ((line, old_line), *block)
    ]
    return not new.language.indented or 2 * shifts.count(shifts[0]) > len(shifts) + 1


def place_of(version: Version, line: int) -> str:
    name = _name_at(version, line)
    return f"{name.decode(errors='replace')} in {version.path}" if name else version.path


def _name_at(version: Version, line: int) -> bytes:
    """The likely name of a line's function; empty if it has none."""
    block = version.block(line)
    words = compiled(rb"\b(\w++)\s*+(?:[(=]|$)").findall(version.lines[block.start]) if block else []
    return next((word for word in words if word not in (b"func", b"function", b"pub")), b"")


def declarations(version: Version, names: frozenset[bytes]) -> frozenset[range]:
    """The changed functions, types and fields that may declare one of some names."""
    found: list[range] = []
    for name in sorted(names):
        if name not in version.changed_text:
            continue
        mentions = [line for lines in version.changed for line in lines if name in version.lines[line]]
        for line in mentions[:_MOST_MENTIONS]:
            text = version.lines[line]
            before, _, after = text.partition(name)
            if compiled(rb"\w").match(after) or compiled(rb"\w").match(before[-1:]):
                continue
            is_assigned = compiled(rb"\s*+(?::[^=]*+)?=(?!=)").match(after) and before.endswith(
                (b"self.", b"this.", b"@")
            )
            is_named = not before.endswith(b".") and b"=" not in before and b"(" not in before.split(b")")[-1]
            is_function = version.is_head(line) and (is_named or b"function" in after)
            is_import = imports_of(version.language).starts(text)
            if is_assigned or is_function or (is_named and version.block(line) is None and not is_import):
                found.append(_extent(version, line))
    return frozenset(found[:_MOST_DECLARATIONS])


def _extent(version: Version, line: int) -> range:
    """A line's function; or, outside one, a stretch that its neighbours share, so that one parse serves them all."""
    start = line - line % _STRETCH
    return version.block(line) or range(start, min(start + _STRETCH, len(version.lines)))


def _shape(code: bytes) -> bytes:
    """Code without the names that a parameter could replace: those that are neither members nor called."""
    return compiled(rb"(?<![.\w])[A-Za-z_]\w*+(?!\()").sub(b"", code)
