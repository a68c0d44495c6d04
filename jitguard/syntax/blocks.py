"""Whether a change of indentation, or of a final comma, leaves a line's meaning alone."""

from jitguard.syntax.code import SPACES, Code, compiled
from jitguard.syntax.definitions.heads import is_head, width
from jitguard.syntax.tokens import CLOSERS, OPENERS, tokens_of, without_final_commas

_LOOK_AHEAD = 12
_BATCH = 40
"""Lines read past the one asked about, since its neighbours are usually asked about next."""


class Layout:
    """One version of a file, read only from the top of the function around each line asked about."""

    def __init__(self, code: Code) -> None:
        self._code, self._open_at = code.lines, code.open_at
        self._lines = code.text.split(b"\n")
        self._language = code.language
        self._places: dict[int, tuple[int, int]] = {}

    def means_the_same(self, line: int, other: Layout, other_line: int) -> bool:
        """Whether two lines mean the same where they stand, given the same tokens but for a final comma."""
        if line >= len(self._lines) or other_line >= len(other._lines):
            return False
        if self._language.indented and self._place(line)[0] != other._place(other_line)[0]:
            return False
        if b"," not in self._lines[line] and b"," not in other._lines[other_line]:
            return True
        shorter, longer = sorted((self._key(line), other._key(other_line)), key=lambda key: len(key.rstrip(b",")))
        if shorter.endswith(b",") != longer.endswith(b",") and longer.rstrip(b",").endswith(shorter.rstrip(b",")):
            return self._comma_is_idle(line) and other._comma_is_idle(other_line)
        return True

    def _key(self, line: int) -> bytes:
        return self._code(line, line + 1)[0].translate(None, SPACES)

    def _comma_is_idle(self, line: int) -> bool:
        """Whether a comma at the end of the line, there or not, would change nothing."""
        start = self._place(line)[1] if self._language.indented else line
        following = b"".join(self._code(line + 1, line + _LOOK_AHEAD)).lstrip()
        if not following.startswith(CLOSERS):
            return False
        tokens = tokens_of(b"\n".join(self._code(start, line + 1)).rstrip().rstrip(b","))
        return without_final_commas([*tokens, b",", following[:1]], self._language)[-2:-1] != [b","]

    def _place(self, line: int) -> tuple[int, int]:
        """The blocks between a line's statement and its function or class, and where the statement starts."""
        if line not in self._places:
            is_python = self._language.name == "python"
            top = self._definition_above(max(0, line - 1)) if is_python else 0
            # A nested function may have ended, which leaves the line to the one around it.
            while top and 0 < width(self._lines[line]) < width(self._lines[top]):
                top = self._definition_above(top - 1)
            self._read_places(top, line + _BATCH if is_python else len(self._lines), line)
        return self._places[line]

    def _definition_above(self, line: int) -> int:
        """The nearest line, at or above `line`, that starts a Python function or class; else 0."""
        starts = (n for n in range(line, 0, -1) if is_head(self._lines[n], braces=False))
        return next((n for n in starts if not self._open_at(n)), 0)

    def _read_places(self, top: int, end: int, wanted: int) -> None:
        widths = [width(self._lines[top])]
        brackets, continued, start, outside = 0, False, top, False
        for line, code in enumerate(self._code(top, end), top):
            text = code.strip()
            # The later lines of a long string have lost their indentation.
            is_string = code.startswith(b'"') and self._open_at(line)
            if text and not brackets and not continued and not is_string:
                indent, start = width(code), line
                while len(widths) > 1 and widths[-1] > indent:
                    widths.pop()
                if indent > widths[-1]:
                    widths.append(indent)
                outside = indent < widths[0]
            if line >= wanted or self._language.name != "python":
                self._places[line] = (-1 if outside else len(widths) - 1, start)
                if line >= wanted and self._language.name == "python" and text.startswith((b"def ", b"class ")):
                    return
            if text:
                marks = compiled(rb"[^()\[\]{}]++").sub(b"", text)
                brackets = max(0, brackets + 2 * sum(map(marks.count, OPENERS)) - len(marks))
                continued = text.endswith(b"\\")
