"""Code that `#if 0` switches off, which is as good as commented out."""

from functools import cached_property

from jitguard.syntax.code import Code, compiled
from jitguard.syntax.languages import Language

_LANGUAGES = ("c", "cpp", "objective-c", "csharp", "swift")
_NEVER = rb"if[ \t(]++(?:0|false)[ \t)]*+(?=/[/*]|\r?$)"
_SWITCHED_OFF = rb"(?m)#[ \t]*+" + _NEVER
_DIRECTIVE = rb"(?m)#[ \t]*+(?:(?P<never>" + _NEVER + rb")|(?P<opens>if)|(?P<closes>endif)|else|elif)"


def live_code(text: bytes, language: Language) -> Code:
    """A file's code, in which the lines under `#if 0` read as a comment."""
    is_affected = language.name in _LANGUAGES and compiled(_SWITCHED_OFF).search(text)
    return _PartlyOff(text, language) if is_affected else Code(text, language)


class _PartlyOff(Code):
    def lines(self, start: int, end: int) -> list[bytes]:
        return [b"" if line in self._off else code for line, code in enumerate(super().lines(start, end), start)]

    def open_at(self, line: int) -> bytes:
        return b"#" if line in self._off else super().open_at(line)

    @cached_property
    def _off(self) -> set[int]:
        """The lines from each `#if 0` to its `#else` or `#endif`, without those two."""
        text = self.text
        off: set[int] = set()
        line = offset = first = depth = position = 0
        while directive := compiled(_DIRECTIVE if depth else _SWITCHED_OFF).search(text, position):
            start, position = directive.span()
            line, offset = line + text.count(b"\n", offset, start), start
            if text[text.rfind(b"\n", 0, start) + 1 : start].strip(b" \t") or super().open_at(line):
                continue
            if not depth:
                first, depth = line + 1, 1
            elif directive["never"] or directive["opens"]:
                depth += 1
            elif directive["closes"] or depth == 1:
                depth -= 1
                if not depth:
                    off.update(range(first, line))
        return off
