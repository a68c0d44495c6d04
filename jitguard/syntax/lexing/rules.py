"""The rules in which a language's comments and strings are described, and the pieces that languages share.

Every pattern keeps to three things, which let a reader skip most of a file with one match, in linear time:

- It starts with a literal character. What must come before it is tested by a look-behind after that character.
- If it finds no closer, it runs to the end of its line or of the text. It may fail after a long search only
  if the next rule then enters a mode that reads the same text.
- It does not look ahead past a line's end, and has no capturing group. A token that needs one uses `Rule.whole`.
"""

import re
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple


class Role(Enum):
    """What a stretch of text is."""

    CODE = auto()
    COMMENT = auto()
    STRING = auto()
    QUOTED = auto()
    """A string that means the same in any quotes."""
    MAYBE_DOCSTRING = auto()
    """As `QUOTED`, but a comment if it is a statement of its own."""
    MARKUP = auto()
    """Text that is output as it stands, and whose indentation means nothing."""
    HEREDOC = auto()
    """The opener of a string that starts on the next line, and ends at a line with only its name."""
    INLINE_HEREDOC = auto()
    """The same, where code may follow the closing name."""


class TokenRule(NamedTuple):
    """One kind of token: its pattern, its role, and the mode that it enters or leaves."""

    pattern: str
    role: Role
    enters: Mode | None = None
    leaves: bool = False
    whole: str = ""
    """The pattern of the whole token, where `pattern` only recognises its start."""
    is_shortcut: bool = False
    """Used only for skipping: it passes at once over what later rules would read in several steps."""


class Mode:
    """The rules that hold in one kind of place, in order of priority, and the role of the text between them."""

    def __init__(self, role: Role, *rules: TokenRule) -> None:
        self.role = role
        self.rules = list(rules)

    @cached_property
    def token_rules(self) -> list[TokenRule]:
        return [rule for rule in self.rules if not rule.is_shortcut]

    @cached_property
    def token(self) -> re.Pattern[bytes]:
        """Finds the next token. The number of the group that matched is that of its rule, from 1."""
        return compile_pattern("|".join(f"{rule.pattern}()" for rule in self.token_rules))

    @cached_property
    def skip(self) -> re.Pattern[bytes]:
        """Passes over text, and stops before a token that changes the state or that reaches the end given."""
        firsts = {rule.pattern[1] if rule.pattern[0] == "\\" else rule.pattern[0] for rule in self.rules}
        is_literal = not any(rule.pattern[0] in "[(" for rule in self.rules)
        plain = f"[^{re.escape(''.join(sorted(firsts)))}]*+" if is_literal else ""
        tokens = "|".join(rule.pattern + (".*+" if _needs_a_step(rule) else "") for rule in self.rules)
        return compile_pattern(rf"{plain}(?:(?>{tokens}|.)(?!\Z){plain})*+")


@cache
def compile_pattern(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode(), re.DOTALL)


def _needs_a_step(rule: TokenRule) -> bool:
    return bool(rule.enters or rule.leaves or rule.whole) or rule.role in (Role.HEREDOC, Role.INLINE_HEREDOC)


def code(pattern: str) -> TokenRule:
    return TokenRule(pattern, Role.CODE)


def comment(pattern: str) -> TokenRule:
    return TokenRule(pattern, Role.COMMENT)


def string(pattern: str) -> TokenRule:
    return TokenRule(pattern, Role.STRING)


def leave(pattern: str, role: Role = Role.CODE) -> TokenRule:
    return TokenRule(pattern, role, leaves=True)


def until(closer: str, *, escapes: bool = False, one_line: bool = False) -> str:
    """A pattern for the rest of a token, up to and with the literal `closer`."""
    first, rest = re.escape(closer[0]), re.escape(closer[1:])
    plain = "[^" + first + (r"\\" if escapes else "") + (r"\n" if one_line else "") + "]*+"
    passes = [f"{first}(?!{rest})"] * bool(rest) + [r"\\.?"] * escapes
    return plain + (f"(?:(?:{'|'.join(passes)}){plain})*+" if passes else "") + f"(?:{first}{rest})?"


def quoted(quote: str, *, escapes: bool = True, one_line: bool = False) -> str:
    return quote + until(quote, escapes=escapes, one_line=one_line)


def line_comment(opener: str) -> TokenRule:
    return comment(opener + r"[^\n]*+")


def nested(opener: str, closer: str, role: Role = Role.COMMENT, *others: TokenRule) -> Mode:
    """The inside of a pair of delimiters, in which more such pairs may stand."""
    mode = Mode(role, *others, leave(closer, role))
    mode.rules.append(TokenRule(opener, role, mode))
    return mode


def nested_comment(opener: str, closer: str) -> TokenRule:
    return TokenRule(opener, Role.COMMENT, nested(opener, closer))


def interpolated(
    quote: str, hole: str, inside: Mode, *, escapes: bool = True, one_line: bool = False
) -> list[TokenRule]:
    """The rules of a string in which the pattern `hole` opens code, which is read in the mode `inside`."""
    text = Mode(Role.STRING, TokenRule(hole, Role.CODE, inside), leave(quote, Role.STRING))
    text.rules += [string(r"\\.")] * escapes + [leave("\n")] * one_line
    opens = TokenRule(quote, Role.STRING, text)
    if len(quote) > 1:
        return [opens]
    special = re.escape(hole.removeprefix("\\")[0])
    plain = rf"[^{quote}\\{special}\n]++|(?!{hole})(?:\\{'.' * escapes}|{special})"
    if not hole.endswith("{"):
        return [string(f"{quote}(?:{plain})*+{quote}"), opens]
    simple_hole = hole + r"[\w .,()\[\]@]*+\}"
    return [TokenRule(f"{quote}(?:{simple_hole}|{plain})*+{quote}", Role.STRING, is_shortcut=True), opens]


def fill(inside: Mode, rules: list[TokenRule], brackets: str = "{}") -> Mode:
    """Give a language's rules to the mode of its strings' holes, and return the mode of its top level."""
    opener, closer = map(re.escape, brackets)
    inside.rules += [*rules, TokenRule(opener, Role.CODE, inside), leave(closer)]
    return Mode(Role.CODE, *rules)


def formatted(quote: str, prefix: str) -> TokenRule:
    """A one-line string such as f"{a["b"]:#x}". It is one token, since spaces and '#' matter in its holes."""
    hole = r"""\{(?:[^}"'\n]++|"[^"\n]*+"|'[^'\n]*+')*+"""
    return TokenRule(
        f"{quote}{prefix}", Role.QUOTED, whole=rf"{quote}(?:[^{quote}\\{{\n]++|\\[^{{]|\\|\{{\{{|{hole})*+{quote}?"
    )


def leading(character: str) -> str:
    """A pattern for a character at the very start of a line."""
    return rf"{character}(?<![^\n]{character})"


SLASHES = line_comment("//")
STARS = comment(r"/\*" + until("*/"))
HASH = line_comment("#")
DASHES = line_comment("--")
WORD_HASH = line_comment(r"#(?<![^\s;]#)")
"""Where '#' opens a comment only at the start of a word."""
DOUBLE = string(quoted('"', one_line=True))
SINGLE = string(quoted("'", one_line=True))
LONG_DOUBLE = string(quoted('"'))
LONG_SINGLE = string(quoted("'"))
RAW_DOUBLE = string(quoted('"', escapes=False))
RAW_SINGLE = string(quoted("'", escapes=False))
TRIPLE = string(quoted('"""'))
RAW_TRIPLE = string('"""' + until('"""') + '"*+')
CHARACTER = string(r"'(?:[^'\\\n]|[\xc0-\xff][\x80-\xbf]{1,3}|\\[^\n][^'\n]{0,9}+)'")
"""Short enough to leave a lifetime, a type variable or a prime alone."""
ESCAPE = code(r"\\[^\n]")
