"""The commits of a history that are bug fixes, from their messages and what they changed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jitguard.git.commits import Commit
from jitguard.history.records import MinedCommit, MinedFile
from jitguard.history.store import History
from jitguard.linking.messages import Evidence, MessageRules
from jitguard.syntax.traits import changes_code

_LONGEST_FIX_BRANCH = 10
"""A longer branch whose merge says "fix" does much besides fixing."""


class Link(NamedTuple):
    commit: str
    issue: str | None
    method: str
    evidence: str
    introducers: tuple[str, ...] = ()
    """Commit ids, perhaps abbreviated, that the message names as the cause."""
    reported: int | None = None
    """When the bug was reported; no later commit can have introduced it."""


def changes_production_code(files: Iterable[MinedFile]) -> bool:
    """False for changes to docs, tests, builds, dependencies, comments and layout alone."""
    return any(file.packed_traits and changes_code(file.traits()) for file in files)


def looks_like_fix(mined: MinedCommit, messages: MessageRules) -> bool:
    """Whether a commit is a fix, judged without the rest of the history."""
    return (
        changes_production_code(mined.files)
        and messages.evidence(mined.commit.message) is not None
        and not messages.is_bot(mined.commit.author)
    )


def message_links(history: History, commits: Sequence[Commit], messages: MessageRules) -> list[Link]:
    """The fixes among `commits`, which are all in `history`, in their order."""
    numbers = {commit.oid: history.mined_number(commit.oid) for commit in commits}
    by_number = {numbers[commit.oid]: commit for commit in commits}
    found: dict[int, Evidence] = {}
    for commit in commits:
        if not commit.is_merge:
            if evidence := messages.evidence(commit.message):
                found[numbers[commit.oid]] = evidence
        elif evidence := messages.evidence(merge_description(commit.message)):
            branch = list(branch_commits(history, commit))
            if len(branch) <= _LONGEST_FIX_BRANCH and found.keys().isdisjoint(branch):
                inherited = evidence._replace(method="merge", text=f"{evidence.text} (merge {commit.oid[:10]})")
                found.update((n, inherited) for n in branch if not messages.rules_out(by_number[n].message))
    return [
        Link(commit.oid, evidence.issue, evidence.method, evidence.text, evidence.introducers)
        for commit in commits
        if (evidence := found.get(numbers[commit.oid]))
        and not commit.is_merge
        and not messages.is_bot(commit.author)
        and changes_production_code(history.files(numbers[commit.oid]))
    ]


def short_branches(history: History, commits: Iterable[Commit]) -> Iterator[tuple[Commit, list[int]]]:
    """Each merge that brings in few commits, with the numbers of those that no earlier such merge brought in."""
    seen: set[int] = set()
    for merge in commits:
        if merge.is_merge:
            branch = list(islice(branch_commits(history, merge), _LONGEST_FIX_BRANCH + 1))
            if len(branch) <= _LONGEST_FIX_BRANCH:
                yield merge, [number for number in branch if number not in seen]
                seen.update(branch)


def branch_commits(history: History, merge: Commit) -> Iterator[int]:
    """The numbers of the commits that a merge brings in."""
    number, mainline = history.mined_number(merge.oid), history.mined_number(merge.parents[0])
    return (n for n in history.ancestry(number).without(history.ancestry(mainline)) if n != number)


def merge_description(message: str) -> str:
    """A merge message without the boilerplate: the merged branch's name joins the title below it."""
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
