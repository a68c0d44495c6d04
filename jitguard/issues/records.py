"""One issue as a tracker's JSON, an export's JSON or a row of CSV describes it.

The trackers agree on what an issue has and differ in what they call it, so one table of names reads them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from jitguard.errors import JitguardError
from jitguard.issues.dates import Dates, read_dates
from jitguard.issues.issue import Issue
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
MAX_TEXT = 20_000
"""Characters kept of a description or comment; the rest is logs."""

_CLOSED = frozenset({"closed", "resolved", "done", "verified"})
_CLOSES = re.compile(r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(#\d+|https?://\S+/issues/\d+)")
_ADDRESS = re.compile(r"https?://[^/]+/(?:(?:api/v3/)?repos/)?(\S+?)/(?:-/)?(?:issues|work_items)/(\d+)")
_field_name = lru_cache(maxsize=4096)(column_name)


def to_issues(records: Iterable[tuple[str, Record]], settings: IssueSettings) -> list[Issue]:
    """Each record comes with its place, for messages. A pull request only lends its number to what it closes."""
    issues, dates = [], []
    pulls: dict[str, list[str]] = defaultdict(list)
    for place, record in records:
        nested = record.get("fields")
        fields = {**record, **nested} if isinstance(nested, dict) else record
        values = {_field_name(name): value for name, value in fields.items()}
        issue = _issue(values, place)
        if values.get("pull_request") or re.search(r"/pull/\d+$", _text(_field(values, "url"))):
            if not isinstance(pull := values.get("pull_request"), dict) or pull.get("merged_at", True):
                for closed in _CLOSES.findall(issue.description):
                    pulls[qualified_key(closed) or closed].append(issue.key)
            continue
        resolved = _text(_field(values, "resolved"))
        status = _text(_field(values, "status")).lower()
        if status in ("open", "opened", "reopened"):
            resolved = ""
        elif not resolved and status in _CLOSED:
            resolved = _text(_field(values, "updated"))
        issues.append(issue)
        dates.append(Dates(place, _text(_field(values, "created")), resolved))
    return [
        issue._replace(
            created=created,
            resolved=resolved,
            aliases=(*issue.aliases, *(pull for key in (issue.key, *issue.aliases) for pull in pulls.get(key, ()))),
        )
        for issue, (created, resolved) in zip(issues, read_dates(dates, settings), strict=True)
    ]


def qualified_key(url: str) -> str | None:
    """`owner/name#12` for the address of a GitHub or GitLab issue."""
    match = _ADDRESS.match(url)
    return f"{match[1].lower()}#{match[2]}" if match else None


def _issue(values: Record, place: str) -> Issue:
    key = _text(_field(values, "key")).upper()
    if not key or not _field(values, "created"):
        raise JitguardError(
            f"{place}: an issue has no {'creation date' if key else 'key or number'}",
            "Export each issue's key, type or labels, summary, and the dates when it was created and resolved.",
        )
    kind = _text(_field(values, "type"))
    if "creation_time" in values or "bug_id" in values:
        # Stock Bugzilla calls everything a bug, and tells wishes apart by their severity.
        key, kind = f"Bug {key}", "enhancement" if values.get("severity") == "enhancement" else kind or "bug"
    elif key.isdigit():
        key = f"#{key}"
    qualified = qualified_key(_text(_field(values, "url")))
    return Issue(
        key=key,
        created=0,
        type=kind,
        resolution=_text(_field(values, "resolution")),
        labels=_texts(_field(values, "labels")),
        summary=_text(_field(values, "summary")),
        description=_text(_field(values, "description"))[:MAX_TEXT],
        comments=tuple(comment[:MAX_TEXT] for comment in _texts(_field(values, "comments"))),
        aliases=(*filter(None, [qualified]), *_texts(values.get("aliases")), *_closing_pulls(values)),
        commits=_texts(values.get("commits")),
    )


def _closing_pulls(values: Record) -> list[str]:
    """As `gh issue list --json closedByPullRequestsReferences` gives them; those of other repositories are no use."""
    home = _text(_field(values, "url")).partition("/issues/")[0]
    pulls = values.get("closedbypullrequestsreferences") or ()
    return [f"#{pull['number']}" for pull in pulls if pull.get("url", home).startswith(home)]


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
    items = value if isinstance(value, list) else value.split(",") if isinstance(value, str) else ()
    return tuple(filter(None, map(_text, items)))
