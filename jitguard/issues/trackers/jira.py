"""Jira Cloud and Jira Data Center."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

from jitguard.issues.trackers.connection import Connection, Refused
from jitguard.issues.trackers.paging import Page

_FIELDS = "issuetype,status,resolution,resolutiondate,created,updated,labels,summary,description,comment"
_CLOUD_CURSOR = "token:"


def pages(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    _verify_login(connection)
    # JQL reads a date in the account's zone, but milliseconds in none.
    changed = f" AND updated >= {since * 1000}" if since else ""
    query = {"jql": f'project = "{connection.tracker.project}"{changed} ORDER BY key ASC', "fields": _FIELDS}
    host = urlsplit(connection.tracker.api).hostname or ""
    if not host.endswith((".atlassian.net", ".atlassian.com")) and not (cursor or "").startswith(_CLOUD_CURSOR):
        try:
            yield from _data_center_pages(connection, query, int(cursor or 0))
            return
        except Refused as refusal:
            # Cloud, which can have any host name, has withdrawn this search.
            if refusal.status != 410:
                raise
    yield from _cloud_pages(connection, query, cursor)


def _verify_login(connection: Connection) -> None:
    """A search with an expired token succeeds, and finds what a visitor may see. This request fails."""
    if connection.has_token:
        connection.ask(f"{connection.tracker.api}/2/myself")


def _data_center_pages(connection: Connection, query: dict[str, str], start: int) -> Iterator[Page]:
    api = f"{connection.tracker.api}/2"
    while True:
        document = connection.ask(f"{api}/search", {**query, "startAt": start, "maxResults": 200}).document
        records, total = _whole_records(connection, api, document), int(document["total"])
        # The server may lower the page size without a word.
        start += len(records)
        yield Page(records, str(start) if records and start < total else None, total)


def _cloud_pages(connection: Connection, query: dict[str, str], cursor: str | None) -> Iterator[Page]:
    api, token = f"{connection.tracker.api}/3", cursor and cursor.removeprefix(_CLOUD_CURSOR)
    while True:
        document = connection.ask(f"{api}/search/jql", {**query, "maxResults": 100, "nextPageToken": token}).document
        records = _whole_records(connection, api, document)
        token = None if document.get("isLast") else document.get("nextPageToken")
        yield Page(records, f"{_CLOUD_CURSOR}{token}" if token else None)


def _whole_records(connection: Connection, api: str, document: Any) -> list[dict[str, Any]]:
    """A search gives only 20 of an issue's comments, and the one that names the fix may be any."""
    records = connection.records(document, "issues")
    for record in records:
        thread = record["fields"].get("comment") or {}
        if thread.get("total", 0) > len(thread.get("comments", ())):
            thread["comments"] = _comments(connection, f"{api}/issue/{quote(record['key'], safe='')}/comment")
    # The token may have expired since the last page.
    _verify_login(connection)
    return records


def _comments(connection: Connection, url: str) -> list[dict[str, Any]]:
    comments: list[dict[str, Any]] = []
    while True:
        document = connection.ask(url, {"startAt": len(comments), "maxResults": 100}).document
        more = connection.records(document, "comments")
        comments += more
        if not more or len(comments) >= document["total"]:
            return comments
