"""Which of a place's commits are fixes, and what each was traced to."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.commits import Commit, find_commit, read_commits, resolve
from jitguard.history.store import History
from jitguard.linking.ancestors import Ancestors, GitAncestors, StoredAncestors
from jitguard.linking.kept import kept_link
from jitguard.linking.links import changes_production_code
from jitguard.linking.messages import Evidence, MessageRules
from jitguard.linking.messages.classifier import diff_inputs
from jitguard.linking.messages.conventions import closing_reference
from jitguard.project import Project
from jitguard.syntax.kinds import FileKind
from jitguard.szz.graph import BlameGraph, StoredGraph
from jitguard.szz.labels import TraceSummary
from jitguard.szz.past_fixes import candidates
from jitguard.szz.past_fixes.candidates import PossibleFix
from jitguard.szz.past_fixes.place import Place, find_place
from jitguard.szz.tracing import ignored_at_head, make_tracer
from jitguard.szz.walk import Trace

_TRACING_SECONDS = 5.0
_TICKET = r"^\W*(?!CVE-|UTF-|SHA-|ISO-)([A-Z][A-Z\d]+-\d+)\b"
_NOT_MINED = (
    "the history is not read yet, so code that moved here from another file is not followed; run `jitguard train`"
)
_SHALLOW = "this clone is shallow, so older fixes are missing and none is traced; run `git fetch --unshallow`"


class PastFix(NamedTuple):
    """A fix made at a place, with the commits that it was traced to."""

    commit: Commit
    issue: str | None
    evidence: Evidence
    introducers: list[Commit] | None = None
    """The likeliest first; None if it was not traced."""


class PastFixes(NamedTuple):
    """The result of `history` for one place."""

    place: Place
    fixes: Sequence[PastFix] = ()
    """Those that their author, a tracker or the settings declare. Newest first."""
    likely_fixes: Sequence[PastFix] = ()
    """Commits of the same period that only read like fixes. No commit is blamed on so little."""
    has_more: bool = False
    notes: Sequence[str] = ()


def past_fixes(project: Project, typed: str, limit: int) -> PastFixes:
    """The newest `limit` fixes at `PATH[:LINE[-LINE]]`, or for 0 all of them."""
    if limit < 0:
        raise JitguardError(f"the limit cannot be {limit}", "Give a number of fixes, or 0 for all.")
    repository = project.repository
    head = resolve(repository, "HEAD")
    place = find_place(repository, head, typed)
    if not place.blobs or place.lines == []:
        return PastFixes(place, notes=["this is not committed yet, so it has no history"])
    past = candidates.past_of(project, head)
    with past.history if past else nullcontext() as history:
        search = _FixFinder(project, history)
        if past:
            found, notes = candidates.from_store(project, past, place), []
        else:
            found = candidates.from_git(project, head, place, search.messages)
            notes = [_SHALLOW if repository.is_shallow else _NOT_MINED]
        fixes, likely, has_more = search.newest(found, limit)
        if not repository.is_shallow:
            fixes = search.traced(fixes, _TRACING_SECONDS if limit else None)
            if untraced := sum(fix.introducers is None for fix in fixes):
                notes.append(f"there was no time to trace {untraced} of the fixes; `jitguard blame COMMIT` traces one")
    return PastFixes(place, fixes, likely, has_more, notes)


class _FixFinder:
    def __init__(self, project: Project, history: History | None) -> None:
        self._project, self._repository, self._history = project, project.repository, history
        self._variant = project.settings.train.szz
        self.messages = MessageRules(project.settings.fixes)

    def newest(self, found: Iterable[PossibleFix], limit: int) -> tuple[list[PastFix], list[PastFix], bool]:
        """The sure fixes, the likely ones, and whether the limit left any out."""
        sure: list[PastFix] = []
        likely: list[PastFix] = []
        has_more = False
        for candidate in found:
            if evidence := self._evidence(candidate):
                commit, listed = candidate.record.commit, sure if evidence.is_sure else likely
                if limit and len(sure) == limit:
                    return sure, likely, True
                if limit and len(listed) == limit:
                    has_more = True
                else:
                    listed.append(PastFix(commit, evidence.issue or _issue_in(commit), evidence))
        return sure, likely, has_more

    def traced(self, fixes: Sequence[PastFix], seconds: float | None) -> list[PastFix]:
        start = time.monotonic()
        blamed = [self._introducers(fix, seconds is None or time.monotonic() - start < seconds) for fix in fixes]
        commits = {c.oid: c for c in read_commits(self._repository, {oid for oids in blamed for oid in oids or ()})}
        return [
            fix if oids is None else fix._replace(introducers=[commits[oid] for oid in oids])
            for fix, oids in zip(fixes, blamed, strict=True)
        ]

    def _evidence(self, candidate: PossibleFix) -> Evidence | None:
        commit, files, _ = candidate.record
        if _names(self._project.settings.links.veto, commit) or self.messages.is_ignored(commit.message):
            return None
        if not candidate.is_linked:
            is_configuration = any(file.kind is FileKind.OTHER for file in files) and not changes_production_code(files)
            if not is_configuration or commit.is_merge or not commit.parents or self.messages.is_bot_work(commit):
                return None
            own = self.messages.evidence(commit.message)
            return own if own and own.is_sure else None
        own = self.messages.evidence(commit.message, diff_inputs(files))
        kept = kept_link(self._history, commit.oid) if self._history else None
        if kept and (kept.is_sure or own is None):
            return kept
        # Only `train` links a commit whose message says nothing: by a tracker, its branch or its diff.
        return own or Evidence("linked", "linked by train", is_sure=True)

    def _introducers(self, fix: PastFix, has_time: bool) -> list[str] | None:
        """As in training, what the fix itself names is believed before SZZ."""
        named = (self._ancestors.with_id(name.lower(), fix.commit) for name in fix.evidence.introducers)
        if believed := list(dict.fromkeys(commit.oid for commit in named if commit)):
            return believed
        if self._history and (packed := self._history.result(f"szz-{self._variant}", fix.commit.oid)):
            accusations = TraceSummary.unpack(packed)
        elif has_time and not fix.commit.is_merge:
            accusations = TraceSummary.of(self._trace(fix.commit.oid))
        else:
            return None
        return list(accusations.accused)[: 1 if accusations.ranked else None]

    @cached_property
    def _ancestors(self) -> Ancestors:
        if self._history is None:
            return GitAncestors(self._project)
        return StoredAncestors(self._history, partial(find_commit, self._repository), ())

    @cached_property
    def _trace(self) -> Callable[[str], Trace]:
        project, history = self._project, self._history
        graph = StoredGraph(history) if history else BlameGraph(self._repository, project.settings.paths)
        return make_tracer(project, graph, self._variant, ignored_at_head(project))


def _names(vetoes: Iterable[str], commit: Commit) -> bool:
    """Whether a veto is of this whole commit, and not of its link to one issue."""
    return any(len(veto.split()) == 1 and commit.oid.startswith(veto.strip().lower()) for veto in vetoes)


def _issue_in(commit: Commit) -> str | None:
    if ticket := re.match(_TICKET, commit.subject):
        return ticket[1]
    closing = closing_reference(commit.message)
    return closing.issue if closing else None
