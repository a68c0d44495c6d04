"""What every tracker's client gives: pages of issues, oldest first, so that edits made meanwhile shift no page."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from jitguard.issues.trackers.connection import Connection


class Page(NamedTuple):
    """Some issues, as the tracker's JSON describes them."""

    records: list[dict[str, Any]]
    cursor: str | None
    """Where to go on, also in a later run. None after the last page, where the caller must stop."""
    total: int | None = None


Client = Callable[[Connection, int | None, str | None], Iterator[Page]]
"""Gives the issues changed since a time, from a cursor on."""


def changed_since(parameter: str, since: int | None) -> dict[str, str]:
    """The query parameter that asks only for what changed since a time, if there is one."""
    return {parameter: f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"} if since else {}
