"""The types, functions and fields that one version of a file declares, near the lines that changed."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import chain

lazy from tree_sitter import Node, QueryCursor, Range

from jitguard.syntax.code import WORD, code_of_file, compiled
from jitguard.syntax.definitions.folding import Seam, folds, merged
from jitguard.syntax.definitions.grammars import load_grammar
from jitguard.syntax.definitions.statements import Bag, Statement, Tokens, bag_of, read_statements
from jitguard.syntax.definitions.versions import Version
from jitguard.syntax.tokens import tokens_of

_TYPE_SAMPLE = 150
"""Lines by which a type is compared."""
_MOST_UNPARSED = 0.25
"""Macros and newer syntax leave small errors in many good files."""
_CONSTRUCTORS = frozenset(b"__init__ constructor initialize __construct".split())


class DefinitionKind(StrEnum):
    FILE = "file"
    TYPE = "type"
    FUNCTION = "function"
    FIELD = "field"


class Definition:
    """A declaration. Everything but its place is worked out on demand."""

    def __init__(
        self, outline: Outline, kind: DefinitionKind, name: bytes, parent: Definition | None, lines: range
    ) -> None:
        self.outline = outline
        self.version = outline.version
        self.kind = kind
        self.name = name
        self.parent = parent
        self.lines = lines
        self.name_line = lines.start
        self.members: list[Definition] = []
        self.supers: set[bytes] = set()
        self.nodes: tuple[Node, Node, Node | None] | None = None
        """The whole, the name and the body."""
        self.is_attribute = False
        self.is_constructor = kind is DefinitionKind.FUNCTION and (
            name in _CONSTRUCTORS or (parent and parent.name) == name
        )
        self.key = (kind, b"" if self.is_constructor else name)
        if parent:
            parent.members.append(self)

    @property
    def has_body(self) -> bool:
        return bool(self.nodes and self.nodes[2])

    @cached_property
    def is_changed(self) -> bool:
        return self.version.changes(self.lines)

    @cached_property
    def statements(self) -> list[Statement]:
        """Its own lines, without those of its members. For a type or file, only those in focus."""
        outline = self.outline
        version = self.version
        stretches = [self.lines]
        if self.kind in (DefinitionKind.FILE, DefinitionKind.TYPE):
            stretches = [range(max(r.start, self.lines.start), min(r.stop, self.lines.stop)) for r in outline.focus]
        inner = {n for member in self.members if not member.is_attribute for n in member.lines} - {self.name_line}
        numbered = [
            (line, code)
            for lines in stretches
            if lines
            for line, code in enumerate(version.code.lines(lines.start, lines.stop), lines.start)
            if line not in inner
        ]
        return read_statements(numbered, braces_open_blocks=not version.language.indented)

    @cached_property
    def body(self) -> list[Tokens]:
        """The statements of a function after its head."""
        if not self.nodes or not (node := self.nodes[2]):
            return []
        first, column = node.start_point
        body = [statement.tokens for statement in self.statements if statement.lines[0][0] > first]
        rest = self.version.lines[first][column:]
        if rest.strip(b"{ \t\r") and not rest.lstrip(b"ru").startswith((b'"""', b"'''")):
            opening = [s.tokens for s in self.statements if s.lines[0][0] == first > self.name_line]
            body[:0] = opening or [tuple(tokens_of(code_of_file(rest, self.version.language)))]
        return body

    @cached_property
    def bag(self) -> Bag:
        if self.kind is DefinitionKind.TYPE:
            code = self.version.code.lines(self.lines.start, self.lines[:_TYPE_SAMPLE].stop)
            return bag_of([[b"_" if word == self.name else word for word in WORD.findall(line)] for line in code])
        return bag_of(self.body if self.kind is DefinitionKind.FUNCTION else [self.signature])

    @cached_property
    def signature(self) -> Tokens:
        """What follows the name of a function up to its body; or all of a field but its name."""
        if not self.nodes:
            return ()
        whole, name, body = self.nodes
        text = self.version.text
        start = name.end_byte if self.kind is DefinitionKind.FUNCTION else whole.start_byte
        code = code_of_file(text[start : body.start_byte if body else whole.end_byte], self.version.language)
        return tuple([token for token in tokens_of(code) if token != self.name and token not in b"{;"])

    @cached_property
    def words(self) -> frozenset[bytes]:
        return frozenset([token for statement in self.statements for token in statement.tokens])

    @cached_property
    def locals(self) -> tuple[list[bytes], set[bytes]]:
        """The parameters in order, and the variables."""
        if not self.nodes:
            return [], set()
        whole, _, body = self.nodes
        captures = QueryCursor(self.outline.reader.locals).captures(whole)
        head_end = body.start_byte if body else whole.end_byte
        found = sorted((node.start_byte, _name(node)) for node in captures.get("parameter", ()))
        variables = {_name(node) for node in captures.get("variable", ()) if node.start_byte >= head_end}
        parameters = [name for start, name in found if start < head_end and name not in (b"self", b"cls")]
        return parameters, variables | {name for start, name in found if start >= head_end}

    def walk(self) -> Iterator[Definition]:
        yield self
        for member in self.members:
            yield from member.walk()


class Outline:
    """The definitions of one version of a file. Raises `SyntaxError` if the file does not parse."""

    def __init__(self, version: Version, focus: Iterable[range] | None = None) -> None:
        """Reads the declarations at the lines of `focus`, or else at all changed lines."""
        self.version = version
        self.focus = merged(version.changed if focus is None else focus)
        self.reader = load_grammar(version.grammar)
        self.is_folded = False
        self.namespace = version.path
        name = version.path.rpartition("/")[2].encode(errors="replace")
        self.root = Definition(self, DefinitionKind.FILE, name, None, range(len(version.lines)))
        self._placed: list[Definition] = []
        self._read([captures for _, captures in QueryCursor(self.reader.definitions).matches(self._parse())])

    def is_in_focus(self, lines: range) -> bool:
        return any(part.start < lines.stop and lines.start < part.stop for part in self.focus)

    def definition_at(self, line: int) -> Definition:
        """The innermost definition that holds a line."""
        return next((found for found in reversed(self._placed) if line in found.lines), self.root)

    def _parse(self) -> Node:
        """Odd indentation can make folding cut in the wrong place, so the whole file gets a turn too."""
        text = self.version.text
        runs = folds(self.version.seams, self.focus)
        for folded in [runs, []] if runs else [runs]:
            edges = [Seam(0, 0, 0), *chain(*folded), Seam(0, len(text), len(self.version.lines))]
            kept = list(zip(edges[::2], edges[1::2], strict=True))
            parts = [Range((start.line, 0), (end.line, 0), start.offset, end.offset) for start, end in kept]
            root = self.reader.parse(text, parts if folded else []).root_node
            if _unparsed_share(root, kept) <= _MOST_UNPARSED:
                self.is_folded = bool(folded)
                return root
        raise SyntaxError(self.version.path)

    def _read(self, matches: list[dict[str, list[Node]]]) -> None:
        found = [(match[role][0], role, match) for match in matches for role in _ROLES if role in match]
        found.sort(key=lambda entry: (entry[0].start_byte, -entry[0].end_byte, _ROLES.index(entry[1])))
        around = [(self.root, len(self.version.text) + 1)]
        named: set[int] = set()
        for node, role, match in found:
            while around[-1][1] <= node.start_byte:
                around.pop()
            parent = around[-1][0]
            if role == "package":
                self.namespace = (node.text or b"").decode(errors="replace")
            elif role == "supers":
                parent.supers.update(
                    WORD.findall(compiled(rb"<[^>]{0,400}+>++|\[[^\]]*+\]?").sub(b"", node.text or b""))
                )
            elif "literal" in match and (parent.kind is DefinitionKind.TYPE or not _has_methods(match["literal"][0])):
                continue
            elif (name := match["name"][0]).start_byte not in named:
                named.add(name.start_byte)
                definition = self._define(node, role, match, parent)
                if definition and role != "attribute" and (role != "field" or not self.version.grammar.nests):
                    around.append((definition, node.end_byte))

    def _define(self, node: Node, role: str, match: dict[str, list[Node]], parent: Definition) -> Definition | None:
        name_node = match["name"][0]
        if parent.kind is DefinitionKind.FIELD and node.end_byte == (parent.nodes or (node,))[0].end_byte:
            parent = parent.parent or parent  # as in `int a, b;`
        if parent.kind in (DefinitionKind.FUNCTION, DefinitionKind.FIELD) and (
            role == "field" or not self.version.grammar.nests
        ):
            return None
        name = _name(name_node)
        if role == "attribute":
            while parent.parent and parent.kind is not DefinitionKind.TYPE:
                parent = parent.parent
            if any(member.key == (DefinitionKind.FIELD, name) for member in parent.members):
                return None
        lines = self._lines_of(node)
        scope = (name_node.text or b"").rpartition(b"::")[0] if role == "function" else b""
        if owner := _name(match["owner"][0]) if "owner" in match else scope.rpartition(b"::")[2]:
            parent = self._type(owner, parent, range(0))
        if "literal" in match:
            definition = Definition(self, DefinitionKind.TYPE, name, parent, lines)
        elif role == "type":
            definition = self._type(name, parent, lines)
        else:
            definition = Definition(
                self, DefinitionKind.FUNCTION if role == "function" else DefinitionKind.FIELD, name, parent, lines
            )
        if not definition.nodes:
            body = match["body"][0] if "body" in match else node.child_by_field_name("body")
            definition.nodes = (node, name_node, body)
            definition.name_line = name_node.start_point[0]
        definition.is_attribute = role == "attribute"
        if not definition.is_attribute:
            self._placed.append(definition)
        return definition

    def _type(self, name: bytes, parent: Definition, lines: range) -> Definition:
        """A type may be spread over a file, as with Go's methods and Rust's `impl` blocks."""
        for member in parent.members:
            if member.key == (DefinitionKind.TYPE, name):
                if lines:
                    member.lines = range((member.lines or lines).start, lines.stop)
                return member
        return Definition(self, DefinitionKind.TYPE, name, parent, lines)

    def _lines_of(self, node: Node) -> range:
        first, (last, column) = node.start_point[0], node.end_point
        while first and self.version.lines[first - 1].lstrip().startswith((b"@", b"#[", b"template")):
            if self.version.lines[first - 1].rstrip().endswith((b";", b"}")) or b" = " in self.version.lines[first - 1]:
                break
            first -= 1
        return range(first, last + (column > 0))


_ROLES = ("type", "function", "field", "attribute", "supers", "package")


def _name(node: Node) -> bytes:
    """The bare name in `*Cart[T]`, `Shop::Cart`, `@total` or `$total`."""
    text = node.text or b""
    if text.replace(b"_", b"a").isalnum():
        return text
    words = WORD.findall(text.partition(b"[")[0])
    return words[-1] if words else text


def _has_methods(literal: Node) -> bool:
    """Whether an object of a script holds functions, and so serves as a class."""
    values = (member.child_by_field_name("value") or member for member in literal.named_children)
    return any(value.type in ("method_definition", "function_expression", "arrow_function") for value in values)


def _unparsed_share(root: Node, kept: Sequence[tuple[Seam, Seam]]) -> float:
    unparsed = 0
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if node.is_error:
            unparsed += sum(max(0, min(b.offset, node.end_byte) - max(a.offset, node.start_byte)) for a, b in kept)
        else:
            pending += [child for child in node.children if child.has_error]
    return unparsed / (sum(end.offset - start.offset for start, end in kept) or 1)
