"""The settings and environment variables that a change removes or renames, and what still reads or sets them."""

from collections.abc import Iterator
from functools import partial
from posixpath import basename
from typing import NamedTuple

from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import quoted
from jitguard.findings.stale.common_names import ENVIRONMENT, TOOL_FILES
from jitguard.findings.stale.uses import Lead, Stale, Use, UseReader, replacement, word_count
from jitguard.git.patch import Hunk
from jitguard.git.repository import encode
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.lexing.rules import Role

_DATA = (".yml", ".yaml", ".json", ".toml", ".ini", ".cfg", ".conf", ".properties", ".env", ".service")
_SETTINGS_CODE = ("config.", "settings.", "defaults.")
_KEY = rb"""^\s*+(?:- |export |ENV |Environment=)?["']?([A-Za-z_][\w.:-]*?\w)["']?\s*+(?:=|:(?![\w:/-]))|^ENV (\w++) """
_QUOTED_KEY = rb"""^\s*+["']([\w.-]++)["']\s*+(?::|=>)"""
_EXPORT = rb"^\s*+export (\w++)="
_ENVIRONMENT_READ = (
    rb"""(?:(?i:getenv|environ(?:\.get)?|LookupEnv|GetEnvironmentVariable|env::var(?:_os)?|\$?_?env(?:\.fetch|!)?)"""
    rb"""[(\[]\s*+["']|\benv\.)"""
)
_SETTING_READ = (
    rb"""(?i:conf|cfg|setting|option|propert|props|prefs|viper|\.Values)[\w()]*+(?:\[["'][\w.-]++["']\]|\.\w++)*?"""
    rb"""(?:[\[(](?:["'][\w.-]++["'],\s*+)?["':]|\.)"""
)
_LOOKUP = rb"""(?:\[|\b(?:[gG]et\w*+|fetch|t|\$t|translate|dig)\()\s*+["':]|\$\{"""
_HAS_DEFAULT = rb"""["']\s*+,\s*+[^\s)]|:[^}]*+\}|["']?[\])]?\s*+(?:\|\||\?\?|or |\?:)|["']\)\.(?:unwrap_or|ok\(|is_)"""
_MOST_REMOVED_LINES = 500
"""A file that loses more is a table of data, or is rewritten whole."""
_IS_SET = rb"""["']?\]?\s*+(?:=(?!=)|:\s|=>)"""


class _Key(NamedTuple):
    name: bytes
    file: ChangedFile
    hunk: Hunk
    line: int
    """In the old version, counted from 0."""

    @property
    def renamed_to(self) -> bytes | None:
        return replacement(self.name, self.hunk, self.line)

    @property
    def fate(self) -> str:
        if new := self.renamed_to:
            line = self.hunk.new_start + self.line - self.hunk.old_start
            return f"which this change renames to {quoted(new)} at {self.file.path}:{line + 1}"
        return f"which this change removes from {self.file.diff.old_path}:{self.line + 1}"


def leads(file: ChangedFile) -> Iterator[Lead]:
    pattern = _key_pattern(file.path, file.sorting.kind) if file.diff.blob else None
    if sum(hunk.old_count for hunk in file.diff.hunks) > _MOST_REMOVED_LINES:
        return
    for hunk in file.diff.hunks:
        kept = set(_keys_in(hunk.added, pattern)) if pattern and hunk.old_count else set()
        is_code = file.sorting.kind is FileKind.SOURCE
        reads = is_code and any(word in hunk.removed.lower() for word in (b"env", b"conf", b"cfg", b"sett", b"prop"))
        for number, line in enumerate(hunk.removed.split(b"\n"), hunk.old_start) if pattern or reads else ():
            name = _key_on(line, pattern) if pattern else None
            if name and _is_ours(name, file.path) and name not in kept:
                yield Lead(name, partial(_still_read, _Key(name, file, hunk, number)))
            elif reads and (b'"' in line or b"'" in line or b"env." in line):
                read = compiled(rb"(?:(%s)|%s(?<=[\"']))([\w.-]*\w)" % (_ENVIRONMENT_READ, _SETTING_READ))
                for match in read.finditer(line[:300]):
                    key = _Key(match[2], file, hunk, number)
                    is_gone = key.name not in hunk.added or key.renamed_to
                    if is_gone and _is_ours(key.name, "") and ((match[1] and key.name.isupper()) or key.renamed_to):
                        yield Lead(key.name, partial(_still_set, key))


def _key_pattern(path: str, kind: FileKind) -> bytes | None:
    """How a file writes a key that it sets, if it is a file of settings."""
    name = basename(path)
    if kind is FileKind.SOURCE:
        is_settings = name.startswith(_SETTINGS_CODE) or "/config/" in f"/{path}"
        return _EXPORT if name.endswith((".sh", ".bash")) else _QUOTED_KEY if is_settings else None
    is_data = name.removesuffix(".example").removesuffix(".dist").endswith(_DATA)
    return _KEY if kind is FileKind.OTHER and (is_data or name.startswith((".env", "Dockerfile"))) else None


def _key_on(line: bytes, pattern: bytes) -> bytes | None:
    match = compiled(pattern).match(line[:300])
    return match[match.lastindex or 0] if match else None


def _keys_in(text: bytes, pattern: bytes) -> Iterator[bytes | None]:
    return (_key_on(line, pattern) for line in text.split(b"\n"))


def _is_ours(name: bytes, path: str) -> bool:
    """Whether the project reads a key, and not some tool."""
    is_for_a_tool = encode(basename(path)) in TOOL_FILES or (path.startswith(".") and not path.startswith(".env"))
    return (
        len(name) > 2
        and name not in ENVIRONMENT
        and (name.isupper() or not is_for_a_tool or path.endswith("package.json"))
    )


def _sets(hit: Hit, name: bytes, reader: UseReader) -> bool:
    if not compiled(_KEY).match(hit.text):
        return False
    pattern = _key_pattern(hit.path, reader.kind(hit.path))
    return pattern is not None and _key_on(hit.text, pattern) == name


def _still_read(key: _Key, reader: UseReader, hits: list[Hit]) -> Iterator[Stale]:
    """For a key that a file of settings no longer has."""
    is_renamed = key.renamed_to is not None
    # `WORKERS: ${WORKERS}` passes a variable on, and gives it no value.
    setters = [hit for hit in hits if _sets(hit, key.name, reader) and hit.text.count(key.name) == 1]
    parent = _parent_of(key, reader)
    if any(hit.path != key.file.path or _parent_at(reader.text(hit.path), hit.line) == parent for hit in setters):
        return
    found = []
    for use in reader.uses(key.name, hits):
        if compiled(_IS_SET).match(use.after) or compiled(rb"(?i)set(?:env|default|_var)\([\"']\Z").search(use.before):
            if reader.kind(use.path) is FileKind.SOURCE and (use.role is Role.STRING or key.name.isupper()):
                return
        elif _reads(key, parent, use, reader) and (not setters or parent in use.before):
            is_optional = compiled(_HAS_DEFAULT).match(use.after) or compiled(rb"\s*+(?:el)?if\b").match(use.before)
            if is_renamed or not is_optional:
                found.append(use)
    if not any(reader.is_new(use.path, use.line) for use in found):
        yield from (Stale(use, f"still uses {quoted(key.name)}, {key.fate}") for use in found)


def _parent_of(key: _Key, reader: UseReader) -> bytes:
    return _parent_at(reader.inspection.change.versions(key.file).old.text, key.line)


def _parent_at(text: bytes, line: int) -> bytes:
    """The section, or the key of the block, that holds a line."""
    *above, own = text.split(b"\n", line + 1)[: line + 1]
    depth = len(own) - len(own.lstrip())
    for other in reversed(above):
        if section := compiled(rb"\[(?:[\w-]++\.)*+([\w-]++)\]").match(other):
            return section[1]
        if len(other) - len(other.lstrip()) < depth and (name := _key_on(other, _KEY)):
            return name
    return b""


def _reads(key: _Key, parent: bytes, use: Use, reader: UseReader) -> bool:
    name, before = key.name, use.before[-150:]
    if use.after[:1] == b"-" or before[-1:] == b"-":
        return False
    if key.file.path.endswith("package.json") and not name.isupper():
        is_run = compiled(rb"\b(?:(?:npm|pnpm|yarn|bun) run|yarn|pnpm) \Z").search(before) and use.after[:1] != b":"
        is_near = use.path.startswith(key.file.path.removesuffix("package.json"))
        return parent == b"scripts" and bool(is_run) and is_near
    if reader.kind(use.path) is FileKind.DOCS:
        return word_count(name) > 1
    if name.isupper() and compiled(rb"(?:%s|\$\{?)\Z" % _ENVIRONMENT_READ).search(before):
        return True
    if parent and before.endswith((parent + b".", parent + b":")) and use.role is not Role.CODE:
        before = compiled(rb"(?<![\w.])[\w.:-]++\Z").sub(b"", before)
        if compiled(rb"(?:%s)\Z" % _LOOKUP).search(before):
            return True
    if before.endswith(b".") and (use.role is Role.STRING or use.after.startswith(b"(")):
        return False
    if parent and word_count(name) < 2 and parent.lower() not in reader.text(use.path).lower():
        # A plain word is this key only to code that knows its section.
        return False
    if compiled(rb"(?:%s)\Z" % _SETTING_READ).search(before):
        # A member of a typed object is a definition of its own.
        return not before.endswith(b".") or not use.path.endswith((".go", ".rs", ".java", ".cs", ".c", ".cpp"))
    knows_file = encode(basename(key.file.path)) in reader.text(use.path)
    is_looked_up = compiled(rb"(?:%s)\Z" % _LOOKUP).search(before) and use.after[:1] in b"\"'}]:"
    return bool(is_looked_up) and (knows_file or word_count(name) > 1)


def _still_set(key: _Key, reader: UseReader, hits: list[Hit]) -> Iterator[Stale]:
    """For a key that the code no longer reads."""
    uses = list(reader.uses(key.name, hits))
    if any(reader.kind(use.path) is FileKind.SOURCE and not use.path.endswith(".sh") for use in uses):
        return
    if any(use.before.endswith((b"$", b"${")) and key.name not in use.before for use in uses):
        return
    setting = {(hit.path, hit.line) for hit in hits if _sets(hit, key.name, reader)}
    new = key.renamed_to
    for use in uses:
        if (use.path, use.line) in setting and not (new and new in _keys_in(reader.text(use.path), _KEY)):
            fate = (
                key.fate if new else f"whose last use this change removes from {key.file.diff.old_path}:{key.line + 1}"
            )
            yield Stale(use, f"still sets {quoted(key.name)}, {fate}")
        elif reader.kind(use.path) is FileKind.DOCS and word_count(key.name) > 1:
            yield Stale(use, f"still uses {quoted(key.name)}, {key.fate}")
