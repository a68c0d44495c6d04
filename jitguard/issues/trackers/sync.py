"""Bringing the snapshot up to date. A sync that fails leaves the snapshot alone, and the next one resumes it."""

import json
import os
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from jitguard.errors import JitguardError
from jitguard.files import replace_file
from jitguard.issues.dates import DAY
from jitguard.issues.issue import Issue
from jitguard.issues.records import to_issues
from jitguard.issues.trackers import bugzilla, github, gitlab, jira
from jitguard.issues.trackers.address import Tracker
from jitguard.issues.trackers.connection import Connection
from jitguard.issues.trackers.credentials import Credentials
from jitguard.issues.trackers.paging import Client
from jitguard.issues.trackers.snapshot import Header, from_stored, read_header, read_snapshot, to_stored, write_snapshot
from jitguard.parallel import Progress
from jitguard.settings import IssueSettings

_CLIENTS: dict[str, Client] = {
    "jira": jira.pages,
    "github": github.pages,
    "gitlab": gitlab.pages,
    "bugzilla": bugzilla.pages,
}
_CLIENT_REVISION = 2
"""Raise this when the clients learn to fetch more, so that the next sync fetches every issue again."""
_OVERLAP = DAY
"""Each sync reaches this far behind the last, since clocks differ and search indexes lag."""
_RESUMABLE_SECONDS = 6 * DAY
"""Jira Cloud's page tokens last seven days."""


def sync(
    directory: str, tracker: Tracker, credentials: Credentials, note: Callable[[str], None], progress: Progress
) -> None:
    """Fetch what changed since the snapshot in `directory` was written, and write it again."""
    old, has_token = read_header(directory), bool(credentials.token)
    # A token may reveal old issues that an anonymous sync did not see.
    old = old if old and old.tracker == tracker and old.with_token >= has_token else None
    since = old.synced - _OVERLAP if old and old.client_revision == _CLIENT_REVISION else None
    journal = Path(directory, "unfinished.jsonl")
    with closing(Connection(tracker, credentials, note)) as connection:
        started, fetched = _fetch(journal, connection, since, progress)
    entries = {issue.key: issue for issue in [*(read_snapshot(directory) if old else ()), *fetched]}
    if not entries:
        journal.unlink()
        raise JitguardError(f"{tracker} shows no issues", "Check the project's name or key, and the token's rights.")
    # What changed out of an anonymous visitor's sight is still to be fetched.
    header = old if old and old.with_token > has_token else Header(tracker, started, has_token, _CLIENT_REVISION)
    write_snapshot(directory, header, entries.values())
    journal.unlink()


def _fetch(journal: Path, connection: Connection, since: int | None, progress: Progress) -> tuple[int, list[Issue]]:
    """When the sync began, and its entries. Each page goes to `journal`, from which a later run resumes."""
    tracker = connection.tracker
    job = [_CLIENT_REVISION, *tracker, since, connection.has_token]
    finished = _finished_pages(journal, job)
    started, cursor = (finished[0]["started"], finished[-1]["cursor"]) if finished else (int(time.time()), None)
    fetched = [from_stored(record) for line in finished for record in line["issues"]]
    replace_file(journal, "".join(json.dumps(line) + "\n" for line in finished).encode())
    seen: set[object] = set()
    with journal.open("a") as stream:
        try:
            for page in _CLIENTS[tracker.kind](connection, since, cursor):
                issues = to_issues(((str(tracker), record) for record in page.records), IssueSettings())
                fetched += issues
                progress("Fetching issues", len(fetched), page.total or len(fetched) + len(issues) * bool(page.cursor))
                if page.cursor is None:
                    break
                marks = {page.cursor, tuple(issue.key for issue in issues) or page.cursor}
                if marks & seen:
                    os.truncate(journal, 0)
                    raise JitguardError(f"{tracker} sends the same page again and again", "Try again later.")
                seen |= marks
                line = {"job": job, "started": started, "cursor": page.cursor, "issues": list(map(to_stored, issues))}
                print(json.dumps(line), file=stream, flush=True)
        except LookupError, TypeError, AttributeError, ValueError:
            raise JitguardError(f"{tracker} did not answer as {tracker.kind} does", "Check the address.") from None
    return started, fetched


def _finished_pages(journal: Path, job: list[Any]) -> list[dict[str, Any]]:
    pages = []
    # A kill can leave half a line.
    with suppress(FileNotFoundError, ValueError), journal.open() as stream:
        for line in stream:
            pages.append(json.loads(line))
    is_same = pages and pages[0]["job"] == job and pages[0]["started"] > time.time() - _RESUMABLE_SECONDS
    return pages if is_same else []
