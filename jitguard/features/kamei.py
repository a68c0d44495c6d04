"""The 14 change metrics of Kamei et al. 2013, as Fan et al. 2019 computed them."""

from collections.abc import Sequence
from math import fsum, log2

from jitguard.changes.records import ChangeRecord, FileRecord
from jitguard.history.past import Past
from jitguard.history.store import author_timeline, directory_of, file_timeline, subsystems_of

METRICS = ("ns", "nd", "nf", "entropy", "la", "ld", "lt", "fix", "ndev", "age", "nuc", "exp", "rexp", "sexp")
DIFF_METRICS = METRICS[:6]

DAY = 86_400
YEAR = 365 * DAY

Metrics = dict[str, float | None]


def kamei_metrics(change: ChangeRecord, past: Past | None, *, is_fix: bool | None = None) -> Metrics:
    """All of `METRICS`, over files of every kind. What cannot be known is None.

    ns, nd, nf: subsystems (first path components), directories and files touched.
    entropy: of the files' shares of the changed lines, in bits.
    la, ld: lines added and deleted. lt: the files' mean length before, in lines.
    fix: 1 for a bug fix, which a staged change cannot tell.
    ndev: earlier authors of the files. age: mean days since each file last changed.
    nuc: earlier commits to the files, over nf.
    exp: the author's earlier commits. rexp: the same, each weighted 1 / (1 + its age in years).
    sexp: the author's earlier commits in each touched subsystem, summed.
    """
    known: Metrics = {**diff_metrics(change.files), "fix": None if is_fix is None else int(is_fix)}
    if past is not None:
        known |= _file_history(change, past) | _experience(change, past)
    return {name: known.get(name) for name in METRICS}


def diff_metrics(files: Sequence[FileRecord]) -> dict[str, float]:
    return {
        "ns": len(subsystems_of(files)),
        "nd": len({directory_of(path) for file in files for path in (file.path, file.old_path)}),
        "nf": len(files),
        "entropy": round(entropy([file.added + file.deleted for file in files]), 6),
        "la": sum(file.added for file in files),
        "ld": sum(file.deleted for file in files),
    }


def entropy(sizes: Sequence[float]) -> float:
    """Shannon entropy in bits, not normalised.

    >>> entropy([5, 5, 0])
    1.0
    """
    total = sum(sizes)
    return fsum(size / total * log2(total / size) for size in sizes if size)


def _file_history(change: ChangeRecord, past: Past) -> Metrics:
    history, count = past.history, max(1, len(change.files))
    earlier = [previous for previous in map(past.previous, change.files) if previous]
    commits: set[int] = set()
    for previous in earlier:
        commits.update(past.commits(file_timeline(previous.lineage)))
    seconds = sum(change.author.time - history.times[previous.commit] for previous in earlier)
    return {
        "lt": round(sum(previous.length for previous in earlier) / count, 2),
        "ndev": len(set(map(history.people.__getitem__, commits))),
        "age": round(seconds / DAY / count, 2),
        "nuc": round(len(commits) / count, 2),
    }


def _experience(change: ChangeRecord, past: Past) -> Metrics:
    history = past.history
    person, identity = history.person(change.author), history.identities.__getitem__
    own = past.commits(author_timeline(person))
    # A cherry-pick is no second experience.
    times = dict(zip(map(identity, own), map(history.times.__getitem__, own), strict=True)).values()
    now = change.author.time
    return {
        "exp": len(times),
        "rexp": round(fsum([YEAR / (YEAR + now - then) if then < now else 1.0 for then in times]), 2),
        "sexp": sum(
            len(set(map(identity, past.commits(author_timeline(person, subsystem)))))
            for subsystem in subsystems_of(change.files)
        ),
    }
