"""The records of a JSON list, of JSON Lines, or of pages written one after another as `gh api --paginate` does."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import ijson

from jitguard.errors import JitguardError
from jitguard.issues.records import Record
from jitguard.issues.trackers.snapshot import SNAPSHOT_FORMAT, SNAPSHOT_VERSION

_HALF_CHARACTER = re.compile(r"\\u[dD][c-fC-F](?<!\\u[dD][89abAB]..\\u..)..")
"""The second half of an emoji that a tracker cut in two. JSON allows it, and ijson does not."""


def json_records(pieces: Iterable[str], name: str, *, is_list: bool) -> Iterator[tuple[str, Record]]:
    """Each record after its place. They are read one at a time, as most of a large export is never used."""
    count = 0
    try:
        for document in _documents(pieces, name, is_list):
            for record in _unwrap(document, name):
                count += 1
                yield f"{name}, issue {count}", record
    except ijson.JSONError as error:
        reason = str(error).partition("\n")[0].strip()
        raise JitguardError(
            f"{name} is not valid JSON after {count:,} issues ({reason})", "Export it again; it may be cut off."
        ) from None
    except RecursionError:
        raise JitguardError(f"{name} is nested too deeply to be an export", "Export it again.") from None


def _documents(pieces: Iterable[str], name: str, is_list: bool) -> Iterator[Any]:
    documents, strays = ijson.sendable_list(), ijson.sendable_list()
    parsers = [ijson.items_coro(documents, "item" if is_list else "", multiple_values=True)]
    if is_list:
        # A download that met an error has the error's object after its last good page.
        parsers.append(ijson.kvitems_coro(strays, "", multiple_values=True))
    for piece in filter(None, pieces):
        content = _HALF_CHARACTER.sub(r"\\ufffd", piece).encode()
        for parser in parsers:
            parser.send(content)
        yield from documents
        documents.clear()
        if strays:
            _refuse_error(dict(strays), name)
            raise JitguardError(f"{name} holds an object after its list of issues", "Export it again.")
    for parser in parsers:
        parser.close()
    yield from documents


def _unwrap(document: Any, name: str) -> Iterator[Record]:
    if isinstance(document, list):
        for item in document:
            yield from _unwrap(item, name)
    elif not isinstance(document, dict):
        raise JitguardError(f"{name} holds {str(document)[:40]!r} where an issue should be", "Export it again.")
    elif document.get("format") == SNAPSHOT_FORMAT:
        if document.get("version") not in (SNAPSHOT_VERSION, str(SNAPSHOT_VERSION)):
            raise JitguardError(f"{name} was written by a newer jitguard", "Upgrade jitguard.")
    elif page := next((key for key in ("issues", "items", "bugs") if isinstance(document.get(key), list)), None):
        yield from _unwrap(document[page], name)
    else:
        _refuse_error(document, name)
        yield document


def _refuse_error(document: Record, name: str) -> None:
    if complaint := document.get("errorMessages") or document.get("message"):
        raise JitguardError(f"{name} holds a tracker's error: {str(complaint)[:200]}", "Export it again.")
