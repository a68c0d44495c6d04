"""What a candidate's own diff and message have in common with a fix."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from math import log1p, sqrt

from jitguard.changes.records import CommitRecord, FileRecord
from jitguard.git.patch import Content
from jitguard.szz.ranked.candidates import Candidate, Search
from jitguard.szz.texts import Blobs, Wording, likeness, words_in

_MAX_READ_FILES = 4
_SAYS_FIX = re.compile(r"(?i)\b(?:fix|bug|avoid|correct|prevent|handle)")
_SAYS_TIDY = re.compile(
    r"(?i)\b(?:renam|mov(?:e|ing)|clean|style|format|typo|spell|whitesp|indent|cosmetic|lint|comment|warning)"
)
_SAYS_FEATURE = re.compile(r"(?i)\b(?:add|support|implement|introduc|new\b|allow|enabl|initial)")


def readable(files: Sequence[FileRecord]) -> list[FileRecord]:
    return [f for f in files if f.content == Content.TEXT and f.kind.is_written_here][:_MAX_READ_FILES]


class Comparison:
    """Compares each candidate's own diff and message with a fix."""

    def __init__(self, search: Search, texts: Blobs, time: int) -> None:
        """`time` is when the code that the fix starts from was committed."""
        self._texts, self._time = texts, time
        self._author = search.fix.commit.author.name.lower()
        files = search.fix.files
        fixed = [files[position] for position in search.positions]
        self._wording = Wording.joined(map(texts.wording, fixed))
        others = Wording.joined(map(texts.wording, readable([f for f in files if f not in fixed])))
        self._rarity = search.rarity
        changed = self._wording.added_names ^ self._wording.removed_names
        self._changed = {name: rare for name, rare in self._rarity.items() if name in changed}
        self._name_words = {word: rare for name, rare in sorted(self._rarity.items()) for word in words_in(name)}
        self._words = dict.fromkeys(sorted(others.words | search.place_words), 0.5)
        self._words |= dict.fromkeys(sorted(self._wording.words), 1.0)
        self._paths = {file.old_path for file in files}
        self._fixed_paths = {file.old_path for file in fixed}
        self._shape = {
            "fix_removes": log1p(sum(file.deleted for file in fixed)),
            "fix_adds": log1p(sum(file.added for file in fixed)),
        }

    def rows(self, candidates: Sequence[tuple[CommitRecord, Candidate]]) -> list[dict[str, float]]:
        wordings = [self._own_wording(*candidate) for candidate in candidates]
        rows = [self._row(*candidate, own) for candidate, own in zip(candidates, wordings, strict=True)]
        commits = [mined.commit for mined, _ in candidates]
        distinctive = {
            "shared_names": (self._rarity, [own.added_names | own.removed_names for own in wordings]),
            "shared_changes": (self._changed, [own.added_names ^ own.removed_names for own in wordings]),
            "shared_words": (self._words, [own.words for own in wordings]),
            "subject": (self._words, [words_in(commit.subject.encode()) for commit in commits]),
            "message": (self._words, [self._texts.message_words(commit.oid) for commit in commits]),
        }
        for name, (weights, documents) in distinctive.items():
            for row, document, overlap in zip(rows, documents, _rare_overlaps(weights, documents), strict=True):
                row[name], row[f"{name}_density"] = overlap, overlap / sqrt(10 + len(document))
        return rows

    def _shared(self, mined: CommitRecord, candidate: Candidate) -> list[FileRecord]:
        paths = self._fixed_paths | {line.origin.path for line in candidate.lines}
        return [file for file in mined.files if file.path in paths]

    def _own_wording(self, mined: CommitRecord, candidate: Candidate) -> Wording:
        return Wording.joined(map(self._texts.wording, readable(self._shared(mined, candidate) or mined.files)))

    def _row(self, mined: CommitRecord, candidate: Candidate, own: Wording) -> dict[str, float]:
        commit, files, _ = mined
        shared = self._shared(mined, candidate)
        added, deleted = sum(file.added for file in files), sum(file.deleted for file in files)
        touched = {file.path for file in files}
        wording = self._wording
        return self._shape | {
            "brought_names": _weight_of(own.added_names - own.removed_names, self._rarity),
            "coined_names": _weight_of(own.coined_names, self._rarity),
            "dropped_names": _weight_of((own.removed_names - own.added_names) & wording.added_names, self._rarity),
            "used_names": _weight_of(own.added_names | own.removed_names, self._rarity),
            "subject_names": _weight_of(words_in(commit.subject.encode()), self._name_words),
            "restored": _part_of(wording.added_lines, own.removed_lines),
            "undone": _part_of(wording.removed_lines, own.added_lines),
            "same_place": _part_of(wording.context, own.context | own.added_lines),
            "cut_here": _part_of(wording.context, own.context_of_cuts),
            "focus": min(1, len(candidate.lines) / (3 + sum(file.added for file in shared))),
            "file_overlap": likeness(touched, self._paths),
            "fix_files": min(1, len(shared) / max(1, len(self._fixed_paths))),
            "other_files": _part_of(self._paths - self._fixed_paths, touched),
            "own_files": len(shared) / max(1, len(files)),
            "created": any(not file.old_blob for file in shared),
            "size": log1p(added + deleted),
            "size_here": log1p(sum(file.added + file.deleted for file in shared)),
            "files": log1p(len(files)),
            "growth": added / max(1, added + deleted),
            "same_author": commit.author.name.lower() == self._author,
            "says_fix": bool(_SAYS_FIX.search(commit.subject)),
            "says_tidy": bool(_SAYS_TIDY.search(commit.subject)),
            "says_feature": bool(_SAYS_FEATURE.search(commit.subject)),
            "age": log1p(max(0, self._time - commit.commit_time) / 86_400),
            "file_turn": log1p(candidate.file_turn),
            "turn": log1p(candidate.turn),
        }


def _rare_overlaps(weights: Mapping[bytes, float], documents: Sequence[Set[bytes]]) -> list[float]:
    """The share of `weights` that each document holds, a member counting less the more documents hold it."""
    held = [sorted(weights.keys() & document) for document in documents]
    holders = Counter(member for members in held for member in members)
    total = sum(weights.values()) or 1
    return [sum(weights[member] / holders[member] for member in members) / total for members in held]


def _weight_of(members: Set[bytes], weights: Mapping[bytes, float]) -> float:
    return sum(weight for member, weight in weights.items() if member in members) / (sum(weights.values()) or 1)


def _part_of(whole: Set[object], other: Set[object]) -> float:
    return len(whole & other) / len(whole) if whole else 0.0
