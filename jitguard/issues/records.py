"""One issue as a tracker's JSON, an export's JSON or a row of CSV describes it.

The trackers agree on what an issue has and differ in what they call it, so one table of names reads them all.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from jitguard.errors import JitguardError
from jitguard.issues.dates import Dates, read_dates
from jitguard.issues.issue import PULL_REQUEST, Issue
from jitguard.settings import IssueSettings
from jitguard.spreadsheet import column_name

Record = Mapping[str, Any]

_NAMES = {
    "key": "issue_key work_item_key key vorgangsschlüssel clé_de_ticket iid number bug_id issue_id id",
    "created": "created created_at createdat created_at_utc creation_time opened erstellt création",
    "resolved": "resolved resolutiondate closed_at closedat closed_at_utc cf_last_resolved erledigt résolu",
    "updated": "updated updated_at updatedat updated_at_utc last_change_time changed aktualisiert",
    "type": "issue_type issuetype work_type type cf_type vorgangstyp type_de_ticket",
    "resolution": "resolution state_reason statereason lösung résolution",
    "status": "status state état",
    "labels": "labels label keywords stichwörter étiquettes",
    "summary": "summary title zusammenfassung résumé",
    "description": "description body beschreibung",
    "comments": "comments comment kommentar commentaire",
    "url": "html_url web_url url",
}
FIELD_NAMES = {field: names.split() for field, names in _NAMES.items()}
_MAX_DESCRIPTION = 8000
_MAX_COMMENT = 2000
"""Characters kept of each; the rest is logs."""

_CLOSED = frozenset({"closed", "resolved", "done", "verified"})
_CLOSES = re.compile(r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(#\d+|https?://\S+/issues/\d+)")
_ADDRESS = re.compile(r"https?://[^/]+/(?:(?:api/v3/)?repos/)?(\S+?)/(?:-/)?(?:issues|work_items)/(\d+)")
_field_name = lru_cache(maxsize=4096)(column_name)


def to_issues(records: Iterable[tuple[str, Record]], settings: IssueSettings) -> list[Issue]:
    """Each record comes with its place, for messages. The result is not yet classified."""
    issues, dates = [], []
    for place, record in records:
        nested = record.get("fields")
        fields = {**record, **nested} if isinstance(nested, dict) else record
        values = {_field_name(name): value for name, value in fields.items()}
        resolved = _text(_field(values, "resolved"))
        status = _text(_field(values, "status")).lower()
        if status in ("open", "opened", "reopened"):
            resolved = ""
        elif not resolved and status in _CLOSED:
            resolved = _text(_field(values, "updated"))
        issues.append(_as_pull_request(_issue(values, place), values))
        dates.append(Dates(place, _text(_field(values, "created")), resolved))
    return [
        issue._replace(created=created, resolved=resolved)
        for issue, (created, resolved) in zip(issues, read_dates(dates, settings), strict=True)
    ]


def qualified_key(url: str) -> str | None:
    """`owner/name#12` for the address of a GitHub or GitLab issue."""
    match = _ADDRESS.match(url)
    return f"{match[1].lower()}#{match[2]}" if match else None


def _issue(values: Record, place: str) -> Issue:
    key = _text(_field(values, "key")).removesuffix(".0")
    if not key or not _field(values, "created"):
        raise JitguardError(
            f"{place}: an issue has no {'creation date' if key else 'key or number'}",
            "Export each issue's key, type or labels, summary, and the dates when it was created and resolved.",
        )
    if not re.fullmatch(r"(?:\w+-|#|!|Bug )?\d+", key):
        raise JitguardError(f"{place}: {key[:40]!r} is no issue key", "Keys look like AMQ-12, #12 or 12.")
    kind = _text(_field(values, "type"))
    if "creation_time" in values or "bug_id" in values:
        # Stock Bugzilla calls everything a bug, and tells wishes apart by their severity.
        key, kind = f"Bug {key}", "enhancement" if values.get("severity") == "enhancement" else kind or "bug"
    elif key.isdigit():
        key = f"#{key}"
    elif "-" in key:
        key = key.upper()
    qualified = qualified_key(_text(_field(values, "url")))
    return Issue(
        key=key,
        created=0,
        type=kind,
        resolution=_text(_field(values, "resolution")),
        labels=_texts(_field(values, "labels")),
        summary=_text(_field(values, "summary")),
        description=_text(_field(values, "description"))[:_MAX_DESCRIPTION],
        comments=tuple(comment[:_MAX_COMMENT] for comment in _texts(_field(values, "comments"))),
        aliases=(*filter(None, [qualified]), *_texts(values.get("aliases")), *_closing_pulls(values)),
        commits=_texts(values.get("commits")),
    )


def _as_pull_request(issue: Issue, values: Record) -> Issue:
    """GitHub lists pull requests among the issues. Of one, only what it closes is kept."""
    pull = values.get("pull_request")
    if not isinstance(pull, dict) and not re.search(r"/pull/\d+$", _text(_field(values, "url"))):
        return issue
    is_merged = not isinstance(pull, dict) or pull.get("merged_at", True)
    closes = _CLOSES.findall(f"{issue.summary}\n{_text(_field(values, 'description'))}") if is_merged else []
    return Issue(
        issue.key,
        0,
        type=PULL_REQUEST,
        aliases=tuple(qualified_key(name) or name for name in closes),
        commits=issue.commits,
    )


def _closing_pulls(values: Record) -> list[str]:
    """As `gh issue list --json closedByPullRequestsReferences` gives them; those of other repositories are no use."""
    home = _text(_field(values, "url")).partition("/issues/")[0]
    pulls = values.get("closedbypullrequestsreferences")
    urls = [_text(pull.get("url")) for pull in pulls if isinstance(pull, dict)] if isinstance(pulls, list) else []
    return [f"#{url.rpartition('/')[2]}" for url in urls if url.startswith(f"{home}/pull/")]


def _field(values: Record, field: str) -> Any:
    return next((values[name] for name in FIELD_NAMES[field] if values.get(name) not in (None, "")), None)


def _text(value: Any) -> str:
    """The text of a value, of a named thing such as a label, of a comment, or of an Atlassian document."""
    if isinstance(value, dict):
        return _text(next((value[name] for name in ("name", "body", "text", "content") if name in value), None))
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "" if value is None else str(value).strip()


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, dict):
        value = value.get("comments") or value.get("nodes")
    # GitHub's `comments` is a count.
    if isinstance(value, str) and not value.isdigit():
        value = value.split(",")
    items = value if isinstance(value, list) else ()
    return tuple(filter(None, map(_text, items)))
