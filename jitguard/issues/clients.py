"""Each tracker's pages of issues, oldest first, so that edits made meanwhile shift no page."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from jitguard.errors import JitguardError
from jitguard.issues.connection import Connection, Refused

_JIRA_FIELDS = "issuetype,status,resolution,resolutiondate,created,updated,labels,summary,description,comment"
_BUGZILLA_FIELDS = (
    "id,type,severity,status,resolution,keywords,summary,description,creation_time,cf_last_resolved,last_change_time"
)
_GITLAB_DEEPEST_PAGE = 100
_GITHUB_CLOSERS = """
query($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
  number
  closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { mergeCommit { oid } } }
  timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer {
    ... on Commit { oid }
    ... on PullRequest { mergeCommit { oid } }
  } } } }
} } }
"""


class Page(NamedTuple):
    records: list[dict[str, Any]]
    cursor: str | None
    """Where to go on, also in a later run. None after the last page."""
    total: int | None = None


Client = Callable[[Connection, int | None, str | None], Iterator[Page]]
"""Gives the issues changed since a time, from a cursor on."""


def jira(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    # JQL reads a date in the account's zone, but milliseconds in none.
    changed = f" AND updated >= {since * 1000}" if since else ""
    query = {"jql": f'project = "{connection.tracker.project}"{changed} ORDER BY key ASC', "fields": _JIRA_FIELDS}
    host = urlsplit(connection.tracker.api).hostname or ""
    if not host.endswith((".atlassian.net", ".atlassian.com")) and not (cursor or "").startswith("token:"):
        try:
            yield from _jira_data_center(connection, query, int(cursor or 0))
            return
        except Refused as refusal:
            # Cloud, which can have any host name, has withdrawn this search.
            if refusal.status != 410:
                raise
    yield from _jira_cloud(connection, query, cursor)


def _jira_data_center(connection: Connection, query: dict[str, str], start: int) -> Iterator[Page]:
    while True:
        reply = connection.ask(f"{connection.tracker.api}/2/search", {**query, "startAt": start, "maxResults": 200})
        records = _jira_records(connection, reply.document)
        total = int(reply.document["total"])
        # The server may lower the page size without a word.
        start += len(records)
        yield Page(records, str(start) if records and start < total else None, total)


def _jira_cloud(connection: Connection, query: dict[str, str], cursor: str | None) -> Iterator[Page]:
    while True:
        token = cursor and cursor.removeprefix("token:")
        parameters = {**query, "maxResults": 100, "nextPageToken": token}
        document = connection.ask(f"{connection.tracker.api}/3/search/jql", parameters).document
        records = _jira_records(connection, document)
        token = None if document.get("isLast") else document.get("nextPageToken")
        cursor = f"token:{token}" if token else None
        yield Page(records, cursor)


def _jira_records(connection: Connection, document: Any) -> list[dict[str, Any]]:
    records = connection.records(document, "issues")
    if not records and connection.has_token:
        # A search with an expired token succeeds and finds nothing; this does not.
        connection.ask(f"{connection.tracker.api}/2/myself")
    return records


def github(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    _, api, project = connection.tracker
    query = {"state": "all", "sort": "created", "direction": "asc", "per_page": 100} | _changed("since", since)
    url = cursor or f"{api}/repos/{project}/issues?{urlencode(query)}"
    while True:
        document, following = connection.ask(url)
        records = connection.records(document)
        # GraphQL serves nobody without a token.
        if connection.has_token:
            _add_github_closers(connection, records)
        yield Page(records, following)
        url = following or ""


def _add_github_closers(connection: Connection, records: list[dict[str, Any]]) -> None:
    """A link made in a pull request's sidebar is in no text."""
    closed = {r["number"]: r for r in records if r.get("closed_at") and "pull_request" not in r}
    if not closed:
        return
    request = {"query": _GITHUB_CLOSERS, "variables": {"ids": [record["node_id"] for record in closed.values()]}}
    document = connection.ask(connection.tracker.api.removesuffix("/v3") + "/graphql", body=request).document
    if not document.get("data"):
        raise JitguardError(
            f"{connection.tracker} did not say what closed its issues: {connection.quoted(document.get('errors'))}",
            "Check that the token may read issues and pull requests.",
        )
    for node in filter(None, document["data"]["nodes"]):
        closed[node["number"]]["commits"] = list(dict.fromkeys(_commit_ids(node)))


def _commit_ids(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and "oid" in value:
        yield value["oid"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _commit_ids(item)


def gitlab(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    issues = f"{connection.tracker.api}/projects/{quote(connection.tracker.project, safe='')}/issues"
    query = {"scope": "all", "order_by": "created_at", "sort": "asc", "per_page": 100} | _changed(
        "updated_after", since
    )
    url = cursor or f"{issues}?{urlencode(query)}"
    while True:
        document, following = connection.ask(url)
        records = connection.records(document)
        for record in records:
            if record.get("state") == "closed" and record.get("merge_requests_count", 1):
                closers = connection.records(connection.ask(f"{issues}/{record['iid']}/closed_by").document)
                merged = [closer for closer in closers if closer.get("state") == "merged"]
                record["aliases"] = [f"!{m['iid']}" for m in merged if m.get("project_id") == record.get("project_id")]
                record["commits"] = [
                    m.get(name) for m in merged for name in ("merge_commit_sha", "squash_commit_sha", "sha")
                ]
        if following and int(parse_qs(urlsplit(following).query).get("page", ["0"])[0]) > _GITLAB_DEEPEST_PAGE:
            # Offsets are capped, so count again from here.
            following = f"{issues}?{urlencode(query | {'created_after': records[-1]['created_at']})}"
        yield Page(records, following)
        url = following or ""


def bugzilla(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    query = {"product": connection.tracker.project, "order": "bug_id", "include_fields": _BUGZILLA_FIELDS, "limit": 500}
    offset = int(cursor or 0)
    while True:
        parameters = query | _changed("last_change_time", since) | {"offset": offset}
        records = connection.records(connection.ask(f"{connection.tracker.api}/bug", parameters).document, "bugs")
        offset += len(records)
        # A site may cap the page, so only an empty one is the end.
        yield Page(records, str(offset) if records else None)


def _changed(parameter: str, since: int | None) -> dict[str, str]:
    return {parameter: f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"} if since else {}


CLIENTS: dict[str, Client] = {"jira": jira, "github": github, "gitlab": gitlab, "bugzilla": bugzilla}
"""The caller stops at the first page without a cursor."""
