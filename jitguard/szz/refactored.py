"""RA-SZZ's question: did a refactoring put this line here?

Mining's hints and a look at the text say whether one is possible, and which functions could show it.
Only those are parsed.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from jitguard.history.records import MinedCommit, MinedFile, unpack_rows
from jitguard.syntax.code import WORD
from jitguard.syntax.edits import Carry, Source
from jitguard.syntax.refactorings.clues import Focus, Pair, declarations, is_new_function
from jitguard.syntax.refactorings.grammars import has_grammar
from jitguard.syntax.refactorings.mapping import Carried, LineMapping
from jitguard.syntax.refactorings.outline import Outline
from jitguard.syntax.refactorings.versions import Version, is_readable

_NEAR_A_HINT = 3
"""Mining misses a line that was both moved and renamed, but seldom its neighbours too."""
_FILES_SEARCHED = 10
_FILES_PARSED = 2
"""In search of the declaration that a renamed use refers to."""

_Excerpt = tuple[int, MinedFile, Focus]


class Refactored:
    def __init__(self, read: Callable[[str], bytes], sources: Callable[[MinedFile], dict[int, Source]]) -> None:
        self._read = read
        self._sources = sources
        self._pair = lru_cache(64)(self._read_pair)
        self._mapping = lru_cache(128)(self._parse)
        self._declarations = lru_cache(1024)(self._find_declarations)
        self.unparsed: set[str] = set()
        """The paths of files that were needed but could not be parsed."""

    def source(self, mined: MinedCommit, position: int, line: int) -> Carried | None:
        """The old lines that an added line carries, if a refactoring is all that happened to it."""
        file = mined.files[position]
        if not file.packed_traits or not has_grammar(file.path):
            return None
        hint = self._sources(file).get(line)
        if hint and hint.carry < Carry.MOVED:
            return None
        near = hint or self._hint_near(file, line)
        if near is None and not _is_in_new_block(file, line):
            return None
        if (pair := self._pair(position, file)) is None:
            self.unparsed.add(file.path)
            return None
        if near is None:
            if (origin := pair.likely_origin(line)) is None:
                return None
            near = Source(Carry.MOVED, position, origin)
        if near.carry is Carry.MOVED:
            return self._moved(mined, position, line, near)
        return self._renamed(mined, position, line, near, is_exact=hint is not None)

    def _hint_near(self, file: MinedFile, line: int) -> Source | None:
        sources = self._sources(file)
        for distance in range(1, _NEAR_A_HINT + 1):
            for near in (sources.get(line - distance), sources.get(line + distance)):
                if near and near.carry in (Carry.MOVED, Carry.RENAMED):
                    return near
        return None

    def _moved(self, mined: MinedCommit, position: int, line: int, hint: Source) -> Carried | None:
        target, origin = (self._pair(other, mined.files[other]) for other in (position, hint.file))
        if (
            not target
            or not origin
            or not (is_new_function(target.new, line) or is_new_function(origin.old, hint.line))
        ):
            return None
        focus = {position: target.around(target.new, line)}
        focus[hint.file] = origin.around(origin.old, hint.line) | focus.get(hint.file, Focus())
        return self._look(mined, focus, position, line)

    def _renamed(self, mined: MinedCommit, position: int, line: int, hint: Source, *, is_exact: bool) -> Carried | None:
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
        if not is_exact:
            return self._look(mined, focus, position, line)
        if own := self._declarations(position, mined.files[position], gone, come):
            focus[position] |= own
        if (own or pair.declares_locally(hint.line, gone)) and (found := self._look(mined, focus, position, line)):
            return found
        for elsewhere in islice(self._declaring(mined, position, gone, come), _FILES_PARSED):
            focus |= elsewhere
            if found := self._look(mined, focus, position, line):
                return found
        return None

    def _declaring(
        self, mined: MinedCommit, position: int, gone: frozenset[bytes], come: frozenset[bytes]
    ) -> Iterator[dict[int, Focus]]:
        """Other files of a commit that may declare a name which it replaced, likeliest first."""
        files = mined.files
        others = [other for other, file in enumerate(files) if other != position and file.packed_traits]
        named = [other for other in others if _stem(files[other].old_path) in gone or _stem(files[other].path) in come]
        if named:
            yield {other: self._declarations(other, files[other], gone, come) for other in named[:_FILES_PARSED]}
        edited = [other for other in others if files[other].packed_sources and other not in named]
        if len(edited) > _FILES_SEARCHED:
            # A file that uses another's members nearly always names it.
            words = set(WORD.findall(self._read(files[position].blob)))
            edited = [other for other in edited if _stem(files[other].path) in words]
        for other in edited[:_FILES_SEARCHED]:
            if (found := self._declarations(other, files[other], gone, come)).old and found.new:
                yield {other: found}

    def _find_declarations(
        self, position: int, file: MinedFile, gone: frozenset[bytes], come: frozenset[bytes]
    ) -> Focus:
        pair = self._pair(position, file)
        return Focus(declarations(pair.old, gone), declarations(pair.new, come)) if pair else Focus()

    def _look(self, mined: MinedCommit, focus: dict[int, Focus], position: int, line: int) -> Carried | None:
        mapping = self._mapping(tuple([(other, mined.files[other], focus[other]) for other in sorted(focus)]))
        if mapping is None:
            self.unparsed.add(mined.files[position].path)
        return mapping and mapping.source(position, line)

    def _parse(self, excerpts: tuple[_Excerpt, ...]) -> LineMapping | None:
        outlines = []
        for position, file, focus in excerpts:
            if pair := self._pair(position, file):
                try:
                    before = Outline(pair.old, list(focus.old)) if file.old_blob else None
                    outlines.append((before, Outline(pair.new, list(focus.new)) if file.blob else None))
                except SyntaxError:
                    return None
        return LineMapping(outlines)

    def _read_pair(self, position: int, file: MinedFile) -> Pair | None:
        old, new = self._read(file.old_blob), self._read(file.blob)
        if not is_readable(file.old_path, old) or not is_readable(file.path, new):
            return None
        spans = file.spans()
        removed = [range(start, start + count) for start, count, _, _ in spans]
        added = [range(start, start + count) for _, _, start, count in spans]
        return Pair(Version(position, file.old_path, old, removed), Version(position, file.path, new, added))


def _is_in_new_block(file: MinedFile, line: int) -> bool:
    """Whether a line is among enough new ones to be in a helper made from what the file lost."""
    return file.deleted > 0 and any(
        start <= line < start + count and count >= removed + 2
        for _, removed, start, count in unpack_rows(file.packed_spans, 4)
    )


def _stem(path: str) -> bytes:
    return path.rpartition("/")[2].partition(".")[0].encode(errors="replace")
