"""The cells of a Jupyter notebook, with the lines of its file that hold them."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = rb'("[^"\\\n]*+(?:\\.[^"\\\n]*+|)*+"?)(\s*+:)?|[{}]'
_KERNEL = rb'"(?:kernelspec"[\s:]*+\{[^{}]*?"language|language_info"[\s:]*+\{[^{}]*?"name)"\s*+:\s*+"([^"]++)"'
_DEEPEST_CELL = 3
"""Format 4 keeps cells in the notebook's object, and format 3 in worksheets."""


class Cell(NamedTuple):
    """One cell of a notebook, with the lines of the file that hold it."""

    is_code: bool
    lines: range
    """The lines of the file that the whole cell takes."""
    source: bytes
    places: list[int]
    """For each line of the source, the line of the file on which it starts."""


class _Object:
    """What has been read of a JSON object."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.key = b""
        self.cell_type = b""
        self.parts: list[bytes] = []
        self.places: list[int] = []

    def add_source(self, literal: bytes, line: int) -> None:
        try:
            part = json.loads(literal.decode(errors="replace"), strict=False).encode(errors="replace")
        except ValueError:
            part = literal
        if part:
            starts_a_line = not self.parts or self.parts[-1].endswith(b"\n")
            self.places += [line] * (starts_a_line + part.count(b"\n", 0, -1))
            self.parts.append(part)


def cells_of(text: bytes) -> Iterator[Cell]:
    """A notebook's cells.

    A notebook that is not valid JSON, as in a merge conflict, still gives the cells that can be read.
    """
    objects = [_Object(0)]
    line = offset = 0
    for token in re.finditer(_TOKEN, text):
        line += text.count(b"\n", offset, token.start())
        offset = token.start()
        current = objects[-1]
        literal, colon = token.groups()
        if colon:
            current.key = literal
        elif literal:
            if current.key == b'"cell_type"':
                current.cell_type = literal
            elif current.key in (b'"source"', b'"input"'):
                current.add_source(literal, line)
        elif token[0] == b"{":
            objects.append(_Object(line))
        elif len(objects) > 1 and objects.pop().cell_type and len(objects) <= _DEEPEST_CELL:
            is_code = current.cell_type == b'"code"'
            yield Cell(is_code, range(current.line, line + 1), b"".join(current.parts), current.places)


def kernel_of(text: bytes) -> str:
    """The name of the notebook's language in lower case, or an empty one."""
    match = re.search(_KERNEL, text)
    return match[1].decode(errors="replace").lower() if match else ""
