"""Which commits of a history are learned from."""

from collections.abc import Iterable
from dataclasses import dataclass

from jitguard.git.commits import Commit
from jitguard.history.mined import Mined
from jitguard.linking.bots import is_app
from jitguard.linking.links import changes_production_code
from jitguard.linking.messages import MessageRules
from jitguard.szz.labels import Bug


@dataclass(frozen=True)
class Selection:
    """The distinct commits of a history, without merges and bots' upkeep, oldest first."""

    commits: list[Commit]
    turns: dict[str, int]
    """Every commit's place in time order."""
    originals: dict[str, str]
    """For each cherry-pick, the commit that it repeats."""

    def bugs_by_commit(self, bugs: Iterable[Bug]) -> dict[str, list[Bug]]:
        grouped: dict[str, list[Bug]] = {}
        for bug in bugs:
            grouped.setdefault(self.originals.get(bug.introducer, bug.introducer), []).append(bug)
        return grouped


def select_commits(mined: Mined) -> Selection:
    history = mined.history
    ordered = sorted(mined.commits, key=lambda commit: commit.commit_time)
    first: dict[int, Commit] = {}
    commits, originals = [], {}
    for commit in ordered:
        if commit.is_merge or _is_upkeep_by_bot(mined, commit):
            continue
        number = history.mined_number(commit.oid)
        original = first.setdefault(history.identities[number], commit)
        if original is commit or history.mined_number(original.oid) in history.ancestry(number):
            commits.append(commit)
        else:
            originals[commit.oid] = original.oid
    return Selection(commits, {commit.oid: turn for turn, commit in enumerate(ordered)}, originals)


def _is_upkeep_by_bot(mined: Mined, commit: Commit) -> bool:
    if MessageRules(mined.project.settings.fixes).is_bot_work(commit):
        return True
    history = mined.history
    return is_app(commit.author) and not changes_production_code(history.files(history.mined_number(commit.oid)))
