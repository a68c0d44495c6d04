"""Telling, inside a pre-commit hook, whether the commit in progress replaces HEAD.

git does not tell its hooks, so this reads the command line of the `git commit` that started this process.
"""

import os
from collections.abc import Iterator
from typing import Literal

from jitguard.git.repository import Repository, encode

Amending = Literal["yes", "no", "perhaps"]

_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")
_COMMIT_OPTIONS_WITH_VALUE = (
    *("--message", "--file", "--template", "--reuse-message", "--reedit-message", "--fixup", "--squash"),
    *("--author", "--date", "--cleanup", "--trailer", "--pathspec-from-file", "--unified", "--inter-hunk-context"),
)
_COMMIT_LETTERS_WITH_VALUE = "mFtCcU"
_COMMIT_LETTERS_WITH_ATTACHED_VALUE = "Su"


def amending(repository: Repository) -> Amending:
    """Whether this process runs for `git commit --amend`.

    Without `/proc`, as on macOS and Windows or in a container, the answer is never "yes". It is "perhaps" if
    the commit takes over HEAD's author date, as an amendment and `git commit -C HEAD` both do.
    """
    # git gives this to every pre-commit hook, as "@SECONDS ZONE".
    date = os.environ.get("GIT_AUTHOR_DATE")
    if not date:
        return "no"
    for command in _ancestor_commands(repository.work_tree):
        if (options := _commit_options(command)) is not None:
            return "yes" if _asks_to_amend(options) else "no"
    header = (repository.blob("HEAD") or b"").partition(b"\ncommitter ")[0]
    return "perhaps" if header.endswith(b"> " + encode(date.removeprefix("@"))) else "no"


def _ancestor_commands(directory: str | None) -> Iterator[list[str]]:
    """The command lines of this process's ancestors that work in `directory`, nearest first."""
    process = os.getppid()
    while directory and process > 0:
        try:
            with open(f"/proc/{process}/cmdline", "rb") as command, open(f"/proc/{process}/stat", "rb") as status:
                # git moves to the top of its work tree. One that is elsewhere commits to another repository.
                if os.path.samefile(f"/proc/{process}/cwd", directory):
                    yield os.fsdecode(command.read()).split("\0")
                _state, parent, *_ = status.read().rpartition(b")")[2].split()
        except OSError, ValueError:
            return
        process = int(parent)


def _commit_options(command: list[str]) -> list[str] | None:
    """What follows `git commit`; None for any other command. For an alias, git starts a second git."""
    words = iter(command)
    program = os.path.basename(next(words))
    if program != "git":
        return list(words) if program == "git-commit" else None
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            return list(words) if word == "commit" else None
    return None


def _asks_to_amend(options: list[str]) -> bool:
    """As git reads them: long options may be shortened, the last one wins, and a message is no option."""
    amends = False
    words = iter(options)
    for word in words:
        if word in ("--", "--end-of-options"):
            break
        if _shortens(word, "--amend"):
            amends = True
        elif _shortens(word, "--no-amend"):
            amends = False
        elif _takes_next_word(word):
            next(words, None)
    return amends


def _shortens(word: str, option: str) -> bool:
    """git has already refused a short form that fits two options."""
    return len(word) > len("--") and option.startswith(word)


def _takes_next_word(word: str) -> bool:
    if word.startswith("--") or not word.startswith("-"):
        return any(_shortens(word, option) for option in _COMMIT_OPTIONS_WITH_VALUE)
    for place, letter in enumerate(word, 1):
        if letter in _COMMIT_LETTERS_WITH_VALUE + _COMMIT_LETTERS_WITH_ATTACHED_VALUE:
            return place == len(word) and letter in _COMMIT_LETTERS_WITH_VALUE
    return False
