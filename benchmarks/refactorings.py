"""Precision and recall of the refactoring detector on the oracle of Tsantalis et al.

Usage: python -m benchmarks.refactorings CLONES DATA [--half development|held-out]
"""

import argparse
import csv
import gzip
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jitguard.git.diffs import tree_diff
from jitguard.git.patch import Content, FileDiff
from jitguard.git.repository import Repository
from jitguard.syntax.definitions.outline import Definition, Outline
from jitguard.syntax.definitions.versions import Version, is_readable
from jitguard.szz.refactorings.detection import Detection, Outlines, Refactoring

Key = tuple[str, ...]
Row = dict[str, str]

_FILES = "HEAD:src/test/resources/oracle/commits/"
_METHOD = r"(?:\S+ )*?(?:\S*\.)?([^\s.(]+)\(.*?\)(?: : .+?)?"
_FIELD = r"(?:(?:public|private|protected|package) )?(\S+)(?: : .+?)?"
_CLASS = r"(?:\S*\.)?([^\s.]+)"
_HOME = r"class " + _CLASS
_PATTERNS = {
    "Rename Class": rf"{_CLASS} renamed to {_CLASS}",
    "Move Class": rf"{_CLASS} moved to {_CLASS}",
    "Move And Rename Class": rf"{_CLASS} moved and renamed to {_CLASS}",
    "Extract Superclass": rf"{_CLASS} from (?:class|classes \[?).*",
    "Rename Method": rf"{_METHOD} renamed to {_METHOD} in class .*",
    "Extract Method": rf"{_METHOD} extracted from {_METHOD} in class .*",
    "Extract And Move Method": rf"{_METHOD} extracted from {_METHOD} in class .*",
    "Inline Method": rf"{_METHOD} inlined to {_METHOD} in class .*",
    "Rename Attribute": rf"{_FIELD} to {_FIELD} in class .*",
    **dict.fromkeys(
        ("Rename Variable", "Rename Parameter"),
        rf"{_FIELD} to {_FIELD} in (?:method {_METHOD}|.*?) (?:in|from) class .*",
    ),
    **{
        f"{action} Method": rf"{_METHOD} from {_HOME} to {_METHOD} from {_HOME}"
        for action in ("Move", "Move And Rename", "Pull Up", "Push Down")
    },
    **{
        f"{action} Attribute": rf"{_FIELD} from {_HOME} to {_FIELD} from {_HOME}"
        for action in ("Move", "Pull Up", "Push Down")
    },
    "Move And Rename Attribute": rf"{_FIELD} renamed to {_FIELD} and moved from {_HOME} to {_HOME}",
}


def row_key(row: Row) -> Key | None:
    """The kind and the simple names of a row; None for a kind that the detector does not look for."""
    kind = row["type"].replace("Extract Interface", "Extract Superclass")
    if kind not in _PATTERNS:
        return None
    description = row["description"].removeprefix(row["type"]).strip()
    if not (match := re.fullmatch(_PATTERNS[kind], description)):
        return (kind, description)
    names = [name or "" for name in match.groups()]
    # Outside Java the oracle names modules and closures as classes, in its own way.
    return (kind, *(names[::2] if len(names) == 4 and row["language"] != "java" else names))


def found_key(found: Refactoring, language: str) -> Key:
    kind = f"{found.action} {found.subject}".title().replace("Field", "Attribute")
    old, new = _name(found.old), _name(found.new)
    if found.names:
        return (kind, *(name.decode() for name in found.names), new)
    if found.subject == "superclass":
        return (kind, new)
    if found.action.startswith("extract"):
        return (kind, new, old)
    if found.action in ("rename", "inline") or found.subject == "class" or language != "java":
        return (kind, old, new)
    return (kind, old, _name(found.old.parent), new, _name(found.new.parent))


def changed_files(oracle: Repository, row: Row) -> Iterator[tuple[FileDiff, bytes, bytes]]:
    before, after = (f"{_FILES}{row['cache_prefix']}-{row[side]}" for side in ("parent", "commit"))
    listing = json.loads(oracle.blob(f"{after}.json") or b"{}")
    # A folder can hold the files of several commits.
    for diff in tree_diff(oracle, before, after):
        is_listed = (not diff.old_blob or diff.old_path in listing["filesBefore"]) and (
            not diff.blob or diff.path in listing["filesCurrent"]
        )
        if is_listed and diff.content == Content.TEXT:
            old, new = (blob and oracle.blob(blob) for blob in (diff.old_blob, diff.blob))
            yield diff, old or b"", new or b""


def detect(files: list[tuple[FileDiff, bytes, bytes]]) -> list[Refactoring]:
    versions: list[Outlines] = []
    for position, (diff, old, new) in enumerate(files):
        if all(is_readable(path, text) for path, text in ((diff.old_path, old), (diff.path, new)) if text):
            removed = [range(hunk.old_start, hunk.old_start + hunk.old_count) for hunk in diff.hunks]
            added = [range(hunk.new_start, hunk.new_start + hunk.new_count) for hunk in diff.hunks]
            with suppress(SyntaxError):
                before = Outline(Version(position, diff.old_path, old, removed)) if old else None
                versions.append((before, Outline(Version(position, diff.path, new, added)) if new else None))
    return list(Detection(versions).all())


def compare(rows: list[Row], refactorings: list[Refactoring]) -> dict[str, Counter[Key]]:
    """For one commit: the true rows, the detections, and those that match a true or a false row, one to one."""
    distinct = {(row["description"], row["validation"] != "FP"): row_key(row) for row in rows}
    true, false = (
        Counter(key for (_, is_true), key in distinct.items() if key and is_true == wanted) for wanted in (True, False)
    )
    keys = (found_key(refactoring, rows[0]["language"]) for refactoring in refactorings)
    found = Counter(key for key in keys if key[0] in _PATTERNS)
    return {"true": true, "found": found, "right": found & true, "refuted": (found - true) & false}


def read_commits(data: Path, half: str) -> list[list[Row]]:
    commits = defaultdict(list)
    with gzip.open(data / "szz" / "refactorings.csv.gz", "rt", encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            if int(row["commit"][-1], 16) % 2 == (half == "held-out"):
                commits[row["commit"]].append(row)
    return list(commits.values())


def print_table(counts: dict[tuple[str, str], Counter[str]]) -> None:
    """Precision takes a detection without a row as wrong; `judged` leaves it out."""
    print(f"{'language':11}{'kind':27}{'true':>6}{'found':>6}{'precision':>10}{'judged':>8}{'recall':>8}")
    for (language, kind), count in sorted(counts.items()):
        wholes = (count["found"], count["right"] + count["refuted"], count["true"])
        precision, judged, recall = (f"{count['right'] / whole:.3f}" if whole else "-" for whole in wholes)
        print(f"{language:11}{kind:27}{count['true']:6}{count['found']:6}{precision:>10}{judged:>8}{recall:>8}")


def tally(counts: dict[tuple[str, str], Counter[str]], language: str, columns: dict[str, Counter[Key]]) -> None:
    for column, keys in columns.items():
        for key, number in keys.items():
            counts[language, key[0]][column] += number
            counts[language, "all"][column] += number


def _name(definition: Definition | None) -> str:
    return definition.name.decode(errors="replace") if definition else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=("development", "held-out"), default="held-out")
    arguments = parser.parse_args()
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    commits = read_commits(arguments.data, arguments.half)
    seconds = 0.0
    with Repository(arguments.clones / "tsantalis+RefactoringMiner") as oracle:
        for rows in commits:
            files = list(changed_files(oracle, rows[0]))
            start = time.process_time()
            found = detect(files)
            seconds += time.process_time() - start
            tally(counts, rows[0]["language"], compare(rows, found))
    print_table(counts)
    print(f"{len(commits)} commits, {1000 * seconds / len(commits):.0f} ms of CPU each")


if __name__ == "__main__":
    main()
