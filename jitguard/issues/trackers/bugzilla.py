"""Bugzilla, and the forks of it that Mozilla and Red Hat run."""

from collections.abc import Iterator
from contextlib import suppress

from jitguard.issues.trackers.connection import Connection, Refused
from jitguard.issues.trackers.paging import Page, changed_since

_FIELDS = (
    "id,type,cf_type,severity,status,resolution,is_open,keywords,summary,description,url,see_also,regressed_by,"
    "creation_time,cf_last_resolved,last_change_time"
)


def pages(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    query = {"product": connection.tracker.project, "order": "bug_id", "include_fields": _FIELDS, "limit": 500}
    query |= changed_since("last_change_time", since)
    if connection.has_token and not _takes_key_in_header(connection):
        query["api_key"] = connection.credentials.token
    offset = int(cursor or 0)
    while True:
        reply = connection.ask(f"{connection.tracker.api}/bug", query | {"offset": offset})
        records = connection.records(reply.document, "bugs")
        offset += len(records)
        # A site may cap the page, so only an empty one is the end.
        yield Page(records, str(offset) if records else None)


def _takes_key_in_header(connection: Connection) -> bool:
    """Stock Bugzilla ignores a key in a header, and Red Hat's refuses one in the address, even a good one."""
    with suppress(Refused):
        if ".rh" in connection.ask(f"{connection.tracker.api}/version").document.get("version", ""):
            return True
    with suppress(Refused):
        return "id" in connection.ask(f"{connection.tracker.api}/whoami").document
    return False
