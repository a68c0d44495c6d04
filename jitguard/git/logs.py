"""What `git log` and the refs say about a place or a commit."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jitguard.git.commits import Commit, literal_paths, read_commits
from jitguard.git.repository import Repository, decode

_LOG = ("log", "--no-merges", "--no-patch", "--format=%H", "--no-show-signature", "--no-textconv", "--no-ext-diff")
_COMMIT_ID = r"(?m)^[0-9a-f]{40,64}$"


class Ref(NamedTuple):
    """A tag or a branch."""

    name: str
    """In full, as in `refs/tags/v1.0`."""
    time: int
    """When the commit that it names was made."""


def blobs_under(repository: Repository, commit: str, path: str) -> dict[str, str]:
    """The object id of each file of a commit that is, or lies under, `path`."""
    listing = decode(repository.run("ls-tree", "-r", "-z", commit, "--", *literal_paths(filter(None, [path]))))
    entries = (entry.partition("\t") for entry in listing.split("\0")[:-1])
    return {name: header.rpartition(" ")[2] for header, _, name in entries}


def log_of_folder(repository: Repository, tip: str, folder: str) -> list[str]:
    return _log(repository, tip, "--", *literal_paths(filter(None, [folder])))


def log_of_file(repository: Repository, tip: str, path: str) -> list[str]:
    """The non-merge commits that changed a file, through its renames."""
    return _log(repository, "--follow", tip, "--", *literal_paths([path]))


def log_of_lines(repository: Repository, tip: str, path: str, lines: Iterable[range]) -> list[str]:
    """The non-merge commits that changed some lines, counted from 0, through the file's renames."""
    return _log(repository, "-M", *(f"-L{part.start + 1},{part.stop}:{path}" for part in lines), tip)


def copies_of(repository: Repository, commit: Commit) -> list[str]:
    """Cherry-picks of a commit on branches and tags. They keep its author and date, or name it."""
    words = (f"--grep={text}" for text in (commit.subject, commit.oid) if text)
    refs = ("--branches", "--remotes", "--tags", "--not", commit.oid)
    found = repository.text("rev-list", "--no-merges", "--fixed-strings", *words, *refs, "--").split()
    mentions = (f"cherry picked from commit {commit.oid}", f"commit {commit.oid} upstream")
    return [
        other.oid
        for other in read_commits(repository, found)
        if other.oid != commit.oid
        and (
            (other.author, other.subject) == (commit.author, commit.subject)
            or any(mention in other.message for mention in mentions)
        )
    ]


def refs_containing(repository: Repository, oids: Sequence[str]) -> list[Ref]:
    """The tags and branches that contain any of these commits, in the order of version numbers."""
    fields = "--format=%(refname) %(committerdate:unix)%(*committerdate:unix)"
    contains = (f"--contains={oid}" for oid in oids)
    kinds = ("refs/tags", "refs/heads", "refs/remotes")
    listing = repository.text("for-each-ref", fields, "--sort=version:refname", *contains, *kinds)
    rows = (row.partition(" ") for row in listing.split("\n") if row)
    return [Ref(name, int(time or 0)) for name, _, time in rows]


def _log(repository: Repository, *arguments: str) -> list[str]:
    return re.findall(_COMMIT_ID, repository.text(*_LOG, *arguments))
