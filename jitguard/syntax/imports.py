"""Which lines of code only import something."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from jitguard.syntax.code import Code, compiled
from jitguard.syntax.languages import Language

_LONGEST_LIST = 300
_SCRIPT = (rb"import(?![\w(.$])(?! *[:=(])|export (?:type )?(?:\*|\{[^}]*+\}).* from ", rb"import\b[^{}]*+\{[^}]*+")
_JVM = (rb"import \w|package [\w.]++;?\s*+\Z", None)
_C = (rb"#\s*+(?:include|import)\b|using (?:namespace )?[\w:]++;|@?import [\w.:<\"]++>?;", None)
_PATTERNS: dict[str, tuple[bytes, bytes | None]] = {
    # The start of an import, and a whole line that opens a list of imports.
    **dict.fromkeys(
        ("python", "notebook"), (rb"c?import \w|from [\w.]++ c?import\b", rb"from [\w.]++ c?import \([^)]*+")
    ),
    "go": (rb"import[ (]|package \w", rb"import \([^)]*+"),
    "rust": (rb"(?:pub(?:\([\w ]++\))? )?use [\w:{]|extern crate ", rb"(?:pub(?:\([\w ]++\))? )?use [^;]*+"),
    "csharp": (rb"(?:global )?using (?:static )?(?:\w++ = )?[\w.<>]++;", None),
    "php": (rb"use [\w\\]*\\|use (?:function |const )?\w++;|namespace [\w\\]++;", rb"use [\w\\]++\{[^}]*+"),
    "ruby": (rb"require(?:_relative)? \"", None),
    "perl": (rb"(?:use|require|package) [\w:]++", None),
    **dict.fromkeys(("javascript", "typescript", "tsx", "component"), _SCRIPT),
    **dict.fromkeys(("java", "kotlin", "scala", "groovy"), _JVM),
    **dict.fromkeys(("c", "cpp", "objective-c"), _C),
}
_ELSEWHERE = (rb"import [\w\"@{]|#\s*+(?:include|import)\b", None)
_ENTRY = rb"""[\w\s,.:*$\\{}'"`/@~-]*+"""


class Imports(NamedTuple):
    """How one language writes imports."""

    statement: re.Pattern[bytes]
    opening: re.Pattern[bytes] | None

    def starts(self, code: bytes) -> bool:
        """Whether a line starts an import.

        False if another statement follows on the line, as in `import pdb; pdb.set_trace()`.
        """
        if not self.statement.match(code.lstrip()):
            return False
        statements = (part.strip() for part in code.split(b";")[1:])
        return all(self.statement.match(part + b";") for part in statements if part)

    def among(self, code: Sequence[bytes], start: int, version: Code) -> list[int]:
        """The imports among the `code` of the lines from `start` of a version, counting each line of a list of them."""
        in_list = bool(start and self.opening) and self._is_in_list(version.raw_lines_above(start))
        if not in_list and not any(map(self.statement.match, map(bytes.lstrip, code))):
            return []
        found = []
        for line, text in enumerate(code, start):
            if in_list or self.starts(text):
                found.append(line)
                in_list = not _closes(text) if in_list else self._opens(text)
        return found

    def _opens(self, line: bytes) -> bool:
        return self.opening is not None and self.opening.fullmatch(_without_comment(line)) is not None

    def _is_in_list(self, above: Iterable[bytes]) -> bool:
        for line in filter(None, islice(above, _LONGEST_LIST)):
            if self._opens(line):
                return True
            if _closes(line) or not compiled(_ENTRY).fullmatch(_without_comment(line)):
                return False
        return False


@cache
def imports_of(language: Language) -> Imports:
    statement, opening = _PATTERNS.get(language.name, _ELSEWHERE)
    return Imports(re.compile(statement), re.compile(opening) if opening else None)


def _without_comment(line: bytes) -> bytes:
    return line.partition(b"#")[0].partition(b"//")[0].strip()


def _closes(line: bytes) -> bool:
    """Whether a line ends a list of imports. Rust's lists nest, and an inner one is followed by a comma."""
    code = _without_comment(line)
    return b")" in code or b";" in code or (b"}" in code and not code.endswith(b","))
