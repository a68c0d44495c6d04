"""Whether a name outside code means a removed definition."""

from jitguard.findings.stale.common_names import MEMBERS
from jitguard.findings.stale.modules import module_name
from jitguard.findings.stale.removed import Removed, Tie, is_override
from jitguard.findings.stale.uses import Use, UseReader, word_count
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.declarations import Form
from jitguard.syntax.kinds import FileKind
from jitguard.syntax.languages import language_of
from jitguard.syntax.lexing.rules import Role
from jitguard.syntax.mentions import offsets_of


def link_from_text(removed: Removed, use: Use, reader: UseReader, *, is_template: bool) -> Tie:
    """How firmly a use in a string, a template, a configuration file or the docs is tied to a removed definition."""
    name, owner = removed.name, removed.declaration.owner
    if removed.declaration.form is Form.IMPORT or use.after[:1] in (b"-", b"/") or use.before[-1:] in (b"-", b"/"):
        return Tie.NONE
    if is_override(removed) or compiled(rb"\.(?:[ch]|py|js|ts|java|go|rs|rb|php|html|md)\b").match(use.after):
        return Tie.NONE
    scope = owner or removed.package or module_name(removed.path)
    is_dotted = use.before.replace(b"\\\\", b"\\").endswith(tuple(scope + mark for mark in (b".", b":", b"::", b"\\")))
    is_whole = compiled(rb"""(?:^|["'`=>]|: )\s*+[\w.:\\~]*+\Z""").search(use.before)
    if is_dotted and is_whole and (is_template or word_count(name) > 1 or b"patch" in use.before):
        return Tie.LIKELY
    if reader.kind(use.path) is FileKind.DOCS:
        is_marked = use.before.count(b"`") % 2 or use.before.endswith(b"`") or use.after.startswith(b"(")
        is_plain = word_count(name) < 2 or name.lower().replace(b"_", b"") in MEMBERS
        return Tie.LIKELY if (is_marked and not (owner and is_plain)) or not is_plain else Tie.NONE
    if compiled(rb"""\burl_for\(["'][\w.]*+\Z""").search(use.before):
        return Tie.LIKELY if b"route" in removed.old or b".get(" in removed.old else Tie.NONE
    if use.path == removed.new_path and not owner and removed.family == "python" and use.before[-1:] in b"\"'":
        exported = compiled(rb"__all__[^=]*+= ?[\[(][^\])]*+").search(removed.new)
        return Tie.LIKELY if exported and offsets_of(name, exported[0]) and use.after[:1] in b"\"'" else Tie.NONE
    if not is_template or name.lower().replace(b"_", b"") in MEMBERS:
        return Tie.NONE
    is_code = use.role is Role.CODE and language_of(use.path) is not None
    is_expression = is_code or compiled(rb"(?:\{[{%]|[$#]\{)[^}]*+\Z").search(use.before)
    if is_expression and not use.path.endswith((".yml", ".yaml", ".sh", ".json")) and removed.family != "c":
        receiver = compiled(rb"(\w*+)\.\Z").search(use.before)
        if owner and receiver:
            return Tie.LIKELY if word_count(name) > 1 or receiver[1].lower() in owner.lower() else Tie.NONE
        is_called = use.after.startswith(b"(") or use.before.rstrip().endswith(b"|")
        return Tie.LIKELY if is_called and not receiver and not owner else Tie.NONE
    if removed.family == "script" and use.path.endswith((".html", ".htm", ".vue")):
        is_handler = compiled(rb"""(?:\bon\w++|\(\w++\)|@\w++)=["'][^"']*+\Z""").search(use.before)
        return Tie.LIKELY if is_handler or (use.after.startswith(b"(") and word_count(name) > 1) else Tie.NONE
    is_symbol_list = removed.family == "c" and use.path.endswith((".exports", ".def", ".sym", ".symbols", ".ld"))
    return Tie.LIKELY if is_symbol_list else Tie.NONE
