"""GitLab, public or self-managed."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from jitguard.issues.trackers.connection import Connection, Refused
from jitguard.issues.trackers.paging import Page, changed_since

_DEEPEST_PAGE = 100


def pages(connection: Connection, since: int | None, cursor: str | None) -> Iterator[Page]:
    """The project's issues, a page at a time.

    Asking what closed an issue takes a request for each, which a visitor's rate limit does not allow.
    So without a token the merged requests are listed after the issues, a hundred at a time, to read what they close.
    """
    project = f"{connection.tracker.api}/projects/{quote(connection.tracker.project, safe='')}"
    query = {"scope": "all", "order_by": "created_at", "sort": "asc", "per_page": 100}
    query |= changed_since("updated_after", since)
    merged = f"{project}/merge_requests?{urlencode(query | {'state': 'merged'})}"
    url: str | None = cursor or f"{project}/issues?{urlencode(query)}"
    while url:
        if urlsplit(url).path.endswith("/merge_requests"):
            page = _merge_requests(connection, url)
        elif connection.has_token:
            page = _page(connection, url)
            for record in page.records:
                _add_closers(connection, f"{project}/issues", record)
        else:
            page = _page(connection, url)
            page = Page(page.records, page.cursor or merged)
        yield page
        url = page.cursor


def _page(connection: Connection, url: str) -> Page:
    reply = connection.ask(url)
    records, following = connection.records(reply.document), urlsplit(reply.next_url or "")
    query = dict(parse_qsl(following.query))
    if int(query.pop("page", 0)) > _DEEPEST_PAGE:
        # Offsets are capped, so count again from here.
        following = following._replace(query=urlencode(query | {"created_after": records[-1]["created_at"]}))
    return Page(records, following.geturl() or None)


def _add_closers(connection: Connection, issues: str, record: dict[str, Any]) -> None:
    if record.get("state") == "closed" and record.get("merge_requests_count", 1):
        closers = connection.records(connection.ask(f"{issues}/{record['iid']}/closed_by").document)
        merged = [closer for closer in closers if closer.get("state") == "merged"]
        record["aliases"] = [f"!{m['iid']}" for m in merged if m.get("project_id") == record.get("project_id")]
        record["commits"] = [oid for request in merged for oid in _commit_ids(request)]


def _merge_requests(connection: Connection, url: str) -> Page:
    try:
        page = _page(connection, url)
    except Refused as refusal:
        # A project can show visitors its issues and not its code.
        if refusal.status in (401, 403, 404):
            return Page([], None)
        raise
    records = [r | {"key": f"!{r['iid']}", "pull_request": {}, "commits": _commit_ids(r)} for r in page.records]
    return Page(records, page.cursor)


def _commit_ids(request: dict[str, Any]) -> list[str]:
    return [request[name] for name in ("merge_commit_sha", "squash_commit_sha", "sha") if request.get(name)]
