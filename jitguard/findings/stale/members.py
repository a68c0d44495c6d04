"""Whether a use means a removed method or field, judged by what stands before the dot."""

import sys
from functools import lru_cache

from jitguard.findings.stale.common_names import MEMBERS
from jitguard.findings.stale.modules import module_name
from jitguard.findings.stale.removed import Removed, Tie, is_override
from jitguard.findings.stale.uses import Use, UseReader, word_count
from jitguard.syntax.code import compiled
from jitguard.syntax.definitions.declarations import Declaration
from jitguard.syntax.mentions import offsets_of

_SELF = (b"self", b"this", b"cls", b"Self", b"static")


def link_to_member(
    removed: Removed, use: Use, reader: UseReader, receiver: bytes | None, imports: list[Declaration]
) -> Tie:
    name, owner, text = removed.name, removed.declaration.owner, reader.text(use.path)
    if is_override(removed):
        return Tie.NONE
    knows_owner = use.path == removed.new_path or bool(offsets_of(owner, text))
    is_common = name.lower().replace(b"_", b"") in MEMBERS
    if receiver != owner and use.before.startswith((b"import ", b"package ")):
        return Tie.NONE
    if receiver == owner:
        return Tie.NONE if is_common and removed.inherits and removed.family in ("python", "java") else Tie.SURE
    if receiver is None:
        has_implicit_self = removed.family in ("java", "csharp", "ruby", "c") and removed.language != "c"
        is_enumerator = removed.family == "c" and name.isupper()
        if imports and not any(owner in found.statement for found in imports):
            return Tie.NONE
        is_mixed_in = removed.family == "ruby" and word_count(name) > 1
        is_called_alike = use.after.lstrip().startswith(b"(") == (name + b"(" in removed.declaration.statement)
        if removed.family != "ruby" and not is_called_alike and not name[:1].isupper():
            return Tie.NONE
        is_visible = is_enumerator or is_mixed_in or (has_implicit_self and knows_owner)
        return Tie.LIKELY if is_visible and not (is_common and use.path != removed.new_path) else Tie.NONE
    if receiver in _SELF:
        has_its_own = compiled(rb"\b(?:private|protected|public|readonly) %s\b" % name).search(text)
        if has_its_own or (is_common and removed.inherits):
            return Tie.NONE
        return Tie.LIKELY if knows_owner or word_count(name) > 2 else Tie.NONE
    if use.before.endswith(b"::") and removed.family == "rust":
        return Tie.NONE
    if b"static " in removed.declaration.statement.partition(name)[0]:
        return Tie.NONE
    if receiver == module_name(removed.path) and any(not d.owner for d in reader.declared(removed.new_path, name)):
        # The module has a namesake of its own.
        return Tie.NONE
    types = _types_of(receiver, text) if receiver else set()
    if owner in types or use.before.rstrip(b".->").endswith(owner + b"()"):
        return Tie.LIKELY
    is_imported = receiver and compiled(
        rb"(?m)^\s*+(?:import\b.*\b%s\b|\"(?:.*/)?%s\"$)" % (receiver, receiver)
    ).search(text)
    is_named_alike = len(receiver) > 2 and receiver.lower().strip(b"_") in owner.lower()
    # What a variable is made by, such as a factory, says less than a name of several words.
    if is_named_alike and (not types or word_count(receiver) > 1) and (knows_owner or not is_common):
        return Tie.LIKELY
    if is_common or ((types or is_imported or receiver[:1].isupper()) and word_count(name) < 3):
        return Tie.NONE
    # Once a whole type is gone, a plain member's name more likely belongs to what took its place, or to a library.
    owner_stays = bool(offsets_of(owner, removed.new))
    words = word_count(compiled(rb"^(?i:get|set|is|has|to)(?=[A-Z_])").sub(b"", name))
    is_rare = words > (1 if owner_stays else 2)
    is_only_home = not removed.inherits and owner_stays
    knows_module = word_count(name) > 1 and bool(offsets_of(module_name(removed.path) + b".", text))
    return Tie.LIKELY if knows_owner or knows_module or is_rare or is_only_home else Tie.NONE


@lru_cache(256)
def _types_of(variable: bytes, text: bytes) -> set[bytes]:
    """The types that a file's text gives to a variable of some name."""
    pattern = (
        rb"\b([A-Z]\w*+)(?:<[^;()=]{0,80}>)?[ *&]++\$?%s\b|\bstruct (\w++)[ *]++%s\b"
        rb"|\b%s(?:: ?| :?= (?:new )?| )[&*]?(?:mut )?(?:[a-z]\w*+\.)?(?:New)?([A-Z]\w*+)"
    ) % (variable, variable, variable)
    types = {match[match.lastindex or 0] for match in compiled(pattern).finditer(text)} - {b"None", b"NULL"}
    makers = compiled(rb"\b%s = (\w++)\.\w++\(" % variable).findall(text)
    return types | {maker for maker in makers if maker.decode(errors="replace") in sys.stdlib_module_names}
