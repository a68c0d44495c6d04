"""The links that a user pinned or vetoed in the settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from jitguard.errors import JitguardError
from jitguard.git.commits import find_commit
from jitguard.history.mined import Mined
from jitguard.linking.links import Link, branch_commits


def without_vetoed(mined: Mined, links: Iterable[Link]) -> list[Link]:
    entries = mined.project.settings.links.veto
    vetoes = {(oid, _key(issue)) for oid, issue in named_entries(mined, "links.veto", entries)}
    # A merge stands for the commits that it brings in, but may also be a fix itself.
    for name, *issue in map(str.split, entries):
        vetoes.add((find_commit(mined.project.repository, name) or "", _key(" ".join(issue))))
    return [link for link in links if vetoes.isdisjoint({(link.commit, ""), (link.commit, _key(link.issue or ""))})]


def with_pinned(mined: Mined, links: Sequence[Link], reported: Mapping[str, int]) -> list[Link]:
    """A pin replaces the commit's other links. `reported` gives the known issues' creation times by key."""
    keys = {_key(key): key for key in reported}
    introducers = {link.commit: link.introducers for link in links}
    pinned = {}
    for oid, name in named_entries(mined, "links.pin", mined.project.settings.links.pin):
        issue = keys.get(_key(name), name)
        link = Link(oid, issue or None, "pinned", "in the settings", introducers.get(oid, ()), reported.get(issue))
        pinned[oid, issue] = link
    commits = {oid for oid, _ in pinned}
    return [*(link for link in links if link.commit not in commits), *pinned.values()]


def _key(name: str) -> str:
    return name.upper().removeprefix("BUG").lstrip("# ")


def named_entries(mined: Mined, setting: str, entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each commit that a setting's entries name, with the rest of its entry."""
    for entry in entries:
        name, *rest = entry.split()
        yield from ((oid, " ".join(rest)) for oid in named_commits(mined, setting, name))


def named_commits(mined: Mined, setting: str, name: str) -> list[str]:
    """The commits that a name in a setting stands for.

    There are none for a commit that this revision does not reach. A merge stands for the commits that it brings in.
    """
    history, oid = mined.history, find_commit(mined.project.repository, name)
    if oid is None:
        raise JitguardError(f"{setting} names {name}, which is no commit here", "Correct the id, or fetch the commit.")
    number = history.number(oid)
    if number is None or number not in history.ancestry(history.mined_number(mined.tip)):
        return []
    commit = history.commit(number)
    brought = map(history.commit, branch_commits(history, commit)) if commit.is_merge else [commit]
    return [commit.oid for commit in brought if not commit.is_merge]
