"""The guards of a function: checks, locks, clean-ups and demands for a permission."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

lazy from tree_sitter import Node

from jitguard.syntax.code import WORD, compiled
from jitguard.syntax.definitions import nodes
from jitguard.syntax.definitions.nodes import field, parts, text_of, unwrapped
from jitguard.syntax.guard_words import ASSERTING, CLEANING, ENDING, LOCKING, LOCKS, PROTECTING, is_permission, spelled

_IFS = frozenset(
    "if_statement if_expression if unless if_modifier unless_modifier elif_clause else_if_clause elsif".split()
)
_CHOICES = frozenset(
    "while_statement while_expression while do_statement conditional_expression ternary_expression".split()
)
_JOINTS = (b"&&", b"||", b"and", b"or")
_EXITS = frozenset("return raise throw continue break next goto exit".split())
_HOLDERS = frozenset("with_item resource_specification using_statement lock_statement synchronized_statement".split())
_DECLARATIONS = ("declaration", "let_declaration", "local_declaration_statement")
_LONGEST_EXIT = 4
"""Statements. A longer branch does work of its own."""
_FILTERS = (b"before_action", b"before_filter")


class GuardKind(StrEnum):
    """A sort of guard. Its value is what a finding calls it. The gravest come first."""

    PERMISSION = "permission check"
    LOCK = "lock"
    CHECK = "check"
    CONDITION = "condition"
    ASSERTION = "assertion"
    CLEAN_UP = "clean-up"


class Guard(NamedTuple):
    """A check, lock, clean-up or demand for a permission, with the code that it protects."""

    kind: GuardKind
    core: Node
    """What tells it from other guards: a condition, a call, a decorator."""
    whole: Node
    """The statement that it is or heads."""
    body: Node | None = None
    """The code inside it that it protects. Without one it protects what is around it."""


def guards_of(scope: Node) -> Iterator[Guard]:
    """The guards of a function, or the ones that a class sets for all its methods."""
    for decorator in nodes.decorators_of(scope):
        if is_permission(name := text_of(decorator).partition(b"(")[0]) or _demands_permission(decorator):
            yield Guard(GuardKind.PERMISSION, decorator, decorator)
        elif compiled(rb" (?:synchronized|locked|with lock) ").search(spelled(name)):
            yield Guard(GuardKind.LOCK, decorator, decorator)
    if scope.type in nodes.CLASSES:
        body = field(scope, "body")
        for call in parts(body) if body else ():
            if nodes.called_name(call) in _FILTERS and is_permission(text_of(call).partition(b",")[0]):
                yield Guard(GuardKind.PERMISSION, call, call)
        return
    yield from _middleware(scope)
    for modifier in (part for child in scope.children if child.type == "modifiers" for part in child.children):
        if modifier.type == "synchronized":
            yield Guard(GuardKind.LOCK, modifier, modifier)
    for node in nodes.walk(scope):
        yield from _guards_at(node)


def _demands_permission(decorator: Node) -> bool:
    """As in `@method_decorator(login_required)` and `[HttpGet, Authorize]`."""
    text = text_of(decorator)
    is_list = b"[" in text[:2] or b"method_decorator" in text
    return is_list and is_permission(compiled(rb"\"[^\"]*\"|'[^']*'").sub(b"", text))


def _middleware(handler: Node) -> Iterator[Guard]:
    """As in `app.get("/users", requireAdmin, handler)`."""
    if handler.type in nodes.CLOSURES and handler.parent and handler.parent.type.startswith("argument"):
        for argument in parts(handler.parent)[1:-1]:
            if is_permission(text_of(argument).partition(b"(")[0]):
                yield Guard(GuardKind.PERMISSION, argument, argument)


def _guards_at(node: Node) -> Iterator[Guard]:
    kind = node.type
    if kind in _IFS:
        yield from _checks(node)
    elif kind in _CHOICES or kind == "return_statement":
        condition = field(node, "condition") or next(iter(parts(node)[kind == "conditional_expression" :]), None)
        yield from _conditions(_terms(condition) if condition else [], refuses=False)
    elif kind == "assert_statement":
        yield Guard(GuardKind.ASSERTION, parts(node)[0], node)
    elif kind in _HOLDERS:
        yield from _held(node)
    elif kind == "delete_expression":
        yield Guard(GuardKind.CLEAN_UP, node, node)
    elif kind in ("finally_clause", "ensure"):
        for statement in (inner for part in parts(node) for inner in nodes.statements(part)):
            if unwrapped(statement).type in nodes.CALLS or statement.type == "identifier":
                yield Guard(GuardKind.CLEAN_UP, statement, statement)
    elif kind in _DECLARATIONS:
        if compiled(LOCKS).search(text_of(node)):
            yield Guard(GuardKind.LOCK, node, node)
        elif text_of(node).startswith((b"using ", b"await using ")):
            yield Guard(GuardKind.CLEAN_UP, node.children[0], node.children[0], node)
    elif kind == "defer_statement":
        yield Guard(GuardKind.CLEAN_UP, node, node)
    elif node.parent and node.parent.type in nodes.BLOCKS:
        yield from _call(node)


def _checks(branch: Node) -> Iterator[Guard]:
    condition, body = field(branch, "condition"), field(branch, "consequence", "body")
    if not condition or not body:
        return
    terms, inside = _terms(condition), nodes.statements(body)
    exits = 0 < len(inside) <= _LONGEST_EXIT and _exits(inside[-1])
    exits = exits and not any(unwrapped(statement).type in _IFS for statement in inside)
    if exits and len(inside) > 1 and unwrapped(inside[-1]).type.startswith("break"):
        exits = False  # This is how a loop ends its work.
    yield from _conditions(terms, refuses=exits != branch.type.startswith("unless"))
    kind = GuardKind.PERMISSION if any(map(_asks_permission, terms)) else GuardKind.CHECK
    if exits:
        yield Guard(kind, unwrapped(condition), branch, field(branch, "alternative"))
    if kind is GuardKind.PERMISSION or any(_shields(term, body) for term in terms):
        yield Guard(kind, unwrapped(condition), branch, body)


def _conditions(terms: Sequence[Node], *, refuses: bool) -> Iterator[Guard]:
    """Those of several without which more gets through, and those that make the next one safe to ask."""
    texts = [text_of(term) for term in terms]
    for term, following in zip(terms, [*terms[1:], None], strict=True) if len(terms) > 1 else ():
        if texts.count(text_of(term)) > 1:
            continue
        joint = next(text_of(field(outer, "operator")) for outer in nodes.ancestors(term) if field(outer, "operator"))
        if (following and _shields(term, following)) or (joint in (b"||", b"or")) == refuses:
            yield Guard(GuardKind.PERMISSION if _asks_permission(term) else GuardKind.CONDITION, term, term)


def _asks_permission(term: Node) -> bool:
    return is_permission(text_of(term), in_condition=True)


def _shields(term: Node, code: Node) -> bool:
    """Whether a condition is about an error, or about the null or bounds of something that some code uses."""
    names = set(WORD.findall(text_of(term)))
    is_used = b"err" in names or not names.isdisjoint(WORD.findall(text_of(code)))
    return is_used and bool(compiled(PROTECTING).search(text_of(term)))


def _terms(condition: Node) -> list[Node]:
    """The conditions that `and` and `or` join."""
    found, pending = [], [condition]
    while pending:
        node = unwrapped(pending.pop())
        if text_of(field(node, "operator")) in _JOINTS:
            pending += reversed(parts(node))
        else:
            found.append(node)
    return found


def _exits(statement: Node) -> bool:
    node = unwrapped(statement)
    if node.type in nodes.CALLS:
        return bool(compiled(ENDING).search(spelled(nodes.called_name(node))))
    return node.type.partition("_")[0] in _EXITS


def _held(node: Node) -> Iterator[Guard]:
    """A block that holds a lock or a resource."""
    whole = node if node.type.endswith("statement") else next(a for a in nodes.ancestors(node) if field(a, "body"))
    core, body = parts(node)[0], field(whole, "body") or parts(whole)[-1]
    name = text_of(core).partition(b"(")[0]
    if node.type.startswith(("lock", "synchronized")) or compiled(rb" (?:r?lock|locked|mutex) ").search(spelled(name)):
        yield Guard(GuardKind.LOCK, core, whole, body)
    elif node.type != "with_item" or b" as " in text_of(node) or name.endswith((b"open", b"closing", b"atomic")):
        yield Guard(GuardKind.CLEAN_UP, core, whole, body)


def _call(statement: Node) -> Iterator[Guard]:
    """A statement that is only a call, and whose name shows it to be a guard."""
    call = unwrapped(statement)
    if call.type not in nodes.CALLS and call.type != "identifier":
        return
    name = nodes.called_name(call) or text_of(call)
    words = spelled(name)
    if compiled(LOCKING).search(words):
        yield Guard(
            GuardKind.LOCK, (field(call, "block") and field(call, "receiver")) or call, statement, field(call, "block")
        )
    elif is_permission(name, in_call=True):
        yield Guard(GuardKind.PERMISSION, call, statement)
    elif compiled(ASSERTING).search(words):
        yield Guard(GuardKind.ASSERTION if b"assert" in words else GuardKind.CHECK, call, statement)
    elif compiled(CLEANING).search(words):
        yield Guard(GuardKind.CLEAN_UP, call, statement)
