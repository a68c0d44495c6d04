"""Listing, in the background, all the files of the commits that changed some paths."""

from collections.abc import Sequence

from jitguard.git.commits import literal_paths
from jitguard.git.repository import Repository, decode
from jitguard.git.search import Query

# The second line overrules settings that would change the output.
_LOG = (
    "log --no-merges --full-diff --name-only -z --format=%x00%x00 "
    "--root --no-renames --no-follow --no-relative --no-show-signature --no-notes --no-color"
)


def log_paths(repository: Repository, tip: str, paths: Sequence[str], most_commits: int) -> Query:
    return Query(repository, *_LOG.split(), f"--max-count={most_commits}", tip, "--", *literal_paths(paths))


def parse_paths(output: bytes) -> list[list[str]]:
    """The paths of each commit, newest first."""
    return [listing.strip("\0").split("\0") for listing in decode(output).split("\0\0\0\n")[1:]]
