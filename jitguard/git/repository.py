"""Finding a repository and running git in it."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from jitguard.errors import JitguardError

MAX_FILE_BYTES = 4_000_000
"""Larger files are not diffed."""

NOT_FOUND = 1
"""The exit code of a git query that worked and found nothing."""

_HEAD_BYTES = 8000
_CHEAP_TO_SKIP_BYTES = 500_000
"""Reading past this much of an object costs less than starting git again."""
_OPTIONS = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}", "-c", "core.fsmonitor=false")
_ENVIRONMENT = {
    # A partial clone would otherwise go to the network for each missing object.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_DIFF_OPTS": "",
    "LC_ALL": "C",
}
# Attributes decide what git takes for text. A bare git reads none from the work tree or the index.
_DIFF_OPTIONS = ("--bare", "-c", "core.bare=true", "-c", f"core.attributesFile={os.devnull}")
# Each worker runs several gits, and touching fresh memory is a third of their time. Only glibc reads the variables.
_THRIFTY_OPTIONS = tuple(
    "-c core.deltaBaseCacheLimit=32m -c core.packedGitLimit=64m -c core.packedGitWindowSize=4m".split()
)
_THRIFTY_ENVIRONMENT = {"MALLOC_TOP_PAD_": str(16 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}
_PATH_VARIABLES = {"GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}
_SMALLEST_TOLERATED_FILTER = 1_000_000
"""A clone that leaves out only files of this many bytes and more has nearly all source code."""
_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


class GitError(JitguardError):
    """git refused a command."""

    exit_code = 0


def decode(raw: bytes) -> str:
    """Text that `encode` turns back into the same bytes, as paths must."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class Repository:
    """A git repository. It can be pickled, so that workers can use it."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self._directory = os.path.abspath(path)
        self._location: dict[str, str] = {}
        self._reader: subprocess.Popen[bytes] | None = None
        if not os.path.isdir(self._directory):
            raise JitguardError(f"{os.fspath(path)} is not a directory", "Name a git repository.")
        try:
            answer = self.text(
                "rev-parse",
                "--absolute-git-dir",
                "--git-common-dir",
                "--is-shallow-repository",
                "--show-object-format",
                "--is-inside-work-tree",
                "--show-cdup",
            ).split("\n")
        except GitError as error:
            if "not a git repository" not in error.cause:
                raise
            _refuse_jujutsu(self._directory, None)
            raise JitguardError(
                f"{self._directory} is not in a git repository", "Run jitguard inside one, or use -C PATH."
            ) from None
        here = os.path.realpath(self._directory)
        self.git_dir = answer[0]
        self.common_dir = os.path.normpath(os.path.join(here, answer[1]))
        self.is_shallow = answer[2] == "true"
        self.empty_tree = _EMPTY_TREES[answer[3]]
        self.work_tree = os.path.normpath(os.path.join(here, answer[5])) if answer[4] == "true" else None
        if self.work_tree:
            _refuse_jujutsu(here, self.work_tree)
        # git starts a hook at the top, and tells it where the user was.
        below = os.path.relpath(here, self.work_tree or here).replace(os.sep, "/")
        self.user_folder = os.environ.get("GIT_PREFIX", "") if below == "." else below
        self._directory = self.work_tree or self.git_dir
        self._location = {"GIT_DIR": self.git_dir}
        if self.work_tree:
            self._location["GIT_WORK_TREE"] = self.work_tree

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_reader": None}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the helper process that reads objects; the next read starts another."""
        if self._reader:
            reader, self._reader = self._reader, None
            with suppress(OSError):
                reader.communicate()

    @contextmanager
    def relocated(self, variables: dict[str, str]) -> Iterator[None]:
        """For a while, have git look for parts of the repository where these environment variables say."""
        location = self._location
        self.close()
        self._location = location | variables
        try:
            yield
        finally:
            self.close()
            self._location = location

    @property
    def state_dir(self) -> str:
        """Where jitguard keeps its model and cache, shared by all worktrees."""
        return os.path.join(self.common_dir, "jitguard")

    def start(self, *arguments: str, errors: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        """Start git with pipes to its input and output."""
        # GIT_INDEX_FILE stays: `git commit -a` names its index that way.
        options: tuple[str, ...] = _OPTIONS
        environment = {**os.environ, **_ENVIRONMENT, **self._location}
        directory = self._directory
        if arguments[0] in ("diff-index", "diff-tree"):
            options += _DIFF_OPTIONS
            environment.pop("GIT_WORK_TREE", None)
            # Even a bare git takes a file that it finds at hand for the staged one, without converting or filtering it.
            directory = self.git_dir
            for name in environment.keys() & _PATH_VARIABLES:
                environment[name] = os.path.join(self._directory, environment[name])
            environment |= {"GIT_ATTR_NOSYSTEM": "1", "GIT_ATTR_SOURCE": self.empty_tree}
        if arguments[0] in ("diff-tree", "cat-file"):
            options += _THRIFTY_OPTIONS
        if arguments[0] == "diff-tree":
            # It would load the index, which may be huge, and never use it.
            environment |= {**_THRIFTY_ENVIRONMENT, "GIT_INDEX_FILE": os.path.join(self.state_dir, "no-index")}
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *options, *arguments],
                cwd=directory,
                env=environment,
                stdin=pipe,
                stdout=pipe,
                stderr=errors,
            )
        except FileNotFoundError:
            if not os.path.isdir(self._directory):
                raise JitguardError(
                    f"{self._directory} does not exist", "On a cluster, every worker must reach it at that path."
                ) from None
            raise JitguardError("git was not found", "Install git 2.31 or later and put it on PATH.") from None

    def run(self, *arguments: str, stdin: bytes = b"", timeout: float | None = None) -> bytes:
        """git's output. Raises `GitError` if it fails and `TimeoutError` if it is too slow."""
        with self.start(*arguments, errors=subprocess.PIPE) as process:
            try:
                output, errors = process.communicate(stdin, timeout)
            except subprocess.TimeoutExpired:
                process.kill()
                raise TimeoutError from None
        if process.returncode:
            reason = " ".join(decode(errors).split()).removeprefix("fatal: ")
            error = GitError(f"git {arguments[0]} failed: {reason or f'exit code {process.returncode}'}")
            error.exit_code = process.returncode
            raise error
        return output

    def text(self, *arguments: str) -> str:
        return decode(self.run(*arguments)).removesuffix("\n")

    def read_object(self, name: str, *, limit: int | None = None) -> tuple[str, bytes] | None:
        """The id and content, up to `limit` bytes, of the object that git knows by `name`, or None."""
        if "\n" in name:
            return None
        self._reader = self._reader or self.start("cat-file", "--batch")
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        requests.write(encode(name) + b"\n")
        requests.flush()
        header = replies.readline().split()
        if not header:
            # git exits on some names, and on objects that a partial clone lacks.
            self.close()
        if len(header) != 3 or not header[2].isdigit():
            return None
        size = int(header[2])
        if limit is not None and size > limit + _CHEAP_TO_SKIP_BYTES:
            head = replies.read(limit)
            self._reader.kill()
            self.close()
            return header[0].decode(), head
        content = replies.read(size)
        if not replies.read(1):
            # git exits in the middle of a damaged object.
            self.close()
            return None
        return header[0].decode(), content[:limit]

    def blob(self, name: str) -> bytes | None:
        """The content of a blob, named by id or as `REV:path`; None if there is none."""
        found = self.read_object(name)
        return found[1] if found else None

    def blob_head(self, blob: str) -> bytes:
        """The first bytes of a blob that may be huge; none if it is missing."""
        found = self.read_object(blob, limit=_HEAD_BYTES)
        return found[1] if found else b""

    def files_at(self, commit: str | None) -> Callable[[str], bytes | None]:
        """A function from a path to that commit's file, or to None if there is none."""
        return lambda path: self.blob(f"{commit}:{path}") if commit else None

    def blob_sizes(self, ids: list[str]) -> dict[str, int]:
        """The sizes in bytes of those of `ids` that the repository has."""
        try:
            listing = self.run("cat-file", "--batch-check", stdin="".join(f"{i}\n" for i in ids).encode())
        except GitError:
            # In a partial clone one missing object ends the whole batch.
            half = len(ids) // 2
            return {**self.blob_sizes(ids[:half]), **self.blob_sizes(ids[half:])} if half else {}
        rows = (line.split() for line in listing.decode().splitlines())
        return {row[0]: int(row[2]) for row in rows if len(row) == 3}

    def work_file(self, path: str) -> bytes | None:
        """A file of the work tree, or of HEAD where there is no work tree; None if there is none."""
        if self.work_tree is None:
            return self.blob(f"HEAD:{path}")
        try:
            with open(os.path.join(self.work_tree, path), "rb") as stream:
                return stream.read()
        except FileNotFoundError:
            return None

    def config(self, pattern: str) -> dict[str, str]:
        """The git settings whose keys match a regular expression."""
        try:
            entries = decode(self.run("config", "-z", "--get-regexp", pattern)).split("\0")[:-1]
        except GitError as error:
            if error.exit_code != NOT_FOUND:
                raise
            return {}
        return {key: value for key, _, value in (entry.partition("\n") for entry in entries)}

    def refuse_if_partial(self) -> None:
        """Raise if objects are missing by design, in which case results would be wrong throughout."""
        settings = self.config(r"^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$")
        if not settings:
            return
        limits = [value.partition("blob:limit=")[2] for value in settings.values() if ":" in value]
        if limits and all(limit.isdigit() and int(limit) >= _SMALLEST_TOLERATED_FILTER for limit in limits):
            return
        remotes = [key.partition(".")[2].rpartition(".")[0] for key in settings if key.startswith("remote.")]
        remote = settings.get("extensions.partialclone") or remotes[0]
        raise JitguardError(
            "this is a partial clone, and it lacks file contents that jitguard must read",
            f"Run `git fetch --refetch --no-filter {remote}`, or clone without --filter.",
        )


def _refuse_jujutsu(folder: str, work_tree: str | None) -> None:
    """Raise if a Jujutsu workspace lies nearer than any git repository. git would answer for an outer one."""
    while folder not in (work_tree, os.path.dirname(folder)):
        if os.path.isdir(os.path.join(folder, ".jj", "repo")):
            raise JitguardError(
                f"{folder} is a Jujutsu repository without a .git folder",
                "Run `jj git colocation enable` there, then `jitguard check --worktree`.",
            )
        if os.path.isfile(os.path.join(folder, ".jj", "repo")):
            raise JitguardError(
                f"{folder} is a further Jujutsu workspace, which git cannot see",
                "Run jitguard in the main workspace, and name the commit by its git id.",
            )
        folder = os.path.dirname(folder)
