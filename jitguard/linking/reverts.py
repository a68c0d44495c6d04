"""The reverts of a history, known by their words or by what they do, and what they mean for the list of fixes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from jitguard.changes.records import FileRecord
from jitguard.git.commits import Commit, find_commit
from jitguard.git.repository import Repository
from jitguard.history.store import History
from jitguard.linking.links import Link, branch_commits, changes_production_code
from jitguard.linking.undoing import ShapeDigests, shape_digests, telling_files, undoes

MAX_COMPARED = 20
"""Of the earlier commits with the right shape, only the latest are read."""

_SILENT_REVERT_SECONDS = 30 * 86_400
"""Code that is taken out later than this, with no word of a revert, has more likely had its day."""
_ANNOUNCEMENT = r"(?i)\b(?:revert\w*|re-?appl(?:y|ies|ied)|re-?land\w*|back(?:ed|ing)? ?out|roll(?:ed)? ?back|undo)\b"
_VERSION = r"(?i)\b(?:version|release|bump|snapshot|v?\d+\.\d+)"
_SENTENCE = r"(?i)\bthis reverts commit\s+([0-9a-f]{7,64})\b"
_QUOTED_SUBJECT = r'Revert "(.+)"'
_REQUEST_NUMBER = r"(?: \(#\d+\))+$"


class Revert(NamedTuple):
    """A commit that undoes some of its ancestors."""

    commit: str
    reverted: tuple[str, ...]
    is_announced: bool
    """Whether its subject tells of a revert, or the subject of the revert that it undoes did."""
    is_whole: bool
    """Whether its diff is the mirror image of the reverted commit's."""
    is_reapplication: bool
    """Whether it undoes a revert, and so brings the first change back."""


def announces_revert(subject: str) -> bool:
    return re.search(_ANNOUNCEMENT, subject) is not None


def named_as_reverted(repository: Repository, message: str) -> list[str]:
    """The commits in git's sentence "This reverts commit ...". They need not be ancestors."""
    names = re.findall(_SENTENCE, message) if "this reverts" in message.lower() else []
    return [oid for name in names if (oid := find_commit(repository, name))]


def find_reverts(
    repository: Repository,
    history: History,
    commits: Iterable[Commit],
    digests: Mapping[str, ShapeDigests] | None = None,
) -> dict[str, Revert]:
    """The reverts among `commits`, by id. The commits are all in `history`, and come parents first.

    `digests` has those of each commit, if they are known already.
    """
    search = _RevertFinder(repository, history)
    for commit in commits:
        if not commit.is_merge:
            search.add(commit, digests[commit.oid] if digests else shape_digests(_files(history, commit)))
    return search.reverts


def reverted_by(history: History, reverts: Mapping[str, Revert]) -> dict[str, list[str]]:
    """For each reverted commit, its reverts, oldest first. A merge's revert also undoes what the merge brought in."""
    found = defaultdict(list)
    for revert in reverts.values():
        for oid in revert.reverted:
            header = history.commit(history.mined_number(oid))
            brought = map(history.commit, branch_commits(history, header)) if header.is_merge else ()
            for commit in (header, *brought):
                found[commit.oid].append(revert.commit)
    return dict(found)


def with_reverts(
    links: Iterable[Link],
    reverts: Mapping[str, Revert],
    history: History,
    commits: Sequence[Commit],
    may_fix: Callable[[Commit], bool],
) -> list[Link]:
    """The links with every true revert, and without reapplications and reverts of what is no ancestor."""
    kept = {link.commit: link for link in links if link.method != "revert" or link.commit in reverts}
    for commit in commits:
        if (revert := reverts.get(commit.oid)) is None:
            continue
        link = kept.get(commit.oid)
        if revert.is_reapplication:
            # A value that goes back and forth with no word of a revert may be corrected each time.
            if link and (revert.is_announced or link.method == "revert"):
                del kept[commit.oid]
        elif link and link.method != "merge":
            if link.method == "revert" or (revert.is_whole and not link.introducers):
                kept[commit.oid] = link._replace(introducers=revert.reverted)
        elif (
            (revert.is_announced or revert.is_whole)
            and may_fix(commit)
            and changes_production_code(_files(history, commit))
        ):
            evidence = f"{'undoes' if revert.is_whole else 'reverts'} {revert.reverted[0][:10]}"
            kept[commit.oid] = Link(commit.oid, link.issue if link else None, "revert", evidence, revert.reverted)
    return list(kept.values())


def _files(history: History, commit: Commit) -> list[FileRecord]:
    return history.files(history.mined_number(commit.oid))


def _is_prompt(commit: Commit, earlier: Commit) -> bool:
    """Whether an undoing with no word of a revert looks like one. Version numbers go back and forth at each release."""
    is_soon = commit.author.time - earlier.commit_time <= _SILENT_REVERT_SECONDS
    return is_soon and not re.search(_VERSION, f"{commit.subject} {earlier.subject}")


class _RevertFinder:
    """Takes a history's commits one by one, and compares each with those before it."""

    def __init__(self, repository: Repository, history: History) -> None:
        self.reverts: dict[str, Revert] = {}
        self._repository, self._history = repository, history
        self._lines = lru_cache(64)(lambda blob: ((blob and repository.blob(blob)) or b"").split(b"\n"))
        self._by_shape: dict[int, list[Commit]] = defaultdict(list)
        self._by_subject: dict[str, list[Commit]] = defaultdict(list)

    def add(self, commit: Commit, digests: ShapeDigests) -> None:
        named = [oid for oid in named_as_reverted(self._repository, commit.message) if self._precedes(oid, commit)]
        undone = next(self._undone(commit, digests.mirrored), None)
        if reverted := named or ([undone] if undone else self._quoted(commit)):
            earlier = [self.reverts.get(oid) for oid in reverted]
            undone_reverts = [revert for revert in earlier if revert and not revert.is_reapplication]
            self.reverts[commit.oid] = Revert(
                commit.oid,
                tuple(dict.fromkeys(reverted)),
                is_announced=announces_revert(commit.subject) or any(r.is_announced for r in undone_reverts),
                is_whole=undone in reverted,
                is_reapplication=len(undone_reverts) == len(earlier),
            )
        self._by_shape[digests.own].append(commit)
        self._by_subject[re.sub(_REQUEST_NUMBER, "", commit.subject)].append(commit)

    def _undone(self, commit: Commit, mirrored: int) -> Iterator[str]:
        """The ancestors whose mirror image the commit is, newest first."""
        for earlier in islice(reversed(self._by_shape.get(mirrored, [])), MAX_COMPARED):
            is_plausible = (
                announces_revert(commit.subject) or earlier.oid in self.reverts or _is_prompt(commit, earlier)
            )
            if is_plausible and self._precedes(earlier.oid, commit):
                later_files, earlier_files = (telling_files(_files(self._history, one)) for one in (commit, earlier))
                if undoes(later_files, earlier_files, self._lines):
                    yield earlier.oid

    def _quoted(self, commit: Commit) -> list[str]:
        """The ancestor in `Revert "subject"`, for a revert that met conflicts and whose commit id is lost."""
        quoted = re.match(_QUOTED_SUBJECT, commit.subject)
        namesakes = self._by_subject.get(re.sub(_REQUEST_NUMBER, "", quoted[1]), []) if quoted else []
        for earlier in reversed(namesakes):
            paths = {file.path for file in _files(self._history, earlier)}
            own = telling_files(_files(self._history, commit))
            if self._precedes(earlier.oid, commit) and any(file.old_path in paths for file in own):
                return [earlier.oid]
        return []

    def _precedes(self, oid: str, commit: Commit) -> bool:
        number = self._history.number(oid)
        return number is not None and number in self._history.ancestry(self._history.mined_number(commit.oid))
