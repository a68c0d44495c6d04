"""Fixes made inside a merge commit: lines that no parent has, with a message that says so."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from jitguard.changes.records import CommitRecord, FileRecord
from jitguard.git.commits import Commit
from jitguard.git.patch import Content, Span
from jitguard.git.repository import Repository
from jitguard.history.mining import mine
from jitguard.history.store import History
from jitguard.linking.links import Link, branch_commits
from jitguard.linking.messages import MessageRules
from jitguard.settings import PathSettings

# What follows these is the title of a pull request or the message of a tag, and so tells of the branch.
_ABOUT_THE_BRANCH = r"Merge (?:pull request|tag)\b|Merged (?:PR|in)\b|(?s:.*)\nSee merge request "
_GIT_SUBJECT = (
    r"^Merge (?:(?:remote[- ]tracking |remote )?branch(?:es)? |commit )?(?:'[^']*'(?:, | and )?)+(?: of \S+)?"
    r"(?: into \S+)?|^Merge \S+(?: into \S+)?"
)
_GIT_LISTS = r"(?ms)^(?:#? ?Conflicts:|\* [^\n]*:$).*"
_ABOUT_MERGING = r"(?i)\bfix\w*(?: up)? (?:\w+ ){0,2}(?:conflicts?|merge)\b"
_BESIDES = r"(?i)\b(?:also|(?:and|with) (?:a )?fix\w*|while merging|(?:this|the) merge)\b"


class _OwnHunks(NamedTuple):
    """One file's hunks against one parent that hold lines which no parent has."""

    file: FileRecord
    spans: list[Span]


def with_merge_fixes(
    links: Iterable[Link],
    repository: Repository,
    history: History,
    commits: Sequence[Commit],
    messages: MessageRules,
    may_fix: Callable[[Commit], bool],
) -> list[Link]:
    """The links with the merges that made a fix themselves, whose words then no longer count for their branches."""
    found, branches = [], set[str]()
    for merge in commits:
        # The store lists only the files that differ from every parent, which most merges lack.
        if (
            merge.is_merge
            and history.files(history.mined_number(merge.oid))
            and (evidence := messages.evidence(_own_words(merge.message)))
            and may_fix(merge)
            and fix_in_merge(repository, merge, messages)
        ):
            found.append(Link(merge.oid, evidence.issue, "in-merge", evidence.text, evidence.introducers))
            branches.update(history.commit(number).oid for number in branch_commits(history, merge))
    ends = tuple(f"(merge {link.commit[:10]})" for link in found)
    return [*(link for link in links if not (link.commit in branches and link.evidence.endswith(ends))), *found]


def fix_in_merge(repository: Repository, merge: Commit, messages: MessageRules) -> CommitRecord | None:
    """The fix that a merge made itself, as a change to the parent that is closest to it there; None if it made none."""
    words = _own_words(merge.message)
    if not (evidence := messages.evidence(words)) or evidence.method == "classifier":
        return None
    (mined,) = mine(repository, PathSettings(), [merge])
    files = [
        own
        for file, others in zip(mined.files, mined.other_sides, strict=True)
        if file.content == Content.TEXT
        if (own := _own_hunks(repository, [file, *others]))
    ]
    # Resolving a conflict also writes new lines, under a message that may well describe the branch.
    if not files or (all(_is_conflict(repository, sides) for sides in files) and not re.search(_BESIDES, words)):
        return None
    closest = min(range(len(merge.parents)), key=lambda parent: _distance(sides[parent] for sides in files))
    return CommitRecord(
        merge._replace(parents=(merge.parents[closest],)), [_as_file(sides[closest]) for sides in files]
    )


def _own_words(message: str) -> str:
    """What a merge's message says beyond naming branches and conflicts."""
    if re.match(_ABOUT_THE_BRANCH, message):
        return ""
    for boilerplate in (_GIT_SUBJECT, _GIT_LISTS, _ABOUT_MERGING):
        message = re.sub(boilerplate, "", message)
    return message.lstrip(" \n,.;:-")


def _own_hunks(repository: Repository, sides: Sequence[FileRecord]) -> list[_OwnHunks]:
    """One entry per parent, or none if every line of the file comes from some parent."""
    text = _lines(repository, sides[0].blob)
    new = set.intersection(*({line for span in side.spans() for line in _new_lines(span)} for side in sides))
    own = {line for line in new if text[line].strip()}
    hunks = [_OwnHunks(side, [s for s in side.spans() if not own.isdisjoint(_new_lines(s))]) for side in sides]
    return hunks if own else []


def _is_conflict(repository: Repository, sides: Sequence[_OwnHunks]) -> bool:
    """Whether each parent had something else where the merge's own lines are."""
    replaced = []
    for file, spans in sides:
        text = _lines(repository, file.old_blob)
        replaced.append(tuple(line for s in spans for line in text[s.old_start : s.old_start + s.old_count]))
    return all(replaced) and len(set(replaced)) == len(sides)


def _distance(files: Iterable[_OwnHunks]) -> tuple[int, bool]:
    """The lines that a parent lacks; among equals, a parent with lines to blame is the closer."""
    spans = [span for file in files for span in file.spans]
    return sum(span.new_count for span in spans), not any(span.old_count for span in spans)


def _as_file(own: _OwnHunks) -> FileRecord:
    return own.file._replace(
        added=sum(span.new_count for span in own.spans),
        deleted=sum(span.old_count for span in own.spans),
        packed_spans=array("i", [number for span in own.spans for number in span]).tobytes(),
    )


def _new_lines(span: Span) -> range:
    return range(span.new_start, span.new_start + span.new_count)


def _lines(repository: Repository, blob: str) -> list[bytes]:
    return ((blob and repository.blob(blob)) or b"").split(b"\n")
