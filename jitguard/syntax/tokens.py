"""Whether two pieces of code say the same, however they are spaced and wrapped."""

from jitguard.syntax.code import compiled
from jitguard.syntax.languages import Language

OPENERS = (b"(", b"[", b"{")
CLOSERS = (b")", b"]", b"}")

_TOKEN = rb'"\d+"|[\w\x80-\xff]+|\+\+|--|&&|\|\||[=!]==?|[-+*/]=|\S'
_SHELL_TOKEN = rb"[;|&(){}<>]|[^\s;|&(){}<>]+"
_SHELLS = ("shell", "fish", "tcl", "script", "powershell", "batch")
"""Languages in which spaces separate arguments."""
_CONTINUATION = rb"\\[ \t\r]*+(?:\n|\Z)"
_BEFORE_A_VALUE = frozenset(b"in return yield and or not if else is assert for while print".split())
_BREAKS = {
    # Line breaks that end a statement, where joining the lines would still parse.
    "python": rb"\b(?:return|yield|raise)[ \t\r]*+\n|[\w)\]][ \t\r]*+\n\s*+[(\[]",
    **dict.fromkeys(_SHELLS, rb"[^\s\\|&;({][ \t\r]*+\n(?!\s*+(?:then|do|\{)\s)"),
    **dict.fromkeys(("javascript", "typescript", "tsx", "go", "ruby"), rb"\breturn[ \t\r]*+\n(?!\s*+\})"),
}


def tokens_of(code: bytes) -> list[bytes]:
    """The tokens of code whose comments are gone and whose strings are digests."""
    return compiled(_TOKEN).findall(code)


def same_tokens(before: bytes, after: bytes, language: Language) -> bool:
    """A comma at the very end is not compared, since only the next line shows what it means."""
    if before.strip() == after.strip():
        return True
    if (breaks := _BREAKS.get(language.name)) and (b"\n" in before or b"\n" in after):
        pattern = compiled(breaks)
        if len(pattern.findall(before)) != len(pattern.findall(after)) and not _is_bracketed(before, after):
            return False
    if before.split() == after.split():
        return True
    if b"define" in before and _macros_with_parameters(before) != _macros_with_parameters(after):
        return False
    if language.name in _SHELLS and before.rstrip().endswith(b"\\") != after.rstrip().endswith(b"\\"):
        return False
    pattern = compiled(_SHELL_TOKEN if language.name in _SHELLS else _TOKEN)
    old, new = (pattern.findall(compiled(_CONTINUATION).sub(b" ", code)) for code in (before, after))
    return old == new or without_final_commas(old, language) == without_final_commas(new, language)


def same_imports(before: list[bytes], after: list[bytes]) -> bool:
    """Whether two imports, given by their words, list the same names from the same place."""
    if not after or b"as" in after or sorted(before) != sorted(after):
        return False
    if after[0] == b"from" and b"import" in after:
        return before[: after.index(b"import")] == after[: after.index(b"import")]
    return after[0] == b"import" and b"from" in after


def without_final_commas(tokens: list[bytes], language: Language) -> list[bytes]:
    """Drop each comma before a closing bracket or the end, unless it is what makes a tuple."""
    has_tuples = language.name in ("python", "rust")
    kept: list[bytes] = []
    needs_comma: list[bool] = []
    for token in tokens:
        if token in CLOSERS:
            is_tuple = bool(needs_comma) and needs_comma.pop()
            if kept[-1:] == [b","] and not is_tuple:
                kept.pop()
        elif kept[-1:] == [b","] and needs_comma:
            needs_comma[-1] = False
        if token in OPENERS:
            follows_value = bool(kept) and _ends_value(kept[-1])
            is_index = token == b"[" and follows_value and language.name == "python"
            needs_comma.append(is_index or (has_tuples and token == b"(" and not follows_value))
        kept.append(token)
    return kept[:-1] if kept[-1:] == [b","] else kept


def _ends_value(token: bytes) -> bool:
    return token in b")]!>" or (token.replace(b"_", b"a").isalnum() and token not in _BEFORE_A_VALUE)


def _is_bracketed(before: bytes, after: bytes) -> bool:
    """Whether the first line of the longer version leaves a bracket open, within which breaks are free."""
    first = max(before, after, key=lambda code: code.count(b"\n")).partition(b"\n")[0]
    return first.count(b"(") + first.count(b"[") > first.count(b")") + first.count(b"]")


def _macros_with_parameters(code: bytes) -> list[bytes]:
    return compiled(rb"#\s*define\s+(\w+)\(").findall(code)
