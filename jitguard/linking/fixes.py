"""Finding the bug fixes of a mined history.

The linkers need scipy, so they are imported only when there are issues to link.
"""

from collections.abc import Sequence
from sys import intern

from jitguard.errors import JitguardError
from jitguard.git.commits import find_commit
from jitguard.history.mined import Mined
from jitguard.issues.issue import Issue
from jitguard.issues.loading import Note, load_issues, no_note
from jitguard.linking.corrections import with_pinned, without_vetoed
from jitguard.linking.diff_links import with_reverts_and_merges
from jitguard.linking.first_look import first_looks
from jitguard.linking.links import Link, message_links, short_branches
from jitguard.linking.messages import MessageRules
from jitguard.linking.names import MESSAGES, parse_linker
lazy from jitguard.linking.combining import combine, feature_commits
lazy from jitguard.linking.corpus import Corpus, Work
lazy from jitguard.linking.fit import doubts, is_mentioned, refuse_other_project
lazy from jitguard.linking.linkers import bug_links, find_matches


def find_links(
    mined: Mined,
    issues: Sequence[Issue] | None = None,
    *,
    linker: str | None = None,
    note: Note = no_note,
    as_of_tip: bool = False,
) -> list[Link]:
    """The bug fixes of the history, oldest first. A commit that fixes several issues has several links.

    By default the linker and the issues are those of the settings and the snapshot. For a revision other than
    HEAD, or with `as_of_tip`, only the issues resolved by then are known.
    """
    project = mined.project
    names = parse_linker(linker or project.settings.links.linker)
    if issues is None:
        issues = [] if names == [MESSAGES] else load_issues(project, note=note)
    if not issues and MESSAGES not in names:
        raise JitguardError(f"the linker {'+'.join(names)} needs issues", "Add --issues FILE or --tracker ADDRESS.")
    is_past = bool(issues) and (as_of_tip or mined.tip != find_commit(project.repository, "HEAD"))
    if is_past:
        issues = _resolved_by_then(mined, issues, note)
    links = _without_issues(mined) if MESSAGES in names else []
    if issues:
        links = _with_issues(mined, issues, names, links, note, is_past)
    links = with_pinned(mined, links, {issue.key: issue.created for issue in issues})
    order = {commit.oid: position for position, commit in enumerate(mined.commits)}
    return sorted(links, key=lambda link: order[link.commit])


def _without_issues(mined: Mined) -> list[Link]:
    looks = first_looks(mined)
    said = {oid: look.evidence for oid, look in looks.items()}
    digests = {oid: look.digests for oid, look in looks.items()}
    links = message_links(mined.history, mined.commits, MessageRules(mined.project.settings.fixes), said)
    return without_vetoed(mined, with_reverts_and_merges(mined, links, digests))


def _resolved_by_then(mined: Mined, issues: Sequence[Issue], note: Note) -> list[Issue]:
    then = mined.commits[-1].commit_time
    known = [issue for issue in issues if issue.resolved is not None and issue.resolved <= then]
    note(f"{len(known):,} of the issues were resolved by {mined.tip[:10]}")
    return known


def corpus_of(mined: Mined, issues: Sequence[Issue]) -> Corpus:
    """What `linking.linkers.run_linker` works on."""
    history = mined.history
    merges = {number: (merge,) for merge, branch in short_branches(history, mined.commits) for number in branch}
    numbers = ((commit, history.mined_number(commit.oid)) for commit in mined.commits if not commit.is_merge)
    works = [
        Work(commit, {intern(file.path): file.blob for file in history.files(number)}, merges.get(number, ()))
        for commit, number in numbers
    ]
    return Corpus(works, issues, mined.project.repository.blob)


def _with_issues(
    mined: Mined, issues: Sequence[Issue], names: list[str], worded: list[Link], note: Note, is_past: bool
) -> list[Link]:
    mined.progress("Linking issues", 0, 1)
    corpus, rules = corpus_of(mined, issues), MessageRules(mined.project.settings.fixes)
    refuse_other_project(corpus)
    for doubt in doubts(corpus, mined.project.settings.issues):
        note(doubt)
    matches = [
        (name, match)
        for name, match in find_matches(corpus, names)
        if not rules.is_bot_work(commit := corpus.works[match.commit].commit) and not rules.is_ignored(commit.message)
    ]
    # Early in a history, it may well be that no issue has a commit yet.
    if not (matches or is_past or is_mentioned(corpus)):
        raise JitguardError(
            f"none of the {len(issues):,} issues, such as {issues[0].key}, links to a commit",
            "Check that they are this project's and cover its history, or use --linker messages.",
        )
    tracked = without_vetoed(mined, bug_links(corpus, matches))
    mined.progress("Linking issues", 1, 1)
    commits, bugs = {link.commit for link in tracked}, {link.issue for link in tracked}
    guessed = {link.commit for link in tracked if link.method not in ("explicit", "ke")}
    note(f"linked {len(commits):,} commits to {len(bugs):,} fixed bugs; {len(guessed):,} of those commits by inference")
    return combine(tracked, worded, feature_commits(corpus, [match for _, match in matches]))
