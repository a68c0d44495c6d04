"""Where a file declares a name, in any way: as a definition, a local variable, a prototype or an import.

This looks upwards from the name in the parse tree. An outline would miss some of these, and needs a query whose
compilation takes longer than the parse.
"""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

lazy from tree_sitter import Node

from jitguard.syntax.code import WORD
from jitguard.syntax.definitions.grammars import grammar_of, load_grammar
from jitguard.syntax.definitions.versions import is_readable
from jitguard.syntax.mentions import offsets_of


class Form(Enum):
    """The way in which a name is declared."""

    DEFINITION = auto()
    PROTOTYPE = auto()
    """A promise that it is defined elsewhere."""
    LOCAL = auto()
    IMPORT = auto()


class Declaration(NamedTuple):
    """One place where a file declares a name."""

    form: Form
    line: int
    """Counted from 0."""
    scope: range
    """The lines of the function that a local belongs to, or else of the type or file."""
    owner: bytes
    """The type that it is a member of, if any."""
    owner_head: bytes
    """That type's text up to its body, which names what it inherits from."""
    statement: bytes
    """The start of its text."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TYPES = _words(
    "class_definition class_declaration abstract_class_declaration interface_declaration enum_declaration class module "
    "record_declaration struct_declaration trait_declaration annotation_type_declaration type_alias_declaration "
    "struct_specifier union_specifier class_specifier struct_item enum_item union_item trait_item impl_item type_spec"
)
_FUNCTIONS = _words(
    "function_definition function_declaration generator_function_declaration function_expression function_item method "
    "singleton_method method_definition method_declaration constructor_declaration local_function_statement lambda "
    "arrow_function func_literal lambda_expression closure_expression anonymous_function accessor_declaration"
)
_NAMED = (_TYPES | _FUNCTIONS) | _words(
    "enum_specifier enumerator preproc_def preproc_function_def alias_declaration concept_definition type_alias "
    "variable_declarator enum_constant annotation_type_element_declaration property_declaration event_declaration "
    "enum_member_declaration delegate_declaration field_declaration method_elem var_spec const_spec type_item "
    "function_signature_item enum_variant const_item static_item macro_definition mod_item associated_type enum_case "
    "method_signature abstract_method_signature function_signature property_signature public_field_definition "
    "enum_assignment enum_body internal_module property_element property_promotion_parameter alias"
)
_FIELDS = {
    "assignment": "left",
    "assignment_expression": "left",
    "operator_assignment": "left",
    "field_definition": "property",
    "pair": "key",
}
_DECLARATORS = _words(
    "function_declarator pointer_declarator array_declarator init_declarator reference_declarator "
    "parenthesized_declarator"
)
_WRAPPERS = _words("variable_name pattern_list tuple_pattern array_pattern object_pattern left_assignment_list")
_LOCALS = _words(
    "parameters formal_parameters method_parameters block_parameters lambda_parameters closure_parameters "
    "inferred_parameters as_pattern_target list_splat_pattern dictionary_splat_pattern rest_pattern"
)
_LOCAL_FIELDS = ("name", "pattern", "left", "declarator", "parameter")
_BINDERS = ("parameter", "parameter_declaration", "let_declaration", "for_statement", "_in_clause", "_in_statement")
_IMPORTS = _words(
    "import_statement import_from_statement import_declaration use_declaration namespace_use_declaration "
    "using_directive using_declaration"
)
_RUBY_DEFINERS = (b"attr", b"alias_method", b"define_method", b"delegate", b"def_delegator", b"scope", b"has_", b"let")
_STATEMENT_BYTES = 300


class Declarations:
    """The declarations of one version of a file, which is parsed when a name is first asked for."""

    def __init__(self, path: str, text: bytes) -> None:
        self._path, self._text = path, text
        self._known: dict[bytes, list[Declaration]] = {}
        self.is_readable = is_readable(path, text)

    def of(self, name: bytes) -> list[Declaration]:
        if name not in self._known:
            offsets = offsets_of(name, self._text) if self.is_readable else []
            nodes = [self._root.descendant_for_byte_range(offset, offset + len(name)) for offset in offsets]
            whole = [node for node in nodes if node and node.end_byte - node.start_byte <= len(name) + 1]
            self._known[name] = [found for node in whole if (found := self._declaration(node))]
        return self._known[name]

    @cached_property
    def _root(self) -> Node:
        return load_grammar(grammar_of(self._path, self._text)).parse(self._text, []).root_node

    def _declaration(self, name: Node) -> Declaration | None:
        above = _ancestors(name)
        line = name.start_point.row
        if statement := next((node for node in above[:6] if _is_import(node)), None):
            return Declaration(Form.IMPORT, line, _lines(self._root), b"", b"", statement.text or b"")
        node = name
        while node.parent and _is_part_of_name(node, node.parent):
            node = node.parent
        whole = node.parent
        form = _form(name, node, whole) if whole else None
        if not form or not whole:
            return None
        outer = above[above.index(whole) + 1 : -1]
        is_attribute = node.type in ("attribute", "member_expression", "instance_variable")
        is_member = is_attribute or whole.type in ("property_promotion_parameter", "pair", "object")
        scopes = _TYPES if is_member or whole.type.startswith("preproc") else _TYPES | _FUNCTIONS
        scope = next((node for node in outer if node.type in scopes), self._root)
        if form is Form.LOCAL and whole.type in _FUNCTIONS:
            scope = whole
        if scope.type in _FUNCTIONS:
            form = Form.LOCAL
        elif form is Form.LOCAL and scope.type == "record_declaration":
            form = Form.DEFINITION
        is_in_a_type = scope.type in _TYPES and scope != self._root
        owner = _written_owner(node, whole) or (_name_of(scope) if is_in_a_type else b"")
        if whole.type.startswith("preproc"):
            owner = b""
        elif whole.type in ("pair", "object") or (whole.parent and whole.parent.type == "object"):
            owner = _object_name(outer if whole.type != "object" else [whole, *outer])
        body = scope.child_by_field_name("body") if is_in_a_type else None
        head = self._text[scope.start_byte : body.start_byte] if body else b""
        start = self._text.rfind(b"\n", 0, whole.start_byte) + 1
        statement_text = self._text[start : min(whole.end_byte, start + _STATEMENT_BYTES)]
        return Declaration(form, line, _lines(scope), owner, head, statement_text)


def _ancestors(node: Node) -> list[Node]:
    found = []
    while parent := node.parent:
        found.append(node := parent)
    return found


def _lines(node: Node) -> range:
    return range(node.start_point.row, node.end_point.row + 1)


def _is_import(node: Node) -> bool:
    if node.type == "export_statement":
        return node.child_by_field_name("source") is not None
    if node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
        return value.type in ("call_expression", "member_expression") and (value.text or b"").startswith(b"require(")
    is_trait = node.parent is not None and node.type == "use_declaration" and not node.child_by_field_name("argument")
    return node.type in _IMPORTS and not is_trait


def _is(node: Node, field: str, parent: Node) -> bool:
    return node in parent.children_by_field_name(field)


def _is_part_of_name(node: Node, parent: Node) -> bool:
    """Whether `parent` only adds to a name, as in `*name[3]`, `Cart::name` and `self.name`."""
    if parent.type in _DECLARATORS:
        return _is(node, "declarator", parent) or not parent.child_by_field_name("declarator")
    if parent.type in ("qualified_identifier", "scope_resolution"):
        return _is(node, "name", parent)
    if parent.type in ("attribute", "member_expression"):
        receiver = parent.child_by_field_name("object")
        text = (receiver.text or b"") if receiver else b""
        is_own = text in (b"self", b"cls", b"this", b"window") or text.endswith((b"exports", b".prototype"))
        return node != receiver and is_own
    if parent.type == "expression_list":
        return parent.parent is not None and parent.parent.type in ("short_var_declaration", "range_clause")
    return parent.type in _WRAPPERS


def _form(name: Node, node: Node, whole: Node) -> Form | None:
    """How `whole` declares its child `node`, which is or holds `name`."""
    kind = whole.type
    if kind in ("declaration", "field_declaration", "function_definition", "type_definition") and _is(
        node, "declarator", whole
    ):
        inner = name.parent.parent if name.parent and name.parent.type == "qualified_identifier" else name.parent
        is_promise = (inner and inner.type == "function_declarator") or (whole.text or b"").startswith(b"extern")
        is_pure = whole.child_by_field_name("default_value") is not None
        return Form.PROTOTYPE if is_promise and kind.endswith("declaration") and not is_pure else Form.DEFINITION
    if kind in _NAMED and _is(node, "name", whole):
        return None if kind.endswith("_specifier") and not whole.child_by_field_name("body") else Form.DEFINITION
    if kind in _FIELDS and _is(node, _FIELDS[kind], whole):
        is_new = kind != "assignment_expression" or node.type in ("member_expression", "variable_name")
        return Form.DEFINITION if is_new else None
    if kind == "const_element" or name.type == "shorthand_property_identifier":
        return Form.DEFINITION if kind == "object" or node == whole.children[0] else None
    if kind == "export_specifier":
        return Form.DEFINITION if node == whole.children[-1] else None
    if name.type == "simple_symbol" and whole.parent and (whole.parent.text or b"").startswith(_RUBY_DEFINERS):
        return Form.DEFINITION
    if name.type == "string_content" and any((n.text or b"").startswith(b"define(") for n in _ancestors(name)[:4]):
        return Form.DEFINITION if not whole.parent or not whole.parent.prev_named_sibling else None
    is_binder = kind.endswith(_BINDERS) or kind in ("short_var_declaration", "range_clause", "arrow_function")
    if kind in _LOCALS or (is_binder and any(_is(node, field, whole) for field in _LOCAL_FIELDS)):
        return Form.LOCAL
    return Form.LOCAL if kind == "typed_parameter" else None


def _name_of(node: Node) -> bytes:
    name = node.child_by_field_name("type" if node.type == "impl_item" else "name")
    if not name and node.parent:
        name = node.parent.child_by_field_name("declarator")
    words = WORD.findall((name.text or b"").partition(b"<")[0]) if name else []
    return words[-1] if words else b"_"


def _written_owner(node: Node, whole: Node) -> bytes:
    """The type of a method that is written outside it."""
    if receiver := whole.child_by_field_name("receiver") if whole.type == "method_declaration" else None:
        return b"".join(WORD.findall((receiver.text or b"").partition(b"[")[0])[-1:])
    text = (node.text or b"").partition(b"(")[0].partition(b"=")[0]
    scope = text.rpartition(b"::")[0] or text.rpartition(b".prototype.")[0]
    return b"".join(WORD.findall(scope.partition(b"<")[0])[-1:])


def _object_name(outer: list[Node]) -> bytes:
    """What an object literal is assigned to; nothing if it is the module's exports, and `_` if it has no name."""
    holder = outer[1] if len(outer) > 1 else None
    if holder and (holder.text or b"").startswith(b"module.exports"):
        return b""
    return _name_of(holder) if holder and holder.type == "variable_declarator" else b"_"
