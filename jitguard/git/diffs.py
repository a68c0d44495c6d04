"""Diffs of the index, of a range and of many commits, whatever the user's git settings."""

import os
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress

from jitguard.errors import JitguardError
from jitguard.git.commits import Commit
from jitguard.git.patch import Content, FileDiff, Hunk, blob_id, parse_diff, parse_hunks
from jitguard.git.repository import MAX_FILE_BYTES, GitError, Repository, decode

_LISTING = ("-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none", "-l1000")
_PATCH = (
    *_LISTING,
    "-M",
    "--patch",
    "-U0",
    "--inter-hunk-context=0",
    "--diff-algorithm=myers",
    "--indent-heuristic",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--submodule=short",
)
_BINARY_SUFFIXES = tuple(
    ".png .jpg .jpeg .gif .ico .webp .pdf .jar .zip .gz .bz2 .xz .tgz .class .dll .exe .so .bin .ttf .woff "
    ".woff2 .eot .mo .mp3 .mp4 .wav".split()
)


def staged_diff(repository: Repository, head: str | None, *, timeout: float | None = None) -> list[FileDiff]:
    """What `git commit` would record."""
    command = ("diff-index", "--cached", "--ita-invisible-in-index", head or repository.empty_tree)
    return _diff(repository, command, timeout)


def tree_diff(repository: Repository, old: str | None, new: str) -> list[FileDiff]:
    return _diff(repository, ("diff-tree", old or repository.empty_tree, new), None)


def commit_diffs(
    repository: Repository, commits: Sequence[Commit], *, deadline: float | None = None
) -> Iterator[list[FileDiff]]:
    """The diff of each non-merge commit, from one git process. Raises `TimeoutError` at the deadline."""
    done = 0
    while done < len(commits):
        for output in _stream(repository, _PATCH, commits[done:], deadline):
            yield _settle_binaries(repository, parse_diff(output))
            done += 1
        if done < len(commits):
            # git stops at the first missing object.
            commit = commits[done]
            yield tree_diff(repository, commit.parents[0] if commit.parents else None, commit.oid)
            done += 1


def merge_diffs(
    repository: Repository, merges: Sequence[Commit], *, deadline: float | None = None
) -> Iterator[list[list[FileDiff]]]:
    """For each merge, the files that differ from every parent, each as one diff per parent."""
    options = (*_LISTING, "-c", "--combined-all-paths")
    done = 0
    while done < len(merges):
        for output in _stream(repository, (*options, "-M"), merges[done:], deadline):
            yield _merged_files(repository, output)
            done += 1
        if done < len(merges):
            # Only identical files can be paired without reading a missing one.
            exact = repository.run("diff-tree", "--no-commit-id", *options, "-M100%", merges[done].oid)
            yield _merged_files(repository, exact)
            done += 1


def diff_blobs(old: bytes, new: bytes) -> list[Hunk]:
    import pygit2
    from pygit2.enums import DiffOption

    flags = DiffOption.INDENT_HEURISTIC | DiffOption.FORCE_TEXT
    patch = pygit2.Patch.create_from(old, new, flag=flags, context_lines=0)
    return parse_hunks(patch.data.removesuffix(b"\n"))


def _diff(repository: Repository, command: tuple[str, ...], timeout: float | None) -> list[FileDiff]:
    def run(*options: str, without: Sequence[str] = ()) -> list[FileDiff]:
        excluded = [f":(top,exclude,literal){path}" for path in without]
        output = repository.run(command[0], *options, *command[1:], "--", *excluded, timeout=timeout)
        if b" U\0" in output.partition(b"\0\0")[0]:
            raise JitguardError("the index has unresolved conflicts", "Resolve them and `git add` the files.")
        return parse_diff(output)

    try:
        return _settle_binaries(repository, run(*_PATCH))
    except GitError:
        repository.refuse_if_partial()
    listed = [file for file in run(*_LISTING, "--no-renames") if file.content != Content.LINK]
    present = {"", *repository.blob_sizes([b for file in listed for b in (file.blob, file.old_blob) if b])}
    lost = [file for file in listed if not {file.blob, file.old_blob} <= present]
    readable = _settle_binaries(repository, run(*_PATCH, without=[file.path for file in lost]))
    return readable + [file._replace(content=Content.MISSING) for file in lost]


def _settle_binaries(repository: Repository, files: list[FileDiff]) -> list[FileDiff]:
    """git also calls a file binary for its size or for a `-diff` attribute, so look at the content."""
    doubtful = [
        index
        for index, file in enumerate(files)
        if file.content == Content.BINARY and not file.path.lower().endswith(_BINARY_SUFFIXES)
    ]
    if doubtful:
        blobs = [blob for index in doubtful for blob in (files[index].blob, files[index].old_blob) if blob]
        large = {blob for blob, size in repository.blob_sizes(blobs).items() if size > MAX_FILE_BYTES}
        for index in doubtful:
            file = files[index]
            too_large = file.blob in large or file.old_blob in large
            files[index] = file._replace(content=Content.TOO_LARGE) if too_large else _rediff(repository, file)
    return files


def _rediff(repository: Repository, file: FileDiff) -> FileDiff:
    old, new = (repository.blob(blob) if blob else b"" for blob in (file.old_blob, file.blob))
    if old is None or new is None:
        repository.refuse_if_partial()
        return file._replace(content=Content.MISSING)
    if max(len(old), len(new)) > MAX_FILE_BYTES:
        return file._replace(content=Content.TOO_LARGE)
    if b"\0" in old or b"\0" in new:
        return file._replace(content=Content.BINARY)
    return file._replace(content=Content.TEXT, hunks=diff_blobs(old, new))


def _merged_files(repository: Repository, output: bytes) -> list[list[FileDiff]]:
    fields = iter(output.split(b"\0")[:-1])
    files = []
    for entry in fields:
        parents = entry.count(b":")
        columns = entry.lstrip(b":").split()
        *old_blobs, blob = map(blob_id, columns[parents + 1 : -1])
        *old_paths, path = (decode(next(fields)) for _ in range(parents + 1))
        sides = [
            FileDiff(path, old_path, blob, old_blob, Content.LINK, [])
            for old_path, old_blob in zip(old_paths, old_blobs, strict=True)
        ]
        if blob:
            is_submodule = b"160000" in columns[: parents + 1]
            files.append(sides if is_submodule else [_rediff(repository, side) for side in sides])
    return files


def _stream(
    repository: Repository, options: Sequence[str], commits: Sequence[Commit], deadline: float | None
) -> Generator[bytes, None, None]:
    """Yield `git diff-tree`'s output for each commit, and end early if git does."""
    # diff-tree echoes any line that is no commit id, which marks where each commit ends.
    marker = b"end-" + os.urandom(12).hex().encode() + b"\n"
    request = b"".join(" ".join((c.oid, *c.parents)).encode() + b"\n" + marker for c in commits)
    process = repository.start("diff-tree", "--stdin", "--root", "--no-commit-id", *options)
    requests, replies = process.stdin, process.stdout
    assert requests and replies

    def feed() -> None:
        with suppress(OSError), requests:
            requests.write(request)

    feeder = threading.Thread(target=feed)
    feeder.start()
    alarm = threading.Timer(deadline - time.monotonic(), process.kill) if deadline is not None else None
    if alarm:
        alarm.start()
    try:
        pending = bytearray()
        while chunk := os.read(replies.fileno(), 1 << 20):
            searched = max(0, len(pending) - len(marker))
            pending += chunk
            while (end := pending.find(marker, searched)) >= 0:
                yield bytes(pending[:end])
                del pending[: end + len(marker)]
                searched = 0
        if deadline is not None and time.monotonic() >= deadline:
            raise TimeoutError
    finally:
        if alarm:
            alarm.cancel()
        process.kill()
        feeder.join()
        replies.close()
        process.wait()
