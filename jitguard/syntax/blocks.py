"""How deeply each line is nested, in languages where indentation decides that."""

from jitguard.syntax.code import code_of_file
from jitguard.syntax.edits import indentation
from jitguard.syntax.languages import Language


def block_depths(text: bytes, language: Language) -> list[int]:
    """Per line, the blocks that enclose its statement, whatever the width of the indents."""
    depths = []
    widths = [0]
    brackets = 0
    continued = False
    for line in code_of_file(text, language).expandtabs().split(b"\n"):
        if line.strip() and not brackets and not continued:
            width = len(indentation(line))
            while widths[-1] > width:
                widths.pop()
            if width > widths[-1]:
                widths.append(width)
        depths.append(len(widths) - 1)
        brackets = max(0, brackets + sum(map(line.count, b"([{")) - sum(map(line.count, b")]}")))
        continued = line.rstrip().endswith(b"\\")
    return depths
