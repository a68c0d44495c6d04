"""Compare jitguard's reading of real files with tree-sitter's: is each line code, or not?

    python -m benchmarks.lexing REPOSITORY... [--files N] [--show N]

It reads the files of each repository's HEAD and prints a Markdown table. Speeds are by CPU time.
"""

import argparse
import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from tree_sitter import Language, Node, Parser

from jitguard.syntax.code import Code
from jitguard.syntax.definitions.grammars import GRAMMARS, grammar_of
from jitguard.syntax.definitions.versions import is_readable
from jitguard.syntax.languages import BYTE_ORDER_MARK, language_of


@dataclass
class Tally:
    files: int = 0
    lines: int = 0
    differing: int = 0
    losing_files: int = 0
    """Files in which a tenth or more of the lines of code are not seen."""
    size: int = 0
    skip_seconds: float = 0
    read_seconds: float = 0
    parse_seconds: float = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--files", type=int, default=200, help="the most files of one language from one repository")
    parser.add_argument("--show", type=int, default=0, help="print this many differing lines of each file")
    options = parser.parse_args()
    tallies: dict[str, Tally] = defaultdict(Tally)
    for repository in options.repositories:
        for path, text in sample(repository, options.files):
            name = Code.of(path, text).language.name
            for line in compare(path, text, tallies[name])[: options.show]:
                print(f"{path}:{line + 1}:", text.split(b"\n")[line][:100])
    print("| Language | Files | Lines | Agree | Files losing a tenth | Skip MB/s | Read MB/s | tree-sitter MB/s |")
    print("|---|" + "--:|" * 7)
    for name, tally in sorted(tallies.items()):
        seconds = (tally.skip_seconds, tally.read_seconds, tally.parse_seconds)
        speeds = " | ".join(f"{tally.size / 1e6 / part:.0f}" for part in seconds)
        agreement = 1 - tally.differing / max(1, tally.lines)
        print(f"| {name} | {tally.files:,} | {tally.lines:,} | {agreement:.3%} | {tally.losing_files} | {speeds} |")


def sample(repository: Path, most: int) -> Iterator[tuple[str, bytes]]:
    """A seeded sample of the files that have a grammar and are neither huge nor minified."""
    git = ["git", "-C", str(repository)]
    paths = subprocess.check_output([*git, "ls-tree", "-rz", "--name-only", "HEAD"], text=True).split("\0")
    random.Random(0).shuffle(paths)
    taken: dict[str, int] = defaultdict(int)
    for path in paths:
        language = language_of(path)
        if language and language.name in GRAMMARS and taken[language.name] < most:
            taken[language.name] += 1
            text = subprocess.run([*git, "cat-file", "blob", f"HEAD:{path}"], capture_output=True).stdout
            if text and language_of(path, text) == language and is_readable(path, text):
                yield path, text


def compare(path: str, text: bytes, tally: Tally) -> list[int]:
    """Add a file to a tally, and return the lines on which the two readings differ. Blank lines do not count."""
    text = text.removeprefix(BYTE_ORDER_MARK)
    lines = text.split(b"\n")
    grammar = grammar_of(path, text)
    parser = Parser(Language(getattr(import_module(grammar.module), grammar.loader)()))
    # The first reading also compiles the patterns, so it is not timed.
    ours = Code.of(path, text).lines(0, len(lines))
    Code.of(path, text).open_at(len(lines) - 1)
    started = time.process_time()
    Code.of(path, text).open_at(len(lines) - 1)
    skipped = time.process_time()
    Code.of(path, text).lines(0, len(lines))
    read = time.process_time()
    tree = parser.parse(text)
    tally.parse_seconds += time.process_time() - read
    tally.read_seconds += read - skipped
    tally.skip_seconds += skipped - started

    blanked = bytearray(text)
    for node in comments(tree.root_node):
        blanked[node.start_byte : node.end_byte] = bytes(
            byte if byte == ord("\n") else ord(" ") for byte in text[node.start_byte : node.end_byte]
        )
    theirs = [bool(line.strip()) for line in blanked.split(b"\n")]
    counted = [number for number, line in enumerate(lines) if line.strip()]
    differing = [number for number in counted if bool(ours[number].strip()) != theirs[number]]
    lost = sum(theirs[number] for number in differing)
    tally.files += 1
    tally.size += len(text)
    tally.lines += len(counted)
    tally.differing += len(differing)
    tally.losing_files += bool(lost) and 10 * lost >= sum(theirs)
    return differing


def comments(root: Node) -> Iterator[Node]:
    """Comments, a script's first line, and Python's strings that are statements."""
    pending = [root]
    while pending:
        node = pending.pop()
        is_docstring = (
            root.type == "module"
            and node.type == "expression_statement"
            and [c.type for c in node.children] == ["string"]
        )
        if node.type.endswith("comment") or node.type == "hash_bang_line" or is_docstring:
            yield node
        else:
            pending += node.children


if __name__ == "__main__":
    main()
