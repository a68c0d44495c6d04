"""Diffs of the index, of a range and of many commits, whatever the user's git settings."""

import os
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress

lazy import pygit2
lazy from pygit2.enums import DiffOption

from jitguard.git.commits import Commit, literal_paths
from jitguard.git.patch import SUBMODULE_MODE, Content, FileDiff, Hunk, blob_id, parse_diff, parse_hunks, parse_listing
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
_COMBINED = (*_LISTING, "-c", "--combined-all-paths")
_BINARY_SUFFIXES = tuple(
    ".png .jpg .jpeg .gif .ico .webp .pdf .jar .zip .gz .bz2 .xz .tgz .class .dll .exe .so .bin .ttf .woff "
    ".woff2 .eot .mo .mp3 .mp4 .wav".split()
)


def staged_diff(repository: Repository, head: str | None) -> list[FileDiff]:
    """What `git commit` would record."""
    command = ("diff-index", "--cached", "--ita-invisible-in-index", head or repository.empty_tree)
    return _diff(repository, command)


def has_unstaged_edits(repository: Repository) -> bool:
    """Whether the work tree differs from the index, counting new files that git does not ignore."""
    return bool(repository.work_tree and repository.run("status", "--porcelain", "--untracked-files=normal"))


def tree_diff(repository: Repository, old: str | None, new: str) -> list[FileDiff]:
    return _diff(repository, ("diff-tree", old or repository.empty_tree, new))


def commit_diffs(
    repository: Repository, commits: Sequence[Commit], *, paths: Sequence[str] = (), deadline: float | None = None
) -> Iterator[list[FileDiff]]:
    """The diff of each non-merge commit, perhaps only of some paths. Raises `TimeoutError` at the deadline."""

    def alone(commit: Commit) -> list[FileDiff]:
        return tree_diff(repository, commit.parent, commit.oid)

    for commit, output in _outputs(repository, (*_PATCH, "--", *literal_paths(paths)), commits, deadline):
        yield alone(commit) if output is None else _settle_binaries(repository, parse_diff(output))


def renames_in(repository: Repository, commit: Commit, *, timeout: float | None) -> dict[str, str]:
    """The old path of each file that a commit renamed, by its new path."""
    if not commit.parent:
        return {}
    output = repository.run("diff-tree", *_LISTING, "-M", "--diff-filter=R", commit.parent, commit.oid, timeout=timeout)
    return {entry.path: entry.old_path for entry in parse_listing(output)[0]}


def merge_diffs(
    repository: Repository, merges: Sequence[Commit], *, deadline: float | None = None
) -> Iterator[list[list[FileDiff]]]:
    """For each merge, the files that differ from every parent, each as one diff per parent."""
    for merge, output in _outputs(repository, (*_COMBINED, "--no-renames"), merges, deadline):
        # Looking for renames compares whole branches, and matters only to a file that some parent lacks.
        if output is None or b" 000000 " in output.replace(b":", b" "):
            ((_, output),) = _outputs(repository, (*_COMBINED, "-M"), [merge], deadline)
        if output is None:
            repository.refuse_if_partial()
            # Only identical files can be paired without reading a missing one.
            output = _run_or_explain(repository, "diff-tree", "--no-commit-id", *_COMBINED, "-M100%", merge.oid)
        yield _merged_files(repository, output)


def diff_blobs(old: bytes, new: bytes) -> list[Hunk]:
    flags = DiffOption.INDENT_HEURISTIC | DiffOption.FORCE_TEXT
    patch = pygit2.Patch.create_from(old, new, flag=flags, context_lines=0)
    return parse_hunks(patch.data.removesuffix(b"\n"))


def _diff(repository: Repository, command: tuple[str, ...]) -> list[FileDiff]:
    name, *sides = command
    try:
        return _settle_binaries(repository, parse_diff(repository.run(name, *_PATCH, *sides, "--")))
    except GitError:
        repository.refuse_if_partial()
    entries, _ = parse_listing(_run_or_explain(repository, name, *_LISTING, "--no-renames", *sides, "--"))
    needs = [
        {blob for blob, mode in ((e.blob, e.mode), (e.old_blob, e.old_mode)) if blob and mode != SUBMODULE_MODE}
        for e in entries
    ]
    present = repository.blob_sizes([blob for blobs in needs for blob in blobs]).keys()
    lost = [
        FileDiff(*entry[:4], Content.MISSING, [])
        for entry, blobs in zip(entries, needs, strict=True)
        if not blobs <= present
    ]
    excluded = [f":(top,exclude,literal){file.path}" for file in lost]
    output = _run_or_explain(repository, name, *_PATCH, *sides, "--", *excluded)
    return _settle_binaries(repository, parse_diff(output)) + lost


def _run_or_explain(repository: Repository, *arguments: str) -> bytes:
    """For a last attempt, after which only a damaged repository explains a failure."""
    try:
        return repository.run(*arguments)
    except GitError as error:
        raise GitError(error.cause, "Run `git fsck` to check the repository, or clone it again.") from None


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
            is_submodule = SUBMODULE_MODE in columns[: parents + 1]
            files.append(sides if is_submodule else [_rediff(repository, side) for side in sides])
    return files


def _outputs(
    repository: Repository, options: Sequence[str], commits: Sequence[Commit], deadline: float | None
) -> Iterator[tuple[Commit, bytes | None]]:
    """Each commit with `git diff-tree`'s output, or with None where git stopped, as at a missing object."""
    done = 0
    while done < len(commits):
        for output in _stream(repository, options, commits[done:], deadline):
            yield commits[done], output
            done += 1
        if done < len(commits):
            yield commits[done], None
            done += 1


def _stream(
    repository: Repository, options: Sequence[str], commits: Sequence[Commit], deadline: float | None
) -> Generator[bytes]:
    """Yield `git diff-tree`'s output for each commit, and end early if git does."""
    # diff-tree echoes any line that is no commit id, which marks where each commit ends.
    marker = b"end-" + os.urandom(12).hex().encode() + b"\n"
    # It cuts lines at 1,000 bytes, which an octopus's parents can pass, so it looks those up itself.
    lines = (commit.oid if commit.is_merge else " ".join((commit.oid, *commit.parents)) for commit in commits)
    request = b"".join(line.encode() + b"\n" + marker for line in lines)
    process = repository.start("diff-tree", "--stdin", "--root", "--no-commit-id", *options)
    requests, replies = process.stdin, process.stdout
    assert requests and replies

    def feed() -> None:
        with suppress(OSError), requests:
            requests.write(request)

    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    alarm = threading.Timer(deadline - time.monotonic(), process.kill) if deadline is not None else None
    if alarm:
        alarm.start()
    try:
        pending = bytearray()
        while chunk := os.read(replies.fileno(), 1 << 16):
            searched = max(0, len(pending) - len(marker))
            pending += chunk
            while (end := pending.find(marker, searched)) >= 0:
                output = bytes(memoryview(pending)[:end])
                del pending[: end + len(marker)]
                yield output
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
