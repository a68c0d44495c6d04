"""The `linguist-*` attributes of one revision's `.gitattributes` files."""

import codecs
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from jitguard.git.repository import decode
from jitguard.syntax.patterns import Glob

ATTRIBUTES_FILE = ".gitattributes"

Marks = Mapping[str, bool | None]
"""By name without `linguist-`: True if set, False if unset, and None or absent if nothing is said."""

_LINE = rb'(?m)^[ \t]*+(?:"((?:[^"\\\n]|\\.)*)"|([^\s#]\S*+))[ \t]([^\n]*+)'
_PREFIX = "linguist-"
_MACRO = "[attr]"


class _AttributeLine(NamedTuple):
    folder: str
    """With its final slash; empty at the top."""
    glob: Glob
    marks: Marks


class Attributes:
    """The `.gitattributes` of a tree. Reads each folder's file once, and only when a path below it is asked about."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._rules: dict[str, list[_AttributeLine]] = {}
        self._macros: dict[str, Marks] = {}

    def edited(self, files: Mapping[str, bytes]) -> Attributes:
        """The attributes once these files, by path, have this content."""
        return Attributes(lambda path: files[path] if path in files else self._read(path)) if files else self

    def marks(self, path: str) -> Marks:
        marks: dict[str, bool | None] = {}
        for rule in self._rules_in(path[: path.rfind("/") + 1]):
            if rule.glob.matches(path[len(rule.folder) :]):
                marks.update(rule.marks)
        return marks

    def _rules_in(self, folder: str) -> list[_AttributeLine]:
        if folder not in self._rules:
            rules: list[_AttributeLine] = []
            for end in (0, *(slash.end() for slash in re.finditer("/", folder))):
                if (above := folder[:end]) not in self._rules:
                    self._rules[above] = [*rules, *self._own_rules(above)]
                rules = self._rules[above]
        return self._rules[folder]

    def _own_rules(self, folder: str) -> Iterator[_AttributeLine]:
        content = (self._read(folder + ATTRIBUTES_FILE) or b"").removeprefix(codecs.BOM_UTF8)
        if _PREFIX.encode() not in content and not self._macros:
            return
        for quoted, bare, words in re.findall(_LINE, content):
            pattern = decode(codecs.escape_decode(quoted)[0] if quoted else bare)
            marks = self._marks_of(decode(words).split())
            if pattern.startswith(_MACRO):
                self._macros[pattern.removeprefix(_MACRO)] = marks
            elif marks and not pattern.endswith("/"):
                yield _AttributeLine(
                    folder, Glob(re.sub(r"\\(.)", r"[\1]", pattern.replace("[[:space:]]", " "))), marks
                )

    def _marks_of(self, words: list[str]) -> Marks:
        marks: dict[str, bool | None] = {}
        for word in words:
            marks.update(self._macros.get(word, {}))
            name, _, value = word.lstrip("-!").partition("=")
            if name.startswith(_PREFIX):
                marks[name.removeprefix(_PREFIX)] = None if word[0] == "!" else word[0] != "-" and value != "false"
        return marks
