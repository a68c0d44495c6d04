"""The languages whose refactorings are detected: a grammar, and queries for what it declares.

A file in `queries/` has two parts. The first captures each `@type`, `@function` or `@field` with its
`@name`, and where needed its `@body`, the `@owner` of a method written outside its type, the `@supers` of a
type, and the file's `@package`. An `@attribute` is a field that a method creates by assigning to it. A `@literal`
is an object that is a type only if it has methods. The second part, after `; locals`, captures each `@parameter`
and `@variable`.
"""

import os
from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple

lazy import tree_sitter
lazy from tree_sitter import Query, Range, Tree

from jitguard.syntax.languages import language_of

_BRACE = rb"\n([ \t]{0,8}+)\}[;,)]*+\r?(?=\n())"
_END = rb"\n([ \t]{0,8}+)end\r?(?=\n())"
_DEF = rb"\n(?=([ \t]{0,8}+)(?:(?:def|class|async def) |\Z)|(?<=\n\n)(?:if|for|try|while|with)\b)()"


class Grammar(NamedTuple):
    """Where to find a language's tree-sitter grammar, and the queries for what it declares."""

    module: str
    queries: str
    """Names of files in `queries/`."""
    loader: str = "language"
    seam: bytes = _BRACE
    """Captures the indentation at a point between two declarations, and then that point."""
    nests: bool = True
    """Whether a function declared inside another counts on its own. Methods of anonymous classes do not."""


_CPP = Grammar("tree_sitter_cpp", "c cpp")
GRAMMARS = {
    "java": Grammar("tree_sitter_java", "java", nests=False),
    "python": Grammar("tree_sitter_python", "python", seam=_DEF),
    "javascript": Grammar("tree_sitter_javascript", "script javascript"),
    "typescript": Grammar("tree_sitter_typescript", "script typescript", "language_typescript"),
    "tsx": Grammar("tree_sitter_typescript", "script typescript", "language_tsx"),
    "go": Grammar("tree_sitter_go", "go"),
    "rust": Grammar("tree_sitter_rust", "rust"),
    "c": Grammar("tree_sitter_c", "c"),
    "cpp": _CPP,
    "csharp": Grammar("tree_sitter_c_sharp", "csharp"),
    "ruby": Grammar("tree_sitter_ruby", "ruby", seam=_END),
    "php": Grammar("tree_sitter_php", "php", "language_php"),
}


def has_grammar(path: str, text: bytes = b"") -> bool:
    language = language_of(path, text)
    return language is not None and language.name in GRAMMARS


def may_have_grammar(path: str) -> bool:
    """Whether a file's name leaves it possible that a grammar reads it, whatever its first line says."""
    return has_grammar(path, b"#!python")


def grammar_of(path: str, text: bytes) -> Grammar:
    language = language_of(path, text)
    assert language is not None
    is_cpp_header = path.endswith(".h") and (b"\nclass " in text or b"\nnamespace " in text or b"public:" in text)
    return _CPP if is_cpp_header else GRAMMARS[language.name]


class LoadedGrammar:
    """A grammar, loaded. Each query is compiled on first use, which can take longer than many parses."""

    def __init__(self, grammar: Grammar) -> None:
        self._language = tree_sitter.Language(getattr(import_module(grammar.module), grammar.loader)())
        self._parser = tree_sitter.Parser(self._language)
        self._names = grammar.queries.split()

    def parse(self, text: bytes, parts: list[Range]) -> Tree:
        self._parser.included_ranges = parts
        return self._parser.parse(text)

    @cached_property
    def definitions(self) -> Query:
        return self._query(0)

    @cached_property
    def locals(self) -> Query:
        return self._query(1)

    def _query(self, part: int) -> Query:
        source = ""
        for name in self._names:
            with open(os.path.join(os.path.dirname(__file__), "queries", f"{name}.scm"), encoding="utf-8") as stream:
                source += stream.read().split("; locals")[part]
        return Query(self._language, source)


load_grammar = cache(LoadedGrammar)
