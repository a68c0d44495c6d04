"""Token-level blame, as cregit gives it (Kondo et al. 2022, section 5.3): who wrote the tokens that a fix deletes?"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from jitguard.changes.records import FileRecord
from jitguard.git.diffs import diff_blobs
from jitguard.git.patch import Content
from jitguard.git.repository import Repository
from jitguard.history.mined import Mined
from jitguard.history.store import History
from jitguard.project import Project
from jitguard.syntax.code import code_of_file
from jitguard.syntax.languages import PLAIN, language_of
from jitguard.szz.graph import Graph, Question, StoredGraph
from jitguard.szz.walk import MAX_FILES

_TOKEN = re.compile(rb'"\d+"|[\w\x80-\xff]+|[-+*/%&|^<>=!]=|&&|\|\||\+\+|--|->|::|\S')

Token = tuple[int, int]
"""A line of a file, and a place among that line's tokens."""


class TokenDiff(NamedTuple):
    """The tokens that an edit deletes, and those that it keeps."""

    deleted: list[Token]
    kept: dict[Token, Token]
    """For each token on an added line that is not new, where it stood before."""


def token_introducers(mined: Mined, fixes: Iterable[str]) -> dict[str, list[str]]:
    """The commits that each fix accuses."""
    packed = mined.compute("token-blame", _blamer, sorted(fixes), depends_on=_TOKEN.pattern, stage="Blaming tokens")
    return {fix: json.loads(value) for fix, value in packed.items()}


def is_code(file: FileRecord) -> bool:
    """Whether a file counts as code. Tests count too, as all Java files do in the paper."""
    return file.content == Content.TEXT and file.kind.is_written_here and language_of(file.path) is not None


class TokenBlame:
    """Finds who wrote a token.

    Follows the line graph, and steps over each commit that rewrote a token's line but kept the token.
    """

    def __init__(self, repository: Repository, graph: Graph) -> None:
        self._repository = repository
        self._graph = graph
        self._diff = lru_cache(4096)(self._compare)
        self._lines = lru_cache(256)(self._read_lines)

    def introducers(self, fix: str) -> set[str]:
        files = self._graph.mined(fix).files
        code = [position for position, file in enumerate(files) if is_code(file) and file.deleted][:MAX_FILES]
        frontier = {(fix, position): self._diff(files[position]).deleted for position in code}
        found = set()
        while frontier:
            current, frontier = frontier, defaultdict(list)
            for (oid, position), tokens in current.items():
                (places,) = self._graph.origins([Question(oid, position, sorted({line for line, _ in tokens}))])
                writers = {key: self._writer(*key) for key in {place[:2] for place in places.values()}}
                for line, index in tokens:
                    if place := places.get(line):
                        there, kept = writers[place[:2]]
                        if earlier := kept.get((place.line, index)):
                            frontier[place.commit, there].append(earlier)
                        else:
                            found.add(place.commit)
        return found

    def _writer(self, oid: str, path: str) -> tuple[int, dict[Token, Token]]:
        for position, file in enumerate(self._graph.mined(oid).files):
            if file.path == path and file.deleted:
                return position, self._diff(file).kept
        return 0, {}

    def _compare(self, file: FileRecord) -> TokenDiff:
        spans = file.spans()
        old = self._tokens(file.old_blob, file.path, [span[:2] for span in spans])
        new = self._tokens(file.blob, file.path, [span[2:] for span in spans])
        hunks = diff_blobs(*(b"".join(text + b"\n" for text in side.values()) for side in (old, new)))
        before, after = list(old), list(new)
        deleted = [token for hunk in hunks for token in before[hunk.old_start : hunk.old_start + hunk.old_count]]
        for hunk in reversed(hunks):
            del before[hunk.old_start : hunk.old_start + hunk.old_count]
            del after[hunk.new_start : hunk.new_start + hunk.new_count]
        return TokenDiff(deleted, dict(zip(after, before, strict=True)))

    def _tokens(self, blob: str, path: str, runs: list[tuple[int, int]]) -> dict[Token, bytes]:
        lines = self._lines(blob, path) if blob and any(count for _, count in runs) else []
        return {
            (number, index): text
            for start, count in runs
            for number, line in enumerate(lines[start : start + count], start)
            for index, text in enumerate(_TOKEN.findall(line))
        }

    def _read_lines(self, blob: str, path: str) -> list[bytes]:
        text = self._repository.blob(blob) or b""
        return code_of_file(text, language_of(path, text) or PLAIN).split(b"\n")


def _blamer(project: Project, history: History) -> Callable[[str], bytes]:
    blame = TokenBlame(project.repository, StoredGraph(history))
    return lambda fix: json.dumps(sorted(blame.introducers(fix))).encode()
