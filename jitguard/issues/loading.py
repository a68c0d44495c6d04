"""Getting a project's issues, from files or from its tracker's snapshot."""

import io
import os
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from jitguard.errors import JitguardError
from jitguard.issues.exports import parse_export, read_export
from jitguard.issues.issue import Issue, classify, unknown_resolutions
from jitguard.issues.naming import Naming
from jitguard.issues.trackers import snapshot
from jitguard.issues.trackers.address import parse_remote, parse_tracker
from jitguard.issues.trackers.credentials import ANONYMOUS, credentials_for
from jitguard.lock import write_lock
from jitguard.parallel import Progress, no_progress
from jitguard.project import Project
lazy from jitguard.issues.trackers.sync import sync

Note = Callable[[str], None]
"""Takes a remark that a user may want to read."""


def no_note(remark: str) -> None:
    """For callers that show no remarks."""


def origin(project: Project) -> str:
    """The address of the remote `upstream`, where a fork's issues are, or else of `origin`."""
    urls = project.repository.config(r"^remote\.(upstream|origin)\.url$")
    return urls.get("remote.upstream.url") or urls.get("remote.origin.url", "")


def sync_tracker(project: Project, chosen: str | None, note: Note = no_note, progress: Progress = no_progress) -> None:
    """Update the snapshot from the tracker that the user chose, or else from the one in the settings, if any.

    Anyone who can change the repository can write the settings, so that tracker is never sent a token.
    """
    address = chosen or project.settings.issues.tracker
    if not address:
        return
    tracker, directory = parse_tracker(address, origin(project)), _snapshot_directory(project)
    with write_lock(directory, wait=0):
        old = snapshot.read_header(directory)
        if not chosen and old and old.tracker == tracker and old.with_token:
            note("not syncing, as a tracker named only in the settings gets no token; name it with --tracker")
            return
        sync(directory, tracker, credentials_for(tracker) if chosen else ANONYMOUS, note, progress)


def load_issues(project: Project, files: Sequence[str | Path] = (), note: Note = no_note) -> list[Issue]:
    """The issues of `files`, or else of the settings' files and the snapshot. It never uses the network."""
    settings, directory = project.settings.issues, _snapshot_directory(project)
    remotes = map(parse_remote, project.repository.config(r"^remote\..*\.url$").values())
    naming = Naming(list(filter(None, remotes)), settings)
    entries = [entry for path in files for entry in naming.set_apart(read_export(path, settings))]
    sources = [str(path) for path in files or settings.files]
    for path in () if files else settings.files:
        if (content := project.read_file(path)) is None:
            raise JitguardError(f"{path} does not exist", "Correct issues.files; paths start at the repository's root.")
        entries += naming.set_apart(parse_export(io.BufferedReader(io.BytesIO(content)), path, settings))
    if not files and (header := snapshot.read_header(directory)):
        entries += snapshot.read_snapshot(directory)
        sources.append(f"the snapshot of {header.tracker} ({datetime.fromtimestamp(header.synced, UTC):%Y-%m-%d})")
    if not sources:
        if settings.tracker:
            note("the tracker has not been synced yet; `jitguard train` does that")
        return []
    issues = list(map(naming.with_local_names, classify(entries, settings)))
    bugs = sum(issue.is_fixed_bug for issue in issues)
    if not bugs:
        raise JitguardError(
            f"none of the {len(issues):,} issues of {', '.join(sources)} is a fixed bug ({_seen(issues)})",
            "Set issues.bug_types, issues.bug_labels or issues.fixed_resolutions, or use --linker messages.",
        )
    note(f"read {len(issues):,} issues, {bugs:,} of them fixed bugs, from {', '.join(sources)}")
    if unknown := unknown_resolutions(issues, settings):
        counts = ", ".join(f"{resolution} ({count:,})" for resolution, count in unknown.most_common(6))
        note(f"bugs resolved as {counts} are taken as not fixed; issues.fixed_resolutions can change that")
    return issues


def _seen(issues: Sequence[Issue]) -> str:
    counts = {
        "types": Counter(issue.type for issue in issues if issue.type),
        "labels": Counter(label for issue in issues for label in issue.labels),
        "resolutions": Counter(issue.resolution or "closed" for issue in issues if issue.resolved),
    }
    return "; ".join(f"{name}: {', '.join(dict(seen.most_common(6))) or 'none'}" for name, seen in counts.items())


def _snapshot_directory(project: Project) -> str:
    return os.path.join(project.repository.state_dir, "issues")
