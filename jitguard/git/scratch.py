"""Staging and committing on a copy of the index, so that the repository gains nothing and loses nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from jitguard.errors import JitguardError
from jitguard.git.commits import literal_paths, next_author
from jitguard.git.paths import missing_path
from jitguard.git.repository import GitError, Repository, decode, encode

_LARGEST_NEW_FILE = 50_000_000
"""Bytes. Staging copies a file, and a data set that nobody thought to ignore would take minutes."""
_CONFLICTS = ("DD", "AU", "UD", "UA", "DU", "AA", "UU")


class _Status(NamedTuple):
    """One entry of `git status --porcelain`."""

    code: str
    path: str

    @property
    def is_unstaged(self) -> bool:
        # A path that ends in a slash is another repository.
        return not self.code.endswith(" ") and not self.path.endswith("/")

    @property
    def is_deleted(self) -> bool:
        return self.code.endswith("D") and self.code not in _CONFLICTS


class Scratch:
    """A repository whose index and new objects are in a temporary folder."""

    def __init__(self, repository: Repository, work_tree: str, folder: str) -> None:
        self._repository, self._work_tree = repository, work_tree
        settings = {
            "core.hooksPath": os.devnull,
            "core.splitIndex": "false",
            "core.safecrlf": "false",
            "core.looseCompression": "0",
            "lfs.storage": os.path.join(folder, "lfs"),
        }
        self._options = [word for key, value in settings.items() for word in ("-c", f"{key}={value}")]

    def stage_work_tree(self, paths: Sequence[str] = ()) -> list[str]:
        """Stage all or, with `paths`, those and nothing else. Returns remarks for the user."""
        pathspecs = literal_paths(paths) if all(paths) else []
        entries = self._status(pathspecs)
        for path in paths:
            self._refuse_unknown(path)
        if pathspecs:
            self._run("reset", "--quiet", "--", ":/", *(f":(top,literal,exclude){path}" for path in paths))
        huge = [entry.path for entry in entries if entry.code == "??" and _is_huge(self._work_tree, entry.path)]
        wanted = [entry for entry in entries if entry.is_unstaged and entry.path not in huge]
        # Deletions come first, because a file or a link may have taken a folder's place.
        self._update([entry.path for entry in wanted if entry.is_deleted], "--force-remove")
        self._update([entry.path for entry in wanted if not entry.is_deleted], "--add", "--remove", "--replace")
        conflicts = [entry.path for entry in entries if entry.code in _CONFLICTS]
        return [
            *(f"{path} has a conflict, and was read as it stands" for path in conflicts),
            *(f"{path} is untracked and over {_LARGEST_NEW_FILE // 10**6} MB, so it was not read" for path in huge),
        ]

    def commit(self, parent: str) -> str:
        """The id of a commit of what is staged. It has no message, and no ref leads to it."""
        if self._repository.run("ls-files", "--unmerged"):
            raise JitguardError("some files have conflicts", "Resolve them and `git add` them first.")
        tree, author = decode(self._run("write-tree")).strip(), next_author(self._repository)
        person = f"{author.name or 'unknown'} <{author.email}> {author.time} +0000"
        header = f"tree {tree}\nparent {parent}\nauthor {person}\ncommitter {person}\n\n"
        return decode(self._run("hash-object", "-t", "commit", "-w", "--stdin", stdin=encode(header))).strip()

    def _status(self, pathspecs: Sequence[str]) -> list[_Status]:
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
        listing = decode(self._run("status", *options, "--", *pathspecs))
        return [_Status(entry[:2], entry[3:]) for entry in listing.split("\0")[:-1]]

    def _refuse_unknown(self, path: str) -> None:
        if not os.path.lexists(os.path.join(self._work_tree, path)):
            pathspecs = literal_paths([path])
            if not self._status(pathspecs) and not self._repository.run("ls-files", "--", *pathspecs):
                raise missing_path(path)

    def _update(self, paths: Sequence[str], *options: str) -> None:
        if paths:
            self._run("update-index", *options, "-z", "--stdin", stdin=encode("\0".join(paths) + "\0"))

    def _run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            return self._repository.run(*self._options, *arguments, stdin=stdin)
        except GitError as error:
            reason = error.cause.partition(" failed: ")[2]
            raise GitError(f"git could not stage the change: {reason}", "Make sure that `git add` works.") from None


@contextmanager
def scratch(repository: Repository) -> Iterator[Scratch]:
    """A temporary copy of the index, with a place for new objects.

    Within this, all that git does for `repository` uses the copy of the index and sees the temporary objects.
    """
    if repository.work_tree is None:
        raise JitguardError("there is no work tree here", "Run jitguard among a clone's files, or name a commit.")
    places = repository.text("rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects")
    real_index, real_objects = places.split("\n")
    with tempfile.TemporaryDirectory(prefix="jitguard-") as folder:
        index, objects = os.path.join(folder, "index"), os.path.join(folder, "objects")
        os.makedirs(os.path.join(objects, "info"))
        with open(os.path.join(objects, "info", "alternates"), "wb") as alternates:
            alternates.write(encode(real_objects) + b"\n")
        with suppress(FileNotFoundError):
            # With its date, by which git knows that a file may have changed in the second that it was staged.
            shutil.copy2(real_index, index)
        with repository.relocated({"GIT_INDEX_FILE": index, "GIT_OBJECT_DIRECTORY": objects}):
            yield Scratch(repository, repository.work_tree, folder)


def _is_huge(work_tree: str, path: str) -> bool:
    with suppress(FileNotFoundError):
        return os.lstat(os.path.join(work_tree, path)).st_size > _LARGEST_NEW_FILE
    return False
