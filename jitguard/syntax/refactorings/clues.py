"""What the text alone says about where a refactoring could be, and so which lines to parse."""

from functools import cached_property
from typing import NamedTuple

from jitguard.syntax.code import SPACES, compiled
from jitguard.syntax.edits import is_import
from jitguard.syntax.refactorings.versions import Version

_DISTINCTIVE = 10
_MOST_DECLARATIONS = 4
_MOST_MENTIONS = 40


class Focus(NamedTuple):
    """The lines of a file to parse, in each version."""

    old: frozenset[range] = frozenset()
    new: frozenset[range] = frozenset()

    def __or__(self, other: "Focus") -> "Focus":
        return Focus(self.old | other.old, self.new | other.new)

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
            there = {_extent(other, version.counterpart(block.start, other))} if other.text else set()
            if version.hunk_at(block.start) is not None:
                name = compiled(rb"(\w+)\s*+(?:\(|$)").findall(version.lines[block.start])
                there |= declarations(other, frozenset(name[:2]))
            sides = (frozenset([block]), frozenset(there))
            self._surroundings[key] = Focus(*sides) if version is self.old else Focus(*reversed(sides))
        return self._surroundings[key]

    def declares_locally(self, old_line: int, names: frozenset[bytes]) -> bool:
        """Whether one of some names could be a variable or parameter that left the function of an old line."""
        block = _extent(self.old, old_line)
        changed = b"\n".join([self.old.lines[line] for line in block if self.old.hunk_at(line) is not None])
        found = compiled(rb"(?<![.\w])\w++(?![(\w])").findall(changed)
        return any(found.count(name) > (old_line != block.start) for name in names) or self._is_nested(block)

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
            if is_assigned or (version.is_head(line) and (is_named or b"function" in after)):
                found.append(_extent(version, line))
            elif is_named and version.block(line) is None and not is_import(text):
                found.append(range(line, line + 1))
    return frozenset(found[:_MOST_DECLARATIONS])


def _extent(version: Version, line: int) -> range:
    return version.block(line) or range(line, line + 1)


def _shape(code: bytes) -> bytes:
    """Code without the names that a parameter could replace: those that are neither members nor called."""
    return compiled(rb"(?<![.\w])[A-Za-z_]\w*+(?!\()").sub(b"", code)
