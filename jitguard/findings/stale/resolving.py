"""Whether a definition is really gone, and which of the remaining uses of its name meant it."""

from collections.abc import Iterator
from itertools import groupby, islice
from posixpath import dirname, join

from jitguard.findings.finding import quoted
from jitguard.findings.stale.links import link_of
from jitguard.findings.stale.modules import module_path
from jitguard.findings.stale.removed import Removed, Tie, family_of
from jitguard.findings.stale.sightings import PARSED_LANGUAGES, SCRIPTS, Sighting, seemingly_declared
from jitguard.findings.stale.uses import Stale, Use, UseReader, word_count
from jitguard.git.repository import decode
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.declarations import Declarations, Form
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.languages import language_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.mentions import offsets_of

_MOST_FILES = 40
"""Of those that hold the name, how many are read."""
_MOST_USERS = 6
"""So many files are seldom all forgotten."""
_MOST_SHOWN = 10
_UNPARSED_DEFINITION = rb"\b(?:fun|func|def|function|class|object|val|var|let|const|define|message|enum|struct)\s++$"


def stale_uses(candidate: Sighting, reader: UseReader, hits: list[Hit], *, is_private: bool) -> Iterator[Stale]:
    removed = _confirmed(candidate, reader)
    if not removed:
        return
    by_file = {path: list(of_file) for path, of_file in groupby(hits, key=lambda hit: hit.path)}
    is_ambiguous = _is_defined_elsewhere(removed, reader, by_file)
    owner = removed.declaration.owner
    has_moved_whole = bool(owner) and not reader.declared(removed.new_path, owner)
    if is_ambiguous and (has_moved_whole or not removed.is_final):
        return
    if candidate.file.sorting.kind is FileKind.TEST:
        # Only tests use what tests define, and a stub's members are named after those of the real thing.
        by_file = {
            path: of_file
            for path, of_file in by_file.items()
            if reader.kind(path) is FileKind.TEST and removed.declaration.owner in reader.text(path)
        }
    if is_private:
        by_file = {path: of_file for path, of_file in by_file.items() if path == removed.new_path}
    clues = removed.clues
    nearest = sorted(by_file, key=lambda path: not removed.is_near(path, by_file[path], clues))
    linked: list[tuple[Use, Tie]] = []
    for path in islice(nearest, _MOST_FILES):
        for use in reader.uses(removed.name, by_file[path]):
            link = link_of(removed, use, reader)
            if link is Tie.SURE or (link is Tie.LIKELY and not is_ambiguous):
                linked.append((use, link))
    users = {use.path for use, _ in linked if reader.kind(use.path) is not FileKind.DOCS}
    is_written_anew = any(reader.is_new(use.path, use.line) and use.role is Role.CODE for use, _ in linked)
    is_everywhere = len(by_file) > _MOST_FILES and bool(removed.declaration.owner)
    if is_everywhere or (len(users) > _MOST_USERS and _may_be_supplied(removed, reader)) or is_written_anew:
        linked = [(use, link) for use, link in linked if link is Tie.SURE]
    fate = _fate(candidate, removed, reader)
    shown = sorted({use.path for use, _ in linked}, key=lambda path: (path not in users, path))[:_MOST_SHOWN]
    for use in (use for use, _ in linked if use.path in shown):
        own = reader.declared(use.path, removed.name) if removed.family == "c" else []
        verb = "declares" if any(d.form is Form.PROTOTYPE and d.line == use.line for d in own) else "uses"
        yield Stale(use, f"still {verb} {quoted(removed.name)}, {fate}")


def _may_be_supplied(removed: Removed, reader: UseReader) -> bool:
    """Whether a library, a macro or a generator could now give the name, where no parse sees it."""
    if removed.declaration.owner or word_count(removed.name) < 2:
        return True
    added = (hunk.added for file in reader.inspection.change.files for hunk in file.diff.hunks)
    return any(b"##" in text or offsets_of(removed.name, text) for text in added)


def _confirmed(candidate: Sighting, reader: UseReader) -> Removed | None:
    """The definition, if the old version has one at that line and the new version has nothing in its place."""
    name, file = candidate.name, candidate.file
    old, new = (version.text for version in reader.inspection.change.versions(file))
    after = reader.declarations(file.path, new)
    before = reader.declarations(file.diff.old_path, old)
    forms = (Form.DEFINITION, Form.IMPORT) if candidate.language in ("python", "rust", *SCRIPTS) else (Form.DEFINITION,)
    declaration = next((d for d in before.of(name) if d.line == candidate.line and d.form in forms), None)
    if not declaration or declaration.owner == name or (new and not after.is_readable):
        return None
    if declaration.owner == b"_" and candidate.language in SCRIPTS:
        return None
    if declaration.owner and _imports(after, declaration.owner) and not _imports(before, declaration.owner):
        # The type has moved, with its members.
        return None
    if b"\ndef __getattr__(" in new and offsets_of(name, new.partition(b"\ndef __getattr__(")[2]):
        return None
    siblings = reader.paths_named(decode(name)) if file.diff.old_path.endswith("__init__.py") else []
    if any(module_path(path) == join(dirname(file.diff.old_path), decode(name)) for path in siblings):
        return None
    remaining = [d for d in after.of(name) if d.form in (Form.DEFINITION, Form.IMPORT)]
    is_unexported = declaration.statement.startswith((b"export", b"module.exports", b"exports")) or (
        candidate.language in SCRIPTS and declaration.statement.strip(b" \t,") == name
    )
    if is_unexported and remaining and not declaration.owner:
        if compiled(rb"\bexports?\b(?:\s*+=?\s*+(?:type )?\{[^}]*?|[\w .*]*?)\b" + name + rb"\b").search(new):
            return None
    elif any(d.owner == declaration.owner for d in remaining):
        return None
    return Removed(name, file.diff.old_path, file.path, candidate.language, declaration, old, new)


def _imports(declarations: Declarations, name: bytes) -> bool:
    return any(found.form is Form.IMPORT for found in declarations.of(name))


def _is_defined_elsewhere(removed: Removed, reader: UseReader, by_file: dict[str, list[Hit]]) -> bool:
    """Whether the tree has another definition that a use of the name could mean."""
    name, parsed = removed.name, 0
    for path, hits in by_file.items():
        reader.inspection.clock.check()
        language = language_of(path)
        if not language or family_of(language.name) != removed.family:
            continue
        if language.name not in PARSED_LANGUAGES:
            starts = [hit.text[:column] for hit in hits for column in offsets_of(name, hit.text)]
            if any(map(compiled(_UNPARSED_DEFINITION).search, starts)):
                return True
        elif any(name in seemingly_declared(hit.text, language.name) for hit in hits):
            declarations = reader.declarations(path)
            parsed += 1
            if parsed > _MOST_FILES or not declarations.is_readable:
                return True
            if any(removed.could_be(path, found) for found in declarations.of(name)):
                return True
    return False


def _fate(candidate: Sighting, removed: Removed, reader: UseReader) -> str:
    """What became of the definition, and where."""
    if removed.declaration.form is Form.IMPORT:
        return f"whose import this change removes from {removed.path}"
    place = f"{removed.path}:{candidate.line + 1}"
    words = compiled(rb"\w++").findall(removed.old.split(b"\n")[candidate.line])
    for number, line in enumerate(candidate.hunk.added.split(b"\n"), candidate.hunk.new_start):
        new_words = compiled(rb"\w++").findall(line)
        differing = {(old, new) for old, new in zip(words, new_words, strict=False) if old != new}
        if len(words) == len(new_words) and len(differing) == 1:
            ((old, new),) = differing
            is_in_place = number - candidate.hunk.new_start == candidate.line - candidate.hunk.old_start
            is_declared = any(d.line == number for d in reader.declarations(removed.new_path).of(new))
            if old == removed.name and is_in_place and is_declared and not offsets_of(new, removed.old):
                return f"which this change renames to {quoted(new)} at {removed.new_path}:{number + 1}"
    remaining = reader.declared(removed.new_path, removed.name) if removed.family == "script" else []
    if not removed.declaration.owner and any(d.form is Form.DEFINITION and not d.owner for d in remaining):
        return f"which {removed.new_path} no longer exports"
    return f"which this change removes from {place}"
