"""Which old lines a new line carries through a refactoring. A line that was also edited carries none."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from jitguard.syntax.definitions.outline import Definition, DefinitionKind
from jitguard.syntax.definitions.statements import Statement, Tokens, align
from jitguard.syntax.tokens import without_final_commas
from jitguard.szz.refactorings.calls import Arguments, substitute
from jitguard.szz.refactorings.detection import Detection, Outlines, Refactoring
from jitguard.szz.refactorings.extraction import Split
from jitguard.szz.refactorings.matching import Counterparts

Renames = Mapping[bytes, Refactoring]
"""By old name, and by new name too."""

_MODIFIERS = frozenset(b"public private protected internal static export pub".split())
"""A declaration often needs other modifiers in its new home."""


class Carried(NamedTuple):
    """The old lines that a new line carries, and the refactoring that explains it."""

    reason: str
    file: int
    lines: tuple[int, ...]


class LineMapping:
    """Finds the old lines that each new line carries through the refactorings of a change."""

    def __init__(self, files: Sequence[Outlines]) -> None:
        self._detection = Detection(files)
        self._outlines = {after.version.position: after for _, after in files if after}
        self._carried: dict[Definition, dict[int, Carried]] = {}

    def source(self, position: int, line: int) -> Carried | None:
        """Where a line of the new version of a file came from."""
        if (outline := self._outlines.get(position)) is None:
            return None
        definition = outline.definition_at(line)
        if definition not in self._carried:
            # The first explanation of a line wins.
            self._carried[definition] = dict(reversed(list(self._explain(definition))))
        return self._carried[definition].get(line)

    def _explain(self, new: Definition) -> Iterator[tuple[int, Carried]]:
        detection = self._detection
        olds = detection.matching.predecessors.get(new, ())
        for link in (Counterparts(old, new) for old in olds):
            renames = self._renames_in(link)
            relocation = self._relocation(link)
            if renames or relocation:
                yield from _carry(link.old, new, renames, relocation)
            for refactoring, split in detection.inlinings(link) if new.kind is DefinitionKind.FUNCTION else ():
                yield from _carry(split.helper, new, renames, refactoring, split)
        if not olds and new.kind is DefinitionKind.FUNCTION:
            for link, refactoring, split in detection.extractions_of(new):
                yield from _carry(link.old, new, self._renames_in(link), refactoring, split)

    def _relocation(self, link: Counterparts) -> Refactoring | None:
        """What brought a definition's unchanged lines into the diff, if anything did."""
        old, new = link
        if (own := self._detection.of_link(link)) and own.action != "rename":
            return own
        homes = self._detection.matching.predecessors.get(new.parent or new, ())
        parents = Counterparts(old.parent, new.parent) if old.parent and new.parent and old.parent in homes else None
        if parents and (inherited := self._relocation(parents)):
            return inherited
        if old.version.position != new.version.position:
            return own
        places = old.version.hunk_at(old.name_line), new.version.hunk_at(new.name_line)
        # The order of a script's assignments matters, and so does the layout of a C struct.
        is_ordered = old.kind is DefinitionKind.FIELD and (
            old.parent is old.outline.root or old.version.language.name in ("c", "cpp")
        )
        is_reordered = (
            old.kind is not DefinitionKind.FILE and not is_ordered and None not in places and places[0] != places[1]
        )
        return own or (self._detection.reordering(link) if is_reordered else None)

    @cached_property
    def _renames(self) -> Renames:
        """Renamed and moved definitions, whose uses may change anywhere."""
        found = filter(None, map(self._detection.of_link, self._detection.matching.links))
        return {name: one for one in found if not one.old.is_constructor for name in (one.old.name, one.new.name)}

    def _renames_in(self, link: Counterparts) -> Renames:
        """Also those of the function itself, and of the functions around it."""
        renames = dict(self._renames)
        old, new = link
        while old.kind is DefinitionKind.FUNCTION and old.parent and new.parent:
            renames |= {
                name: one for one in self._detection.renamed_locals(Counterparts(old, new)) for name in one.names or ()
            }
            old, new = old.parent, new.parent
        return renames


def _carry(
    old: Definition, new: Definition, renames: Renames, relocation: Refactoring | None, split: Split | None = None
) -> Iterator[tuple[int, Carried]]:
    """Align two definitions in order, so that statements which traded places count as edited."""
    before, after = old.statements, new.statements
    for arguments in ({}, split.arguments) if split and split.arguments else ({},):
        reader = _Speller(renames, split, arguments)
        for olds, news in _equal_parts(before, after, reader, old, new):
            spelled = {token for _, tokens in olds for token in tokens} ^ {t for _, tokens in news for t in tokens}
            cause = relocation if split else next((renames[t] for t in sorted(spelled) if t in renames), relocation)
            if cause is None and spelled:
                cause = next((renames[token] for _, tokens in news for token in tokens if token in renames), None)
            if cause is not None:
                for line, lines in _overlaps(olds, news):
                    yield line, Carried(str(cause), old.version.position, lines)


NumberedTokens = Sequence[tuple[int, Tokens]]


class _Speller(NamedTuple):
    """Spells the two versions of some code alike, wherever only a refactoring parts them."""

    renames: Renames
    split: Split | None
    arguments: Arguments

    def key(self, tokens: Tokens, home: Definition, line: int) -> Tokens:
        if self.split and home is self.split.helper:
            tokens = substitute(tokens, self.arguments)
        if line <= home.name_line and home.kind is not DefinitionKind.FILE:
            tokens = tuple([token for token in tokens if token not in _MODIFIERS])
        if not self.renames.keys().isdisjoint(tokens):
            tokens = self._renamed(tokens)
        return tuple(without_final_commas(list(tokens), home.version.language)) if b"," in tokens else tokens

    def _renamed(self, tokens: Tokens) -> Tokens:
        spelled: list[bytes] = []
        for token in tokens:
            if found := self.renames.get(token):
                token = found.names[1] if found.names else found.new.name
                if found.action.startswith("move"):
                    _drop_qualifier(spelled, found)
            spelled.append(token)
        return tuple(spelled)


def _drop_qualifier(tokens: list[bytes], move: Refactoring) -> None:
    """Uses of a moved definition name its old home before, and its new home after."""
    homes = {home.name.partition(b".")[0] for home in (move.old.parent, move.new.parent) if home}
    for separator in ([b"."], [b":", b":"], [b"-", b">"]):
        width = len(separator) + 1
        if len(tokens) >= width and tokens[1 - width :] == separator and tokens[-width] in {*homes, b"self", b"this"}:
            del tokens[-width:]


def _equal_parts(
    before: Sequence[Statement], after: Sequence[Statement], reader: _Speller, old: Definition, new: Definition
) -> Iterator[tuple[NumberedTokens, NumberedTokens]]:
    """Equal statements, and then the equal lines of unequal ones."""
    sides = ((before, old), (after, new))
    keys = [[reader.key(one.tokens, home, one.lines[0][0]) for one in side] for side, home in sides]
    for is_equal, olds, news in align(*keys):
        if is_equal:
            for first, second in zip(olds, news, strict=True):
                follows = first > olds.start and new.version.language.indented
                if not follows or _step(before, first) == _step(after, second):
                    yield before[first].lines, after[second].lines
        elif olds and news:
            if reader.split:
                yield from _returned(before, after, olds, news, keys, is_extracted=reader.split.helper is new)
            old_lines = [line for index in olds for line in before[index].lines]
            new_lines = [line for index in news for line in after[index].lines]
            if len(old_lines) > len(olds) or len(new_lines) > len(news):
                pairs = ((old_lines, old), (new_lines, new))
                line_keys = [[reader.key(tokens, home, line) for line, tokens in side] for side, home in pairs]
                for is_same, firsts, seconds in align(*line_keys):
                    for first, second in zip(firsts, seconds, strict=True) if is_same else ():
                        yield [old_lines[first]], [new_lines[second]]


def _returned(
    before: Sequence[Statement],
    after: Sequence[Statement],
    olds: range,
    news: range,
    keys: list[list[Tokens]],
    *,
    is_extracted: bool,
) -> Iterator[tuple[NumberedTokens, NumberedTokens]]:
    """A helper returns an expression that the other version uses in place."""
    values = {index: keys[is_extracted][index] for index in (news if is_extracted else olds)}
    for index, tokens in list(values.items())[-3:]:
        value = b" ".join(tokens[tokens[:1] == (b"return",) :]).rstrip(b" ;")
        if value.count(b" ") < 2:
            continue
        for other in olds if is_extracted else news:
            head, found, tail = b" ".join(keys[not is_extracted][other]).partition(b" " + value)
            if found and not tail.strip(b" );:{") and head.endswith((b"=", b"(", b",", b"return", b"if", b"while")):
                first, second = (other, index) if is_extracted else (index, other)
                yield before[first].lines, after[second].lines


def _step(statements: Sequence[Statement], index: int) -> int:
    """Whether a statement is indented more than the one before it (1), the same (0) or less (-1)."""
    difference = statements[index].indentation - statements[index - 1].indentation
    return (difference > 0) - (difference < 0)


def _overlaps(olds: NumberedTokens, news: NumberedTokens) -> Iterator[tuple[int, tuple[int, ...]]]:
    """For each new line of a statement, the old lines that held the same part of it."""
    if len(olds) == len(news):
        yield from ((line, (old_line,)) for (line, _), (old_line, _) in zip(news, olds, strict=True))
        return
    old_ends, new_ends = ([0, *accumulate(len(tokens) for _, tokens in side)] for side in (olds, news))
    for index, (line, _) in enumerate(news):
        start, end = new_ends[index], new_ends[index + 1]
        held = [old for at, (old, _) in enumerate(olds) if old_ends[at] < end and old_ends[at + 1] > start]
        yield line, tuple(held) or (olds[-1][0],)
