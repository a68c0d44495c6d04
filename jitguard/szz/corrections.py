"""The labels that a user pinned or vetoed in the settings."""

from collections.abc import Iterable, Iterator

from jitguard.history.mined import Mined
from jitguard.linking.corrections import named_commits, named_entries
from jitguard.szz.labels import Bug


def correct_labels(mined: Mined, bugs: list[Bug]) -> list[Bug]:
    """The bugs without the vetoed and with the pinned.

    A pin that names no fix counts as found out by the newest commit.
    """
    settings, history = mined.project.settings.labels, mined.history
    vetoes = set(_pairs(mined, "labels.veto", settings.veto))
    kept = [bug for bug in bugs if vetoes.isdisjoint({(bug.introducer, ""), (bug.introducer, bug.fix)})]
    for introducer, fix in _pairs(mined, "labels.pin", settings.pin):
        same = [n for n, bug in enumerate(kept) if bug.introducer == introducer and fix in ("", bug.fix)]
        for position in same:
            kept[position] = kept[position]._replace(confidence=1.0)
        if not same:
            paths = [file.path for file in history.files(history.mined_number(introducer))]
            kept.append(Bug(fix or mined.tip, introducer, {path: [] for path in paths}, 1.0))
    return kept


def _pairs(mined: Mined, setting: str, entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    for introducer, name in named_entries(mined, setting, entries):
        for fix in named_commits(mined, setting, name) if name else [""]:
            yield introducer, fix
