"""The local copy of a tracker's issues. It is replaced only by a sync that succeeded."""

import gzip
import json
import os
import time
import zlib
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from jitguard.errors import JitguardError
from jitguard.files import replace_file
from jitguard.issues.address import Credentials, Tracker
from jitguard.issues.dates import DAY
from jitguard.issues.exports import SNAPSHOT_FORMAT, SNAPSHOT_VERSION
from jitguard.issues.issue import Issue
from jitguard.issues.records import to_issues
from jitguard.parallel import Progress
from jitguard.settings import IssueSettings

_OVERLAP = DAY
"""Each sync reaches this far behind the last, since clocks differ and search indexes lag."""
_RESUMABLE_SECONDS = 6 * DAY
"""Jira Cloud's page tokens last seven days."""
_STORED_FIELDS = Issue._fields[: Issue._fields.index("nature")]


class Header(NamedTuple):
    tracker: Tracker
    synced: int
    """Every change before this time is in the snapshot."""
    with_token: bool


def snapshot_path(directory: str) -> Path:
    return Path(directory, "snapshot.jsonl.gz")


def read_header(directory: str) -> Header | None:
    with closing(_lines(snapshot_path(directory))) as lines:
        first = next(lines, None)
    return first and Header(Tracker(**first["tracker"]), first["synced"], first["with_token"])


def read_snapshot(directory: str) -> list[Issue]:
    """The entries, for `classify`."""
    return [_issue(line) for line in _lines(snapshot_path(directory)) if "format" not in line]


def sync(
    directory: str, tracker: Tracker, credentials: Credentials, note: Callable[[str], None], progress: Progress
) -> int:
    """Bring the snapshot up to date, and return how many entries were fetched."""
    old = read_header(directory)
    has_token = bool(credentials.secrets)
    # A token may reveal old issues that an anonymous sync did not see.
    old = old if old and old.tracker == tracker and old.with_token >= has_token else None
    since = old.synced - _OVERLAP if old else None
    journal = Path(directory, "unfinished.jsonl")
    started, fetched = _fetch(journal, tracker, credentials, since, note, progress)
    entries = {issue.key: issue for issue in [*(read_snapshot(directory) if old else ()), *fetched]}
    if not entries:
        journal.unlink()
        raise JitguardError(f"{tracker} shows no issues", "Check the project's name or key, and the token's rights.")
    # What changed out of an anonymous visitor's sight is still to be fetched.
    header = old if old and old.with_token > has_token else Header(tracker, started, has_token)
    first = {"format": SNAPSHOT_FORMAT, "version": SNAPSHOT_VERSION, **header._asdict(), "tracker": tracker._asdict()}
    text = "".join(json.dumps(line) + "\n" for line in (first, *map(_record, entries.values())))
    replace_file(snapshot_path(directory), gzip.compress(text.encode(), 3))
    journal.unlink()
    return len(fetched)


def _fetch(
    journal: Path,
    tracker: Tracker,
    credentials: Credentials,
    since: int | None,
    note: Callable[[str], None],
    progress: Progress,
) -> tuple[int, list[Issue]]:
    """When the sync began, and its entries. Each page goes to `journal`, from which a later run resumes."""
    from jitguard.issues.clients import CLIENTS
    from jitguard.issues.connection import Connection

    job = [SNAPSHOT_VERSION, *tracker, since, bool(credentials.secrets)]
    pages = _finished_pages(journal, job)
    started, cursor = (pages[0]["started"], pages[-1]["cursor"]) if pages else (int(time.time()), None)
    fetched = [_issue(record) for page in pages for record in page["issues"]]
    replace_file(journal, "".join(json.dumps(page) + "\n" for page in pages).encode())
    seen: set[object] = set()
    with closing(Connection(tracker, credentials, note)) as connection, journal.open("a") as stream:
        try:
            for records, following, total in CLIENTS[tracker.kind](connection, since, cursor):
                issues = to_issues(((str(tracker), record) for record in records), IssueSettings())
                fetched += issues
                progress("Fetching issues", len(fetched), total or len(fetched) + len(issues) * bool(following))
                if following is None:
                    break
                marks = {following, tuple(issue.key for issue in issues) or following}
                if marks & seen:
                    os.truncate(journal, 0)
                    raise JitguardError(f"{tracker} sends the same page again and again", "Try again later.")
                seen |= marks
                page = {"job": job, "started": started, "cursor": following, "issues": list(map(_record, issues))}
                print(json.dumps(page), file=stream, flush=True)
        except (LookupError, TypeError, AttributeError, ValueError):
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


def _lines(path: Path) -> Generator[Any, None, None]:
    try:
        with gzip.open(path) as stream:
            for line in map(json.loads, stream):
                if line.get("version", SNAPSHOT_VERSION) != SNAPSHOT_VERSION:
                    raise JitguardError(f"{path} was written by a newer jitguard", "Upgrade jitguard.")
                yield line
    except FileNotFoundError:
        return
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        raise JitguardError(f"{path} is damaged", "Delete it, and sync again with --tracker.") from None


def _record(issue: Issue) -> dict[str, Any]:
    return {field: value for field, value in zip(_STORED_FIELDS, issue, strict=False) if value or field == "created"}


def _issue(record: dict[str, Any]) -> Issue:
    values: Any = {key: tuple(value) if type(value) is list else value for key, value in record.items()}
    return Issue(**values)
