"""Paths as users type them, and as git knows them."""

import os
import posixpath

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository


def from_top(repository: Repository, typed: str) -> str:
    """A path from the user's folder, or an absolute one, as a path from the top. The top itself is empty."""
    path = typed
    if os.path.isabs(typed) and repository.work_tree:
        # The work tree may be reached through a link, but a link within it is a file like any other.
        whole = os.path.realpath(typed)
        within = os.path.join(os.path.realpath(os.path.dirname(typed)), os.path.basename(typed))
        path = os.path.relpath(whole if whole == repository.work_tree else within, repository.work_tree)
    elif repository.user_folder:
        path = os.path.join(repository.user_folder, typed)
    path = posixpath.normpath(path.replace(os.sep, "/"))
    if path.partition("/")[0] in ("..", "") or "\0" in path:
        raise JitguardError(f"{typed} is outside this repository", "Name one of its files or folders.")
    return "" if path == "." else path


def missing_path(path: str) -> JitguardError:
    return JitguardError(f"there is no file or folder {path} in this repository", "Check the path.")
