"""RA-SZZ's question: did a refactoring put this line here?

Mining's hints and a look at the text say whether one is possible, and which functions could show it.
Only those are parsed.
"""

import gc
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from jitguard.changes.edits import CarriedFrom, Carry
from jitguard.changes.records import CommitRecord, FileRecord, unpack_rows
from jitguard.syntax.code import WORD
from jitguard.syntax.definitions.grammars import may_have_grammar
from jitguard.syntax.definitions.outline import Outline
from jitguard.syntax.definitions.versions import Version, is_readable
from jitguard.syntax.imports import imports_of
from jitguard.szz.hints import Hints
from jitguard.szz.refactorings.focus import Focus, Pair, declarations, is_moved_block, is_new_function, place_of
from jitguard.szz.refactorings.mapping import Carried, LineMapping

MAX_LOOKS = 60
"""Excerpts parsed and compared for one fix. Those within the fix itself get a third."""
_LONG_EXCERPT = 200
_LONGEST_EXCERPT = 600
"""Lines that it is worth parsing to explain a few that moved to another file, and within one file."""
_BLOCKS_NAMED = 8
_FIXES_NAMED = 10
"""A block that plainly moved needs the parser only for the refactoring's name, which a long run never shows."""
_SMALL_HELPER = 20
_COLLECT_EVERY_BYTES = 8_000_000
_FILES_SEARCHED = 10
_FILES_PARSED = 2
"""In search of the declaration that a renamed use refers to."""

_Excerpt = tuple[int, FileRecord, Focus]


class Refactored:
    """Answers RA-SZZ's question: did a refactoring put this line here?"""

    def __init__(self, read: Callable[[str], bytes], hints: Callable[[FileRecord], Hints]) -> None:
        self._read = read
        self._hints = hints
        self._pair = lru_cache(32)(self._read_pair)
        self._mapping = lru_cache(48)(self._parse)
        self._outline = lru_cache(48)(Outline)
        self._declarations = lru_cache(1024)(self._find_declarations)
        self.unparsed: set[str] = set()
        """The paths of files that the current fix needed, but that were unfit to parse or past its bound."""
        self._fix = ""
        self._fixes = 0
        self._uncollected = 0
        self._named: set[tuple[_Excerpt, ...]] = set()
        self._looks: set[tuple[_Excerpt, ...]] = set()

    def start(self, fix: str) -> None:
        """Begin the allowance, and the record of failures, of another fix."""
        self._fix = fix
        self._fixes += 1
        self._looks.clear()
        self.unparsed.clear()
        if self._uncollected > _COLLECT_EVERY_BYTES:
            # Outlines are cycles of few objects that hold large trees, which the collector's counts never notice.
            gc.collect()
            self._uncollected = 0

    def source(self, mined: CommitRecord, position: int, line: int) -> Carried | None:
        """The old lines that an added line carries, if a refactoring is all that happened to it."""
        file = mined.files[position]
        if not file.packed_features or not may_have_grammar(file.path):
            return None
        hint = self._hints(file).get(line)
        if hint and hint.carry < Carry.MOVED:
            return None
        near = hint or self._hints(file).near(line)
        if near is None and not _is_in_new_block(file, line):
            return None
        if (pair := self._pair(position, file)) is None:
            self.unparsed.add(file.path)
            return None
        if near is None:
            if (origin := pair.likely_origin(line)) is None:
                return None
            near = CarriedFrom(Carry.MOVED, position, origin)
        if near.carry is Carry.MOVED:
            return self._moved(mined, position, line, near)
        return self._renamed(mined, position, line, near, is_exact=hint is not None)

    def _moved(self, mined: CommitRecord, position: int, line: int, hint: CarriedFrom) -> Carried | None:
        target, origin = (self._pair(other, mined.files[other]) for other in (position, hint.file))
        if (
            not target
            or not origin
            or not (is_new_function(target.new, line) or is_new_function(origin.old, hint.line))
        ):
            return None
        if imports_of(target.new.language).starts(target.new.lines[line]):
            return None
        hints = self._hints(mined.files[position])
        is_exact = hints.get(line) is not None
        is_block = is_exact and is_moved_block(origin.old, target.new, hints.companions(line, hint), line)
        if is_block and (len(self._named) >= _BLOCKS_NAMED or self._fixes > _FIXES_NAMED):
            return _moved_code(origin, target, hint, line)
        focus = {position: target.around(target.new, line)}
        focus[hint.file] = origin.around(origin.old, hint.line) | focus.get(hint.file, Focus())
        size = sum(map(Focus.size, focus.values()))
        if not is_block:
            is_affordable = size <= (_LONGEST_EXCERPT if is_exact and position == hint.file else _LONG_EXCERPT)
            return self._look(mined, focus, position, line) if is_affordable else None
        self._named.add(excerpts := _excerpts(mined, focus))
        mapping = self._mapping(excerpts) if size <= _LONGEST_EXCERPT else None
        plain, named = _moved_code(origin, target, hint, line), mapping.source(position, line) if mapping else None
        return plain._replace(reason=named.reason) if named else plain

    def _renamed(
        self, mined: CommitRecord, position: int, line: int, hint: CarriedFrom, *, is_exact: bool
    ) -> Carried | None:
        pair = self._pair(position, mined.files[position])
        assert pair
        before = frozenset(WORD.findall(pair.old.lines[hint.line]))
        after = frozenset(WORD.findall(pair.new.lines[line]))
        gone, come = before - after, after - before
        # A rename changes the declaration and every use, so a name replaced only once was a real edit.
        is_lone = hint.carry is Carry.SIMILAR and any(pair.new.changed_text.count(name) < 2 for name in come)
        if is_lone and not pair.new.is_head(line):
            return None
        focus = {position: pair.around(pair.old, hint.line) | pair.around(pair.new, line)}
        own = self._declarations(position, mined.files[position], gone, come)
        is_declared = bool(own.old and own.new)
        if is_declared:
            focus[position] |= own
        if (is_declared or pair.may_rename_local(hint.line, line, gone, come)) and (
            found := self._look(mined, focus, position, line)
        ):
            return found
        for elsewhere in islice(self._declaring(mined, position, gone, come), _FILES_PARSED if is_exact else 0):
            focus |= elsewhere
            if found := self._look(mined, focus, position, line):
                return found
        return None

    def _declaring(
        self, mined: CommitRecord, position: int, gone: frozenset[bytes], come: frozenset[bytes]
    ) -> Iterator[dict[int, Focus]]:
        """Other files of a commit that may declare a name which it replaced, likeliest first."""
        files = mined.files
        others = [other for other, file in enumerate(files) if other != position and file.packed_features]
        named = [other for other in others if _stem(files[other].old_path) in gone or _stem(files[other].path) in come]
        if named:
            yield {other: self._declarations(other, files[other], gone, come) for other in named[:_FILES_PARSED]}
        edited = [other for other in others if files[other].packed_sources and other not in named]
        if len(edited) > _FILES_SEARCHED:
            # A file that uses another's members usually names it.
            words = set(WORD.findall(self._read(files[position].blob)))
            edited.sort(key=lambda other: _stem(files[other].path) not in words)
        for other in edited[:_FILES_SEARCHED]:
            if (found := self._declarations(other, files[other], gone, come)).old and found.new:
                yield {other: found}

    def _find_declarations(
        self, position: int, file: FileRecord, gone: frozenset[bytes], come: frozenset[bytes]
    ) -> Focus:
        pair = self._pair(position, file)
        return Focus(declarations(pair.old, gone), declarations(pair.new, come)) if pair else Focus()

    def _look(self, mined: CommitRecord, focus: dict[int, Focus], position: int, line: int) -> Carried | None:
        excerpts = _excerpts(mined, focus)
        # Cached looks count too, so that a result never depends on the fixes traced before.
        if len(self._looks) < (MAX_LOOKS // 3 if mined.commit.oid == self._fix else MAX_LOOKS):
            self._looks.add(excerpts)
        mapping = self._mapping(excerpts) if excerpts in self._looks else None
        if mapping is None:
            self.unparsed.add(mined.files[position].path)
            return None
        return mapping.source(position, line)

    def _parse(self, excerpts: tuple[_Excerpt, ...]) -> LineMapping | None:
        outlines = []
        for position, file, focus in excerpts:
            if pair := self._pair(position, file):
                self._uncollected += len(pair.old.text) + len(pair.new.text)
                try:
                    before = self._outline(pair.old, focus.old) if pair.old.text else None
                    outlines.append((before, self._outline(pair.new, focus.new) if pair.new.text else None))
                except SyntaxError:
                    return None
        return LineMapping(outlines)

    def _read_pair(self, position: int, file: FileRecord) -> Pair | None:
        old, new = self._read(file.old_blob), self._read(file.blob)
        if not all(is_readable(path, text) for path, text in ((file.old_path, old), (file.path, new)) if text):
            return None
        spans = file.spans()
        removed = [range(start, start + count) for start, count, _, _ in spans]
        added = [range(start, start + count) for _, _, start, count in spans]
        return Pair(Version(position, file.old_path, old, removed), Version(position, file.path, new, added))


def _excerpts(mined: CommitRecord, focus: dict[int, Focus]) -> tuple[_Excerpt, ...]:
    return tuple([(position, mined.files[position], focus[position]) for position in sorted(focus)])


def _moved_code(origin: Pair, target: Pair, hint: CarriedFrom, line: int) -> Carried:
    reason = f"move code from {place_of(origin.old, hint.line)} to {place_of(target.new, line)}"
    return Carried(reason, hint.file, (hint.line,))


def _is_in_new_block(file: FileRecord, line: int) -> bool:
    """Whether a line is in what could be a small helper made from what the file lost."""
    return file.deleted > 0 and any(
        start <= line < start + count and removed + 2 <= count <= _SMALL_HELPER
        for _, removed, start, count in unpack_rows(file.packed_spans, 4)
    )


def _stem(path: str) -> bytes:
    return path.rpartition("/")[2].partition(".")[0].encode(errors="replace")
