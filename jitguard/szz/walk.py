"""The one walk behind every SZZ variant: from a fix's lines back to the commits that wrote them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jitguard.changes.edits import Carry
from jitguard.changes.records import CommitRecord
from jitguard.git.patch import Content
from jitguard.syntax.kinds import FileKind
from jitguard.szz.graph import Graph, Origin, Question
from jitguard.szz.restored import PUT_BACK, TOOK_OUT, Removal, Restorations
from jitguard.szz.variants import Judge

MAX_FILES = 100
MAX_LINES = 2_000
MAX_STEPS = 50
"""The work per fix is bounded: files and lines followed, and commits stepped over for each line."""
BIG_MOVE = 100
"""Lines that one commit moves. The code behind such a move is old and has many authors, who are seldom to blame."""


class Step(NamedTuple):
    """A commit that the walk stepped over, and why."""

    commit: str
    reason: str


Trail = tuple[str, int, tuple[Step, ...]]
"""A path and line before the fix, and the steps taken from there."""


class BlamedLine(NamedTuple):
    """A line of a fix, with the commit that wrote it."""

    path: str
    line: int
    """Counted from 0, in the file as it was before the fix."""
    origin: Origin
    stepped_over: tuple[Step, ...] = ()


class Suspect(NamedTuple):
    """A commit that may have introduced a fix's bug."""

    commit: str
    confidence: float
    """From ranked SZZ, the chance that this is the introducer; otherwise its share of the blamed lines."""
    reasons: list[str]
    lines: list[BlamedLine]


class Trace(NamedTuple):
    """All that the walk found for one fix."""

    fix: str
    lines: list[BlamedLine]
    variants: dict[str, str]
    """The variant that each file got, which differs from the one asked for where RA-SZZ falls back."""
    bounded: bool = False
    """Whether a bound cut the walk short."""
    unread: Sequence[str] = ()
    """Fixed files with a version that is missing or too large, so that some lines have no known origin."""
    ranking: Sequence[Suspect] = ()
    """From ranked SZZ alone, likeliest first. `lines` are then those of the first."""
    outranked: frozenset[str] = frozenset()
    """Authors of lines that a big move carried, who are not accused because a later author of that code is."""

    def suspects(self) -> list[Suspect]:
        """The ranking or, from a classic variant, the authors of the lines, those with most lines first."""
        if self.ranking:
            return list(self.ranking)
        by_commit: dict[str, list[BlamedLine]] = defaultdict(list)
        for line in self.lines:
            if line.origin.commit not in self.outranked:
                by_commit[line.origin.commit].append(line)
        total = len({(line.path, line.line) for line in self.lines})
        suspects = []
        for oid, lines in sorted(by_commit.items(), key=lambda item: -len(item[1])):
            part = (
                "the line" if total == 1 else f"{len({(line.path, line.line) for line in lines})} of the {total} lines"
            )
            reason = f"wrote {part} that the fix removes or changes"
            suspects.append(Suspect(oid, len(lines) / len(self.lines), [reason], lines))
        return suspects


class Walker:
    """Follows the lines of fixes back to the commits that wrote them."""

    def __init__(self, graph: Graph, judge: Judge, restorations: Restorations | None = None) -> None:
        """With `restorations`, the walk steps through reverts and reapplications."""
        self._restorations = restorations
        self.graph = graph
        self.judge = judge
        self._big_moves: dict[Step, bool] = {}

    def trace(self, oid: str) -> Trace:
        fix = self.graph.mined(oid)
        positions = self.fixed_files(fix)
        bounded = len(positions) > MAX_FILES
        allowance = MAX_LINES
        suspects = {}
        for position in positions[:MAX_FILES]:
            lines = self.judge.buggy_lines(fix, position)
            suspects[position] = lines[:allowance]
            bounded |= len(lines) > allowance
            allowance -= len(suspects[position])
        unread = {file.old_path for file in fix.files if file.content in (Content.MISSING, Content.TOO_LARGE)}
        blamed = self.follow(fix, suspects, unread)
        bounded |= any(len(line.stepped_over) >= MAX_STEPS for line in blamed)
        variants = {fix.files[position].path: self.judge.variant_for(fix, position) for position in suspects}
        return Trace(oid, blamed, variants, bounded, sorted(unread), outranked=self._outranked(blamed))

    def fixed_files(self, fix: CommitRecord) -> list[int]:
        """The positions of a fix's source files or, if it has none, of all its text files."""
        text = [position for position, file in enumerate(fix.files) if file.content == Content.TEXT]
        source = [position for position in text if fix.files[position].kind is FileKind.SOURCE]
        return [position for position in source or text if fix.files[position].old_blob]

    def follow(
        self, fix: CommitRecord, suspects: Mapping[int, Sequence[int]], unread: set[str] | None = None
    ) -> list[BlamedLine]:
        """Blame any lines of the files before a fix, given by file position. Files that lose a line join `unread`."""
        frontier: dict[tuple[str, int], list[tuple[int, Trail]]] = {
            (fix.commit.oid, position): [(line, (fix.files[position].old_path, line, ())) for line in lines]
            for position, lines in suspects.items()
            if lines
        }
        blamed = []
        while frontier:
            current, frontier = frontier, defaultdict(list)
            questions = [Question(*file, sorted({line for line, _ in trails})) for file, trails in current.items()]
            for trails, places in zip(current.values(), self.graph.origins(questions), strict=True):
                for line, (path, fixed_line, steps) in trails:
                    if (place := places.get(line)) is None:
                        if unread is not None:
                            unread.add(path)
                        continue
                    mined = self.graph.mined(place.commit)
                    there = position_of(mined, place.path)
                    may_go_on = there is not None and len(steps) < MAX_STEPS
                    detour = self.judge.detour(mined, there or 0, place.line) if may_go_on else None
                    if detour:
                        step = Step(place.commit, detour.reason)
                        if detour.is_refactoring and step not in self._big_moves:
                            self._big_moves[step] = _moved_lines(mined) >= BIG_MOVE
                        trail = (path, fixed_line, (*steps, step))
                        frontier[place.commit, detour.file] += [(earlier, trail) for earlier in detour.lines]
                    elif may_go_on and (removal := self._removal(place, there or 0)):
                        steps_back = (*steps, Step(place.commit, PUT_BACK), Step(removal.commit, TOOK_OUT))
                        frontier[removal.commit, removal.position].append(
                            (removal.line, (path, fixed_line, steps_back))
                        )
                    else:
                        blamed.append(BlamedLine(path, fixed_line, place, steps))
        return sorted(set(blamed))

    def _outranked(self, blamed: Sequence[BlamedLine]) -> frozenset[str]:
        """A big move stands for one author: the mover if it wrote a blamed line, or else the latest before it."""
        accused: set[str] = set()
        behind: dict[str, set[str]] = defaultdict(set)
        for line in blamed:
            move = next((step.commit for step in line.stepped_over if self._big_moves.get(step)), None)
            (behind[move] if move else accused).add(line.origin.commit)
        latest = {
            max(authors, key=lambda oid: (self.graph.mined(oid).commit.commit_time, oid))
            for move, authors in behind.items()
            if move not in accused
        }
        return frozenset().union(*behind.values()) - accused - latest

    def _removal(self, place: Origin, position: int) -> Removal | None:
        return self._restorations.removal(place.commit, position, place.line) if self._restorations else None


def _moved_lines(mined: CommitRecord) -> int:
    return sum(run.length for file in mined.files for run in file.carried_runs() if run.carry == Carry.MOVED)


def position_of(mined: CommitRecord, path: str) -> int | None:
    return next((position for position, file in enumerate(mined.files) if file.path == path), None)
