"""GitHub, with its Enterprise Cloud and Enterprise Server."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from jitguard.errors import JitguardError
from jitguard.issues.trackers.connection import Connection
from jitguard.issues.trackers.paging import Page, changed_since

_CLOSERS = """
query($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
  number
  closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { mergeCommit { oid } } }
  timelineItems(itemTypes: [CLOSED_EVENT], last: 1) { nodes { ... on ClosedEvent { closer {
    ... on Commit { oid }
    ... on PullRequest { mergeCommit { oid } }
  } } } }
} } }
"""


def pages(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    query = {"state": "all", "sort": "created", "direction": "asc", "per_page": 100} | changed_since("since", since)
    url: str | None = cursor or f"{connection.tracker.api}/repos/{connection.tracker.project}/issues?{urlencode(query)}"
    while url:
        reply = connection.ask(url)
        records, url = connection.records(reply.document), reply.next_url
        # GraphQL serves nobody without a token.
        if connection.has_token:
            _add_closing_commits(connection, records)
        yield Page(records, url)


def _add_closing_commits(connection: Connection, records: list[dict[str, Any]]) -> None:
    """A link made in a pull request's sidebar is in no text."""
    closed = {r["number"]: r for r in records if r.get("closed_at") and "pull_request" not in r}
    if not closed:
        return
    request = {"query": _CLOSERS, "variables": {"ids": [record["node_id"] for record in closed.values()]}}
    document = connection.ask(connection.tracker.api.removesuffix("/v3") + "/graphql", body=request).document
    # What the token may not read is null in `data`, and only `errors` tells that from "nothing closed it".
    if document.get("errors") or not document.get("data"):
        said = "; ".join(dict.fromkeys(str(error.get("message")) for error in document.get("errors") or ()))
        raise JitguardError(
            f"{connection.tracker} did not say what closed its issues: {connection.quoted(said or 'no data')}",
            "The token needs `issues: read` and `pull-requests: read`.",
        )
    for node in filter(None, document["data"]["nodes"]):
        closed[node["number"]]["commits"] = list(dict.fromkeys(_commit_ids(node)))


def _commit_ids(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and "oid" in value:
        yield value["oid"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _commit_ids(item)
