"""`blame`: which commits introduced what some fixes repaired. It needs no training."""

import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Literal, NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.commits import Commit, find_commit, read_commits, resolve
from jitguard.git.repository import Repository, decode
from jitguard.history.store import History
from jitguard.linking.ancestors import GitAncestors, earlier_commit
from jitguard.linking.causes import Cause, named_causes
from jitguard.linking.kept import kept_link
from jitguard.linking.links import Link
from jitguard.parallel import Progress, no_progress
from jitguard.project import Project
from jitguard.szz.fix_lists import Fix
from jitguard.szz.graph import BlameGraph, StoredGraph
from jitguard.szz.texts import Blobs
from jitguard.szz.tracing import MergeFix, history_for, ignored_at_head, make_tracer, merge_as_fix
from jitguard.szz.walk import Suspect, Trace

_MAX_MENTIONS = 10
_ABBREVIATION = re.compile(r"\b[0-9a-f]{7,64}\b", re.IGNORECASE)


class BlamedFix(NamedTuple):
    """What was found for one fix."""

    fix: Commit
    trace: Trace
    causes: list[Cause]
    """What the developers named. It outranks `by_szz`."""
    by_szz: list[Suspect]
    runners_up: list[Suspect]
    too_late: list[Suspect]
    """Commits that were written after the bug was reported."""
    named: dict[str, str]
    """Earlier commits that the message mentions, each with the line that does. A mention blames nothing."""
    texts: dict[tuple[str, int], str]
    """The blamed lines, by path and line before the fix."""
    is_within_merge: bool
    """Whether the fix is a merge of which only the lines that no parent has were traced."""

    @property
    def introducers(self) -> list[Suspect]:
        """The named causes, each with the lines that SZZ traced to it, or else SZZ's answer."""
        traced = {suspect.commit: suspect for suspect in self.trace.suspects()}
        named = []
        for cause in self.causes:
            found = traced.get(cause.commit, Suspect(cause.commit, 0.0, [], []))
            named.append(found._replace(reasons=[cause.reason, *found.reasons]))
        return named or self.by_szz


class Releases(NamedTuple):
    """What contains a commit or a cherry-pick of it."""

    tags: list[str]
    """The oldest first."""
    branches: list[str]
    """Those named like a release's, without their remote."""


class Blame(NamedTuple):
    """The result of `blame` for some fixes."""

    variant: str
    traced: list[BlamedFix]
    commits: dict[str, Commit]
    """The headers of all commits that the traced mention."""
    skipped: list[str]
    """Listed fixes that this repository lacks."""
    uncommitted: Literal["staged", "worktree"] | None = None
    """Where the one fix is, if it is no commit yet."""
    releases: Mapping[str, Releases] | None = None
    """For the chief introducers of such a fix."""


def blame(
    project: Project, fixes: Sequence[Fix], variant: str, progress: Progress = no_progress, *, use_store: bool = True
) -> Blame:
    """Trace some fixes to their introducers.

    A temporary commit must never enter the store, so it is traced without `use_store`.
    """
    repository = project.repository
    oids = [(find_commit if fix.listed else resolve)(repository, fix.revision) for fix in fixes]
    wanted = [(oid, fix.reported) for oid, fix in zip(oids, fixes, strict=True) if oid]
    if not wanted:
        raise JitguardError("none of the listed fixes is in this repository", "Run jitguard in theirs, or fetch them.")
    commits = {commit.oid: commit for commit in read_commits(repository, (oid for oid, _ in wanted))}
    merges = {oid: merge_as_fix(project, commit) for oid, commit in commits.items() if commit.is_merge}
    plain = [oid for oid in commits if oid not in merges]
    history = history_for(project, plain, variant, progress) if use_store else None
    with nullcontext() if history is None else history:
        traces = _trace_all(project, list(commits.values()), merges, variant, history, progress)
        links = {oid: _kept_link(history, oid) for oid in commits}
    named = {oid: _named(repository, commit) for oid, commit in commits.items()}
    suspects = {oid: trace.suspects() for oid, trace in traces.items()}
    ancestors = GitAncestors(project)
    causes = {
        oid: named_causes(ancestors, commit, links[oid], [suspect.commit for suspect in suspects[oid]])
        for oid, commit in commits.items()
    }
    mentioned = {oid for names in named.values() for oid in names}
    mentioned |= {cause.commit for found in causes.values() for cause in found}
    for suspect in (suspect for found in suspects.values() for suspect in found):
        mentioned |= {suspect.commit, *(step.commit for line in suspect.lines for step in line.stepped_over)}
    commits |= {commit.oid: commit for commit in read_commits(repository, mentioned)}

    traced = []
    texts = Blobs(repository)
    for oid, reported in wanted:
        late = [s for s in suspects[oid] if reported is not None and commits[s.commit].author.time > reported]
        timely = [suspect for suspect in suspects[oid] if suspect not in late]
        chosen = 1 if variant == "ranked" else len(timely)
        merge = merges.get(oid)
        lines = _texts(texts, merge.change.commit if merge else commits[oid], suspects[oid])
        is_own = merge is not None and merge.is_own
        by_szz, runners_up = timely[:chosen], timely[chosen:]
        traced.append(
            BlamedFix(commits[oid], traces[oid], causes[oid], by_szz, runners_up, late, named[oid], lines, is_own)
        )
    skipped = [fix.revision for oid, fix in zip(oids, fixes, strict=True) if oid is None]
    return Blame(variant, traced, commits, skipped)


def _trace_all(
    project: Project,
    fixes: list[Commit],
    merges: dict[str, MergeFix],
    variant: str,
    history: History | None,
    progress: Progress,
) -> dict[str, Trace]:
    repository, paths = project.repository, project.settings.paths
    setup = (variant, ignored_at_head(project))
    traces = {}
    from_git = make_tracer(project, BlameGraph(repository, paths), *setup)
    from_store = from_git if history is None else make_tracer(project, StoredGraph(history), *setup)
    for done, fix in enumerate(fixes):
        progress("Tracing fixes", done, len(fixes))
        if fix.is_merge:
            trace = make_tracer(project, BlameGraph(repository, paths, merge=merges[fix.oid].change), *setup)
        else:
            trace = from_git if history is None or history.number(fix.oid) is None else from_store
        traces[fix.oid] = trace(fix.oid)
    return traces


def _kept_link(history: History | None, oid: str) -> Link | None:
    """What `train` knew of a fix beyond its message, such as a tracker's word."""
    kept = None if history is None else kept_link(history, oid)
    return kept and Link(oid, kept.issue, kept.method, kept.text, tuple(kept.introducers))


def _named(repository: Repository, fix: Commit) -> dict[str, str]:
    mentions = [(word, line.strip()) for line in fix.message.splitlines() for word in _ABBREVIATION.findall(line)]
    named: dict[str, str] = {}
    for word, line in mentions[:_MAX_MENTIONS]:
        if oid := earlier_commit(repository, word.lower(), fix):
            named.setdefault(oid, line)
    return named


def _texts(texts: Blobs, fix: Commit, suspects: list[Suspect]) -> dict[tuple[str, int], str]:
    places = sorted({(line.path, line.line) for suspect in suspects for line in suspect.lines})
    return {
        (path, line): decode(b"".join(texts.lines(f"{fix.parents[0]}:{path}")[line : line + 1])).strip()
        for path, line in places
    }
