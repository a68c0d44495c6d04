"""The SZZ variants of Fan et al. 2019, table 2: which lines count, and which changes to step over."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from jitguard.changes.edits import CarriedFrom, Carry
from jitguard.changes.features import EDIT_FEATURES
from jitguard.changes.records import CommitRecord, FileRecord
from jitguard.git.repository import Repository
from jitguard.settings import PAPER_VARIANTS
from jitguard.syntax.blocks import Layout
from jitguard.syntax.code import SPACES, Code
from jitguard.syntax.definitions.grammars import has_grammar, may_have_grammar
from jitguard.syntax.definitions.versions import is_readable
from jitguard.szz.hints import Hints
from jitguard.szz.refactorings.refactored import Refactored

_MOST_JOINED = 20
_SMALL_MOVE = 10


class Variant(NamedTuple):
    """One SZZ variant, by the kinds of change that it steps over."""

    name: str
    skips_cosmetic: bool = False
    skips_merges: bool = False
    skips_refactorings: bool = False


VARIANTS = {
    name: Variant(name, skips_cosmetic=rank >= 1, skips_merges=rank >= 2, skips_refactorings=rank >= 3)
    for rank, name in enumerate(PAPER_VARIANTS)
}


class Detour(NamedTuple):
    """Why a commit is not to blame for a line, and the removed lines that stand for it before."""

    reason: str
    file: int
    lines: tuple[int, ...]
    is_refactoring: bool = False


def ignored_revisions(read: Callable[[str], bytes | None]) -> frozenset[str]:
    """The commits that `.git-blame-ignore-revs` lists."""
    text = (read(".git-blame-ignore-revs") or b"").decode("utf-8-sig", "replace").lower()
    return frozenset(re.findall(r"(?m)^\s*([0-9a-f]{40,64})\b", text))


class Judge:
    """Applies one variant to the lines of fixes (step 2) and of earlier commits (step 3)."""

    def __init__(self, repository: Repository, variant: Variant, ignored: frozenset[str]) -> None:
        self._variant = variant
        self._ignored = ignored
        self._hints = lru_cache(256)(Hints)
        self._text = lru_cache(32)(lambda blob: (blob and repository.blob(blob)) or b"")
        self._read = lru_cache(8)(lambda blob, path: Code.of(path, self._text(blob)))
        self._layout = lru_cache(8)(lambda blob, path: Layout(self._read(blob, path)))
        self._refactored = Refactored(self._text, self._hints)
        self._fix = ""
        self._only_moves = False
        self._carriers: dict[int, list[tuple[int, int, int]]] = {}

    def variant_for(self, fix: CommitRecord, position: int) -> str:
        """The variant that a file of a fix really gets. Asked after the walk, it knows what failed to parse."""
        file = fix.files[position]
        if not self._variant.skips_refactorings:
            return self._variant.name
        has_failed = fix.commit.oid == self._fix and not self._refactored.unparsed.isdisjoint(
            (file.path, file.old_path)
        )
        if has_failed or not file.kind.is_written_here or not may_have_grammar(file.path):
            return "ma"
        is_known = not file.deleted and has_grammar(file.path)
        return self._variant.name if is_known or is_readable(file.path, self._text(file.old_blob)) else "ma"

    def buggy_lines(self, fix: CommitRecord, position: int) -> list[int]:
        """The lines, among those that a fix removes from a file, that can have held the bug."""
        if fix.commit.oid != self._fix:
            self._fix = fix.commit.oid
            self._carriers = _carriers(fix)
            self._only_moves = _only_moves(fix)
            self._refactored.start(fix.commit.oid)
        file = fix.files[position]
        removed = [range(span.old_start, span.old_start + span.old_count) for span in file.spans() if span.old_count]
        if not removed or not self._variant.skips_cosmetic:
            return [line for lines in removed for line in lines]
        suspects = {
            line
            for lines in removed
            for line, code in enumerate(self._code(file.old_blob, file.path, lines), lines.start)
            if code.strip()
        }
        for target, line, old_line in self._carriers.get(position, ()):
            if old_line in suspects:
                detour = self._harmless(fix, target, line, refactorings=not self._only_moves)
                suspects.difference_update(detour.lines if detour and detour.file == position else ())
        return sorted(suspects)

    def detour(self, mined: CommitRecord, position: int, line: int) -> Detour | None:
        """The way past a commit that added a line, or None if that commit takes the blame."""
        if harmless := self._harmless(mined, position, line):
            return harmless
        if mined.commit.oid in self._ignored:
            reason = "listed in .git-blame-ignore-revs"
        elif mined.commit.is_merge and self._variant.skips_merges:
            reason = "merge"
        else:
            return None
        file = mined.files[position]
        if source := self._hints(file).get(line):
            return Detour(reason, source.file, (source.line,))
        return Detour(reason, position, _counterpart(file, line))

    def _harmless(self, mined: CommitRecord, position: int, line: int, *, refactorings: bool = True) -> Detour | None:
        if not self._variant.skips_cosmetic:
            return None
        file = mined.files[position]
        source = self._hints(file).get(line)
        if source and (
            source.carry is Carry.FORMAT or (source.carry is Carry.INDENT and self._keeps_meaning(file, line, source))
        ):
            return Detour("formatting", source.file, self._joined(file, line, source))
        carried = refactorings and self._variant.skips_refactorings and self._refactored.source(mined, position, line)
        return Detour(*carried, is_refactoring=True) if carried else None

    def _keeps_meaning(self, file: FileRecord, line: int, source: CarriedFrom) -> bool:
        before, after = (self._layout(blob, file.path) for blob in (file.old_blob, file.blob))
        return before.means_the_same(source.line, after, line)

    def _joined(self, file: FileRecord, line: int, source: CarriedFrom) -> tuple[int, ...]:
        """The old lines that a reformatted line holds. Mining notes only the first."""
        following = self._hints(file).get(line + 1)
        end = _end_of_removal(file, source.line) if not following or following.line > source.line + 1 else 0
        if end <= source.line + 1:
            return (source.line,)
        candidates = range(source.line, min(end, source.line + _MOST_JOINED))
        whole, *parts = (
            code.translate(None, SPACES + b",\\")
            for blob, lines in ((file.blob, range(line, line + 1)), (file.old_blob, candidates))
            for code in self._code(blob, file.path, lines)
        )
        joined = takewhile(lambda pair: whole.startswith(pair[1]), zip(candidates, accumulate(parts), strict=False))
        return tuple(old_line for old_line, _ in joined if parts[old_line - source.line]) or (source.line,)

    def _code(self, blob: str, path: str, lines: range) -> list[bytes]:
        return self._read(blob, path).lines(lines.start, lines.stop)


def _carriers(fix: CommitRecord) -> dict[int, list[tuple[int, int, int]]]:
    """By the position of a file: the file and line to which each of its removed lines may have gone, and that line."""
    carriers: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for target, file in enumerate(fix.files):
        for run in file.carried_runs():
            carriers[run.file] += [(target, run.start + n, run.old_start + n) for n in range(run.length)]
    return carriers


def _only_moves(fix: CommitRecord) -> bool:
    """Where a fix does nothing but move a little code, the code's place was the bug."""
    features = [dict(zip(EDIT_FEATURES, file.features(), strict=True)) for file in fix.files if file.packed_features]
    edited = sum(counts["new_lines"] + counts["dropped_lines"] for counts in features)
    return not edited and 0 < sum(counts["moved_lines"] for counts in features) <= _SMALL_MOVE


def _end_of_removal(file: FileRecord, old_line: int) -> int:
    ends = (span.old_start + span.old_count for span in file.spans())
    return next((end for end in ends if old_line < end), 0)


def _counterpart(file: FileRecord, line: int) -> tuple[int, ...]:
    """The removed line at the same place in the hunk; none if the hunk only adds."""
    for old_start, old_count, new_start, new_count in file.spans():
        if new_start <= line < new_start + new_count and old_count:
            return (old_start + (line - new_start) * old_count // new_count,)
    return ()
