"""The languages that jitguard knows as source code, and which of them a file is in."""

from typing import NamedTuple

HEAD_BYTES = 200
"""How much of a file's start `language_of` looks at."""
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Language(NamedTuple):
    """A programming language, and how to recognise its files."""

    name: str
    """Also the key of its rules in `lexing/catalogue.py`."""
    suffixes: str
    interpreters: str = ""
    """The programs that a script's first line may name, without their versions."""
    indented: bool = False
    """Whether indentation carries meaning."""


SHELL = Language("shell", "sh bash zsh ksh bats ebuild eclass", "sh bash zsh ksh dash ash mksh bats busybox openrc-run")
NOTEBOOK = Language("notebook", "ipynb", indented=True)
PLAIN = Language("plain", "")
"""For files that the settings call source though their language is unknown."""

LANGUAGES = (
    Language("java", "java aj", "java jbang"),
    Language("python", "py pyx pyw pxd pxi", "python pypy uv pipx", indented=True),
    Language("javascript", "js jsx mjs cjs", "node nodejs zx gjs"),
    Language("typescript", "ts mts cts", "deno bun ts-node tsx"),
    Language("tsx", "tsx"),
    Language("go", "go"),
    Language("rust", "rs", "rust-script cargo"),
    Language("c", "c h"),
    Language("cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp tpp tcc inl cppm ixx cu cuh ino"),
    Language("csharp", "cs csx"),
    Language("ruby", "rb rake ru jbuilder", "ruby jruby"),
    Language("php", "php phtml", "php"),
    Language("kotlin", "kt kts", "kotlin"),
    Language("scala", "scala sc", "scala scala-cli amm"),
    Language("swift", "swift", "swift"),
    Language("groovy", "groovy", "groovy"),
    Language("dart", "dart", "dart"),
    Language("objective-c", "m mm"),
    Language("d", "d"),
    Language("zig", "zig"),
    Language("solidity", "sol"),
    Language("apex", "apex trigger"),
    Language("verilog", "v sv svh"),
    Language("c-like", "vala glsl hlsl wgsl metal vert frag cl y l g g4 jj jjt inc s hx odin"),
    SHELL,
    Language("fish", "fish", "fish"),
    Language("awk", "awk", "awk gawk mawk nawk"),
    Language("tcl", "tcl", "tclsh wish expect"),
    Language("script", ""),
    Language("powershell", "ps1 psm1", "pwsh powershell"),
    Language("batch", "bat cmd"),
    Language("perl", "pl pm cgi", "perl"),
    Language("r", "r", "Rscript"),
    Language("julia", "jl", "julia"),
    Language("matlab", "", "octave"),
    Language("elixir", "ex exs", "elixir"),
    Language("erlang", "erl hrl", "escript"),
    Language("gleam", "gleam"),
    Language("crystal", "cr", "crystal"),
    Language("nim", "nim", indented=True),
    Language("coffeescript", "coffee", "coffee", indented=True),
    Language("gdscript", "gd", indented=True),
    Language("starlark", "star", indented=True),
    Language("mojo", "mojo", indented=True),
    Language("lua", "lua luau", "lua luajit"),
    Language("vim", "vim"),
    Language("sql", "sql pls pks pkb plsql pgsql"),
    Language("haskell", "hs purs", "runhaskell runghc stack", indented=True),
    Language("elm", "elm", indented=True),
    Language("ocaml", "ml mli", "ocaml"),
    Language("fsharp", "fs fsx", indented=True),
    Language("clojure", "clj cljs cljc", "bb clojure"),
    Language("lisp", "el lisp scm rkt", "sbcl guile racket"),
    Language("assembly", "asm"),
    Language("ada", "adb ads"),
    Language("vhdl", "vhd vhdl"),
    Language("pascal", "pas dpr"),
    Language("fortran", "f f77 f90 f95 f03 f08 for"),
    Language("cobol", "cob cbl"),
    Language("basic", "vb vbs bas"),
    Language("terraform", "tf tofu hcl"),
    Language("nix", "nix"),
    NOTEBOOK,
    Language("component", "vue svelte astro"),
    Language("razor", "razor cshtml"),
    Language("blade", ""),
    Language("erb", "erb rhtml"),
    Language("eex", "eex heex leex"),
    Language("ejs", "ejs"),
    Language("jsp", "jsp jspf aspx ascx"),
    Language("jinja", "j2 jinja jinja2 twig njk"),
    Language("liquid", "liquid"),
    Language("go-template", "tmpl gotmpl gohtml tpl"),
    Language("handlebars", "hbs handlebars"),
    Language("haml", "haml slim", indented=True),
    Language("pug", "pug jade", indented=True),
)

BY_NAME = {language.name: language for language in LANGUAGES}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
_BY_INTERPRETER = {program: language for language in LANGUAGES for program in language.interpreters.split()}


def language_of(path: str, head: bytes = b"") -> Language | None:
    """The language of a file, by its name and by `head`, its first bytes."""
    name = path.rpartition("/")[2].removesuffix(".in").lower()
    suffix = name.rpartition(".")[2] if "." in name else ""
    head = head[:HEAD_BYTES].removeprefix(BYTE_ORDER_MARK)
    if suffix == "ts" and head.lstrip().startswith((b"<?xml", b"<!DOCTYPE", b"<TS ", b"<TS>")):
        return None
    if suffix == "m" and head.lstrip().startswith((b"%", b"function ", b"classdef ")):
        return BY_NAME["matlab"]
    if suffix in ("inc", "module", "install", "theme") and head.startswith(b"<?php"):
        return BY_NAME["php"]
    if name.endswith(".blade.php"):
        return BY_NAME["blade"]
    if suffix == "cgi" or suffix not in _BY_SUFFIX:
        return _language_of_script(head) or _BY_SUFFIX.get(suffix)
    # A template such as site.yml.j2 writes a file in which indentation carries meaning.
    if name.removesuffix(suffix).endswith((".yml.", ".yaml.")):
        return _BY_SUFFIX[suffix]._replace(indented=True)
    return _BY_SUFFIX[suffix]


def _language_of_script(head: bytes) -> Language | None:
    if not head.startswith(b"#!") or head.startswith(b"#!["):
        return None
    # The interpreter may follow a launcher and its options, as in "env -S VAR=1 python3.12 -u".
    words = head[2:].partition(b"\n")[0].decode("latin-1").split()
    programs = (
        word.rpartition("/")[2].removeprefix("-S").removesuffix(".exe").rstrip("0123456789.-") for word in words
    )
    return next((_BY_INTERPRETER[program] for program in programs if program in _BY_INTERPRETER), BY_NAME["script"])
