"""Whether some issues belong to a history. Those of another project, or in another zone, give wrong links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from jitguard.errors import JitguardError
from jitguard.issues.keys import JIRA_KEY, QUALIFIED_KEY
from jitguard.linking.advice import jira_project, steady_offset
from jitguard.linking.corpus import Corpus
from jitguard.settings import IssueSettings
from jitguard.wording import counted

_KEY_IN_TEXT = re.compile(r"\b(?P<project>[A-Z][A-Z\d_]+)-(?P<number>\d+)\b")
_FEWEST_RENAMED = 3


def is_mentioned(corpus: Corpus) -> bool:
    """Whether any commit names one of the issues, or any issue one of the commits."""
    closers = {oid for issue in corpus.issues for oid in issue.commits}
    return any(
        corpus.named(position) or any(commit.oid in closers for commit in (work.commit, *work.merges))
        for position, work in enumerate(corpus.works)
    )


def refuse_other_project(corpus: Corpus) -> None:
    if is_mentioned(corpus):
        return
    if all(QUALIFIED_KEY.fullmatch(issue.key) for issue in corpus.issues):
        other = _other_repositories(corpus)[0]
        raise JitguardError(
            f"the issues read are those of {other}, which is none of this repository's remotes",
            f"Export this project's. If it is the same project, {_renaming(other, 'OWNER/NAME')}.",
        )
    used = jira_project([work.commit for work in corpus.works])
    if used and not any(issue.key.startswith(f"{used}-") for issue in corpus.issues):
        example = corpus.issues[0].key
        key = JIRA_KEY.fullmatch(example)
        raise JitguardError(
            f"the commits name issues of {used}, but the issues read are like {example}",
            "Check that they are this project's."
            + (f" If its key was changed, {_renaming(used, key['project'])}." if key else ""),
        )


def doubts(corpus: Corpus, settings: IssueSettings) -> Iterator[str]:
    """Remarks on what keeps issues from being linked, each with the setting that mends it."""
    for other in _other_repositories(corpus):
        yield (
            f"{other} is none of this repository's remotes, so a bare #12 names none of its issues; "
            f"if it is the same project, {_renaming(other, 'OWNER/NAME')}"
        )
    yield from _former_keys(corpus)
    named = ((commit, issue) for commit in range(len(corpus.works)) for issue in corpus.named(commit))
    waits = {issue: int(corpus.resolved[issue] - corpus.times[c]) for c, issue in named if corpus.resolved[issue]}
    if offset := steady_offset(list(waits.values())):
        hours, minutes = divmod(abs(offset) // 60, 60)
        shift = f"{'+' if offset > 0 else '-'}{hours:02}:{minutes:02}"
        advice = f'set issues.timezone, such as to "{shift}"' if settings.timezone == "UTC" else "check issues.timezone"
        yield f"issues are steadily resolved {shift} from their commits; if the export's times have no zone, {advice}"


def _other_repositories(corpus: Corpus) -> list[str]:
    return sorted({key["project"] for issue in corpus.issues if (key := QUALIFIED_KEY.fullmatch(issue.key))})


def _former_keys(corpus: Corpus) -> Iterator[str]:
    """Jira keeps the numbers when a key changes, so commits that name TILL-7 fall in the lifetime of SHOP-7."""
    by_number: dict[str, dict[str, int]] = defaultdict(dict)
    for position, issue in enumerate(corpus.issues):
        if key := JIRA_KEY.fullmatch(issue.key):
            by_number[key["number"]][key["project"]] = position
    commits: dict[str, set[int]] = defaultdict(set)
    numbers: dict[str, set[str]] = defaultdict(set)
    fitting: set[tuple[str, str, str]] = set()
    for commit, work in enumerate(corpus.works if by_number else ()):
        for old, number in _KEY_IN_TEXT.findall(work.commit.message):
            if old not in corpus.references.projects:
                commits[old].add(commit)
                for new, position in by_number.get(number, {}).items():
                    numbers[old].add(number)
                    if corpus.allows(commit, position):
                        fitting.add((old, new, number))
    for (old, new), count in sorted(Counter((old, new) for old, new, _ in fitting).items()):
        if count >= max(_FEWEST_RENAMED, len(numbers[old]) / 2):
            yield (
                f"{counted(len(commits[old]), 'commit')} name keys of {old}, which no issue has; "
                f"if {old} became {new}, {_renaming(old, new)}"
            )


def _renaming(old: str, new: str) -> str:
    return f'set issues.renamed = ["{old} -> {new}"]'
