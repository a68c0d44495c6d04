"""Lists of fixes in the JSON form that pyszz takes."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.issues.dates import latest_second

MAX_BYTES = 100_000_000
_SHAPE = 'Give a JSON list such as [{"fix_commit_hash": "4be1a07"}].'
_DATES = ("earliest_issue_date", "best_scenario_issue_date")


class Fix(NamedTuple):
    """A commit to be traced to the bug that it fixed."""

    revision: str
    reported: int | None = None
    """When the bug was reported; no later commit can have introduced it."""
    listed: bool = False
    """Whether it comes from a list, which may cover other repositories too."""


def read_fix_list(path: Path) -> list[Fix]:
    with path.open("rb") as stream:
        name, content = str(path), stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise JitguardError(f"{name} is over {MAX_BYTES // 10**6} MB", "Split the list.")
    try:
        entries = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise JitguardError(f"{name} is not valid JSON: {error}", _SHAPE) from None
    if not isinstance(entries, list) or not entries:
        raise JitguardError(f"{name} holds no list of fixes", _SHAPE)
    return [_fix(entry, f"{name}, entry {number}") for number, entry in enumerate(entries, 1)]


def _fix(entry: object, where: str) -> Fix:
    fields = {key.strip().lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}
    oid = fields.get("fix_commit_hash")
    if not isinstance(oid, str) or not re.fullmatch(r"[0-9a-fA-F]{4,64}", oid.strip()):
        raise JitguardError(f"{where} has no commit id under fix_commit_hash", _SHAPE)
    date = next((str(fields[key]).strip() for key in _DATES if fields.get(key)), None)
    return Fix(oid.strip().lower(), _seconds(date, where) if date else None, listed=True)


def _seconds(text: str, where: str) -> int:
    seconds = latest_second(text)
    if seconds is None:
        raise JitguardError(f"{where}: cannot read the date {text!r}", "Write it as 2024-03-01T14:30:00.")
    return seconds
