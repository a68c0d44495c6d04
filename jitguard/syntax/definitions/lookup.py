"""The definitions at some lines of a file, by a parse. The first call costs some milliseconds, for the grammar."""

from collections.abc import Iterable

from jitguard.syntax.definitions.outline import Definition, DefinitionKind, Outline
from jitguard.syntax.definitions.versions import Version, is_readable


def outline_of(path: str, text: bytes, lines: Iterable[range] | None = None) -> Outline | None:
    """The declarations at `lines`, counted from 0, or else all of them. None for a file that cannot be parsed."""
    if not is_readable(path, text):
        return None
    try:
        return Outline(Version(0, path, text, []), [range(text.count(b"\n") + 1)] if lines is None else lines)
    except SyntaxError:
        return None


def function_around(definition: Definition | None) -> Definition | None:
    """The definition itself if it is a function, or else the nearest function that holds it."""
    while definition and definition.kind is not DefinitionKind.FUNCTION:
        definition = definition.parent
    return definition
