"""Text that is safe to print, and colour where a terminal shows it."""

import os
import sys
from typing import TextIO

from jitguard.files import replace_file

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS}
_STYLES = {"high": "1;31", "medium": "33", "low": "32", "dim": "2", "bold": "1"}


def printable(text: str) -> str:
    """Paths and subjects with their control characters spelled out, so that they stay one line of text."""
    # CI runners obey "##[command]" anywhere in a line of their log, and "::command" at its start.
    text = text.translate(_ESCAPES).replace("##[", "## [").replace("##vso[", "## vso[")
    return text.replace("::", ": :", 1) if text.lstrip().startswith("::") else text


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text


def warn(message: str) -> None:
    print(f"jitguard: {printable(message)}", file=sys.stderr)


def write(text: str, output: os.PathLike[str] | None) -> None:
    """Write a result to a file, or else to stdout. It is UTF-8, whatever the terminal's encoding."""
    content = text.encode(errors="backslashreplace")
    if output:
        replace_file(output, content)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
