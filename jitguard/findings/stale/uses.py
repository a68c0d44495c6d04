"""The places where a removed name still stands."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from jitguard.findings.inspection import Inspection
from jitguard.findings.stale.sightings import PARSED_LANGUAGES, seemingly_declared
from jitguard.git.patch import Hunk
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.languages import language_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.mentions import Roles, offsets_of
lazy from jitguard.syntax.definitions.declarations import Declaration, Declarations

_HISTORY = (
    rb"(?i)(?:^|/)(?:[\w.-]*?(?:change[-_]?logs?|release[-_]?notes?|relnotes|whats[-_]?new|upgrad(?:e|ing)|"
    rb"deprecat\w+|removed)[\w.-]*?|\.?changes(?:ets?)?|news(?:fragments)?|history|releases?|migration\w*+)"
    rb"(?:\.\w+)?(?:/|\Z)"
)
_LEFT_ALONE = (".patch", ".diff", ".po", ".pot", ".svg", ".map", ".log", "ignore", ".mailmap", ".git-blame-ignore-revs")
_LONGEST_LINE = 1_000


class Use(NamedTuple):
    """One place where a name stands, outside a comment."""

    path: str
    line: int
    """Counted from 0."""
    before: bytes
    """The text of its line up to the name."""
    after: bytes
    role: Role


class Stale(NamedTuple):
    """A use of something that is gone."""

    use: Use
    message: str


class Lead(NamedTuple):
    """Something that the change seems to remove."""

    needle: bytes
    """What every use of it holds."""
    follow: Callable[[UseReader, list[Hit]], Iterable[Stale]]
    only_in: str = ""
    """The one file that can use it, if it is private."""
    topic: bytes = b""
    """What leads share if one finding in a file is enough for them all."""


class UseReader:
    """Reads the tree for all leads, each file once."""

    def __init__(self, inspection: Inspection) -> None:
        self.inspection = inspection
        self.tree = inspection.tree
        self._roles: dict[str, Roles] = {}
        self._declarations: dict[tuple[str, bytes], Declarations] = {}
        self._is_only_used: dict[tuple[str, bytes], bool] = {}
        self._kinds: dict[str, FileKind] = {}

    def text(self, path: str) -> bytes:
        return code.text if (code := self.tree.code(path)) else b""

    def kind(self, path: str) -> FileKind:
        if path not in self._kinds:
            self._kinds[path] = self.tree.kind(path)
        return self._kinds[path]

    def declarations(self, path: str, text: bytes | None = None) -> Declarations:
        """The declarations of a file in the tree, or of another `text` of it."""
        text = self.text(path) if text is None else text
        if (path, text) not in self._declarations:
            self._declarations[path, text] = Declarations(path, text)
        return self._declarations[path, text]

    def declared(self, path: str, name: bytes) -> list[Declaration]:
        """How a file declares a name. One that only calls it, or only has it after a dot, is not parsed."""
        if (path, name) not in self._is_only_used:
            self._is_only_used[path, name] = _is_only_used(name, self.text(path), path)
        return [] if self._is_only_used[path, name] else self.declarations(path).of(name)

    def uses(self, name: bytes, hits: Iterable[Hit]) -> Iterator[Use]:
        """Where the hits hold the whole name, in files that are meant to be up to date."""
        for hit in hits:
            self.inspection.clock.check()
            columns = offsets_of(name, hit.text) if len(hit.text) <= _LONGEST_LINE else []
            if not columns or not self._is_current(hit.path) or not (code := self.tree.code(hit.path)):
                continue
            roles = self._roles.setdefault(hit.path, Roles(code))
            for column in columns:
                role = Role.MARKUP if self.is_prose(hit.path) else roles.at(hit.line, column)
                if role is not Role.COMMENT:
                    yield Use(hit.path, hit.line, hit.text[:column], hit.text[column + len(name) :], role)

    def paths_named(self, name: str) -> list[str]:
        """The files with the same stem as a name, or imported by it."""
        return self._by_stem.get(_stem(name), [])

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.tree.paths:
            folder, _, name = path.rpartition("/")
            paths.setdefault(stem := _stem(name), []).append(path)
            if stem in ("_init__", "index", "mod"):
                paths.setdefault(_stem(folder.rpartition("/")[2]), []).append(path)
        return paths

    def is_prose(self, path: str) -> bool:
        return path.endswith((".md", ".rst", ".adoc", ".mdx"))

    def is_new(self, path: str, line: int) -> bool:
        """Whether the change itself writes a line."""
        return line in self._added.get(path, ())

    @cached_property
    def _added(self) -> dict[str, set[int]]:
        return {
            file.path: {line for h in file.diff.hunks for line in range(h.new_start, h.new_start + h.new_count)}
            for file in self.inspection.change.files
        }

    def _is_current(self, path: str) -> bool:
        if path.endswith(_LEFT_ALONE) or not (kind := self.kind(path)).is_written_here:
            return False
        is_code = kind in (FileKind.SOURCE, FileKind.TEST)
        return is_code or not compiled(_HISTORY).search(path.encode(errors="replace"))


def _is_only_used(name: bytes, text: bytes, path: str) -> bool:
    language = language_of(path)
    if not language or language.name not in PARSED_LANGUAGES:
        return True
    for offset in offsets_of(name, text):
        start = text.rfind(b"\n", 0, offset) + 1
        line = text[start : text.find(b"\n", offset) + 1 or None]
        is_member = text.endswith((b".", b"->"), 0, offset) and not line.startswith((b"import ", b"using "))
        is_quoted = text[offset - 1 : offset] in b'"/' and language.name != "php"
        if not (is_member or is_quoted or text.startswith(b"(", offset + len(name))):
            return False
        if name in seemingly_declared(line, language.name):
            return False
    return True


def _stem(name: str) -> str:
    return name.removeprefix("_").partition(".")[0]


def replacement(name: bytes, hunk: Hunk, line: int) -> bytes | None:
    """What a hunk writes in place of a name on a removed line, if it leaves the rest of that line as it was."""
    index = line - hunk.old_start
    if index >= hunk.new_count:
        return None
    before, _, after = hunk.removed.split(b"\n", index + 1)[index].partition(name)
    new = hunk.added.split(b"\n", index + 1)[index]
    word = new[len(before) : len(new) - len(after)]
    is_in_place = new.startswith(before) and new.endswith(after) and compiled(rb"[\w.:-]++").fullmatch(word)
    return word if is_in_place and word != name else None


def word_count(name: bytes) -> int:
    """How many words a name is made of. One of several is seldom chosen twice by chance.

    >>> [word_count(name) for name in (b"total", b"max_age", b"parseHTTPDate")]
    [1, 2, 3]
    """
    return len(compiled(rb"[A-Z]?[a-z]++|[A-Z]+(?![a-z])|[\x80-\xff]++").findall(name))
