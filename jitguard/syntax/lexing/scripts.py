"""The rules of Python, Ruby, Perl, Elixir and the shell."""

import re

from jitguard.syntax.lexing.rules import (
    ESCAPE,
    HASH,
    LONG_DOUBLE,
    LONG_SINGLE,
    RAW_SINGLE,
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
    leave,
    nested,
    quoted,
    string,
    until,
)

_BRACKETS = ("()", "[]", "{}", "<>")
_ESCAPED = string(r"\\.")
_QUOTED_NAME = r"""'[^'\n]{1,80}'|"[^"\n]{1,80}["]"""
# An underscore is too common a character to start a rule with.
_DATA = string(r"E(?<=\n__E)ND__\n.*+")


def python() -> Mode:
    rules = [HASH]
    for quote in "\"'":
        is_formatted = "(?:(?<=[fF].)(?<!\\w..)|(?<=[fF][rR].|[rR][fF].))"
        # Only an f-string with a quote in a hole differs from a plain string.
        has_inner_quote = rf"(?=(?:[^{quote}{{\n]++|\{{[^{quote}}}\n]*+\}})*+\{{)"
        rules += [
            TokenRule(quoted(quote * 3), Role.MAYBE_DOCSTRING),
            formatted(quote, is_formatted + has_inner_quote),
            TokenRule(quoted(quote, one_line=True), Role.MAYBE_DOCSTRING),
        ]
    return Mode(Role.CODE, *rules)


def _bracketed(prefix: str, *others: TokenRule) -> list[TokenRule]:
    """Strings such as %w(a (b)), which end at the bracket that matches their first."""
    pairs = [tuple(map(re.escape, pair)) for pair in _BRACKETS]
    return [
        TokenRule(prefix + opener, Role.STRING, nested(opener, closer, Role.STRING, _ESCAPED, *others))
        for opener, closer in pairs
    ]


def _delimited(opener: str, parts: int = 1) -> TokenRule:
    """A string such as %q|a| or s/a/b/, in which the last character of `opener` ends each part."""
    return TokenRule(opener, Role.STRING, whole=r"[%~]?[A-Za-z]*+(.)" + r"(?:\\.|(?!\1).)*+.?" * parts)


def _slashed(keywords: str) -> str:
    """A pattern for a slash that opens a regular expression and does not divide."""
    after_keyword = "|".join(rf"(?<=\b{word} /)" for word in keywords.split())
    after_operator = r"""(?<![\w)\]}"'`:.$]/)(?<![\w)\]}"'`?] /)(?:(?![ =])|(?<=[(,]/)|(?<=[(,=~] /))"""
    return rf"/(?:{after_operator}|(?<=[\w?] /)(?![\s=])(?<!def /)(?=[^/\n]*+/)|{after_keyword})"


def ruby() -> Mode:
    inside = Mode(Role.CODE)
    hole = TokenRule(r"#\{", Role.CODE, inside)
    percent = r"""%(?<![\w)\]}"':.]%)(?<!def %)"""
    regex = Mode(Role.STRING, _ESCAPED, hole, leave("/", Role.STRING))
    rules = [
        HASH,
        TokenRule(r"'[^'\\#]*+'", Role.QUOTED),
        TokenRule(r'"[^"\\#]*+"', Role.QUOTED),
        LONG_SINGLE,
        *interpolated('"', r"#\{", inside),
        code(r"`(?:(?<=[:.]`)|(?<=def `))"),
        string(quoted("`")),
        comment(leading("=") + r"begin\b" + until("\n=end") + r"[^\n]*+"),
        code(r"""\$["'`/]"""),
        string(r"""\?(?<![\w)\]?"']\?)(?:\\[^\n]|["'`#/%{}](?!\w))"""),
        TokenRule(rf"<<(?<![\w)\]]<<)(?:[-~]\w++|[A-Z_]\w*+|[-~]?(?:{_QUOTED_NAME}))", Role.HEREDOC),
        TokenRule(_slashed("if when unless and or"), Role.STRING, regex),
        # The brackets are told apart in a mode of their own, which most files never need to compile.
        TokenRule(percent + r"[qwis](?=[(\[{<])", Role.STRING, _then(_bracketed(""))),
        TokenRule(percent + r"[QWIrx]?(?=[(\[{<])", Role.STRING, _then(_bracketed("", hole))),
        _delimited(percent + r"""(?:[qQwWiIrsx][^\w\s]|[|!/"'^])"""),
        _DATA,
    ]
    return fill(inside, rules)


def _then(rules: list[TokenRule]) -> Mode:
    """A mode that gives way to the mode of its first token."""
    return Mode(Role.STRING, *(rule._replace(leaves=True) for rule in rules))


def perl() -> Mode:
    def operator(first: str, rest: str) -> str:
        return rf"{first}(?<![\w$@%&>{{:\\-]{first}){rest}"

    marks = r"""[/|!#'"~@%^]"""
    openers = operator("q", "[qwrx]?"), operator("m", ""), operator("s", "")
    return Mode(
        Role.CODE,
        code(r"""\$[#"'`/]"""),
        HASH,
        LONG_DOUBLE,
        LONG_SINGLE,
        comment(leading("=") + "[a-z]" + until("\n=cut") + r"[^\n]*+"),
        TokenRule(rf"<<~?(?:[A-Za-z_]\w*+|{_QUOTED_NAME})", Role.HEREDOC),
        *(TokenRule(opener + r"(?=[(\[{<])", Role.STRING, _then(_bracketed(""))) for opener in openers),
        *(_delimited(opener + marks) for opener in openers[:2]),
        *(_delimited(opener + marks, 2) for opener in (operator("s", ""), operator("t", "r"), operator("y", ""))),
        code("//"),
        string(_slashed("if unless split grep and or") + until("/", escapes=True)),
        _DATA,
    )


def elixir() -> Mode:
    inside = Mode(Role.CODE)
    rules = [
        HASH,
        comment('@(?:module|type)?doc (?:~[sS])?"""' + until('"""')),
        code(r"\?(?<!\w\?)\\?[^\n]"),
        *(string("~[A-Za-z]++" + quoted(quote * 3)) for quote in "\"'"),
        *(string(f"~[A-Za-z]++{re.escape(pair[0])}" + until(pair[1], escapes=True)) for pair in _BRACKETS),
        _delimited(r"""~[A-Za-z]++[/|"']"""),
        *interpolated('"""', r"#\{", inside),
        *interpolated('"', r"#\{", inside),
        LONG_SINGLE,
    ]
    return fill(inside, rules)


def shell() -> Mode:
    inside = Mode(Role.CODE)
    rules = [
        WORD_HASH,
        ESCAPE,
        string(r"'(?<=\$')" + until("'", escapes=True)),
        RAW_SINGLE,
        *interpolated('"', r"\$\(", inside),
        code("<<<"),
        # Within arithmetic, '<<' shifts. Within a parameter, '#' removes a prefix.
        code(r"\(\([^()\n]*+\)\)"),
        code(r"""\$\{[^{}"'\n]*+\}"""),
        TokenRule(rf"<<-?[ \t]*+(?:\\?[A-Za-z_][\w.-]*+|{_QUOTED_NAME})", Role.HEREDOC),
    ]
    return fill(inside, rules, "()")
