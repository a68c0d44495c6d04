"""The numbers by which ranked SZZ compares candidates: shares and ranks, which mean the same in any project."""

from math import exp, log1p

from jitguard.szz.graph import Graph
from jitguard.szz.ranked.candidates import TRAIL_CLUES, Candidate, Search
from jitguard.szz.ranked.comparison import Comparison
from jitguard.szz.ranked.lines import SUSPECT_FEATURES
from jitguard.szz.ranked.relations import relations
from jitguard.szz.texts import Blobs

CandidateFeatures = dict[str, float]

_LINE_CLUES = (*SUSPECT_FEATURES, *TRAIL_CLUES)
_OVERLAPS = ("shared_names", "shared_changes", "shared_words", "subject", "message")
_COMPARED = (
    *("brought_names", "coined_names", "dropped_names", "used_names", "subject_names", "focus", "file_overlap"),
    *(name + measure for name in _OVERLAPS for measure in ("", "_density")),
)
_NEWEST_AMONG = ("removed", "tokens", "near", "function", "names", "local_names")
_MAX_CANDIDATES = 40
_SUPPORT = {"hunks": 2, "tokens": 2, "adjacent": 1, "near": 1, "function": 0.5, "names": 1, "local_names": 1}


def weigh(search: Search, graph: Graph, texts: Blobs, ignored: frozenset[str]) -> dict[str, CandidateFeatures]:
    """The features of each of the most promising candidates, without merges and the `ignored` commits."""
    if not search.fix.files or not search.candidates:
        return {}
    rows = _shares(search.candidates)
    _add_lead(rows, "support")

    def promise(oid: str) -> tuple[float, str]:
        candidate = search.candidates[oid]
        recency = 0.1 / (1 + min(candidate.file_turn, candidate.turn)) + 0.03 * candidate.kindred
        return -rows[oid]["support"] - recency, oid

    rows = {oid: rows[oid] for oid in sorted(rows, key=promise)[:_MAX_CANDIDATES]}
    # The parent's date, since a fix that was rebased or picked has any date at all.
    comparison = Comparison(search, texts, graph.mined(search.fix.commit.parents[0]).commit.commit_time)
    records = [graph.mined(oid) for oid in rows]
    compared = comparison.rows([(mined, search.candidates[mined.commit.oid]) for mined in records])
    related = relations([mined.commit for mined in records], search.fix.commit.author.name, texts)
    for row, with_fix, with_others in zip(rows.values(), compared, related, strict=True):
        row |= with_fix | with_others
    for name in _COMPARED:
        _add_lead(rows, name)
    for row in rows.values():
        newer = [other for other in rows.values() if other["age"] < row["age"]]
        row |= {f"newer_{feature}": sum(other[f"{feature}_share"] for other in newer) for feature in _NEWEST_AMONG}
        row["newer_support"] = sum(other["support"] for other in newer)
        row["newer"] = log1p(len(newer))
        row["rivals"] = sum(other["removed_share"] > 0 for other in rows.values())
    _add_contrasts(rows)
    # A reapplication's diff is as like the fix's as the original's is, and it is newer.
    cleared = ignored | {oid for oid in search.restorers & rows.keys() if not search.candidates[oid].lines}
    cleared |= {mined.commit.oid for mined in records if mined.commit.is_merge}
    return {oid: row for oid, row in rows.items() if oid not in cleared}


def _add_contrasts(rows: dict[str, CandidateFeatures]) -> None:
    """Old and large are relative: compare each candidate with the typical author of the code around the fix."""
    for name in ("age", "size", "size_here"):
        typical = sum(row[name] * row["support"] for row in rows.values())
        for row in rows.values():
            row[f"contrast_{name}"] = 1 / (1 + exp((typical - row[name]) / 2))
            if name == "age":
                row["typical_age"] = typical


def _shares(candidates: dict[str, Candidate]) -> dict[str, CandidateFeatures]:
    rows: dict[str, CandidateFeatures] = {oid: {} for oid in candidates}
    for feature in _LINE_CLUES:
        weights = [candidate.features.get(feature, 0.0) for candidate in candidates.values()]
        total, most = sum(weights) or 1, max(weights, default=0) or 1
        for row, weight in zip(rows.values(), weights, strict=True):
            row[f"{feature}_share"], row[f"{feature}_lead"] = weight / total, weight / most
        peaks = [candidate.peaks.get(feature, 0.0) for candidate in candidates.values()]
        most = max(peaks, default=0) or 1
        for row, peak in zip(rows.values(), peaks, strict=True):
            row[f"{feature}_peak"] = peak / most
    support = [sum(row[f"{feature}_share"] * weight for feature, weight in _SUPPORT.items()) for row in rows.values()]
    total = sum(support) or 1
    for row, weight in zip(rows.values(), support, strict=True):
        row["support"] = weight / total
    return rows


def _add_lead(rows: dict[str, CandidateFeatures], name: str) -> None:
    most = max((row[name] for row in rows.values()), default=0) or 1
    for row in rows.values():
        row[f"{name}_lead"] = row[name] / most
