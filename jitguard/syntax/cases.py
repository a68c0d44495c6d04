"""The tests that a file declares, their assertions, and the marks that keep a test from running."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

lazy from tree_sitter import Node

from jitguard.syntax.code import compiled
from jitguard.syntax.definitions import nodes
from jitguard.syntax.definitions.nodes import Parse, field, parts, text_of

_TEST_MARK = rb"(?:^@|[\[.:,] ?)(?:\w*Test|TestCase|TestMethod|TestFactory|Fact|Theory|test|rstest|test_case)\b"
_TEST_NAMES = {"go": rb"(?:Test|Fuzz)(?!Main$)(?![a-z])", "rust": rb"$^", "csharp": rb"$^"}
_TEST_MACRO = rb"(?:TYPED_)?TEST(?:_[FP])?$|BOOST_\w+_TEST_CASE$|START_TEST$"
_TITLED = (
    rb"(?:[xf]?(?:it|test|specify|scenario)|t\.Run|TEST_CASE|SCENARIO|SECTION)(?:$|\.(?!describe|step|skip$)|\.skip$)"
)
_SUITE = rb"(?:RSpec\.|test\.)?[xf]?(?:describe|context|suite)(?:$|\.)"
_ASSERTING = (
    rb"(?i)(?:(?:self|this|\$this|t|pytest|static|\w*assert\w*)(?:\.|->|::))?"
    rb"(?:_?assert|refute|expect(?!ed)|raises|require[._(]|check(?:_\w+)?\(|verify|boost_(?:check|require|test)|qcompare|qverify)"
    rb"|\w*assert\w*\.|.*\.(?:should|must_)"
)
_ALWAYS_TRUE = rb"(?i)\W*(?:self\.|\$this->)?(?:assert\W*(?:is)?(?:true)?|expect)\W*(?:true|1)\W*(?:tobe\W*true\W*)?$"
_GO_FAILURE = rb"\b[tb]\.(?:Error|Fatal|Fail)"

SKIPPING = (
    rb"(?:@|\b)(?:pytest\.)?mark\.(?:skip|skipif|xfail)\b|@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b"
    rb"|\b(?:pytest\.(?:skip|xfail)|self\.skipTest|raise (?:unittest\.)?SkipTest|[tb]\.Skip(?:f|Now)?|this\.skip"
    rb"|GTEST_SKIP|QSKIP|markTest(?:Skipped|Incomplete)|Assert\.(?:Ignore|Inconclusive))\b"
    rb"|@(?:[\w.]+\.)?(?:Disabled\w*|Ignore)\b|@Test\(.*enabled *= *false|#\[ignore\b|[\[,] *(?:Ignore|Explicit)\b"
    rb"|\[(?:Fact|Theory)\(.*\bSkip *="
    rb"|\b(?:it|test|describe|context|suite)(?:\.\w+)?\.(?:skip|skipIf|todo|fixme|failing|fails)\b"
    rb"|^\s*x(?:it|test|describe|context|specify|scenario)\b|^\s*(?:skip|pending)(?:\s*$|\s*\(?\s*\"| if | unless )"
    rb"|^\s*(?:it|test|describe|context)\b.*(?:\bskip: *(?:true|\")|, :skip\b)"
    rb"|\bTEST\w*\(.*\bDISABLED_|\bassume(?:True\(false|False\(true)\)"
)
"""Matches the code of a line."""
RETURNING = rb"^\s*return;?\s*$"
FOCUSING = rb"\b(?:it|test|describe|context|suite)\.only\b|^\s*f(?:it|describe|context)\s*\(?\s*\""


class Case(NamedTuple):
    """A test, or a group of them."""

    name: bytes
    node: Node
    lines: range
    """With those of its decorators."""
    is_group: bool = False


def cases_at(parse: Parse, lines: Sequence[int]) -> list[Case]:
    """The tests and groups that have a part on one of some sorted lines, outer ones first."""
    found = (
        nodes.decorated(node) if node.type in nodes.DECORATORS else node
        for node in parse.at(lines, for_definitions=True)
    )
    return [case for node in dict.fromkeys(found) if node and (case := _case(node, parse.code.language.name))]


def _case(node: Node, language: str) -> Case | None:
    if node.type in nodes.CLASSES:
        return Case(nodes.name_of(node), node, nodes.extent_of(node), is_group=True)
    if node.type in nodes.FUNCTIONS:
        name = nodes.name_of(node)
        if compiled(_TEST_MACRO).match(name):
            names = text_of(field(node, "declarator")).partition(b"(")[2].rstrip(b")")
            return Case(b".".join(names.replace(b",", b" ").split()), node, nodes.lines_of(node))
        return Case(name, node, nodes.extent_of(node)) if _is_test(node, name, language) else None
    if node.type in nodes.CALLS and (arguments := field(node, "arguments")) and (given := parts(arguments)):
        callee, lines = nodes.callee(node), nodes.lines_of(node)
        is_group = bool(compiled(_SUITE).match(callee))
        if not is_group and not (compiled(_TITLED).match(callee) and text_of(given[0])[:1] in b"\"'`"):
            return None
        # To the grammar of C++, the block after `TEST_CASE("title")` is a statement of its own.
        if callee.isupper() and node.parent and (block := node.parent.next_named_sibling):
            return Case(text_of(given[0])[1:-1], block, range(lines.start, nodes.lines_of(block).stop))
        if len(given) > 1 or field(node, "block"):
            return Case(text_of(given[0]).strip(b"\"'`"), node, lines, is_group)
    return None


def _is_test(function: Node, name: bytes, language: str) -> bool:
    marks = [text_of(decorator) for decorator in nodes.decorators_of(function)]
    if any(b"fixture" in mark for mark in marks) or any(a.type in nodes.FUNCTIONS for a in nodes.ancestors(function)):
        return False
    if language != "python" and any(compiled(_TEST_MARK).search(mark) for mark in marks):
        return True
    if language == "java":
        # Only JUnit 3 finds tests by their names.
        owner = next((outer for outer in nodes.ancestors(function) if outer.type in nodes.CLASSES), None)
        return (
            name.startswith(b"test")
            and bool(owner and field(owner, "superclass"))
            and b"public" in text_of(function)[:80]
        )
    if language == "php" and b"@test" in text_of(function.prev_named_sibling)[:400]:
        return True
    return bool(compiled(_TEST_NAMES.get(language, rb"test")).match(name))


def assertions_in(node: Node) -> Iterator[Node]:
    """The statements that can make a test fail."""
    for inner in nodes.walk(node):
        if inner != node and inner.parent and inner.parent.type in nodes.BLOCKS and inner.type not in nodes.BLOCKS:
            head = text_of(inner).partition(b"\n")[0].removeprefix(b"await ").removeprefix(b"with ")
            is_binding = "assignment" in nodes.unwrapped(inner).type or "declaration" in inner.type
            if inner.type == "if_statement":
                if compiled(_GO_FAILURE).search(text_of(field(inner, "consequence"))):
                    yield inner
            elif compiled(_ASSERTING).match(head) and not compiled(_ALWAYS_TRUE).match(head) and not is_binding:
                yield inner


def cuts_short(parse: Parse, line: int) -> bool:
    """Whether the `return` on a line leaves statements after it that can never run."""
    returns = (node for node in parse.at([line]) if node.parent and node.parent.type in nodes.BLOCKS)
    return any(
        parts(node.parent)[-1] != node for node in returns if node.parent and text_of(node).rstrip(b";") == b"return"
    )


def is_conditional(mark: bytes, parse: Parse, line: int) -> bool:
    """Whether a mark skips its test only on some machines or under some settings."""
    if compiled(
        rb"(?i)skip_?(?:if|unless)\((?!true|false|1\b)|Disabled(?:On|If|For|In)|xfail\((?:not |\w+[.( ])"
        rb"|\btest\.skip\((?!true\b)[!(a-z]"
    ).search(mark):
        return True
    around = (node for node in parse.at([line]) if node.is_named)
    return any(node.type.partition("_")[0] in ("if", "unless", "except", "catch", "rescue") for node in around)
