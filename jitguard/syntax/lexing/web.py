"""The rules of JavaScript and its kin, of PHP, and of templates."""

import re

from jitguard.syntax.lexing.rules import (
    DOUBLE,
    LONG_DOUBLE,
    LONG_SINGLE,
    SLASHES,
    STARS,
    Mode,
    Role,
    TokenRule,
    code,
    comment,
    fill,
    interpolated,
    leading,
    leave,
    line_comment,
    nested,
    quoted,
    string,
    until,
)

_HTML_COMMENT = comment("<!--" + until("-->"))


def _opening_a_value(character: str) -> str:
    """A pattern for a character that stands where a value starts, and so is no operator."""
    keywords = "|".join(rf"(?<=\b{words} .)" for words in ("return", "(?:yield|await)", "case", "default"))
    return rf"""{character}(?:(?<![\w$)\]}}"'`<].)(?<![\w$)\]"'`] .)(?<!\+\+.|--.)|(?<=\breturn.)|{keywords})"""


REGEX = string(
    _opening_a_value("/")
    + r"(?:(?![\s>])|(?<=[(,]/)|(?<=[(,=:] /))(?:[^/\\\[\n]++|\\[^\n]|\[(?:[^\]\\\n]++|\\[^\n])*+)*+/?"
)


def script(*, has_jsx: bool) -> Mode:
    return _script_modes(has_jsx)[0]


def _script_modes(has_jsx: bool) -> tuple[Mode, Mode]:
    """The modes of the top level and of code in braces."""
    inside = Mode(Role.CODE)
    rules = [
        *(TokenRule(quoted(quote, one_line=True), Role.QUOTED) for quote in "'\""),
        SLASHES,
        STARS,
        REGEX,
        TokenRule(r"`[^`\\$\n]*+`", Role.QUOTED),
        *interpolated("`", r"\$\{", inside),
        line_comment("#(?<!.#)!"),
    ]
    if has_jsx:
        # Type parameters, as in <T,>(a: T) and <T>(a: T), open no element.
        element = r"(?=[A-Za-z_>])(?!\w++ *+(?:[,=]|: |extends )|[A-Z]\w*+>\()"
        rules.append(TokenRule(_opening_a_value("<") + element, Role.CODE, _jsx_tag(inside)))
    return fill(inside, rules), inside


def _jsx_tag(inside: Mode) -> Mode:
    braces = [code(r"\{[\w .,()]*+\}"), TokenRule(r"\{", Role.CODE, inside)]
    children = Mode(Role.MARKUP, comment(r"\{/\*" + until("*/") + r"\}"), *braces, leave(r"</[\w.:-]*+>?"))
    tag = Mode(
        Role.CODE,
        *(TokenRule(quoted(quote, escapes=False), Role.QUOTED) for quote in "\"'"),
        *braces,
        leave("/>"),
        TokenRule(">", Role.CODE, children, leaves=True),
        TokenRule("<", Role.CODE, nested("<", ">", Role.CODE, code("=>"))),
        SLASHES,
        STARS,
        # No tag holds these, so the '<' was an operator after all.
        leave(";"),
        leave(r"\)"),
    )
    children.rules.append(TokenRule("<", Role.CODE, tag))
    return tag


def component() -> Mode:
    """The mode of a Vue, Svelte or Astro file."""
    top, inside = _script_modes(has_jsx=True)
    style = Mode(Role.MARKUP, STARS, leave("</style", Role.MARKUP))
    front = Mode(Role.CODE, leave(leading("-") + "--"), *top.rules)
    return Mode(
        Role.MARKUP,
        _HTML_COMMENT,
        TokenRule(
            r"<script\b[^<>\n]*+(?<!/)>?", Role.MARKUP, Mode(Role.CODE, leave("</script", Role.MARKUP), *top.rules)
        ),
        TokenRule(r"<style\b", Role.MARKUP, style),
        TokenRule("-(?<!.-)--", Role.CODE, front),
        *(code(rf'{mark}(?<!\S{mark})[\w:.-]++="' + until('"')) for mark in "v:@"),
        code(r"\{/\w++\}"),
        TokenRule(r"\{", Role.CODE, inside),
    )


def php() -> Mode:
    """The mode inside PHP's tags."""
    rest_of_line = r"[^\n?]*+(?:\?(?!>)[^\n?]*+)*+"
    hole = r"""\{\$(?:[^}"'\n]++|"\w*+"|'[^'"\n]*+')*+"""
    return Mode(
        Role.CODE,
        TokenRule(r"'[^'\\$]*+'", Role.QUOTED),
        TokenRule(r'"[^"\\$]*+"', Role.QUOTED),
        LONG_SINGLE,
        string(rf'"(?:[^"\\{{]++|\\.?|{hole}|\{{)*+"?'),
        comment("//" + rest_of_line),
        STARS,
        comment(r"#(?!\[)" + rest_of_line),
        string(quoted("`")),
        TokenRule(r"""<<<[ \t]*+["']?\w++["']?""", Role.INLINE_HEREDOC),
        leave(r"\?>"),
    )


def php_page() -> Mode:
    return Mode(Role.MARKUP, TokenRule(r"<\?(?!xml)", Role.CODE, php()), line_comment("#(?<!.#)!"))


def _tag(opener: str, closer: str, line_opener: str = "") -> TokenRule:
    """A template's tag. Its closer ends it even within a string or a comment."""
    end = re.escape(closer)
    mode = Mode(Role.CODE, leave(end), STARS._replace(pattern=rf"/\*(?:(?!\*/|{end}).)*+(?:\*/)?"))
    mode.rules += [string(rf"{quote}(?:\\[^\n]|(?!{end})[^{quote}\n])*+{quote}?") for quote in "\"'"]
    if line_opener:
        mode.rules.append(comment(rf"{line_opener}(?:(?!{end})[^\n])*+"))
    return TokenRule(opener, Role.CODE, mode)


def percent_template(line_opener: str) -> Mode:
    """The mode of ERB, EJS, EEx and JSP, whose languages open a comment with `line_opener`."""
    comments = comment("<%#" + until("%>")), comment("<%!?--" + until("--%>"))
    return Mode(Role.MARKUP, *comments, _tag("<%(?!%)", "%>", line_opener), _tag(r"\$\{", "}"))


def brace_template() -> Mode:
    """The mode of Jinja, Twig, Nunjucks and Liquid."""
    block = comment(r"\{%-? *+comment\b.*?(?:endcomment *+-?%\}|\Z)")
    # In a template of a shell script, ${#list} is a length.
    return Mode(Role.MARKUP, comment(r"\{(?<!\$\{)#" + until("#}")), block, _tag(r"\{%", "%}"), _tag(r"\{\{", "}}"))


def mustache_template() -> Mode:
    """The mode of Go's templates, and of Handlebars."""
    comments = r"\{\{!--" + until("--}}"), r"\{\{!" + until("}}"), r"\{\{(?:- )?/\*" + until("*/") + r"(?: -)?\}?\}?"
    return Mode(Role.MARKUP, *map(comment, comments), _tag(r"\{\{", "}}"))


def blade() -> Mode:
    return Mode(
        Role.MARKUP,
        comment(r"\{\{--" + until("--}}")),
        _tag(r"\{\{", "}}"),
        _tag(r"\{!!", "!!}"),
        _tag(r"@php\b(?! *+\()", "@endphp", "//"),
        TokenRule(r"@(?<!\w@)\w++ ?\(", Role.CODE, nested(r"\(", r"\)", Role.CODE, LONG_SINGLE, LONG_DOUBLE)),
        code(r"@(?<!\w@)\w++"),
        *php_page().rules,
    )


def razor() -> Mode:
    """The mode of Razor: C#, in which a tag makes the rest of its line markup."""
    razor_comment = comment(r"@\*" + until("*@"))
    markup = Mode(
        Role.MARKUP,
        razor_comment,
        TokenRule(r"@(?<!\w@)[\w.]*+ ?\(", Role.CODE, nested(r"\(", r"\)", Role.CODE, DOUBLE)),
        code(r"@(?<!\w@)[\w.]++"),
        leave("\n"),
    )
    return Mode(
        Role.CODE,
        razor_comment,
        _HTML_COMMENT,
        TokenRule(r"<(?<!\w<)[A-Za-z/!]", Role.MARKUP, markup),
        line_comment(r"/(?<![^\s;]/)/"),
        comment(r"/(?<![^\s;]/)\*" + until("*/")),
        DOUBLE,
    )


def outline_template() -> Mode:
    """The mode of Haml, Slim and Pug. A comment takes in the lines indented below it."""
    below = r"([ \t]*+)[^\n]*+(?:\n(?:[ \t]*+\n)*+\1[ \t][^\n]*+)*"
    logic = r"(?:[-=]|(?:if|else|unless|each|for|while|case|when)\b)"
    return Mode(
        Role.CODE,
        TokenRule(r"(?<![^\n])[ \t]*+(?:-#|/)", Role.COMMENT, whole=below),
        TokenRule(logic, Role.CODE, Mode(Role.CODE, DOUBLE, string(quoted("'", one_line=True)), leave("\n"))),
        TokenRule(r"[^\s][^\n]*+", Role.MARKUP),
    )
