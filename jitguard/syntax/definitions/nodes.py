"""A file's syntax tree, read by the names that the grammars give their nodes.

An outline needs a query, which takes up to 70 ms to compile. This needs none, and also sees statements.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

lazy from tree_sitter import Node

from jitguard.syntax.code import WORD, Code, code_of_file, compiled
from jitguard.syntax.definitions.grammars import grammar_of, load_grammar
from jitguard.syntax.definitions.versions import is_readable
from jitguard.syntax.tokens import tokens_of

FUNCTIONS = frozenset(
    "function_definition function_declaration generator_function_declaration function_item method singleton_method "
    "method_declaration method_definition constructor_declaration destructor_declaration accessor_declaration "
    "local_function_statement".split()
)
CLOSURES = frozenset(
    "arrow_function function_expression func_literal anonymous_function lambda_expression closure_expression "
    "do_block".split()
)
CLASSES = frozenset("class class_definition class_declaration interface_declaration mod_item".split())
DECORATORS = frozenset("decorator annotation marker_annotation attribute_list attribute_item".split())
CALLS = frozenset(
    "call call_expression method_invocation invocation_expression function_call_expression member_call_expression "
    "scoped_call_expression nullsafe_member_call_expression macro_invocation".split()
)
BLOCKS = frozenset(
    "block statement_block compound_statement statement_list body_statement then else constructor_body block_body "
    "ensure switch_block_statement_group case_statement switch_case switch_section".split()
)
_DEFINING = rb"[{@|]|[-=]>|#\[|\[[A-Z]|\b(?:def|do|class|function|it|test|xit|fit)\b|\b[A-Z_]{4,}\(\s*\""
_WRAPPERS = ("expression_statement", "await", "await_expression", "try_expression", "parenthesized_expression")


class Parse:
    """One version of a file with its tree."""

    def __init__(self, code: Code, root: Node) -> None:
        self.code = code
        self.root = root
        self._children: dict[Node, list[Node]] = {}
        self._tokens: dict[tuple[Node, ...], list[bytes]] = {}

    def tokens(self, *nodes: Node) -> list[bytes]:
        """The tokens of some nodes, without comments, and with each string as a digest."""
        if nodes not in self._tokens:
            self._tokens[nodes] = tokens_of(code_of_file(b"\n".join(map(text_of, nodes)), self.code.language))
        return self._tokens[nodes]

    def at(self, lines: Sequence[int], *, for_definitions: bool = False) -> Iterator[Node]:
        """Every node that has a part on one of some sorted lines, outer and earlier ones first.

        `for_definitions` does not look into a one-line statement that can hold none. Most nodes are in those.
        """
        pending = [self.root] if lines else []
        while pending:
            node = pending.pop()
            if not touches(stretch := lines_of(node), lines):
                continue
            yield node
            is_line = len(stretch) == 1
            if for_definitions and is_line and not compiled(_DEFINING).search(self.code.text, *node.byte_range):
                continue
            if node not in self._children:
                self._children[node] = node.named_children
            children = self._children[node]
            if not is_line:
                first = bisect_right(children, lines[0], key=lambda child: lines_of(child).stop)
                children = children[first : bisect_right(children, lines[-1], key=lambda child: lines_of(child).start)]
            pending += reversed(children)


def parse(path: str, code: Code) -> Parse | None:
    """A file's syntax tree; None for a file that no grammar reads."""
    if not is_readable(path, code.text):
        return None
    return Parse(code, load_grammar(grammar_of(path, code.text)).parse(code.text, []).root_node)


def text_of(node: Node | None) -> bytes:
    return (node.text or b"") if node else b""


def lines_of(node: Node) -> range:
    (first, _), (last, column) = node.start_point, node.end_point
    return range(first, max(first + 1, last + (column > 0)))


def touches(stretch: range, lines: Sequence[int]) -> bool:
    """Whether one of some sorted lines is in a stretch."""
    index = bisect_left(lines, stretch.start)
    return index < len(lines) and lines[index] < stretch.stop


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def field(node: Node, *names: str) -> Node | None:
    """The first of some fields that a node has. Grammars name the same part differently."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type]


def statements(node: Node) -> list[Node]:
    """The statements of a block, or the node itself if it stands in the place of one."""
    if node.type not in BLOCKS:
        return [node]
    inner = parts(node)
    return parts(inner[0]) if len(inner) == 1 and inner[0].type in BLOCKS else inner


def unwrapped(node: Node) -> Node:
    """The expression inside a statement, brackets or `await`."""
    while (node.type in _WRAPPERS or node.type in ("condition_clause", "parenthesized_statements")) and parts(node):
        node = parts(node)[-1]
    return node


def callee(call: Node) -> bytes:
    """What stands before a call's arguments, such as `self.lock.acquire`."""
    name = field(call, "function", "method", "name", "macro")
    return text_of(call)[: name.end_byte - call.start_byte] if name else b""


def called_name(call: Node) -> bytes:
    """The last word of the callee, without type arguments."""
    text = callee(call)
    words = WORD.findall(text.rpartition(b"<")[0] if text.endswith(b">") else text)
    return words[-1] if words else b""


def called_names(node: Node) -> list[bytes]:
    """The called names of all the calls inside a node, in order."""
    return [called_name(call) for call in walk(node) if call.type in CALLS]


def name_of(definition: Node) -> bytes:
    """A function's or class's name. A closure has that of the variable that holds it, or none."""
    if definition.type in CLOSURES and definition.parent and definition.parent.type not in CALLS:
        return text_of(field(definition.parent, "name", "key", "property", "left"))
    while declarator := field(definition, "declarator"):
        definition = declarator
    return text_of(field(definition, "name") or (None if definition.type in CLOSURES else definition))


def decorators_of(definition: Node) -> list[Node]:
    """Its decorators, annotations or attributes, which some grammars put inside it and others before it."""
    inside = [
        part for child in definition.children for part in (child.children if child.type == "modifiers" else [child])
    ]
    before: list[Node] = []
    sibling = definition.prev_named_sibling
    while sibling and (sibling.type in DECORATORS or "comment" in sibling.type):
        before.insert(0, sibling)
        sibling = sibling.prev_named_sibling
    return [node for node in before + inside if node.type in DECORATORS]


def decorated(decorator: Node) -> Node | None:
    """The definition that a decorator belongs to."""
    owner = decorator.parent
    if owner and owner.type == "modifiers":
        return owner.parent
    if owner and (owner.type in FUNCTIONS or owner.type in CLASSES):
        return owner
    sibling = decorator.next_named_sibling
    while sibling and (sibling.type in DECORATORS or "comment" in sibling.type):
        sibling = sibling.next_named_sibling
    return sibling


def extent_of(definition: Node) -> range:
    """A definition's lines, with those of its decorators."""
    lines = lines_of(definition)
    return range(min([lines.start, *(lines_of(node).start for node in decorators_of(definition))]), lines.stop)


def function_names(path: str, code: Code, lines: Sequence[int]) -> dict[int, str]:
    """For those of `lines` that lie below the first line of a named function, the innermost one's name."""
    parsed = parse(path, code)
    names: dict[int, str] = {}
    for node in parsed.at(sorted(lines), for_definitions=True) if parsed else ():
        if (node.type in FUNCTIONS or node.type in CLOSURES) and (name := name_of(node)):
            if name.startswith(b"("):
                # To the grammar of C, a macro that opens a loop defines a function.
                continue
            inside = lines_of(node)[1:]
            names |= {line: name.decode(errors="replace") for line in lines if line in inside}
    return names
