"""The routes that a change removes or renames, and the links and requests that still go to them."""

import re
from collections.abc import Iterator
from functools import partial

from jitguard.changes.reading import ChangedFile
from jitguard.findings.finding import quoted
from jitguard.findings.stale.uses import Lead, Stale, UseReader
from jitguard.git.search import Hit
from jitguard.syntax.code import compiled
from jitguard.syntax.kinds import FileKind

_ROUTE = (
    rb"(?:@\w++\.(?:route|get|post|put|patch|delete|websocket)\(|Mapping\((?:\w++ = )?|@(?:Path|Get|Post|Put|Delete)\("
    rb"|\b(?:app|\w*?[rR]outer|routes|server|fastify)(?:\.|->)(?:get|post|put|patch|delete|all|route)\("
    rb"|\b\w++\.(?:GET|POST|PUT|PATCH|DELETE|Handle|HandleFunc|Map(?:Get|Post|Put|Delete)|route|add_url_rule)\("
    rb"|\br\.(?:Get|Post|Put|Delete)\(|Route::\w++\(|\[(?:Route|Http\w++|get|post|put|delete)\(|<Route path="
    rb"""|^\s*+(?:path\(|(?:get|post|put|patch|delete) (?=.*(?: do\b|to:|=>))))"""
    rb"""\s*+["'](?:[A-Z]++ )?([\w/{}<>:.-]++)["']"""
)
_NAME = rb"""(?:^\s*+(?:re_)?path\(.*\bname=|Route::.*->name\()["']([\w.-]++)["']"""
_BY_NAME = rb"""(?:\b(?:reverse|reverse_lazy|redirect|route)\(|\{%\s*+url\s++)["'](?:[\w-]++:)?\Z"""
_PARAMETER = rb"<[^>]*+>|\{[^}]*+\}|:\w++"
_START = rb"""(?:["'`}(]|localhost(?::\d++)?|(?:GET|POST|PUT|PATCH|DELETE|\bpath:) )\Z"""


def leads(file: ChangedFile) -> Iterator[Lead]:
    for hunk in file.diff.hunks if file.sorting.kind is FileKind.SOURCE else ():
        if not any(mark in hunk.removed for mark in (b'"/', b"'/", b'/"', b"/'", b" /", b"Http", b"path(")):
            continue
        added = [route for line in hunk.added.split(b"\n") for route in _routes_on(line)]
        shapes, names = set(map(_shape, added)), set(compiled(b"(?m)" + _NAME).findall(hunk.added))
        for number, line in enumerate(hunk.removed.split(b"\n"), hunk.old_start):
            fate = f"which this change removes from {file.diff.old_path}:{number + 1}"
            for route in _routes_on(line):
                if file.edits and not file.edits.old.code.get(number, b"").strip():
                    break
                needle = max(compiled(_PARAMETER).split(route), key=len).rstrip(b"/")
                if len(needle) > 2 and _shape(route) not in shapes:
                    if hunk.old_count == hunk.new_count == len(added) == 1:
                        fate = f"which this change renames to {quoted(added[0])} at {file.path}:{hunk.new_start + 1}"
                    yield Lead(needle.lstrip(b"/"), partial(_still_requested, route, needle, fate))
            for name in compiled(_NAME).findall(line[:300]):
                if name not in names:
                    gone = f"which this change removes from {file.diff.old_path}:{number + 1}"
                    yield Lead(name, partial(_still_named, name, gone))


def _routes_on(line: bytes) -> list[bytes]:
    if line.lstrip().startswith((b"//", b"# ", b"*")):
        return []
    return [b"/" + route.lstrip(b"/") for route in compiled(_ROUTE).findall(line[:300])]


def _shape(route: bytes) -> bytes:
    return compiled(_PARAMETER).sub(b"*", route).rstrip(b"/")


def _still_requested(route: bytes, needle: bytes, fate: str, reader: UseReader, hits: list[Hit]) -> Iterator[Stale]:
    # A route that is left may be the same one under a prefix.
    is_made_in_tests = False
    for hit in hits:
        shapes = [_shape(other) for other in _routes_on(hit.text)]
        is_same = any(shape == _shape(route) or (shape and _shape(route).endswith(shape)) for shape in shapes)
        if is_same and reader.kind(hit.path) is FileKind.SOURCE:
            return
        is_made_in_tests |= is_same and reader.kind(hit.path) is FileKind.TEST
    if is_made_in_tests:
        hits = [hit for hit in hits if reader.kind(hit.path) is not FileKind.TEST]
    head, _, tail = route.partition(needle)
    if _is_under_a_new_prefix(route, reader):
        return
    start = compiled(_START.removesuffix(rb"\Z") + _pattern(head) + rb"\Z")
    end = compiled(_pattern(tail.rstrip(b"/")) + rb"""/?(?:["'`?#)\s]|\Z)""")
    found = [
        use
        for use in reader.uses(needle, hits)
        if start.search(use.before) and end.match(use.after) and not _routes_on(use.before + needle + use.after)
    ]
    for use in found:
        # A test that the change writes may check that the route is gone.
        if not reader.is_new(use.path, use.line):
            yield Stale(use, f"still uses the route {quoted(route)}, {fate}")


def _is_under_a_new_prefix(route: bytes, reader: UseReader) -> bool:
    """Whether the change writes the route as a prefix in one place and the rest in another."""
    added = b"\n".join(hunk.added for file in reader.inspection.change.files for hunk in file.diff.hunks)
    written = {_shape(path) for path in compiled(rb"""["'](/[\w/{}<>:.-]*+)["']""").findall(added)}
    shape = _shape(route)
    return any(part and shape.startswith(part) and shape.removeprefix(part) in written for part in written)


def _pattern(part: bytes) -> bytes:
    """Matches a part of a route with any values for its parameters, written out or put in by code."""
    return rb"""(?:[^/"'`]++|(?=["']))""".join(map(re.escape, compiled(_PARAMETER).split(part)))


def _still_named(name: bytes, fate: str, reader: UseReader, hits: list[Hit]) -> Iterator[Stale]:
    if not any(compiled(rb"""name(?:=|\()["']%s["']""" % re.escape(name)).search(hit.text) for hit in hits):
        for use in reader.uses(name, hits):
            if compiled(_BY_NAME).search(use.before) and use.after[:1] in (b'"', b"'"):
                yield Stale(use, f"still uses the route {quoted(name)}, {fate}")
