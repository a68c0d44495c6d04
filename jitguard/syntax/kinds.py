"""A file's kind, from its path, its content and its revision's attributes. Only production source is scored."""

from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from jitguard.settings import PathSettings
from jitguard.syntax import content
from jitguard.syntax.attributes import Marks
from jitguard.syntax.code import Code
from jitguard.syntax.conventions import Convention, PathNames
from jitguard.syntax.languages import language_of
from jitguard.syntax.patterns import path_matcher


class FileKind(StrEnum):
    """What a file is for. Only production source is scored."""

    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    GENERATED = "generated"
    VENDORED = "vendored"
    EXCLUDED = "excluded"
    OTHER = "other"

    @property
    def is_written_here(self) -> bool:
        """False for files that nobody in this repository writes or reviews."""
        return self not in (FileKind.GENERATED, FileKind.VENDORED, FileKind.EXCLUDED)


class Sorting(NamedTuple):
    """A file's kind, and why it has it."""

    kind: FileKind
    cause: str = ""
    is_doubtful: bool = False
    """Whether it may well be production code all the same."""
    is_self_declared: bool = False
    """Whether only its own text keeps it from being source."""


SOURCE = Sorting(FileKind.SOURCE)
_NO_CODE = Sorting(FileKind.OTHER, "it is not in a programming language that jitguard knows")
_BINARY = Sorting(FileKind.OTHER, "it is binary")
_MARKED_KINDS = {"vendored": FileKind.VENDORED, "generated": FileKind.GENERATED, "documentation": FileKind.DOCS}
_NEVER_SCRIPTS = frozenset(
    "md rst txt adoc html htm xml json yml yaml toml ini cfg properties csv css scss po pot svg png jpg gif "
    "jar zip gz class pdf".split()
)
_names_of = lru_cache(4096)(PathNames)


class Sorter:
    """Sorts files under the `[paths]` settings."""

    def __init__(self, settings: PathSettings) -> None:
        self._is_excluded = path_matcher(settings.exclude)
        self._is_test = path_matcher(settings.tests)
        self._is_source = path_matcher(settings.source)

    def sort(self, path: str, marks: Callable[[str], Marks], text: Callable[[], bytes]) -> Sorting:
        """A file's kind and its cause.

        Attributes and text are asked for only where they can change the answer, as reading them takes time.
        """
        if self._is_excluded(path):
            return Sorting(FileKind.EXCLUDED, "`paths.exclude` names it")
        if self._is_test(path):
            return Sorting(FileKind.TEST, "`paths.tests` names it")
        if self._is_source(path):
            return _not_text(path, text()) or SOURCE
        names, marked = _names_of(path), marks(path)
        for mark, kind in _MARKED_KINDS.items():
            if marked.get(mark):
                return Sorting(kind, f"it has the attribute linguist-{mark}")
        if marked.get("vendored") is None and (convention := names.vendored):
            return _by_convention(FileKind.VENDORED, convention)
        if marked.get("generated") is None and (convention := names.generated):
            return _by_convention(FileKind.GENERATED, convention)
        if (convention := names.test_if_code) and convention.is_sure:
            return _by_convention(FileKind.TEST, convention)
        is_code = path.rpartition(".")[2].lower() not in _NEVER_SCRIPTS and language_of(path, text()) is not None
        convention = names.test_if_code if is_code else names.test(is_code=False)
        if convention and (convention.is_sure or content.looks_like_a_test(text())):
            return Sorting(FileKind.TEST, convention.cause)
        if names.is_build_file:
            return Sorting(FileKind.OTHER, "it is a build file")
        if marked.get("documentation") is None and (convention := names.docs(is_code=is_code)):
            return _by_convention(FileKind.DOCS, convention)
        if not is_code:
            return _NO_CODE
        return _not_text(path, text()) or (marked.get("generated") is None and _by_program(path, text())) or SOURCE


def kind_by_path(path: str) -> FileKind:
    """The likely kind of a file of which nothing but the path is known."""
    return Sorter(PathSettings()).sort(path, lambda _: {}, lambda: b"").kind


def _by_convention(kind: FileKind, convention: Convention) -> Sorting:
    return Sorting(kind, convention.cause, is_doubtful=not convention.is_sure)


def _not_text(path: str, text: bytes) -> Sorting | None:
    if content.is_lfs_pointer(text):
        return Sorting(FileKind.OTHER, "it is a Git LFS pointer")
    is_binary = content.is_binary_data(text) if language_of(path) else b"\0" in text
    return _BINARY if is_binary else None


def _by_program(path: str, text: bytes) -> Sorting | None:
    code = Code.of(path, text)
    if content.has_generated_notice(code):
        return Sorting(FileKind.GENERATED, "its opening comment says that it is generated", is_self_declared=True)
    return Sorting(FileKind.GENERATED, "it is minified", is_self_declared=True) if content.is_minified(code) else None
