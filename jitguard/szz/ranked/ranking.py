"""Ranked SZZ: gather candidates widely, score each, and name the likeliest."""

from collections.abc import Callable, Sequence

from jitguard.git.repository import Repository
from jitguard.szz.ranked.candidates import Candidate, Search
from jitguard.szz.ranked.features import CandidateFeatures, weigh
from jitguard.szz.texts import Blobs
from jitguard.szz.walk import BlamedLine, Suspect, Trace, Walker

Chances = Callable[[Sequence[CandidateFeatures]], Sequence[float]]
"""Gives the chance that each of one fix's candidates is its introducer."""

_KEPT = 5
_ONLY_RECENT = "is among the last commits to the project or to a fixed file"
_SHOWN_LINES = 10
_REASONS = (
    ("removed_share", 0, "wrote {:.0%} of the code that the fix removes or changes"),
    ("tokens_share", 0.3, "wrote the very tokens that the fix changes"),
    ("first_share", 0, "wrote an earlier form of a line that the fix changes"),
    ("stepped_share", 0, "moved, renamed or reformatted lines that the fix changes"),
    ("restored", 0.2, "removed lines that the fix puts back"),
    ("dropped_names", 0.1, "removed names that the fix puts back"),
    ("adjacent_share", 0.3, "wrote code right beside the lines that the fix adds"),
    ("near_share", 0.2, "wrote {:.0%} of the code close to the fix"),
    ("function_share", 0.3, "wrote {:.0%} of the fixed function"),
    ("brought_names", 0.15, "brought in names that the fix uses"),
    ("names_share", 0.3, "wrote other lines that share names with the fix"),
)


class Ranker:
    """Ranked SZZ, which scores a fix's candidates and names the likeliest."""

    def __init__(self, walker: Walker, repository: Repository, score: Chances, ignored: frozenset[str]) -> None:
        self._ignored = ignored
        self._walker = walker
        self._texts = Blobs(repository)
        self._score = score

    def trace(self, oid: str) -> Trace:
        graph = self._walker.graph
        search = Search(self._walker, self._texts, graph.mined(oid))
        rows = weigh(search, graph, self._texts, self._ignored)
        chances = dict(zip(rows, self._score(list(rows.values())), strict=True))
        ranking = [
            Suspect(commit, chances[commit], _reasons(rows[commit]), _telling_lines(search.candidates[commit]))
            for commit in sorted(chances, key=chances.__getitem__, reverse=True)[:_KEPT]
        ]
        variants = {search.fix.files[position].path: "ranked" for position in search.positions}
        return Trace(oid, ranking[0].lines if ranking else [], variants, search.bounded, sorted(search.unread), ranking)


def _reasons(row: CandidateFeatures) -> list[str]:
    reasons = [text.format(row[name]) for name, least, text in _REASONS if row[name] > least]
    if row["subject_names"] > 0.2:
        reasons.append("has a subject about the names that the fix uses")
    if row["file_turn"] == 0:
        reasons.append("was the last to change a fixed file")
    elif row["turn"] == 0:
        reasons.append("came just before the fix")
    return reasons or ["wrote lines around the fix" if row["support"] else _ONLY_RECENT]


def _telling_lines(candidate: Candidate) -> list[BlamedLine]:
    """The candidate's lines that the fix changes or, if there are none, those that tie it closest to the fix."""
    features = candidate.lines
    changed = [line for line, given in features.items() if given.keys() & {"removed", "tokens", "first"}]
    return sorted(changed or sorted(features, key=lambda line: -sum(features[line].values()))[:_SHOWN_LINES])
