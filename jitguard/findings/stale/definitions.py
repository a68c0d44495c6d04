"""The definitions that a change seems to remove, judged by text alone. `resolving` confirms them by a parse."""

from collections.abc import Iterable, Iterator
from functools import partial

from jitguard.changes.reading import ChangedFile
from jitguard.findings.inspection import Inspection
from jitguard.findings.stale.sightings import PARSED_LANGUAGES, SCRIPTS, Sighting, seemingly_declared
from jitguard.findings.stale.uses import Lead, Stale, UseReader, word_count
from jitguard.git.repository import encode
from jitguard.git.search import Hit
from jitguard.syntax.code import WORD, compiled
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.languages import language_of
from jitguard.syntax.mentions import offsets_of
lazy from jitguard.findings.stale.resolving import stale_uses

_KEYWORDS = frozenset(
    b"for while switch catch else try finally return default case break continue function from import type const "
    b"sizeof defined operator public private protected constructor initialize main self this require var".split()
)
_ANYWHERE = rb"\s*+(?:#\s*+define|(?:self|this|cls)\.|(?:public|protected|private|pub)\b)"
_TYPE_HEAD = (
    rb"\b(?:class|struct|enum|union|interface|trait|impl|module|namespace|record|extern|mod|type|exports|export)\b"
    rb"(?!.*(?:\bfunction\b|=>))|^(?:const|var) (?:\(|\w++ = \{)|^(?:import|from) "
)
_FUNCTION_HEAD = rb"^(?!class\b|.*\brecord\b|type\b|from\b|(?:const|var) \().*\("
_FARTHEST_HEAD = 400


def leads(inspection: Inspection) -> list[Lead]:
    """The definitions that the change seems to remove. Those at the top level of a file come first."""
    found: list[tuple[int, Lead]] = []
    for file in inspection.files(FileKind.SOURCE, FileKind.TEST):
        language = language_of(file.diff.old_path)
        if not language or language.name not in PARSED_LANGUAGES or not any(h.old_count for h in file.diff.hunks):
            continue
        old, new = (version.text for version in inspection.change.versions(file))
        lines = old.split(b"\n")
        for candidate in _candidates(file, language.name, lines):
            inspection.clock.check()
            text = lines[candidate.line]
            is_private = _is_private(candidate, lines)
            # Code that uses a deleted type names it, so only its rare members are worth a search of their own.
            is_covered = not new and text[:1].isspace() and word_count(candidate.name) < 3 and b"class " not in text
            if offsets_of(candidate.name, new) if is_private else not is_covered:
                topic = b"" if new else encode(file.diff.old_path)
                # It may have moved up to a parent class or out to a header, which only a search shows.
                may_have_moved = (b"private " in text and b" extends " in new) or language.name in ("c", "cpp")
                is_alone = is_private and not may_have_moved
                lead = Lead(
                    candidate.name, partial(_follow, candidate, is_private), file.path if is_alone else "", topic
                )
                found.append((_indentation(text), lead))
    return [lead for _, lead in sorted(found, key=lambda entry: entry[0])]


def _follow(candidate: Sighting, is_private: bool, reader: UseReader, hits: list[Hit]) -> Iterable[Stale]:
    if not (hits := [hit for hit in hits if offsets_of(candidate.name, hit.text)]):
        return ()

    return stale_uses(candidate, reader, hits, is_private=is_private)


def _candidates(file: ChangedFile, language: str, lines: list[bytes]) -> Iterator[Sighting]:
    seen: set[bytes] = set()
    added: dict[bytes, list[bytes]] | None = None
    for hunk in file.diff.hunks:
        for number, line in enumerate(hunk.removed.split(b"\n"), hunk.old_start) if hunk.old_count else ():
            code = line.partition(b"//")[0].partition(b"/*")[0].partition(b" # ")[0]
            for name in seemingly_declared(code, language):
                if len(name) < 3 or name in seen or name in _KEYWORDS or name.endswith(b"__") or name[:1].isdigit():
                    continue
                if number >= len(lines) or _is_in_a_function(lines, number):
                    continue
                seen.add(name)
                added = _added_lines_by_word(file) if added is None else added
                if not any(_declares_alike(new, line, name, language) for new in added.get(name, ())):
                    yield Sighting(name, file, hunk, number, language)


def _added_lines_by_word(file: ChangedFile) -> dict[bytes, list[bytes]]:
    lines: dict[bytes, list[bytes]] = {}
    for hunk in file.diff.hunks:
        for line in hunk.added.split(b"\n"):
            for word in WORD.findall(line):
                lines.setdefault(word, []).append(line)
    return lines


def _declares_alike(new: bytes, old: bytes, name: bytes, language: str) -> bool:
    is_unexported = old.startswith(b"export ") and not new.startswith(b"export ")
    is_local = language == "python" and old[:1] != b" " and new[:1] == b" " and b"=" in new
    return not is_unexported and not is_local and name in seemingly_declared(new, language)


def _indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _head_above(lines: list[bytes], number: int) -> bytes:
    """The nearest line above that is indented less."""
    depth = _indentation(lines[number])
    for line in reversed(lines[max(0, number - _FARTHEST_HEAD) : number]) if depth else ():
        code = line.strip()
        is_label = code.endswith(b":") and b" " not in code and code not in (b"try:", b"else:")
        if len(code) > 1 and _indentation(line) < depth and not is_label and code[:1] not in b"#/*)":
            return code
    return b""


def _is_in_a_function(lines: list[bytes], number: int) -> bool:
    if lines[number].lstrip().startswith((b"* ", b"# ")) and b"define" not in lines[number]:
        return True
    if lines[number].lstrip().startswith((b"def ", b"async def ", b"class ")):
        return _head_above(lines, number).startswith((b"def ", b"async def "))
    if compiled(_ANYWHERE).match(lines[number]) or not (head := _head_above(lines, number)):
        return False
    if head.startswith((b"implements ", b"extends ", b": ", b"where")):
        return False
    return bool(compiled(_FUNCTION_HEAD).match(head) or not compiled(_TYPE_HEAD).search(head))


def _is_private(candidate: Sighting, lines: list[bytes]) -> bool:
    """Whether only its own file can use it, which saves a search."""
    line, path = lines[candidate.line], candidate.file.diff.old_path
    if candidate.file.sorting.kind is FileKind.TEST and candidate.name.startswith((b"test", b"Test")) and b"(" in line:
        return b"class " not in line
    if path.endswith((".c", ".cc", ".cpp")):
        is_static = line.startswith(b"static") or (
            lines[candidate.line - 1].startswith(b"static") and b";" not in lines[candidate.line - 1]
        )
        return is_static or line.startswith((b"#", b"typedef", b"}")) or (path.endswith(".c") and line[:1].isspace())
    if candidate.language == "python" and not path.endswith("__init__.py"):
        return line.startswith((b"import ", b"from ")) or line.strip() == candidate.name + b","
    statement = _head_above(lines, candidate.line) or line
    if candidate.language in SCRIPTS and (statement.startswith(b"import ") or b"require(" in line):
        return True
    return candidate.language in ("java", "php", *SCRIPTS) and line.lstrip().startswith(b"private ")
