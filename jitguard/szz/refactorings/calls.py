"""The calls in some statements, and which functions each may reach, judged without types."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jitguard.syntax.definitions.outline import Definition
from jitguard.syntax.definitions.statements import Tokens
from jitguard.syntax.tokens import CLOSERS, OPENERS

Arguments = Mapping[bytes, Tokens]
Functions = Mapping[bytes, Sequence[Definition]]
"""By name."""

_MOST_NAMESAKES = 40
_FEW_NAMESAKES = 4
_ITSELF = frozenset(b"this self Self cls super me _this".split())
_UNTYPED = ("python", "javascript", "typescript", "tsx")
"""Here any value may share a function's name, and a file reaches only what it imports."""


class Call(NamedTuple):
    """A call, with its arguments and the functions that it may reach."""

    targets: list[Definition]
    values: list[Tokens]
    is_sure: bool
    """Whether more than the name says that the call reaches one of the targets."""

    def arguments(self, target: Definition) -> Arguments:
        """The value of each parameter. The last one takes whatever is left over."""
        parameters, _ = target.locals
        values = self.values
        named = {value[0]: value[2:] for value in values if value[1:2] in ((b"=",), (b":",)) and value[0] in parameters}
        placed = values[: len(values) - len(named)]
        bound = dict(zip(parameters, placed, strict=False))
        for value in placed[len(parameters) :] if parameters else ():
            bound[parameters[-1]] += (b",", *value)
        return bound | named


def substitute(tokens: Tokens, arguments: Arguments) -> Tokens:
    return tuple([part for token in tokens for part in arguments.get(token, (token,))])


def calls_in(statements: Sequence[Tokens], functions: Functions, home: Definition) -> Iterator[Call]:
    """The calls that some statements of `home` may make to `functions`."""
    language = home.version.language.name
    for tokens in statements:
        for index, token in enumerate(tokens):
            if token not in functions:
                continue
            values = _values(tokens, index + 1)
            is_reference = language == "java" and tokens[max(0, index - 2) : index] == (b":", b":")
            if values is None and not is_reference and language in ("java", "csharp", "c", "cpp", "php"):
                continue
            found = functions[token][:_MOST_NAMESAKES]
            fitting = [one for one in found if is_reference or _takes(one, len(values or ()))]
            fitting = fitting or ([] if language == "java" else list(found))
            if sure := _in_reach(fitting, _receiver(tokens, index), home):
                is_doubtful = language in _UNTYPED and (values is None or not any(_is_imported(f, home) for f in sure))
                yield Call(sure, values or [], is_sure=not is_doubtful)
            elif len(fitting) <= _FEW_NAMESAKES and (known := [one for one in fitting if _is_mentioned(one, home)]):
                yield Call(known, values or [], is_sure=False)


def _takes(function: Definition, count: int) -> bool:
    parameters, _ = function.locals
    is_variadic = b"..." in b"".join(function.signature)
    return count >= len(parameters) - 1 if is_variadic else count == len(parameters)


def _in_reach(functions: list[Definition], receiver: bytes | None, caller: Definition) -> list[Definition]:
    if receiver is not None:
        return [one for one in functions if one.parent and (receiver == one.parent.name or one.parent.parent is None)]
    near = [one for one in functions if not one.is_constructor and _is_in_scope(one, caller)]
    near = [one for one in near if one.outline is caller.outline] or near
    # An abstract function stands for those that implement it.
    return functions if near and not any(one.has_body for one in near) else near


def _receiver(tokens: Tokens, index: int) -> bytes | None:
    before = tokens[max(0, index - 3) : index]
    if before[-1:] == (b".",) or before[-2:] in ((b":", b":"), (b"-", b">")):
        name = before[0] if before[-1] != b"." else before[-2:][0]
        return None if name in _ITSELF else name
    return None


def _is_in_scope(helper: Definition, caller: Definition) -> bool:
    home = helper.parent
    if home is None or home.parent is None or helper.outline is caller.outline:
        return True
    if caller.parent and home.name in caller.parent.supers:
        return True
    return any(b"%b.%b;" % (home.name, name) in caller.version.text for name in (helper.name, b"*"))


def _is_imported(function: Definition, caller: Definition) -> bool:
    """False for another file's free function, unless the caller's file names that file."""
    if function.outline is caller.outline or function.parent is not function.outline.root:
        return True
    return function.outline.root.name.rpartition(b".")[0] in caller.version.text


def _is_mentioned(function: Definition, caller: Definition) -> bool:
    """Whether the caller's file names the function's home, and that is not the caller's own."""
    home = function.parent
    return (
        home is not None and (home is not caller.parent or function.is_constructor) and home.name in caller.version.text
    )


def _values(tokens: Tokens, start: int) -> list[Tokens] | None:
    if tokens[start : start + 1] != (b"(",):
        return None
    values: list[list[bytes]] = [[]]
    depth = 0
    for token in tokens[start + 1 :]:
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth < 0:
            break
        if token == b"," and not depth:
            values.append([])
        else:
            values[-1].append(token)
    return [tuple(value) for value in values if value]
