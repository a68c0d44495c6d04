"""A definition that is gone, and how firmly a use of its name can be linked to it."""

from enum import Enum, auto
from posixpath import dirname
from typing import NamedTuple

from jitguard.findings.stale.modules import module_name, package_of
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.declarations import Declaration, Form

_FAMILIES = {
    **dict.fromkeys(("c", "cpp", "objective-c", "c-like", "assembly"), "c"),
    **dict.fromkeys(("javascript", "typescript", "tsx", "component"), "script"),
    **dict.fromkeys(("java", "kotlin", "scala", "groovy", "jsp"), "java"),
    **dict.fromkeys(("ruby", "erb", "haml"), "ruby"),
    **dict.fromkeys(("csharp", "razor"), "csharp"),
    **dict.fromkeys(("php", "blade"), "php"),
}


class Tie(Enum):
    """How firmly a use of a name is linked to a removed definition."""

    NONE = auto()
    LIKELY = auto()
    """It means the definition unless the tree has another of that name."""
    SURE = auto()
    """It names the definition's module or type, or is in its scope."""


def family_of(language: str) -> str:
    """One name for the languages that can use each other's definitions."""
    return _FAMILIES.get(language, language)


class Removed(NamedTuple):
    """A definition that a parse has shown to be gone."""

    name: bytes
    path: str
    new_path: str
    language: str
    declaration: Declaration
    old: bytes
    """The text of its file before the change."""
    new: bytes

    @property
    def family(self) -> str:
        return family_of(self.language)

    @property
    def clues(self) -> list[bytes]:
        """What other files call its type and its module."""
        return [clue for clue in (self.declaration.owner, module_name(self.path), self.package) if len(clue) > 1]

    @property
    def package(self) -> bytes:
        return package_of(self.old) if self.family in ("go", "java", "php", "csharp") else b""

    @property
    def inherits(self) -> bool:
        """Whether its type may get a member of the same name from another."""
        head = compiled(rb"(?s)^.*?\b(?:class|interface|struct|impl)\b").sub(b"", self.declaration.owner_head, 1)
        is_open = self.family in ("go", "ruby", "rust") or b"partial " in self.declaration.owner_head
        return is_open or compiled(rb"\((?!object\)|\))|extends|implements|:\s*+\w|\bfor\b").search(head) is not None

    @property
    def is_final(self) -> bool:
        """Whether a definition in another file cannot take its place."""
        if self.declaration.owner:
            return bool(self.new) and not self.inherits and self.family in ("python", "script")
        return bool(self.new) and self.family in ("python", "script")

    def is_near(self, path: str, hits: list[Hit], clues: list[bytes]) -> bool:
        return dirname(path) == dirname(self.path) or any(clue in hit.text for hit in hits for clue in clues)

    def could_be(self, path: str, other: Declaration) -> bool:
        """Whether a use that seems to mean this one could mean `other`, in the file at `path`."""
        if other.form is not Form.DEFINITION:
            return False
        if self.family == "c" and path.endswith((".c", ".cpp")) and other.statement.startswith(b"static"):
            return path == self.new_path
        if self.family == "go" and not self.declaration.owner:
            return not other.owner and dirname(path) in (dirname(self.path), dirname(self.new_path))
        is_flat = self.family in ("ruby", "java", "csharp", "rust") or self.language == "cpp"
        return is_flat or bool(other.owner) == bool(self.declaration.owner) or other.statement.startswith(b"#")


def is_override(removed: Removed) -> bool:
    """Whether the definition replaced an inherited one, which takes its place again."""
    declaration = removed.declaration
    lines = removed.old.split(b"\n")
    text = b"\n".join(lines[max(0, declaration.line - 1) : declaration.line + 1]) + declaration.statement
    calls_inherited = compiled(rb"(?:super(?:\([^)]*+\))?\.|parent::|base\.)%s\b" % removed.name).search(removed.old)
    is_trait_method = removed.family == "rust" and b" for " in declaration.owner_head
    return is_trait_method or bool(calls_inherited or compiled(rb"\b[Oo]verride\b").search(text))
