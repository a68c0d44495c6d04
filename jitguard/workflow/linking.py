"""Finding the bug fixes of a mined history."""

from collections.abc import Sequence

from jitguard.issues.issue import Issue
from jitguard.linking.corpus import Corpus, Work
from jitguard.linking.links import Link, message_links, short_branches
from jitguard.workflow.mined import Mined


def find_links(mined: Mined) -> list[Link]:
    """The bug fixes of the history."""
    return message_links(mined.history, mined.commits, mined.project.messages, mined.rules)


def corpus_of(mined: Mined, issues: Sequence[Issue]) -> Corpus:
    """What `linking.linkers.run_linker` works on."""
    history = mined.history
    merges = {number: (merge,) for merge, branch in short_branches(history, mined.commits) for number in branch}
    numbers = ((commit, history.mined_number(commit.oid)) for commit in mined.commits if not commit.is_merge)
    works = [
        Work(commit, {file.path: file.blob for file in history.files(number)}, merges.get(number, ()))
        for commit, number in numbers
    ]
    return Corpus(works, issues, mined.project.repository.blob)
