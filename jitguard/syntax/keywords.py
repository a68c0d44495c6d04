"""Words that are keywords in some languages and ordinary names in others."""

import re
from collections import Counter

from jitguard.syntax.languages import Language

_SCRIPTS = "javascript typescript tsx component"
_LANGUAGES_WITH = {
    b"select": "go",
    b"go": "go",
    b"chan": "go",
    b"match": "python rust scala php ocaml fsharp",
    b"when": "ruby kotlin elixir crystal ada erlang nim coffeescript lisp clojure",
    b"unless": "ruby erb haml liquid handlebars perl elixir eex crystal coffeescript lisp",
    b"guard": "swift",
    b"elif": "python notebook starlark mojo shell c cpp objective-c csharp nim fsharp gdscript jinja",
    b"elsif": "ruby erb haml liquid perl crystal ada vhdl sql",
    b"switch": f"java c cpp csharp go php swift groovy dart objective-c zig r powershell d c-like razor {_SCRIPTS}",
    b"loop": "rust ruby sql ada",
    b"until": "ruby perl shell lua pascal crystal",
    b"defer": "go swift zig",
    b"def": "python notebook starlark mojo ruby scala groovy elixir crystal",
    b"func": "go swift gdscript",
    b"fn": "rust php zig elixir",
    b"impl": "rust",
    b"pub": "rust zig",
}
_USES = {
    # Soft keywords, and words that a language also allows as names.
    ("python", b"match"): rb"(?m)^[ \t]*+match [^=\n][^\n]*:[ \t\r]*+$",
    ("python", b"case"): rb"(?m)^[ \t]*+case [^=\n][^\n]*:",
    ("php", b"match"): rb"(?<![\w$>:])match *\(",
    ("rust", b"for"): rb"\bfor [^{;\n]{1,200} in ",
    ("swift", b"for"): rb"(?m)(?:^|[{;:])[ \t]*+for [^{;\n]{1,200} in\b",
    ("scala", b"case"): rb"\bcase (?!class |object )",
    ("swift", b"case"): rb"\bcase [^\n]{1,200}:\s",
    ("ruby", b"loop"): rb"(?<![\w.@:])loop (?:do|\{)",
}
_LANGUAGES_WITHOUT = {b"case": "rust kotlin lua r julia", b"while": "go", b"do": "go rust python notebook"}
_NEVER_BEFORE_A_COLON = (b"if", b"for", b"while", b"case")
"""There they name an argument or a key, as in `{for: "name"}`."""
_CONTROL = (b"if", b"else", b"case", b"for", b"while", b"do", b"return", b"break", b"continue")
_DOUBTFUL = frozenset([*_LANGUAGES_WITH, *_CONTROL])
_NAME_MARKS = (b".", b"$", b"->", b"@")


def keyword_counts(words: Counter[bytes], code: bytes, language: Language) -> dict[bytes, int]:
    """`words`, which counts those of `code`, with each keyword counted only where it is one."""
    counts = dict(words)
    for word in _DOUBTFUL.intersection(words):
        if not _has_keyword(language, word):
            counts[word] = 0
        elif use := _USES.get((language.name, word)):
            counts[word] = len(re.findall(use, code))
        else:
            counts[word] -= sum(_count_as_name(mark + word, code, language) for mark in _NAME_MARKS)
            if word in _NEVER_BEFORE_A_COLON and word + b":" in code:
                counts[word] -= len(re.findall(rb"(?<![\w.$@>])" + word + b":", code))
    return counts


def _has_keyword(language: Language, word: bytes) -> bool:
    if word in _LANGUAGES_WITH:
        return language.name in _LANGUAGES_WITH[word].split()
    return language.name not in _LANGUAGES_WITHOUT.get(word, "").split()


def _count_as_name(marked: bytes, code: bytes, language: Language) -> int:
    """As in `Symbol.for` and `$case`. Templates write their own keywords as `@if`."""
    if marked not in code or (marked.startswith(b"@") and language.name != "ruby"):
        return 0
    return len(re.findall(re.escape(marked) + rb"\b", code))
