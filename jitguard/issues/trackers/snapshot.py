"""The local copy of a tracker's issues: gzipped JSON Lines, a header and then one issue a line."""

import gzip
import json
import zlib
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from jitguard.errors import JitguardError
from jitguard.files import replace_file
from jitguard.issues.issue import Issue
from jitguard.issues.trackers.address import Tracker

SNAPSHOT_FORMAT = "jitguard-issues"
SNAPSHOT_VERSION = 1
_STORED_FIELDS = frozenset(Issue._fields) - {"nature", "is_fixed"}


class Header(NamedTuple):
    """Where a snapshot came from, and when."""

    tracker: Tracker
    synced: int
    """Every change before this time is in the snapshot."""
    with_token: bool
    client_revision: int


def read_header(directory: str) -> Header | None:
    """The snapshot's header; None if there is no snapshot."""
    with closing(_lines(directory)) as lines:
        first = next(lines, None)
    return first and Header(
        Tracker(**first["tracker"]), first["synced"], first["with_token"], first.get("client_revision", 1)
    )


def read_snapshot(directory: str) -> list[Issue]:
    """The snapshot's issues, not yet classified."""
    return [from_stored(line) for line in _lines(directory) if "format" not in line]


def write_snapshot(directory: str, header: Header, entries: Iterable[Issue]) -> None:
    first = {"format": SNAPSHOT_FORMAT, "version": SNAPSHOT_VERSION, **header._asdict()}
    lines = (first | {"tracker": header.tracker._asdict()}, *map(to_stored, entries))
    replace_file(_path(directory), gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode(), 3))


def to_stored(issue: Issue) -> dict[str, Any]:
    """An issue's line, without its empty fields."""
    fields = issue._asdict().items()
    return {field: value for field, value in fields if field in _STORED_FIELDS and (value or field == "created")}


def from_stored(line: dict[str, Any]) -> Issue:
    """The issue of a line. Fields that a later release added are passed over."""
    values: Any = {key: tuple(value) if type(value) is list else value for key, value in line.items()}
    return Issue(**{field: values[field] for field in _STORED_FIELDS & values.keys()})


def _path(directory: str) -> Path:
    return Path(directory, "snapshot.jsonl.gz")


def _lines(directory: str) -> Generator[Any]:
    path = _path(directory)
    try:
        with gzip.open(path) as stream:
            for line in map(json.loads, stream):
                if line.get("version", SNAPSHOT_VERSION) != SNAPSHOT_VERSION:
                    raise JitguardError(f"{path} was written by a newer jitguard", "Upgrade jitguard.")
                yield line
    except FileNotFoundError:
        return
    except gzip.BadGzipFile, EOFError, zlib.error, ValueError:
        raise JitguardError(f"{path} is damaged", "Delete it, and sync again with --tracker.") from None
