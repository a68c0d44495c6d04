"""The SZZ variants of Fan et al. 2019, table 2: which lines count, and which changes to step over."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from jitguard.git.repository import Repository
from jitguard.history.records import MinedCommit, MinedFile
from jitguard.syntax.blocks import Layout
from jitguard.syntax.code import code_of_lines
from jitguard.syntax.edits import Carry, Source
from jitguard.syntax.languages import PLAIN, language_of


class Variant(NamedTuple):
    name: str
    skips_cosmetic: bool = False
    skips_merges: bool = False
    skips_refactorings: bool = False


VARIANTS = {
    "b": Variant("b"),
    "ag": Variant("ag", skips_cosmetic=True),
    "ma": Variant("ma", skips_cosmetic=True, skips_merges=True),
    "ra": Variant("ra", skips_cosmetic=True, skips_merges=True, skips_refactorings=True),
}


class Detour(NamedTuple):
    """Why a commit is not to blame for a line, and the removed lines that stand for it before."""

    reason: str
    file: int
    lines: tuple[int, ...]


def ignored_revisions(read: Callable[[str], bytes | None]) -> frozenset[str]:
    """The commits that `.git-blame-ignore-revs` lists."""
    text = (read(".git-blame-ignore-revs") or b"").decode("utf-8-sig", "replace").lower()
    return frozenset(re.findall(r"(?m)^\s*([0-9a-f]{40,64})\b", text))


class Judge:
    """Applies one variant to the lines of fixes (step 2) and of earlier commits (step 3)."""

    def __init__(self, repository: Repository, variant: Variant, ignored: frozenset[str]) -> None:
        self._repository = repository
        self._variant = variant
        self._ignored = ignored
        self._sources = lru_cache(256)(MinedFile.sources)
        self._lines = lru_cache(64)(self._read_lines)
        self._layout = lru_cache(64)(self._read_layout)

    def variant_for(self, fix: MinedCommit, position: int) -> str:
        """The variant that a file of a fix really gets."""
        language = language_of(fix.files[position].path)
        is_parsed = language is not None and language.name in ("java", "python")
        return "ma" if self._variant.skips_refactorings and not is_parsed else self._variant.name

    def buggy_lines(self, fix: MinedCommit, position: int) -> list[int]:
        """The lines, among those that a fix removes from a file, that can have held the bug."""
        file = fix.files[position]
        removed = [line for span in file.spans() for line in range(span[0], span[0] + span[1])]
        if not removed or not self._variant.skips_cosmetic:
            return removed
        lines, language = self._lines(file.old_blob), language_of(file.path) or PLAIN
        code = [
            line
            for start, count, _, _ in file.spans()
            if count
            for line, text in enumerate(code_of_lines(lines, start, start + count, language), start)
            if text.strip()
        ]
        carried = {
            source.line
            for target, other in enumerate(fix.files)
            for line, source in self._sources(other).items()
            if source.file == position and self._harmless(fix, target, line, source)
        }
        return [line for line in code if line not in carried]

    def detour(self, mined: MinedCommit, position: int, line: int) -> Detour | None:
        """The way past a commit that added a line, or None if that commit takes the blame."""
        file = mined.files[position]
        source = self._sources(file).get(line)
        if source and (reason := self._harmless(mined, position, line, source)):
            return Detour(reason, source.file, (source.line,))
        if mined.commit.oid in self._ignored:
            reason = "listed in .git-blame-ignore-revs"
        elif mined.commit.is_merge and self._variant.skips_merges:
            reason = "merge"
        else:
            return None
        if source:
            return Detour(reason, source.file, (source.line,))
        return Detour(reason, position, _counterpart(file, line))

    def _harmless(self, mined: MinedCommit, position: int, line: int, source: Source) -> str | None:
        if not self._variant.skips_cosmetic:
            return None
        file = mined.files[position]
        if source.carry is Carry.FORMAT:
            return "formatting"
        if source.carry is Carry.INDENT:
            before, after = self._layout(file.old_blob, file.path), self._layout(file.blob, file.path)
            return "formatting" if before.means_the_same(source.line, after, line) else None
        if self.variant_for(mined, position) == "ra" and source.carry is not Carry.SIMILAR:
            return "moved" if source.carry is Carry.MOVED else "renamed"
        return None

    def _read_lines(self, blob: str) -> list[bytes]:
        return (self._repository.blob(blob) or b"").split(b"\n")

    def _read_layout(self, blob: str, path: str) -> Layout:
        return Layout(self._lines(blob), language_of(path) or PLAIN)


def _counterpart(file: MinedFile, line: int) -> tuple[int, ...]:
    """The removed line at the same place in the hunk; none if the hunk only adds."""
    for old_start, old_count, new_start, new_count in file.spans():
        if new_start <= line < new_start + new_count and old_count:
            return (old_start + (line - new_start) * old_count // new_count,)
    return ()
