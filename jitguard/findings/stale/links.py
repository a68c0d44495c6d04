"""Whether a use of a name means a removed definition, by each language's rules of scope."""

import builtins
import sys
from enum import Enum, auto
from posixpath import basename, dirname
from typing import NamedTuple

from jitguard.findings.stale.common_names import C_LIBRARY, GLOBALS, MEMBERS
from jitguard.findings.stale.modules import Target, module_name, package_of, target_of
from jitguard.findings.stale.uses import Reader, Use, word_count
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.declarations import Declaration, Form
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.languages import language_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.mentions import offsets_of

_FAMILIES = {
    **dict.fromkeys(("c", "cpp", "objective-c", "c-like", "assembly"), "c"),
    **dict.fromkeys(("javascript", "typescript", "tsx", "component"), "script"),
    **dict.fromkeys(("java", "kotlin", "scala", "groovy", "jsp"), "java"),
    **dict.fromkeys(("ruby", "erb", "haml"), "ruby"),
    **dict.fromkeys(("csharp", "razor"), "csharp"),
    **dict.fromkeys(("php", "blade"), "php"),
}
_TEMPLATES = ("jinja", "liquid", "go-template", "handlebars", "ejs", "pug")
_SELF = (b"self", b"this", b"cls", b"Self", b"static")
_QUALIFIER = rb"(?<!\w)(\w*+)(\)|\])?[?!&]?(\.|->|::|\\+)\$?\Z"


class Link(Enum):
    NONE = auto()
    LIKELY = auto()
    """It means the definition unless the tree has another of that name."""
    SURE = auto()
    """It names the definition's module or type, or is in its scope."""


def family_of(language: str) -> str:
    """One name for the languages that can use each other's definitions."""
    return _FAMILIES.get(language, language)


class Removed(NamedTuple):
    """A definition that a parse has shown to be gone."""

    name: bytes
    path: str
    new_path: str
    language: str
    declaration: Declaration
    old: bytes
    """The text of its file before the change."""
    new: bytes

    @property
    def family(self) -> str:
        return family_of(self.language)

    @property
    def clues(self) -> list[bytes]:
        """What other files call its type and its module."""
        return [clue for clue in (self.declaration.owner, module_name(self.path), self.package) if len(clue) > 1]

    @property
    def package(self) -> bytes:
        return package_of(self.old) if self.family in ("go", "java", "php", "csharp") else b""

    @property
    def inherits(self) -> bool:
        """Whether its type may get a member of the same name from another."""
        head = compiled(rb"(?s)^.*?\b(?:class|interface|struct|impl)\b").sub(b"", self.declaration.owner_head, 1)
        is_open = self.family in ("go", "ruby", "rust") or b"partial " in self.declaration.owner_head
        return is_open or compiled(rb"\((?!object\)|\))|extends|implements|:\s*+\w|\bfor\b").search(head) is not None

    @property
    def is_final(self) -> bool:
        """Whether a definition in another file cannot take its place."""
        if self.declaration.owner:
            return bool(self.new) and not self.inherits and self.family in ("python", "script")
        return bool(self.new) and self.family in ("python", "script")

    def is_near(self, path: str, hits: list[Hit], clues: list[bytes]) -> bool:
        return dirname(path) == dirname(self.path) or any(clue in hit.text for hit in hits for clue in clues)

    def could_be(self, path: str, other: Declaration) -> bool:
        """Whether a use that seems to mean this one could mean `other`, in the file at `path`."""
        if other.form is not Form.DEFINITION:
            return False
        if self.family == "c" and path.endswith((".c", ".cpp")) and other.statement.startswith(b"static"):
            return path == self.new_path
        if self.family == "go" and not self.declaration.owner:
            return not other.owner and dirname(path) in (dirname(self.path), dirname(self.new_path))
        is_flat = self.family in ("ruby", "java", "csharp", "rust") or self.language == "cpp"
        return is_flat or bool(other.owner) == bool(self.declaration.owner) or other.statement.startswith(b"#")


def link_of(removed: Removed, use: Use, reader: Reader) -> Link:
    language = language_of(use.path, reader.text(use.path))
    is_kin = language is not None and family_of(language.name) == removed.family
    is_interpolated = compiled(rb"""\bf["'].*\{[^}"']*+\Z""").search(use.before) and removed.family == "python"
    if not is_kin or (use.role is not Role.CODE and not is_interpolated):
        is_template = not language or language.name in _TEMPLATES or (is_kin and use.role is Role.MARKUP)
        return _from_text(removed, use, reader, is_template=is_template) if is_kin or is_template else Link.NONE
    if removed.family == "ruby" and use.after[:1] in (b"?", b"!") and removed.name + use.after[:1] not in removed.old:
        return Link.NONE
    is_key = compiled(rb"\??:(?!:)" if removed.family != "python" else rb"=(?!=)").match(use.after)
    if is_key and compiled(rb"(?:^|[({,])\s*+\Z").search(use.before):
        is_field = removed.family in ("go", "rust", "python") and b"(" not in removed.declaration.statement
        above = b"".join(reader.text(use.path).split(b"\n")[max(0, use.line - 12) : use.line]) + use.before
        opener = rb"\b%s ?[({](?:[^(){}]|\([^()]*+\)|\{[^{}]*+\})*+\Z" % removed.declaration.owner
        is_own = is_field and removed.family != "python" and removed.declaration.owner
        return Link.LIKELY if is_own and compiled(opener).search(above) else Link.NONE
    qualifier = compiled(_QUALIFIER).search(use.before[-100:].rstrip() if not use.before.endswith(b"...") else b"")
    receiver = (b"" if qualifier[2] else qualifier[1]) if qualifier else None
    own = reader.declarations(use.path).of(removed.name)
    if any(found.line == use.line and found.form in (Form.DEFINITION, Form.LOCAL) for found in own):
        return Link.NONE
    if receiver is None and (
        (removed.family == "php" and use.before.endswith(b"$"))
        or any(found.form is Form.LOCAL and use.line in found.scope for found in own)
    ):
        return Link.NONE
    imports = [found for found in own if found.form is Form.IMPORT]
    if removed.declaration.owner:
        return _to_member(removed, use, reader, receiver, imports)
    if receiver is None and any(found.form is Form.DEFINITION and not found.owner for found in own):
        return Link.NONE
    if qualifier and qualifier[3] in (b".", b"->") and removed.family in ("c", "rust", "php", "ruby"):
        return Link.NONE
    return _to_top_level(removed, use, reader, receiver, imports)


def _to_top_level(
    removed: Removed, use: Use, reader: Reader, receiver: bytes | None, imports: list[Declaration]
) -> Link:
    name, family, text = removed.name, removed.family, reader.text(use.path)
    if imports and (receiver is None or any(found.line == use.line for found in imports)):
        here = next((found for found in imports if found.line == use.line), None)
        if not here or compiled(rb"\bas\s++\Z").search(use.before):
            return Link.NONE
        if family == "python" and not compiled(rb"(?s)^from\b.*\bimport\b.*\b%s\b" % name).search(here.statement):
            return Link.NONE
        return _through(removed, target_of(here.statement, use.path, removed.path, removed.package, name))
    if receiver is not None and family != "c":
        return _through_module(removed, use, receiver, text)
    if (hasattr(builtins, name.decode(errors="replace")) and family == "python") or name in GLOBALS.get(family, ()):
        return Link.NONE
    if family in ("python", "script", "rust"):
        stars = compiled(rb"(?m)^\s*+(?:from \S++ import \*|(?:pub )?use [\w:]++\*)").findall(text)
        if use.path == removed.new_path:
            return Link.LIKELY if stars or not _is_module(removed) else Link.SURE
        targets = [target_of(star, use.path, removed.path, b"", name) for star in stars]
        is_global = not _is_module(removed) and word_count(name) > 1
        is_macro = use.after.startswith(b"!") and b"macro_rules" in removed.declaration.statement
        is_seen = is_global or is_macro or any(target is not Target.OTHER for target in targets)
        return Link.LIKELY if is_seen and removed.declaration.form is Form.DEFINITION else Link.NONE
    if family == "go":
        return Link.LIKELY if dirname(use.path) == dirname(removed.path) else Link.NONE
    if family == "c":
        return Link.NONE if receiver == b"std" or _is_stand_in(removed) else Link.LIKELY
    if family == "java":
        return Link.LIKELY if package_of(text) == removed.package or removed.package + b".*" in text else Link.NONE
    return Link.NONE if b"function_exists('%s" % name in removed.old else Link.LIKELY


def _is_module(removed: Removed) -> bool:
    """Whether its names stay in its file, as those of a script in a web page do not."""
    return removed.family != "script" or any(word in removed.old for word in (b"import ", b"export", b"require("))


def _is_stand_in(removed: Removed) -> bool:
    """Whether a C definition stood in for one that a system or a library has."""
    name = removed.name
    guard = rb"(?i)#\s*+if(?:ndef\s++|.*!\s*+(?:defined[\s(]*+)?)(?:have_(?:decl_)?|config_)?%s\b" % name
    return name in C_LIBRARY or name.startswith(b"_") or compiled(guard).search(removed.old) is not None


def _through(removed: Removed, target: Target) -> Link:
    if target is Target.OTHER or (target is Target.NEARBY and removed.declaration.form is Form.IMPORT):
        return Link.NONE
    passes_on = compiled(rb"import \*|export \*|def __getattr__|\.\.\.require|::\*|globals\(\)").search(removed.new)
    return Link.SURE if target is Target.SAME and not passes_on else Link.LIKELY


def _through_module(removed: Removed, use: Use, receiver: bytes, text: bytes) -> Link:
    """For a use such as `module.name`."""
    if removed.family in ("java", "csharp", "php", "ruby"):
        is_qualified = bool(receiver) and removed.package.endswith(receiver)
        return Link.LIKELY if is_qualified or use.before.endswith(b" ::") else Link.NONE
    if removed.family == "rust" and receiver in (b"crate", b"super", b"self", module_name(removed.path)):
        return Link.LIKELY
    if not receiver:
        return Link.NONE
    if receiver == b"settings" and removed.name.isupper() and "settings" in removed.path:
        return Link.LIKELY
    if removed.family == "go":
        imported = compiled(rb'(?m)^(?:import)?\s*+(\w*+) ?"([^"\n]++)"').findall(text)
        folder = dirname(removed.path).encode(errors="replace")
        ours = [alias or removed.package for alias, path in imported if _is_go_package(path, folder, removed.package)]
        return Link.LIKELY if receiver in ours else Link.NONE
    statements = compiled(
        rb"(?m)^[ \t]*+(?:from \S++ import (?:\([^)]*+\)|.*)|import .*|(?:const|let|var) \w++ = require\(.*|use .*)"
    ).findall(text)
    for statement in statements:
        if offsets_of(receiver, statement.partition(b" from ")[0].partition(b"require(")[0].rpartition(b"import ")[2]):
            target = target_of(statement, use.path, removed.path, b"", receiver, is_module=True)
            if target is not Target.OTHER:
                link = _through(removed, target)
                return (
                    Link.LIKELY
                    if link is Link.SURE
                    and statement.startswith(b"import")
                    and (removed.family == "script" and b"*" not in statement)
                    else link
                )
    return Link.NONE


def _is_go_package(imported: bytes, folder: bytes, package: bytes) -> bool:
    if not folder:
        return b"/" in imported and package in b"".join(imported.split(b"/")[-2:])
    return imported.endswith(b"/" + folder) or (
        b"/" in imported
        and imported.endswith(b"/" + basename(folder))
        and (b"." in imported.partition(b"/")[0] and b"/".join(imported.split(b"/")[-2:]) in folder)
    )


def _to_member(removed: Removed, use: Use, reader: Reader, receiver: bytes | None, imports: list[Declaration]) -> Link:
    name, owner, text = removed.name, removed.declaration.owner, reader.text(use.path)
    if _overrides(removed):
        return Link.NONE
    knows_owner = use.path == removed.new_path or bool(offsets_of(owner, text))
    is_common = name.lower().replace(b"_", b"") in MEMBERS
    if receiver == owner:
        return Link.NONE if is_common and removed.inherits and removed.family in ("python", "java") else Link.SURE
    if receiver is None:
        has_implicit_self = removed.family in ("java", "csharp", "ruby", "c") and removed.language != "c"
        is_enumerator = removed.family == "c" and name.isupper()
        if imports and not any(owner in found.statement for found in imports):
            return Link.NONE
        is_mixed_in = removed.family == "ruby" and word_count(name) > 1
        is_called_alike = use.after.lstrip().startswith(b"(") == (name + b"(" in removed.declaration.statement)
        if removed.family != "ruby" and not is_called_alike and not name[:1].isupper():
            return Link.NONE
        is_visible = is_enumerator or is_mixed_in or (has_implicit_self and knows_owner)
        return Link.LIKELY if is_visible and not (is_common and use.path != removed.new_path) else Link.NONE
    if receiver in _SELF:
        if is_common and removed.inherits:
            return Link.NONE
        return Link.LIKELY if knows_owner or word_count(name) > 2 else Link.NONE
    types = _types_of(receiver, text) if receiver else set()
    if owner in types or use.before.rstrip(b".->").endswith(owner + b"()"):
        return Link.LIKELY
    is_imported = receiver and compiled(
        rb"(?m)^\s*+(?:import\b.*\b%s\b|\"(?:.*/)?%s\"$)" % (receiver, receiver)
    ).search(text)
    is_named_alike = len(receiver) > 2 and receiver.lower().strip(b"_") in owner.lower()
    if is_named_alike and not types and (knows_owner or not is_common):
        return Link.LIKELY
    if is_common or ((types or is_imported or receiver[:1].isupper()) and word_count(name) < 3):
        return Link.NONE
    return Link.LIKELY if knows_owner or word_count(name) > 1 or not removed.inherits else Link.NONE


def _overrides(removed: Removed) -> bool:
    """Whether the definition replaced an inherited one, which takes its place again."""
    declaration = removed.declaration
    lines = removed.old.split(b"\n")
    text = b"\n".join(lines[max(0, declaration.line - 1) : declaration.line + 1]) + declaration.statement
    calls_inherited = compiled(rb"(?:super(?:\([^)]*+\))?\.|parent::|base\.)%s\b" % removed.name).search(removed.old)
    is_trait_method = removed.family == "rust" and b" for " in declaration.owner_head
    return is_trait_method or bool(calls_inherited or compiled(rb"\b[Oo]verride\b").search(text))


def _types_of(variable: bytes, text: bytes) -> set[bytes]:
    """The types that a file's text gives to a variable of some name."""
    pattern = (
        rb"\b([A-Z]\w*+)(?:<[^;()=]{0,80}>)?[ *&]++\$?%s\b|\bstruct (\w++)[ *]++%s\b"
        rb"|\b%s(?:: ?| :?= (?:new )?| )[&*]?(?:mut )?(?:[a-z]\w*+\.)?(?:New)?([A-Z]\w*+)"
    ) % (variable, variable, variable)
    types = {match[match.lastindex or 0] for match in compiled(pattern).finditer(text)} - {b"None", b"NULL"}
    makers = compiled(rb"\b%s = (\w++)\.\w++\(" % variable).findall(text)
    return types | {maker for maker in makers if maker.decode(errors="replace") in sys.stdlib_module_names}


def _from_text(removed: Removed, use: Use, reader: Reader, *, is_template: bool) -> Link:
    """For a use in a string, a template, a configuration file or the docs."""
    name, owner = removed.name, removed.declaration.owner
    if removed.declaration.form is Form.IMPORT or use.after[:1] in (b"-", b"/") or use.before[-1:] in (b"-", b"/"):
        return Link.NONE
    if _overrides(removed) or compiled(rb"\.(?:[ch]|py|js|ts|java|go|rs|rb|php|html|md)\b").match(use.after):
        return Link.NONE
    scope = owner or removed.package or module_name(removed.path)
    is_dotted = use.before.replace(b"\\\\", b"\\").endswith(tuple(scope + mark for mark in (b".", b":", b"::", b"\\")))
    is_whole = compiled(rb"""(?:^|["'`=>]|: )\s*+[\w.:\\~]*+\Z""").search(use.before)
    if is_dotted and is_whole and (is_template or word_count(name) > 1 or b"patch" in use.before):
        return Link.LIKELY
    if reader.kind(use.path) is FileKind.DOCS:
        is_marked = use.before.count(b"`") % 2 or use.before.endswith(b"`") or use.after.startswith(b"(")
        is_plain = word_count(name) < 2 or name.lower().replace(b"_", b"") in MEMBERS
        return Link.LIKELY if (is_marked and not (owner and is_plain)) or not is_plain else Link.NONE
    if compiled(rb"""\burl_for\(["'][\w.]*+\Z""").search(use.before):
        return Link.LIKELY if b"route" in removed.old or b".get(" in removed.old else Link.NONE
    if use.path == removed.new_path and not owner and removed.family == "python" and use.before[-1:] in b"\"'":
        exported = compiled(rb"__all__[^=]*+= ?[\[(][^\])]*+").search(removed.new)
        return Link.LIKELY if exported and offsets_of(name, exported[0]) and use.after[:1] in b"\"'" else Link.NONE
    if not is_template or name.lower().replace(b"_", b"") in MEMBERS:
        return Link.NONE
    is_expression = use.role is Role.CODE or compiled(rb"(?:\{[{%]|[$#]\{)[^}]*+\Z").search(use.before)
    if is_expression and not use.path.endswith((".yml", ".yaml", ".sh", ".json")) and removed.family != "c":
        receiver = compiled(rb"(\w*+)\.\Z").search(use.before)
        if owner and receiver:
            return Link.LIKELY if word_count(name) > 1 or receiver[1].lower() in owner.lower() else Link.NONE
        is_called = use.after.startswith(b"(") or use.before.rstrip().endswith(b"|")
        return Link.LIKELY if is_called and not receiver and not owner else Link.NONE
    if removed.family == "script" and use.path.endswith((".html", ".htm", ".vue")):
        is_handler = compiled(rb"""(?:\bon\w++|\(\w++\)|@\w++)=["'][^"']*+\Z""").search(use.before)
        return Link.LIKELY if is_handler or (use.after.startswith(b"(") and word_count(name) > 1) else Link.NONE
    is_symbol_list = removed.family == "c" and use.path.endswith((".exports", ".def", ".sym", ".symbols", ".ld"))
    return Link.LIKELY if is_symbol_list else Link.NONE
