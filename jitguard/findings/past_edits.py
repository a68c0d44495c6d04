"""The earlier edits of a change's files, and which of them were fixes: from the store, or else from git."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from jitguard.changes.reading import ChangedFile
from jitguard.findings.clock import Clock
from jitguard.git.blame import count_commits
from jitguard.git.commits import Commit, commits_touching, read_commits
from jitguard.git.diffs import commit_diffs, renames_in
from jitguard.git.patch import Content, Span
from jitguard.history.annotation import Revision
from jitguard.history.lines import edits_of_lines
from jitguard.history.past import Past
from jitguard.project import Project
from jitguard.syntax.kinds import FileKind
lazy from jitguard.linking.messages import MessageRules

_MARGIN = 3
"""Lines around a hunk whose history is read too, since a fix that only removed code left no line of its own."""
_PATHS_PER_CALL = 200


class PastEdit(NamedTuple):
    """What an earlier commit did to one file."""

    commit: str
    path: str
    old_blob: str
    blob: str
    spans: Sequence[Span]
    is_linked: bool = False
    """Whether the store has the commit as a fix, perhaps by a tracker's word."""
    is_ancestor: bool = False
    """Whether the change is known to descend from the commit."""


class FixCommit(NamedTuple):
    """An earlier commit that was taken for a fix, and whether that is sure."""

    commit: Commit
    is_sure: bool
    """Whether its message or a tracker declares it a fix. Otherwise it only reads like one."""


class PastEdits:
    """Finds the earlier edits of files. Serves any number of changes that lie in the history of one commit."""

    def __init__(self, project: Project, tip: str | None, clock: Clock) -> None:
        self._project, self._repository = project, project.repository
        self._tip, self._clock = tip, clock
        self._logs: dict[str, list[PastEdit]] = {}
        self._commits: dict[str, Commit] = {}

    def near(self, files: Sequence[ChangedFile], past: Past | None) -> Iterator[tuple[ChangedFile, PastEdit]]:
        """Earlier edits that may be fixes of the lines that these files change. `fix` has the last word on each."""
        if past is None or past.stale:
            yield from self._from_git(files)
            return
        history = past.history
        for file in files:
            previous = past.previous(file.record)
            spans = (hunk.span for hunk in file.diff.hunks)
            lines = [
                range(max(0, span.old_start - _MARGIN), span.old_start + span.old_count + _MARGIN) for span in spans
            ]
            for revision in edits_of_lines(history.graph, previous, lines) if previous else ():
                self._clock.check()
                # Only changes to production code are ever linked.
                is_linked = history.fixes[revision.commit]
                if is_linked or revision.file.kind is not FileKind.SOURCE or _says_fix(history.commit(revision.commit)):
                    yield file, stored_edit(revision, past)

    def fix(self, edit: PastEdit, parent: str) -> FixCommit | None:
        """The commit of an edit, if it is a fix and `parent` descends from it. This takes some milliseconds."""
        if edit.commit not in self._commits:
            (self._commits[edit.commit],) = read_commits(self._repository, [edit.commit])
        commit = self._commits[edit.commit]
        is_ancestor = edit.is_ancestor or parent == self._tip
        if commit.is_merge or (not is_ancestor and count_commits(self._repository, [commit.oid], [parent])):
            return None
        messages = self._messages
        if messages.is_bot_work(commit):
            return None
        if evidence := messages.evidence(commit.message):
            return FixCommit(commit, evidence.is_sure)
        if edit.is_linked:
            return FixCommit(commit, is_sure=True)
        # "Allow nil options (fix #12)" may as well be a feature.
        is_possible = _says_fix(commit) and self._project.settings.fixes.keywords is None
        return FixCommit(commit, is_sure=False) if is_possible and not messages.rules_out(commit.message) else None

    @cached_property
    def _messages(self) -> MessageRules:
        return MessageRules(self._project.settings.fixes)

    def _from_git(self, files: Sequence[ChangedFile]) -> Iterator[tuple[ChangedFile, PastEdit]]:
        by_path = {file.diff.old_path: file for file in files}
        yield from ((file, edit) for path, file in by_path.items() for edit in self._logs.get(path, ()))
        unread = [path for path in by_path if path not in self._logs]
        for start in range(0, len(unread) if self._tip else 0, _PATHS_PER_CALL):
            paths = unread[start : start + _PATHS_PER_CALL]
            logs: dict[str, list[PastEdit]] = {path: [] for path in paths}
            for path, edit in self._log(self._tip or "", {path: path for path in paths}):
                logs[path].append(edit)
                yield by_path[path], edit
            self._logs |= logs

    def _log(self, tip: str, names: dict[str, str]) -> Iterator[tuple[str, PastEdit]]:
        """The edits up to `tip` by commits that read like fixes. `names` maps the paths at `tip` to today's."""
        commits = commits_touching(self._repository, tip, list(names), timeout=self._clock.remaining())
        additions: dict[Commit, list[str]] = defaultdict(list)
        all_diffs = commit_diffs(self._repository, commits, paths=list(names), deadline=self._clock.deadline)
        for commit, diffs in zip(commits, all_diffs, strict=True):
            self._commits[commit.oid] = commit
            for diff in (diff for diff in diffs if diff.path in names and diff.blob):
                if not diff.old_blob:
                    additions[commit].append(diff.path)
                elif diff.content == Content.TEXT and (_says_fix(commit) or self._messages.evidence(commit.message)):
                    spans = [hunk.span for hunk in diff.hunks]
                    yield names[diff.path], PastEdit(commit.oid, diff.path, diff.old_blob, diff.blob, spans)
        for commit, paths in additions.items():
            renames = renames_in(self._repository, commit, timeout=self._clock.remaining())
            if commit.parent and (earlier := {renames[path]: names[path] for path in paths if path in renames}):
                yield from self._log(commit.parent, earlier)


def _says_fix(commit: Commit) -> bool:
    return re.search(r"(?i)\bfix(?:e[sd])?\b", commit.subject) is not None


def stored_edit(revision: Revision, past: Past) -> PastEdit:
    history, file = past.history, revision.file
    oid, is_linked = history.commit(revision.commit).oid, bool(history.fixes[revision.commit])
    return PastEdit(oid, file.path, file.old_blob, file.blob, file.spans(), is_linked, is_ancestor=not past.stale)
