"""What this repository's commits call an issue. `#12` means one thing here, and another in the next repository."""

from collections import Counter
from collections.abc import Iterable, Sequence

from jitguard.issues.issue import PULL_REQUEST, Issue
from jitguard.issues.keys import JIRA_KEY, QUALIFIED_KEY
from jitguard.issues.trackers.address import Remote, service_of
from jitguard.settings import IssueSettings


class Naming:
    """The names that a repository goes by, from its remotes and `issues.renamed`."""

    def __init__(self, remotes: Sequence[Remote], settings: IssueSettings) -> None:
        self._remotes = remotes
        self._renamed = [tuple(map(str.strip, entry.upper().split("->"))) for entry in settings.renamed]
        # A fork has another owner, and nearly always the same name.
        self._own_names = {_name(remote.path) for remote in remotes}
        for pair in self._renamed:
            if not self._own_names.isdisjoint(map(_name, pair)):
                self._own_names.update(map(_name, pair))

    def set_apart(self, export: Sequence[Issue]) -> list[Issue]:
        """One export's entries, where those of another repository are known only by their full names."""
        homes = Counter(filter(None, map(_home, export)))
        usual = max(homes, key=homes.__getitem__, default=None)
        return [self._set_apart(entry, _home(entry) or usual) for entry in export]

    def with_local_names(self, issue: Issue) -> Issue:
        """The issue, also known by its former key and by the short names that lead to it here."""
        names = [name for name in self._local_names(issue) if name != issue.key and name not in issue.aliases]
        return issue._replace(aliases=(*issue.aliases, *names)) if names else issue

    def _local_names(self, issue: Issue) -> Iterable[str]:
        if key := JIRA_KEY.fullmatch(issue.key):
            yield from (f"{old}-{key['number']}" for old, new in self._renamed if new == key["project"])
        elif issue.key.startswith("Bug "):
            pull_requests = filter(None, map(QUALIFIED_KEY.fullmatch, issue.aliases))
            yield from (pull["short"] for pull in pull_requests if _name(pull["project"]) in self._own_names)
        elif issue.key.startswith("AB#") and not any(map(_numbers_its_own_issues, self._remotes)):
            yield issue.key.removeprefix("AB")

    def _set_apart(self, entry: Issue, home: str | None) -> Issue:
        if not home or not self._remotes or _name(home) in self._own_names:
            return entry
        key, *aliases = (home + name if name.startswith(("#", "!")) else name for name in (entry.key, *entry.aliases))
        return entry._replace(key=key, aliases=tuple(aliases))


def _home(entry: Issue) -> str | None:
    """The repository that an issue is filed in, if its export says."""
    names = filter(None, map(QUALIFIED_KEY.fullmatch, () if entry.type == PULL_REQUEST else entry.aliases))
    return next((name["project"] for name in names if name["short"] == entry.key), None)


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _numbers_its_own_issues(remote: Remote) -> bool:
    return bool(service_of(remote.host) == "github" or "github" in remote.host or "gitlab" in remote.host)
