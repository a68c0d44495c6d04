"""The commits of a history that are bug fixes, from their messages and what they changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from jitguard.changes.features import changes_code
from jitguard.changes.records import CommitRecord, FileRecord
from jitguard.git.commits import Commit
from jitguard.history.store import History
from jitguard.history.update import IsFix
from jitguard.linking.messages import Evidence, MessageRules
from jitguard.linking.messages.classifier import diff_inputs, fix_chance
from jitguard.linking.messages.english import is_feature
from jitguard.linking.messages.wrappers import unwrap, updates_a_branch
from jitguard.project import Project

LONGEST_FIX_BRANCH = 10
"""A longer branch whose merge says "fix" does much besides fixing."""
_LEAST_CHANCE_IN_BRANCH = 0.25
_SHARE_OF_LIKELIEST = 0.75


class Link(NamedTuple):
    """The record that a commit is a bug fix, with its issue, if any, and the evidence."""

    commit: str
    issue: str | None
    method: str
    evidence: str
    introducers: tuple[str, ...] = ()
    """What the message or the tracker names as the cause: commit ids, perhaps abbreviated, and pull requests."""
    reported: int | None = None
    """When the bug was reported; no later commit can have introduced it."""


def changes_production_code(files: Iterable[FileRecord]) -> bool:
    """Whether a commit changes more than docs, tests, builds, dependencies, comments and layout."""
    return any(file.packed_features and changes_code(file.features()) for file in files)


def first_guess(project: Project) -> IsFix:
    """Whether a commit is a fix, judged without the rest of the history. It stands until `train` links them all."""
    messages = MessageRules(project.settings.fixes)
    return lambda mined: own_evidence(mined, messages) is not None


def own_evidence(mined: CommitRecord, messages: MessageRules) -> Evidence | None:
    """Why a commit is a fix by its own message, or None."""
    if not _may_fix(mined, messages):
        return None
    return messages.evidence(mined.commit.message, diff_inputs(mined.files))


def message_evidence(mined: CommitRecord, messages: MessageRules) -> Evidence | None:
    """Why a commit's message tells of a fix: its own or, for a merge, its branch's."""
    return messages.merge_evidence(mined.commit.message) if mined.commit.is_merge else own_evidence(mined, messages)


def _inherited_evidence(
    merge: Commit, evidence: Evidence, branch: Sequence[CommitRecord], messages: MessageRules
) -> dict[str, Evidence]:
    """The commits of a short branch that are fixes only by their merge's word, by id."""
    works = [mined for mined in branch if _may_fix(mined, messages)]
    works = [mined for mined in works if not messages.rules_out(mined.commit.message)]
    if len(works) > 1:
        # The other commits prepare for the fix, or tidy up after it.
        works = [mined for mined in works if not is_feature(unwrap(mined.commit.message).title)]
        chances = [fix_chance(unwrap(mined.commit.message), diff_inputs(mined.files)) for mined in works]
        least = max(max(chances, default=0) * _SHARE_OF_LIKELIEST, 0 if evidence.is_sure else _LEAST_CHANCE_IN_BRANCH)
        works = [mined for mined, chance in zip(works, chances, strict=True) if chance >= least]
    inherited = evidence._replace(
        method="merge", text=f"{evidence.text} (merge {merge.oid[:10]})", is_sure=evidence.is_sure and len(branch) == 1
    )
    return {mined.commit.oid: inherited for mined in works}


def message_links(
    history: History,
    commits: Sequence[Commit],
    messages: MessageRules,
    said: Mapping[str, Evidence | None] | None = None,
) -> list[Link]:
    """The fixes among `commits`, which are all in `history`, in their order.

    `said` has each one's `message_evidence`, if that is known already.
    """
    by_number = {history.mined_number(commit.oid): commit for commit in commits}

    def mined(number: int) -> CommitRecord:
        return CommitRecord(by_number[number], history.files(number))

    said = said or {commit.oid: message_evidence(mined(number), messages) for number, commit in by_number.items()}
    found = {commit.oid: said[commit.oid] for commit in commits if not commit.is_merge}
    for merge, branch in short_branches(
        history, [c for c in commits if c.is_merge and not updates_a_branch(c.message)]
    ):
        works = [n for n in branch if n in by_number and not by_number[n].is_merge]
        if (evidence := said[merge.oid]) and not any(said[by_number[n].oid] for n in works):
            whole = [mined(n) for n in branch if n in by_number]
            found |= _inherited_evidence(merge, evidence, whole, messages)
    return [
        Link(commit.oid, evidence.issue, evidence.method, evidence.text, evidence.introducers)
        for commit in commits
        if (evidence := found.get(commit.oid))
    ]


def _may_fix(mined: CommitRecord, messages: MessageRules) -> bool:
    commit = mined.commit
    return not commit.is_merge and changes_production_code(mined.files) and not messages.is_bot_work(commit)


def short_branches(history: History, commits: Iterable[Commit]) -> Iterator[tuple[Commit, list[int]]]:
    """Each merge that brings in few commits, with the numbers of those that no earlier such merge brought in."""
    seen: set[int] = set()
    for merge in commits:
        if merge.is_merge:
            branch = list(islice(branch_commits(history, merge), LONGEST_FIX_BRANCH + 1))
            if len(branch) <= LONGEST_FIX_BRANCH:
                yield merge, [number for number in branch if number not in seen]
                seen.update(branch)


def branch_commits(history: History, merge: Commit) -> Iterator[int]:
    """The numbers of the commits that a merge brings in."""
    number, mainline = history.mined_number(merge.oid), history.mined_number(merge.parents[0])
    return (n for n in history.ancestry(number).without(history.ancestry(mainline)) if n != number)


def merge_description(message: str) -> str:
    """The parts of a merge's message that may name the branch's issues: its title, source, number and body."""
    subject, _, body = message.strip().partition("\n")
    if not subject.startswith("Merge"):
        return message
    # The target's name says nothing about the commits that come in.
    source = subject.partition(" into ")[0].rpartition(" of ")[0] or subject.partition(" into ")[0]
    title, _, rest = body.partition("Conflicts:")[0].strip().partition("\n")
    if title.startswith("* "):
        # git's own summary lists the branch's subjects, which speak for themselves.
        title = rest = ""
    return f"{title} ({source.replace('/', ' ').replace('_', ' ')})\n{rest}".strip()
