"""The commits that ranked SZZ weighs for a fix, each with the features that lead to it."""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import nlargest

from jitguard.changes.records import CommitRecord
from jitguard.git.repository import encode
from jitguard.szz.graph import Origin
from jitguard.szz.ranked.lines import MAX_HUNKS, FixedFile, LineFeatures
from jitguard.szz.restored import PUT_BACK, TOOK_OUT
from jitguard.szz.texts import Blobs, likeness, tokens_in, words_in
from jitguard.szz.walk import MAX_STEPS, BlamedLine, Step, Walker, position_of

TRAIL_CLUES = (
    "stepped",  # reformatted, moved or renamed a removed line
    "stepped_near",
    "tokens",  # wrote the very tokens that the fix changes
    "first",  # wrote an earlier form of a removed line
)
FILE_CHANGES = 15
"""How many of each fixed file's latest changes are candidates, whether or not a line of theirs is left."""
LATEST_COMMITS = 60

_MAX_FILES = 10
_ALWAYS_WEIGHED = 5
_MAX_REMOVED = 300
_MAX_LINES = 1_200
_MAX_EDITED_LINES = 20
_EDIT_DEPTH = 3
_SAME_LINE = 0.5


@dataclass
class Candidate:
    features: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    peaks: dict[str, float] = field(default_factory=dict)
    """Each feature's greatest weight on one line."""
    kindred: int = 0
    """The words that its subject shares with the fix's names, and 1 more if it has the fix's author."""
    lines: dict[BlamedLine, dict[str, float]] = field(default_factory=dict)
    file_turn: int = FILE_CHANGES
    """0 if it was the last to change a fixed file, 1 if the last but one, and so on."""
    turn: int = LATEST_COMMITS
    """0 for the fix's parent, 1 for its grandparent, and so on."""


class Search:
    """The candidates for one fix. It reads the fix's diff, never its message."""

    def __init__(self, walker: Walker, texts: Blobs, fix: CommitRecord) -> None:
        self._walker, self._texts, self.fix = walker, texts, fix
        self.candidates: dict[str, Candidate] = defaultdict(Candidate)
        positions = walker.fixed_files(fix)
        self.positions = sorted(nlargest(_MAX_FILES, positions, key=lambda n: fix.files[n].deleted))
        self.bounded = len(positions) > _MAX_FILES
        self._files = {fix.files[n].old_path: FixedFile(fix.files[n], texts) for n in self.positions}
        self.unread: set[str] = set()
        self.restorers: set[str] = set()
        """Reverts and reapplications that only took lines out and put them back."""
        self._blame_clues()
        self.rarity = {name: rare for file in self._files.values() for name, rare in file.rarity.items()}
        self.place_words = {
            word for path, file in self._files.items() for word in file.place_words() | words_in(encode(path))
        }
        self._add_latest()

    def _blame_clues(self) -> None:
        features: dict[str, LineFeatures] = {}
        suspects = {}
        for position in self.positions:
            file = self.fix.files[position]
            buggy = self._walker.judge.buggy_lines(self.fix, position)
            allowance = _MAX_LINES // len(self.positions)
            self.bounded |= len(buggy) > min(_MAX_REMOVED, allowance) or len(file.spans()) > MAX_HUNKS
            found = features[file.old_path] = self._files[file.old_path].features(buggy[:_MAX_REMOVED])
            weights = {line: sum(given.values()) for line, given in found.items()}
            suspects[position] = nlargest(allowance, weights, key=weights.__getitem__)
        removed = []
        for line in self._walker.follow(self.fix, suspects, self.unread):
            self.bounded |= len(line.stepped_over) >= MAX_STEPS
            given = features[line.path][line.line]
            self._credit(line, given)
            for step in line.stepped_over:
                if step.reason in (PUT_BACK, TOOK_OUT):
                    self.restorers.add(step.commit)
                elif given.get("disturbed") or given.get("near", 0) > 0.3:
                    self.candidates[step.commit].features["stepped"] += given.get("removed", 0)
                    self.candidates[step.commit].features["stepped_near"] += given.get("near", 0)
            if given.get("removed") == 1:
                removed.append(line)
        self._follow_edits(nlargest(_MAX_EDITED_LINES, removed, key=lambda n: features[n.path][n.line].get("hunks", 0)))

    def _credit(self, line: BlamedLine, given: dict[str, float]) -> None:
        candidate = self.candidates[line.origin.commit]
        candidate.lines[line] = {**candidate.lines.get(line, {}), **given}
        for feature, weight in given.items():
            candidate.features[feature] += weight
            candidate.peaks[feature] = max(weight, candidate.peaks.get(feature, 0.0))

    def _follow_edits(self, lines: list[BlamedLine]) -> None:
        """Go on past the commits that edited a removed line but left what the fix changes in it."""
        for depth in range(_EDIT_DEPTH + 1):
            onward: dict[tuple[str, int], dict[int, BlamedLine]] = defaultdict(dict)
            for line in lines:
                changed = self._files[line.path].changed_tokens(line.line)
                earlier = self._earlier_form(line.origin) if depth < _EDIT_DEPTH else None
                if earlier and changed <= earlier[2]:
                    onward[line.origin.commit, earlier[0]][earlier[1]] = line
                else:
                    self._credit(line, {"tokens": 1.0})
            lines = []
            for (oid, position), edited in onward.items():
                for found in self._walker.follow(self._walker.graph.mined(oid), {position: list(edited)}):
                    later = edited[found.line]
                    steps = (*later.stepped_over, Step(oid, "edited another part of the line"), *found.stepped_over)
                    lines.append(later._replace(origin=found.origin, stepped_over=steps))
                    self._credit(lines[-1], {"first": 1.0})

    def _earlier_form(self, place: Origin) -> tuple[int, int, set[bytes]] | None:
        """The file position, line and tokens of the line that a commit rewrote into this one."""
        mined = self._walker.graph.mined(place.commit)
        if (position := position_of(mined, place.path)) is None:
            return None
        file = mined.files[position]
        for start, count, new_start, new_count in file.spans():
            if count and new_start <= place.line < new_start + new_count:
                tokens = tokens_in(b"".join(self._texts.lines(file.blob)[place.line : place.line + 1]))
                first = start + max(0, min(place.line - new_start, count) - 50)
                old = self._texts.lines(file.old_blob)[first : min(first + 100, start + count)]
                forms = [(position, line, tokens_in(text)) for line, text in enumerate(old, first)]
                best = max(forms, key=lambda form: likeness(tokens, form[2]), default=None)
                return best if best and likeness(tokens, best[2]) >= _SAME_LINE else None
        return None

    def _add_latest(self) -> None:
        """A commit that only removed code, or broke this file from another, has no line here to blame."""
        graph, commit = self._walker.graph, self.fix.commit
        for oids in graph.changes(commit.oid, self.positions, FILE_CHANGES):
            for turn, oid in enumerate(oids):
                self.candidates[oid].file_turn = min(turn, self.candidates[oid].file_turn)
        words = words_in(b" ".join(self.rarity))
        for turn, earlier in enumerate(graph.before(commit.oid, LATEST_COMMITS)):
            kindred = len(words & words_in(encode(earlier.subject))) + (earlier.author.name == commit.author.name)
            if not earlier.is_merge and (turn < _ALWAYS_WEIGHED or kindred > 1 or earlier.oid in self.candidates):
                self.candidates[earlier.oid].turn, self.candidates[earlier.oid].kindred = turn, kindred
