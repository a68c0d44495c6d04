"""Whether a use of a name means a removed definition, by each language's rules of scope."""

import builtins
from posixpath import basename, dirname

from jitguard.findings.stale.common_names import C_LIBRARY, GLOBALS, is_system_header
from jitguard.findings.stale.members import link_to_member
from jitguard.findings.stale.modules import INCLUDE, Target, module_name, package_of, target_of
from jitguard.findings.stale.removed import Removed, Tie, family_of
from jitguard.findings.stale.texts import link_from_text
from jitguard.findings.stale.uses import Use, UseReader, word_count
from jitguard.git.repository import encode
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.declarations import Declaration, Form
from jitguard.syntax.languages import language_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.mentions import offsets_of

_TEMPLATES = ("jinja", "liquid", "go-template", "handlebars", "ejs", "pug")
_PORT = rb"(?:^|/)(?:\w*compat\w*|posix|oslib|missing|replace|gnulib|shims?)[/.]"
"""Where projects keep their own versions of what some systems lack."""
_TAG = rb"\b(?:struct|union|enum)\s++"
_CONDITIONAL = rb"(?m)^\s*+#\s*+(?:(endif)|ifndef\s++(\w++)\s++#\s*+define\s++\2[ \t]*+1?\r?$|(if))"
_QUALIFIER = rb"(?<!\w)(\w*+)(\)|\])?[?!&]?(\.|->|::|\\+)\$?\Z"


def link_of(removed: Removed, use: Use, reader: UseReader) -> Tie:
    language = language_of(use.path, reader.text(use.path))
    is_kin = language is not None and family_of(language.name) == removed.family
    is_interpolated = compiled(rb"""\bf["'].*\{[^}"']*+\Z""").search(use.before) and removed.family == "python"
    if not is_kin or (use.role is not Role.CODE and not is_interpolated):
        is_template = not language or language.name in _TEMPLATES or (is_kin and use.role is Role.MARKUP)
        return link_from_text(removed, use, reader, is_template=is_template) if is_kin or is_template else Tie.NONE
    if removed.family == "ruby" and use.after[:1] in (b"?", b"!") and removed.name + use.after[:1] not in removed.old:
        return Tie.NONE
    if use.before.endswith(b"[:") and removed.family == "ruby":
        return Tie.NONE
    is_key = compiled(rb"\??:(?!:)" if removed.family != "python" else rb"=(?!=)").match(use.after)
    if is_key and compiled(rb"(?:^|[({,])\s*+\Z").search(use.before):
        is_field = removed.family in ("go", "rust", "python") and b"(" not in removed.declaration.statement
        above = b"".join(reader.text(use.path).split(b"\n")[max(0, use.line - 12) : use.line]) + use.before
        opener = rb"\b%s ?[({](?:[^(){}]|\([^()]*+\)|\{[^{}]*+\})*+\Z" % removed.declaration.owner
        is_own = is_field and removed.family != "python" and removed.declaration.owner
        return Tie.LIKELY if is_own and compiled(opener).search(above) else Tie.NONE
    qualifier = compiled(_QUALIFIER).search(use.before[-100:].rstrip() if not use.before.endswith(b"...") else b"")
    if qualifier and qualifier[3] == b"." and removed.family == "php":
        # There a dot joins two strings.
        qualifier = None
    receiver = (b"" if qualifier[2] else qualifier[1]) if qualifier else None
    own = reader.declared(use.path, removed.name)
    forms = (Form.DEFINITION, Form.LOCAL) if receiver is None else (Form.DEFINITION,)
    if any(found.line == use.line and found.form in forms for found in own):
        return Tie.NONE
    if receiver is None and (
        (removed.family == "php" and use.before.endswith(b"$"))
        or any(found.form is Form.LOCAL and use.line in found.scope for found in own)
    ):
        return Tie.NONE
    imports = [found for found in own if found.form is Form.IMPORT]
    if removed.declaration.owner:
        return link_to_member(removed, use, reader, receiver, imports)
    if receiver is None and any(found.form is Form.DEFINITION and not found.owner for found in own):
        return Tie.NONE
    if qualifier and qualifier[3] in (b".", b"->") and removed.family in ("c", "rust", "php", "ruby"):
        return Tie.NONE
    return _to_top_level(removed, use, reader, receiver, imports)


def _to_top_level(
    removed: Removed, use: Use, reader: UseReader, receiver: bytes | None, imports: list[Declaration]
) -> Tie:
    name, family, text = removed.name, removed.family, reader.text(use.path)
    if imports and (receiver is None or any(found.line == use.line for found in imports)):
        here = next((found for found in imports if found.line == use.line), None)
        if not here or compiled(rb"\bas\s++\Z").search(use.before):
            return Tie.NONE
        if family == "python" and not compiled(rb"(?s)^from\b.*\bimport\b.*\b%s\b" % name).search(here.statement):
            return Tie.NONE
        return _through(removed, target_of(here.statement, use.path, removed.path, removed.package, name))
    if receiver is not None and family != "c":
        return _through_module(removed, use, receiver, text)
    if (hasattr(builtins, name.decode(errors="replace")) and family == "python") or name in GLOBALS.get(family, ()):
        return Tie.NONE
    if family in ("python", "script", "rust"):
        stars = compiled(rb"(?m)^\s*+(?:from \S++ import \*|(?:pub )?use [\w:]++\*)").findall(text)
        if use.path == removed.new_path:
            return Tie.LIKELY if stars or not _is_module(removed) else Tie.SURE
        targets = [target_of(star, use.path, removed.path, b"", name) for star in stars]
        is_global = not _is_module(removed) and word_count(name) > 1
        is_macro = use.after.startswith(b"!") and b"macro_rules" in removed.declaration.statement
        is_seen = is_global or is_macro or any(target is not Target.OTHER for target in targets)
        return Tie.LIKELY if is_seen and removed.declaration.form is Form.DEFINITION else Tie.NONE
    if family == "go":
        return Tie.LIKELY if dirname(use.path) == dirname(removed.path) else Tie.NONE
    if family == "c":
        return Tie.LIKELY if receiver != b"std" and _is_seen_in_c(removed, use, text) else Tie.NONE
    if family == "java":
        return Tie.LIKELY if package_of(text) == removed.package or removed.package + b".*" in text else Tie.NONE
    return Tie.NONE if b"function_exists('%s" % name in removed.old else Tie.LIKELY


def _is_module(removed: Removed) -> bool:
    """Whether its names stay in its file, as those of a script in a web page do not."""
    return removed.family != "script" or any(word in removed.old for word in (b"import ", b"export", b"require("))


def _is_seen_in_c(removed: Removed, use: Use, text: bytes) -> bool:
    if _is_stand_in(removed) or compiled(INCLUDE).match(use.before):
        return False
    # In C, `struct cart` and a variable `cart` have nothing to do with each other.
    is_tag = compiled(_TAG + rb"%s\b" % removed.name).search(removed.declaration.statement) is not None
    is_used_as_tag = compiled(_TAG + rb"\Z").search(use.before) is not None
    if use.path.endswith(".c") and is_tag != is_used_as_tag and b"typedef" not in removed.declaration.statement:
        return False
    if (
        compiled(rb"[A-Z_]++\(").fullmatch(use.before)
        and use.after.startswith(b")")
        and b"(" not in removed.declaration.statement
    ):
        # A macro at the top of a file often takes a mere word, to build names from.
        return False
    if removed.path.endswith((".c", ".cc", ".cpp")):
        # Another folder is often another program, and a plain word may mean anything there.
        is_near = dirname(use.path) == dirname(removed.path)
        return is_near or word_count(removed.name) > 1 or use.after.lstrip().startswith(b"(")
    # A file that never included a deleted header of another part of the project has the name from elsewhere.
    home = removed.path.partition("/")[0]
    is_apart = not removed.new and "/" in removed.path and home not in ("include", use.path.partition("/")[0])
    return not is_apart or encode(basename(removed.path)) in text


def _is_stand_in(removed: Removed) -> bool:
    """Whether a C definition stood in for one that a system or a library has."""
    name = removed.name
    guard = rb"(?i)#\s*+if(?:ndef\s++|.*!\s*+(?:defined[\s(]*+)?)(?:have_(?:decl_)?|config_)?%s\b" % name
    return (
        name in C_LIBRARY
        or name.startswith(b"_")
        or is_system_header(removed.path)
        or (word_count(name) < 3 and compiled(_PORT).search(encode(removed.path)) is not None)
        or compiled(guard).search(removed.old) is not None
        or _is_conditional_macro(removed)
    )


def _is_conditional_macro(removed: Removed) -> bool:
    """Whether it was defined only for some builds, so that the others have it from elsewhere."""
    name = rb"#\s*+define\s++%s\b" % removed.name
    definitions = list(compiled(name).finditer(removed.old))
    if len(definitions) != 1:
        return False
    is_condition: list[bool] = []
    for directive in compiled(_CONDITIONAL).finditer(removed.old, 0, definitions[0].start()):
        # An include guard opens a block, but is no condition.
        is_condition = is_condition[:-1] if directive[1] else [*is_condition, bool(directive[3])]
    return any(is_condition)


def _through(removed: Removed, target: Target) -> Tie:
    if target is Target.OTHER or (target is Target.NEARBY and removed.declaration.form is Form.IMPORT):
        return Tie.NONE
    passes_on = compiled(rb"import \*|export \*|def __getattr__|\.\.\.require|::\*|globals\(\)").search(removed.new)
    return Tie.SURE if target is Target.SAME and not passes_on else Tie.LIKELY


def _through_module(removed: Removed, use: Use, receiver: bytes, text: bytes) -> Tie:
    """For a use such as `module.name`."""
    if removed.family in ("java", "csharp", "php", "ruby"):
        is_qualified = bool(receiver) and removed.package.endswith(receiver)
        return Tie.LIKELY if is_qualified or use.before.endswith(b" ::") else Tie.NONE
    if removed.family == "rust" and receiver in (b"crate", b"super", b"self", module_name(removed.path)):
        return Tie.LIKELY
    if not receiver:
        return Tie.NONE
    if receiver == b"settings" and removed.name.isupper() and "settings" in removed.path:
        return Tie.LIKELY
    if removed.family == "go":
        imported = compiled(rb'(?m)^(?:import)?\s*+(\w*+) ?"([^"\n]++)"').findall(text)
        folder = dirname(removed.path).encode(errors="replace")
        ours = [alias or removed.package for alias, path in imported if _is_go_package(path, folder, removed.package)]
        return Tie.LIKELY if receiver in ours else Tie.NONE
    statements = compiled(
        rb"(?m)^[ \t]*+(?:from \S++ import (?:\([^)]*+\)|.*)|import .*|(?:const|let|var) \w++ = require\(.*|use .*)"
    ).findall(text)
    for statement in statements:
        if offsets_of(receiver, statement.partition(b" from ")[0].partition(b"require(")[0].rpartition(b"import ")[2]):
            target = target_of(statement, use.path, removed.path, b"", receiver, is_module=True)
            if target is not Target.OTHER:
                link = _through(removed, target)
                return (
                    Tie.LIKELY
                    if link is Tie.SURE
                    and statement.startswith(b"import")
                    and (removed.family == "script" and b"*" not in statement)
                    else link
                )
            # Any module of the project may pass a name on, but only a rare one is surely the same.
            if statement.lstrip().startswith(b"from .") and word_count(removed.name) > 2:
                return Tie.LIKELY
    return Tie.NONE


def _is_go_package(imported: bytes, folder: bytes, package: bytes) -> bool:
    if not folder:
        return b"/" in imported and package in b"".join(imported.split(b"/")[-2:])
    return imported.endswith(b"/" + folder) or (
        b"/" in imported
        and imported.endswith(b"/" + basename(folder))
        and (b"." in imported.partition(b"/")[0] and b"/".join(imported.split(b"/")[-2:]) in folder)
    )
