"""The languages that jitguard knows as source code, and how each writes comments and strings."""

from typing import NamedTuple

_DOUBLE = r'"(?:[^"\\\n]++|\\.)*+"'
_SINGLE = r"'(?:[^'\\\n]++|\\.)*+'"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
_BACKTICK = r"`(?:[^`\\]++|\\.)*+`"
_TRIPLE = r'""".*?"""'
_SLASHES = r"//[^\n]*+"
_STARS = r"/\*.*?(?:\*/|\Z)"
# In a regular expression or in JSX text, as in /a\// and https://a, slashes open no comment.
_SCRIPT_COMMENTS = (r"//(?<![\\:]//)[^\n]*+", r"/\*(?<!\\/\*).*?(?:\*/|\Z)")
_HASH = r"#[^\n]*+"
_SHELL_HASH = r"#(?<![^\s;]#)[^\n]*+"
_DASHES = r"--[^\n]*+"


class Language(NamedTuple):
    name: str
    suffixes: str
    comments: tuple[str, ...] = (_SLASHES, _STARS)
    """Regular expressions, each of which starts with a literal character so that scanning is fast."""
    strings: tuple[str, ...] = (_DOUBLE, _CHARACTER)
    indented: bool = False
    """Whether indentation carries meaning."""

    @property
    def has_star_comments(self) -> bool:
        return _STARS in self.comments or self.comments == _SCRIPT_COMMENTS


_QUOTES = (_DOUBLE, _SINGLE)
_SCRIPT_QUOTES = (_DOUBLE, _SINGLE, _BACKTICK)
_BLOCK_QUOTES = (_TRIPLE, _DOUBLE, _CHARACTER)

SHELL = Language("shell", "sh bash zsh fish ksh ebuild eclass awk tcl", (_SHELL_HASH,), _QUOTES)

LANGUAGES = (
    Language("java", "java aj", strings=_BLOCK_QUOTES),
    Language("python", "py pyx pyw", (_HASH,), (_TRIPLE, r"'''.*?'''", *_QUOTES), indented=True),
    Language("javascript", "js jsx mjs cjs", _SCRIPT_COMMENTS, _SCRIPT_QUOTES),
    Language("typescript", "ts mts cts", _SCRIPT_COMMENTS, _SCRIPT_QUOTES),
    Language("tsx", "tsx", _SCRIPT_COMMENTS, _SCRIPT_QUOTES),
    Language("go", "go", (r"//(?!go:)[^\n]*+", _STARS), (_DOUBLE, _CHARACTER, r"`[^`]*+`")),
    Language("rust", "rs"),
    Language("c", "c h"),
    Language("cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp tcc inl cu cuh ino"),
    Language("csharp", "cs", strings=_BLOCK_QUOTES),
    Language("ruby", "rb rake", (r"#(?!\{)[^\n]*+", r"=(?<![^\n]=)begin\b.*?\n=end[^\n]*"), _QUOTES),
    Language("php", "php phtml", (_SLASHES, _STARS, r"#(?!\[)[^\n]*+"), _QUOTES),
    Language("kotlin", "kt", strings=_BLOCK_QUOTES),
    Language("scala", "scala", strings=_BLOCK_QUOTES),
    Language("swift", "swift", strings=_BLOCK_QUOTES),
    Language("groovy", "groovy dart", strings=(_TRIPLE, *_QUOTES)),
    Language("component", "vue svelte astro", (_SLASHES, _STARS, r"<!--.*?-->"), _SCRIPT_QUOTES),
    Language("c-like", "m mm d zig v sv sol vala glsl hlsl cl y l g g4 jj jjt inc s"),
    SHELL,
    Language("perl", "pl pm cgi", (_SHELL_HASH, r"=(?<![^\n]=)(?:pod|head\d)\b.*?\n=cut"), _QUOTES),
    Language("hash", "r ex exs cr ps1 psm1", (_HASH,), (_TRIPLE, *_QUOTES)),
    Language("julia", "jl", (r"#=.*?=#", _HASH), _BLOCK_QUOTES),
    Language("offside", "nim coffee gd", (_HASH,), (_TRIPLE, *_QUOTES), indented=True),
    Language("lua", "lua", (r"--\[\[.*?\]\]", _DASHES), _QUOTES),
    Language("sql", "sql pls", (_DASHES, _STARS), _QUOTES),
    Language("haskell", "hs elm purs", (_DASHES, r"\{-(?!#).*?-\}"), indented=True),
    Language("ada", "adb ads vhd vhdl", (_DASHES,)),
    Language("erlang", "erl hrl", (r"%[^\n]*+",)),
    Language("lisp", "clj cljs cljc el lisp scm rkt asm", (r";[^\n]*+",), (_DOUBLE,)),
    Language("ocaml", "ml mli", (r"\(\*.*?\*\)",)),
    Language("fsharp", "fs fsx", (_SLASHES, r"\(\*(?!\)).*?\*\)"), indented=True),
    Language("pascal", "pas dpr", (_SLASHES, r"\{(?!\$).*?\}", r"\(\*.*?\*\)"), (_SINGLE,)),
    Language("fortran", "f f77 f90 f95 f03 f08 for", (r"![^\n]*+",), _QUOTES),
    Language("basic", "vb bas", (r"'[^\n]*+",), (r'"[^"\n]*+"',)),
)

PLAIN = Language("plain", "", (), (_DOUBLE,))
"""For files that the settings call source though their language is unknown."""

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
BY_NAME = {language.name: language for language in LANGUAGES}
_INTERPRETERS = {"python": "python", "node": "javascript", "ruby": "ruby", "perl": "perl", "php": "php"}


def language_of(path: str, head: bytes = b"") -> Language | None:
    """The language of a file, by its name and by `head`, its first bytes (200 are enough)."""
    _, dot, suffix = path.rpartition("/")[2].removesuffix(".in").rpartition(".")
    head = head[:200].removeprefix(b"\xef\xbb\xbf")
    if dot and (language := _BY_SUFFIX.get(suffix.lower())):
        return None if suffix == "ts" and head.lstrip().startswith((b"<?xml", b"<!DOCTYPE", b"<TS ")) else language
    if not head.startswith(b"#!"):
        return None
    words = (word.rpartition("/")[2] for word in head[2:].partition(b"\n")[0].decode("latin-1").split())
    program = next((word for word in words if word != "env" and word[:1] != "-" and "=" not in word), "")
    return BY_NAME[_INTERPRETERS.get(program.rstrip("0123456789."), "shell")]
