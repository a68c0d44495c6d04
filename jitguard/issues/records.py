"""One issue as a tracker's JSON, an export's JSON or a row of CSV describes it.

The trackers agree on what an issue has and differ in what they call it, so one vocabulary reads them all.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from jitguard.errors import JitguardError
from jitguard.issues.dates import Dates, read_dates
from jitguard.issues.fields import Fields, text_of
from jitguard.issues.issue import PULL_REQUEST, Issue
from jitguard.issues.keys import qualified_key, qualified_pull_request
from jitguard.issues.vocabulary import CLOSED_STATUSES, OPEN_STATUSES, UNFIXED_RESOLUTIONS, plain
from jitguard.settings import IssueSettings

Record = Mapping[str, Any]

_MAX_DESCRIPTION = 8000
_MAX_COMMENT = 2000
"""Characters kept of each; the rest is logs."""
_CLOSES = re.compile(
    r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(#\d+|https?://\S+/(?:issues|work_items)/\d+)"
)


def to_issues(records: Iterable[tuple[str, Record]], settings: IssueSettings) -> list[Issue]:
    """The issues of records, not yet classified. Each record comes after its place, for messages."""
    issues, dates = [], []
    for place, record in records:
        fields = Fields(record)
        issues.append(_as_its_tracker_means_it(_issue(fields, place), fields))
        dates.append(Dates(place, fields.text("created"), _resolved(fields)))
    return [
        issue._replace(created=lifetime.created, resolved=lifetime.resolved)
        for issue, lifetime in zip(issues, read_dates(dates, settings), strict=True)
    ]


def _resolved(fields: Fields) -> str:
    """A reopened issue can keep the date when it was last resolved, and a closed one can lack it."""
    status = plain(fields.text("status"))
    is_open, is_closed = status in OPEN_STATUSES, status in CLOSED_STATUSES
    if _is_bugzilla(fields) and "resolution" in fields:
        # Each site has statuses of its own, but on all of them only a closed bug has a resolution.
        is_closed = bool(fields.text("resolution").strip("-"))
        is_open = not is_closed
    if is_open or fields.get("is_open") is True:
        return ""
    return fields.text("resolved") or (fields.text("updated") if is_closed else "")


def _issue(fields: Fields, place: str) -> Issue:
    key = _key(fields.text("key"))
    if not key or not fields.text("created"):
        raise JitguardError(
            f"{place}: an issue has no {'creation date' if key else 'key or number'}",
            "Export each issue's key, type or labels, summary, and the dates when it was created and resolved.",
        )
    if not re.fullmatch(r"(?:\w+-|(?:AB)?#|!|Bug )?\d+", key):
        raise JitguardError(
            f"{place}: {fields.text('key')[:40]!r} is no issue key", "Keys look like AMQ-12, #12 or 12."
        )
    return Issue(
        key=key,
        created=0,
        type=fields.text("type"),
        resolution=fields.text("resolution"),
        labels=fields.texts("labels"),
        summary=fields.text("summary"),
        description=fields.text("description")[:_MAX_DESCRIPTION],
        comments=tuple(comment[:_MAX_COMMENT] for comment in fields.texts("comments")),
        aliases=fields.texts("aliases"),
        commits=fields.texts("commits"),
        regressed_by=tuple(map(_key, fields.texts("regressed_by"))),
    )


def _key(written: str) -> str:
    # A spreadsheet or a data frame may have turned 12 into 12.0.
    key = written.removesuffix(".0")
    return f"#{key}" if key.isdigit() else key.upper() if "-" in key else key


def _as_its_tracker_means_it(issue: Issue, fields: Fields) -> Issue:
    if _is_bugzilla(fields):
        return _bugzilla_bug(issue, fields)
    if "work_item_type" in fields and issue.key.startswith("#"):
        return _azure_work_item(issue, fields)
    if isinstance(fields.get("pull_request"), dict) or re.search(r"/pull/\d+$", fields.text("url")):
        return _pull_request(issue, fields)
    own_name = qualified_key(fields.text("url"))
    return issue._replace(
        aliases=(*filter(None, [own_name]), *issue.aliases, *_closing_pull_requests(fields)),
        resolution=_gitlab_resolution(fields) or issue.resolution,
    )


def _is_bugzilla(fields: Fields) -> bool:
    return "creation_time" in fields or "bug_id" in fields


def _bugzilla_bug(issue: Issue, fields: Fields) -> Issue:
    """A bug's `url` is not its own address, but whatever its reporter pointed to."""
    pull_requests = map(qualified_pull_request, (fields.text("url"), *fields.texts("see_also")))
    return issue._replace(
        key=issue.key.replace("#", "Bug "),
        # Stock Bugzilla calls everything a bug, and tells wishes apart by their severity.
        type="enhancement" if plain(fields.text("severity")) == "enhancement" else issue.type.strip("-") or "bug",
        aliases=(*issue.aliases, *filter(None, pull_requests)),
        regressed_by=tuple(key.replace("#", "Bug ") for key in issue.regressed_by),
    )


def _azure_work_item(issue: Issue, fields: Fields) -> Issue:
    """Azure Boards gives a reason for every change of state, and few of them say that nothing was fixed."""
    reasons = (fields.text("status"), issue.resolution, fields.text("reason"))
    return issue._replace(
        key=f"AB{issue.key}",
        resolution=next((reason for reason in reasons if plain(reason) in UNFIXED_RESOLUTIONS), ""),
        labels=tuple(tag.strip() for tags in issue.labels for tag in tags.split(";")),
    )


def _pull_request(issue: Issue, fields: Fields) -> Issue:
    """GitHub lists pull requests among the issues. Of one, only what it closes is kept."""
    pull = fields.get("pull_request")
    is_merged = not isinstance(pull, dict) or pull.get("merged_at", True)
    closes = _CLOSES.findall(f"{issue.summary}\n{fields.text('description')}") if is_merged else []
    aliases = tuple(qualified_key(name) or name for name in closes)
    return Issue(issue.key, 0, type=PULL_REQUEST, aliases=aliases, commits=issue.commits if closes else ())


def _closing_pull_requests(fields: Fields) -> list[str]:
    """As `gh issue list --json closedByPullRequestsReferences` gives them; those of other repositories are no use."""
    pulls = fields.get("closedbypullrequestsreferences")
    urls = [text_of(pull.get("url")) for pull in pulls if isinstance(pull, dict)] if isinstance(pulls, list) else []
    home = fields.text("url").partition("/issues/")[0] if urls else ""
    return [f"#{url.rpartition('/')[2]}" for url in urls if url.startswith(f"{home}/pull/")]


def _gitlab_resolution(fields: Fields) -> str:
    """GitLab has no resolutions, and closes an issue when it is moved or marked as a duplicate."""
    links = fields.get("links")
    if isinstance(links, dict) and links.get("closed_as_duplicate_of"):
        return "duplicate"
    return "moved" if fields.get("moved_to_id") else ""
