"""The rules of every language, by its name. Nothing is built or compiled until a language is met."""

from collections.abc import Callable
from functools import cache, partial

from jitguard.syntax.lexing import scripts, web
from jitguard.syntax.lexing.rules import (
    CHARACTER,
    DASHES,
    DOUBLE,
    ESCAPE,
    HASH,
    LONG_DOUBLE,
    LONG_SINGLE,
    RAW_DOUBLE,
    RAW_SINGLE,
    RAW_TRIPLE,
    SINGLE,
    SLASHES,
    STARS,
    TRIPLE,
    WORD_HASH,
    Mode,
    Role,
    TokenRule,
    code,
    comment,
    fill,
    formatted,
    interpolated,
    leading,
    line_comment,
    nested,
    nested_comment,
    quoted,
    string,
    until,
)


@cache
def mode_of(name: str) -> Mode:
    """The mode in which a file of a language starts."""
    return next(build for names, build in _BUILDERS.items() if name in names.split())()


def _code(*rules: TokenRule) -> Mode:
    return Mode(Role.CODE, *rules)


def _nested_stars() -> list[TokenRule]:
    flat = comment(r"/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/")
    return [SLASHES, flat, nested_comment(r"/\*", r"\*/")]


def _c() -> Mode:
    return _code(
        comment(r"//[^\n]*+(?:(?<=\\)\n[^\n]*+)*+"),
        STARS,
        TokenRule(r'"(?<=R")[^\s()\\"]{0,16}\(', Role.STRING, whole=r'"([^(]*+)\(.*?(?:\)\1"|\Z)'),
        DOUBLE,
        code(r"'(?<=[0-9a-fA-F]')(?<!u8')(?<!case')(?=[0-9a-fA-F])"),  # 1'000'000
        string(r"'(?:[^'\\\n]|\\[^\n]){1,12}'"),
    )


def _csharp() -> Mode:
    return _code(
        SLASHES,
        STARS,
        string(r'"(?:(?<=@")|(?<=@\$"))[^"]*+(?:""[^"]*+)*+"?'),
        TokenRule('"""', Role.STRING, whole=r'("++).*?(?:(?<!")\1|\Z)'),
        formatted('"', r'(?<=\$")'),
        DOUBLE,
        CHARACTER,
        code(r"#(?:region|error|warning)\b[^\n]*+"),
    )


def _rust() -> Mode:
    return _code(
        *_nested_stars(),
        string(r'"(?:(?<=\br")|(?<=\b[bc]r"))' + until('"')),
        TokenRule(r'#(?<=r#)#*+"', Role.STRING, whole=r'(#++)".*?(?:"\1|\Z)'),
        LONG_DOUBLE,
        CHARACTER,
    )


def _kotlin() -> Mode:
    inside = _code()
    strings = [RAW_TRIPLE, *interpolated('"', r"\$\{", inside, one_line=True), CHARACTER, code(r"`[^`\n]*+`")]
    return fill(inside, [*_nested_stars(), *strings])


def _scala() -> Mode:
    inside = _code()
    plain = string(r'"(?<!\w")' + until('"', escapes=True, one_line=True))
    strings = [RAW_TRIPLE, plain, *interpolated('"', r"\$\{", inside, one_line=True), CHARACTER]
    return fill(inside, [*_nested_stars(), *strings])


def _swift() -> Mode:
    inside = _code()
    raw = TokenRule(r'#(?<!##)#*+["/]', Role.STRING, whole=r'(#++)("""|"|/).*?(?:\2\1|\Z)')
    return fill(inside, [*_nested_stars(), raw, TRIPLE, *interpolated('"', r"\\\(", inside, one_line=True)], "()")


def _dart() -> Mode:
    inside, rules = _code(), _nested_stars()
    for quote in "'\"":
        rules += [
            string(rf"{quote}(?<=\br.){quote * 2}" + until(quote * 3)),
            string(rf"{quote}(?<=\br.)" + until(quote, one_line=True)),
            *interpolated(quote * 3, r"\$\{", inside),
            *interpolated(quote, r"\$\{", inside, one_line=True),
        ]
    return fill(inside, rules)


def _groovy() -> Mode:
    inside = _code()
    strings = [TRIPLE, string(quoted("'''")), SINGLE, *interpolated('"', r"\$\{", inside, one_line=True)]
    return fill(inside, [SLASHES, STARS, web.REGEX, line_comment("#(?<!.#)!"), *strings])


def _terraform() -> Mode:
    inside = _code()
    strings = interpolated('"', r"\$(?<!\$\$)\{", inside, one_line=True)
    return fill(inside, [HASH, SLASHES, STARS, TokenRule(r"<<-?[A-Za-z_][\w-]*+", Role.HEREDOC), *strings])


def _nix() -> Mode:
    inside = _code()
    indented = interpolated("''", r"\$\{", inside, escapes=False)[0]
    assert indented.enters
    indented.enters.rules.insert(0, string(r"''['$\\]"))
    return fill(inside, [HASH, STARS, indented, *interpolated('"', r"\$\{", inside)])


def _lua() -> Mode:
    long = r"-*+\[(=*+)\[.*?(?:\]\1\]|\Z)"
    return _code(
        TokenRule(r"--\[=*+\[", Role.COMMENT, whole=long),
        DASHES,
        TokenRule(r"\[=*+\[", Role.STRING, whole=long),
        *(TokenRule(quoted(quote, one_line=True), Role.QUOTED) for quote in "\"'"),
    )


def _haskell() -> Mode:
    # Dashes among other symbols, as in -->, are an operator.
    dashes = line_comment(r"-(?<![-!#$%&*+./<=>?@^|~:]-)-++(?![!#$%&*+./<=>?@^~:])")
    block = TokenRule(r"\{-(?!#)", Role.COMMENT, nested(r"\{-", r"-\}"))
    return _code(dashes, block, TRIPLE, DOUBLE, CHARACTER)


def _ocaml() -> Mode:
    block = TokenRule(r"\(\*", Role.COMMENT, nested(r"\(\*", r"\*\)", Role.COMMENT, comment(r'"[^"\n]{0,80}"')))
    raw = TokenRule(r"\{[a-z_]*+\|", Role.STRING, whole=r"\{(\w*+)\|.*?(?:\|\1\}|\Z)")
    return _code(block, raw, LONG_DOUBLE, CHARACTER)


def _powershell() -> Mode:
    here = [string(f"@{quote}\n" + until(f"\n{quote}@")) for quote in "\"'"]
    double = string(r'"(?:[^"`]++|`.?)*+"?')
    return _code(comment("<#" + until("#>")), WORD_HASH, code(r"`[^\n]"), *here, double, RAW_SINGLE)


_LINE_DOUBLE = string(quoted('"', escapes=False, one_line=True))
_LINE_SINGLE = string(quoted("'", escapes=False, one_line=True))
_REM = line_comment(r"(?<![^\n])[ \t]*+(?:@?(?i:rem)\b|::)")

_BUILDERS: dict[str, Callable[[], Mode]] = {
    "python starlark mojo": scripts.python,
    "javascript tsx": partial(web.script, has_jsx=True),
    "typescript": partial(web.script, has_jsx=False),
    "java": lambda: _code(SLASHES, STARS, TRIPLE, DOUBLE, CHARACTER),
    "go": lambda: _code(code(r"//go:[^\n]*+"), SLASHES, STARS, DOUBLE, CHARACTER, string(quoted("`", escapes=False))),
    "rust": _rust,
    "c cpp objective-c": _c,
    "csharp": _csharp,
    "ruby crystal": scripts.ruby,
    "php": web.php_page,
    "php-code": web.php,
    "kotlin": _kotlin,
    "scala": _scala,
    "swift": _swift,
    "dart": _dart,
    "groovy": _groovy,
    "shell": scripts.shell,
    "perl": scripts.perl,
    "elixir": scripts.elixir,
    "terraform": _terraform,
    "nix": _nix,
    "lua": _lua,
    "haskell elm": _haskell,
    "ocaml": _ocaml,
    "powershell": _powershell,
    "c-like verilog": lambda: _code(SLASHES, STARS, DOUBLE, CHARACTER),
    "solidity apex": lambda: _code(SLASHES, STARS, DOUBLE, SINGLE),
    "d": lambda: _code(
        SLASHES, STARS, nested_comment(r"/\+", r"\+/"), LONG_DOUBLE, CHARACTER, string("`" + until("`"))
    ),
    "zig": lambda: _code(SLASHES, string(r"\\\\[^\n]*+"), DOUBLE, CHARACTER),
    "gleam": lambda: _code(SLASHES, LONG_DOUBLE),
    "fish": lambda: _code(WORD_HASH, ESCAPE, LONG_DOUBLE, LONG_SINGLE),
    "awk": lambda: _code(HASH, DOUBLE, web.REGEX),
    "script tcl": lambda: _code(WORD_HASH, ESCAPE, DOUBLE),
    "batch": lambda: _code(_REM, _LINE_DOUBLE),
    "r": lambda: _code(HASH, LONG_DOUBLE, LONG_SINGLE, code(r"`[^`\n]*+`")),
    "julia": lambda: _code(
        nested_comment("#=", "=#"), HASH, comment(leading('"') + '""' + until('"""')), TRIPLE, LONG_DOUBLE, CHARACTER
    ),
    "matlab": lambda: _code(
        comment("%\\{\n" + until("%}")),
        line_comment("%"),
        _LINE_DOUBLE,
        string(r"'(?<![\w)\]}.']')(?:[^'\n]++|'')*+'?"),
    ),
    "nim": lambda: _code(nested_comment(r"#\[", r"\]#"), HASH, RAW_TRIPLE, DOUBLE, CHARACTER),
    "coffeescript": lambda: _code(
        comment("###(?!#)" + until("###")), HASH, TRIPLE, string(quoted("'''")), DOUBLE, SINGLE, web.REGEX
    ),
    "gdscript": lambda: _code(HASH, TRIPLE, DOUBLE, SINGLE),
    # Dialects differ on backslashes, so one escapes a quote only where a word goes on after it.
    "sql": lambda: _code(DASHES, code(r"/\*[!+]"), STARS, string(r"'(?:[^'\\]++|\\'(?=\w)|\\\\?)*+'?"), _LINE_DOUBLE),
    "ada vhdl": lambda: _code(DASHES, _LINE_DOUBLE, string(r"'[^\n]'")),
    "erlang": lambda: _code(line_comment("%"), code(r"\$\\?[^\n]"), TRIPLE, LONG_DOUBLE, SINGLE),
    "clojure": lambda: _code(line_comment(";"), ESCAPE, LONG_DOUBLE),
    "lisp": lambda: _code(line_comment(";"), nested_comment(r"#\|", r"\|#"), ESCAPE, LONG_DOUBLE),
    "assembly": lambda: _code(line_comment(";"), DOUBLE, CHARACTER),
    "fsharp": lambda: _code(
        SLASHES,
        nested_comment(r"\(\*(?!\))", r"\*\)"),
        RAW_TRIPLE,
        string("@" + RAW_DOUBLE.pattern),
        LONG_DOUBLE,
        CHARACTER,
    ),
    "pascal": lambda: _code(SLASHES, comment(r"\{(?!\$)" + until("}")), comment(r"\(\*" + until("*)")), _LINE_SINGLE),
    "fortran": lambda: _code(line_comment(r"!(?!\$)"), _LINE_DOUBLE, _LINE_SINGLE),
    "cobol": lambda: _code(line_comment(r"\*(?:>|(?<=\n[^\n]{6}\*))"), _LINE_DOUBLE, _LINE_SINGLE),
    "basic": lambda: _code(line_comment("'"), _REM, _LINE_DOUBLE),
    "vim": lambda: _code(line_comment(r'(?<![^\n])[ \t]*+"'), DOUBLE, _LINE_SINGLE),
    "component": web.component,
    "razor": web.razor,
    "blade": web.blade,
    "erb eex": partial(web.percent_template, "#"),
    "ejs jsp": partial(web.percent_template, "//"),
    "jinja liquid": web.brace_template,
    "go-template handlebars": web.mustache_template,
    "haml pug": web.outline_template,
    "plain": lambda: _code(DOUBLE),
}
